"""Runs of one suit, from the highest rank down to the ace; and a tower of one such run."""

from collections import Counter
from collections.abc import Iterator

from solitaire_gym import constants as c
from solitaire_gym import rules
from solitaire_gym.cards import rank_of, suit_of
from solitaire_gym.mechanics.base import Mechanic
from solitaire_gym.model.records import Rules
from solitaire_gym.model.words import counted, rank_name


class FinishedRuns(Mechanic[rules.FinishedRuns]):
    code = c.FINISHED_RUNS
    options = ("remove_runs",)

    def fill(self, r: Rules) -> None:
        r.removes_runs, r.scores_arrangement = self.rule.remove, not self.rule.remove

    def could_have_left(self, missing: Counter[int]) -> bool:
        aces = Counter(suit_of(face) for face in missing.elements() if rank_of(face) == rules.ACE)
        whole = all(missing[face] == aces[suit_of(face)] for face in self.cards.faces)
        return whole if self.rule.remove else not missing

    def departures(self, faces: list[int]) -> Iterator[tuple[int, ...]]:
        aces = [face for face in faces if rank_of(face) == rules.ACE and self.rule.remove]
        return (tuple(range(ace, ace + self.pack.ranks)) for ace in aces)

    def gist(self) -> str:
        return "make whole runs of a suit"

    def play(self) -> list[str]:
        top = rank_name(self.pack.ranks)
        fate = "leaves play by itself" if self.rule.remove else "stays where it lies"
        return [f"A face-up run of one suit from {top} down to ace is finished, and {fate}."]

    def goal(self, points: int, cards: str) -> str:
        length = self.pack.ranks
        return f"Finish {counted(points // length, 'run')}. Each scores {length} points."


class Tower(Mechanic[rules.Tower]):
    code = c.TOWER

    def fill(self, r: Rules) -> None:
        r.scores_arrangement = True

    def gist(self) -> str:
        return "stack every card in order"

    def goal(self, points: int, cards: str) -> str:
        return (
            f"Make one pile of {cards}, running down from the {rank_name(self.pack.ranks)} at its "
            "bottom. The score is the length of that run so far."
        )
