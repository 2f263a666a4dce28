"""Where the built-in rules come from. PySolFC settles what these leave unsaid."""

ALLGOOD = "Allgood Solitaire"
AS_SOLITAIRE = "AS-Solitaire"
BOTH = f"{ALLGOOD} and {AS_SOLITAIRE}"
