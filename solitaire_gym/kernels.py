"""What your own Numba kernel may call. docs/kernels.md shows how, and our agents use no more.

Functions take a `State` record `s` and a `Rules` record `r`: the first items of `state.records` and
`tables.rules`. They check nothing, so pass only piles, cards and moves that the engine gave you.
"""

from solitaire_gym.engine.auto_play import safe_move
from solitaire_gym.engine.bits import has, holds
from solitaire_gym.engine.chance import below, mix, next_seed
from solitaire_gym.engine.episode import judge, restart, start_deal, take_turn
from solitaire_gym.engine.foundations import founding, takers
from solitaire_gym.engine.intrinsics import (
    copy_bytes,
    count_bits,
    fill_bytes,
    lowest_bit,
    prefetch,
    scratch,
)
from solitaire_gym.engine.jit import entry, inline, routine
from solitaire_gym.engine.kernel_cache import CacheWarning, cache_folder
from solitaire_gym.engine.keys import key_after_transfer, pile_share, position_key, row_deals_remain
from solitaire_gym.engine.knowledge import history_key, knowledge_key
from solitaire_gym.engine.move_list import (
    add,
    move_action,
    move_card,
    move_count,
    move_kind,
    move_partner,
    move_source,
    move_target,
    pack_move,
)
from solitaire_gym.engine.moves import list_moves, make_move, play, settle
from solitaire_gym.engine.piles import (
    code_at,
    depth_of,
    empty_piles,
    height,
    pile_of,
    rank_of,
    top_code,
)
from solitaire_gym.engine.sampling import resample, resample_for
from solitaire_gym.engine.scoring import is_won, score_of
from solitaire_gym.engine.stock import talon_card
from solitaire_gym.engine.workspace import copy_episode, copy_table, new_move_list, new_state
from solitaire_gym.features.rows import write_features
from solitaire_gym.model.records import (
    STATE,
    Array,
    Fields,
    Flag,
    Key,
    MoveList,
    PileSets,
    Rules,
    Small,
    State,
    dtype_of,
    rules_of,
    state_of,
    table_span,
    wide,
)

__all__ = [  # noqa: RUF022
    # Compiling
    "entry",
    "inline",
    "routine",
    "scratch",
    "cache_folder",
    "CacheWarning",
    "dtype_of",
    "wide",
    "Fields",
    "Array",
    "Flag",
    "Key",
    "Small",
    "PileSets",
    # Records
    "State",
    "Rules",
    "MoveList",
    "STATE",
    "state_of",
    "rules_of",
    "new_state",
    "new_move_list",
    "copy_episode",
    "copy_table",
    "table_span",
    # An episode, as an environment plays it
    "start_deal",
    "restart",
    "judge",
    "take_turn",
    "write_features",
    # The rules alone
    "list_moves",
    "play",
    "make_move",
    "settle",
    "is_won",
    "score_of",
    "safe_move",
    "founding",
    # Unseen cards
    "resample",
    "resample_for",
    # Moves
    "move_action",
    "move_kind",
    "move_card",
    "move_partner",
    "move_count",
    "move_source",
    "move_target",
    "pack_move",
    "add",
    # Reading the table
    "height",
    "code_at",
    "top_code",
    "pile_of",
    "depth_of",
    "rank_of",
    "talon_card",
    "empty_piles",
    "takers",
    "row_deals_remain",
    # Keys
    "knowledge_key",
    "history_key",
    "position_key",
    "key_after_transfer",
    "pile_share",
    # Bits, bytes and chance
    "has",
    "holds",
    "lowest_bit",
    "count_bits",
    "copy_bytes",
    "fill_bytes",
    "prefetch",
    "mix",
    "next_seed",
    "below",
]
