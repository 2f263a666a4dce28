"""Best play in games of memory, from the cards that the view remembers."""

from solitaire_gym import View
from solitaire_gym.rules import Memory

_UNSEEN = "<??>"


def recall_action(view: View, mechanic: Memory) -> int:
    """Turn a known match if there is one, and otherwise a card that has not been seen."""
    position, width = view.position(), 1 if mechanic.match == "rank" else 2
    places = position["tableau"]
    allowed = view.allowed_actions().tolist()  # The action of a turn is its place's number.
    known = {
        place: places[place].strip("<>")[:width] for place in allowed if places[place] != _UNSEEN
    }
    shown = [card for card in places if card and card[0] != "<"]
    if mechanic.match == "target":
        wanted = [position["stock"].split()[-1]]
    elif len(shown) == 1:
        wanted = [shown[0][:width]]
    else:
        faces = list(known.values())
        wanted = [face for face in faces if faces.count(face) > 1]
    matches = [place for place, face in known.items() if face in wanted]
    return (matches or [place for place in allowed if place not in known] or allowed)[0]
