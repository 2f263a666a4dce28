"""Credit for progress in games whose score moves only when a whole run or set is finished.

Random play never finishes a run of Spider, so without this there would be nothing to learn from.
"""

import numpy as np

from solitaire_gym import Array, Tables
from solitaire_gym.constants import FINISHED_RUNS, FULL_SETS, TOWER
from solitaire_gym.features.layout import SUMMARY_FEATURES

# In points of score. The links of a finished run are worth less than the run, which replaces them.
_POINTS = {"suit_links": 0.5, "face_down": -0.5, "breaks": -0.5}


def progress_weights(tables: Tables) -> Array:
    """A position's progress is these times its summary. They are 0 in most games."""
    rules = tables.rules[0]
    coarse = rules["mechanic"] in (FINISHED_RUNS, FULL_SETS, TOWER)
    points = np.array([_POINTS.get(name, 0) for name in SUMMARY_FEATURES])
    return (points * coarse * rules["score_weight"]).astype(np.float32)
