"""The summary's counters, and its description of the kind of game."""

from solitaire_gym import constants as c
from solitaire_gym.engine.bits import has
from solitaire_gym.engine.intrinsics import count_bits
from solitaire_gym.engine.jit import routine
from solitaire_gym.engine.piles import height
from solitaire_gym.features.knowledge import Knowledge, builders, spaces_take_any
from solitaire_gym.features.layout import Situation
from solitaire_gym.features.piles import Lie
from solitaire_gym.model.records import Rules, State, wide


@routine
def describe_situation(s: State, r: Rules, known: Knowledge, lie: Lie, f: Situation) -> None:
    f.progress = 16 * s.score // max(r.top_score, 1)
    f.face_down = f.face_down_piles = f.deepest_face_down = f.reserve = 0
    for pile in range(r.piles):
        down = wide(lie.down[pile]) if pile < r.tableau else 0
        f.face_down += down
        f.face_down_piles += down > 0
        f.deepest_face_down = max(f.deepest_face_down, down)
        f.reserve += height(s, pile) * has(r.reserve_piles, pile)
    base = known.base
    low = r.of_rank[base] | r.of_rank[(base + 1) % 13] | r.of_rank[(base + 2) % 13]
    f.unseen, f.unseen_low = known.unseen_count, count_bits(known.unseen & low)
    f.unseen_highest = count_bits(known.unseen & r.of_rank[(base + r.ranks - 1) % r.ranks])
    f.stock, f.waste = height(s, r.stock), height(s, r.waste)
    f.talon_remainder = (f.stock + f.waste) % max(r.draw, 1)
    f.waste_remainder = f.waste % max(r.draw, 1)
    f.redeals_left = 4 if s.redeals < 0 else min(s.redeals, 3)
    f.mercis_left = min(s.mercis, 3)
    f.stall = min(s.stall, 32) if r.stall_limit else 0

    f.piles, f.cells, f.foundations = min(r.tableau, 20), count_bits(r.cell_piles), r.foundations
    f.two_packs = r.pack_size > 52
    sample = wide(r.names[min(4, r.pack_size - 1)])
    f.guests_each = count_bits(builders(s, r, sample))
    f.moves_groups = r.groups != c.SINGLE
    f.moves_any_group = r.groups == c.ANY_GROUP
    f.moves_suit_runs = r.groups == c.SUIT_RUN
    f.spaces_take_any = spaces_take_any(s, r)
    f.spaces_take_some = r.space_takes[s.base, 0] != 0
    f.spaces_refill = r.fills_from & s.occupied != 0
    f.worry_back, f.direct, f.draws_several = r.worry_back, r.direct, r.draw > 1
    f.deals_to_waste = r.deal_onto == c.ONTO_WASTE
    f.deals_to_piles = r.deal_onto == c.ONTO_PILES
    f.reshuffles = has(c.TABLEAU_REDEALS, r.redeal)
    f.plain_foundations = count_bits(r.follows[0, sample & c.FACE_BITS]) == 1
    f.clears_tableau = r.clears_tableau
    f.builds_runs = r.mechanic == c.FINISHED_RUNS
    f.pairs = r.mechanic in (c.PAIRS, c.OUTRANKED)
    f.covers = r.mechanic == c.COVERING
    f.arranges = r.scores_arrangement
    f.grid = r.columns > 0
