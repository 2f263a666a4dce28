"""The "moves" observation: game-neutral features of each allowed move, and of the position.

`layout` names the features. `rows.write_features` computes them from only what the player has seen.
"""
