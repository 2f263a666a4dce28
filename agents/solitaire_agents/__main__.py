"""`python -m solitaire_agents` is the `solitaire-gym` command."""

import sys

from solitaire_agents.cli import main

if __name__ == "__main__":
    sys.exit(main())
