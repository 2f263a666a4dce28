"""Taking up stored outcomes, but only if the agent at hand would have had the same.

The fingerprint covers all that decides how our own agents play. A user's agent may depend on
anything, such as a checkpoint or another module, so it also plays some stored deals again.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from solitaire_agents.benchmarking.dispatch import Dispatcher
from solitaire_agents.benchmarking.journal import Journal
from solitaire_agents.benchmarking.outcomes import Outcome, Record
from solitaire_agents.benchmarking.schedule import Match, Schedule

_LEAST_REPLAYED = 50
_ONE_REPLAYED_IN = 10
_REMEDY = "Choose another file, or give this agent another name."


def _sample(deals: Sequence[int]) -> list[int]:
    count = min(len(deals), max(_LEAST_REPLAYED, len(deals) // _ONE_REPLAYED_IN))
    return [deals[i * len(deals) // count] for i in range(count)]


def take_up(matches: Sequence[Match], journal: Journal, dispatcher: Dispatcher) -> None:
    """Move what the journal holds from each match's waiting deals to its record."""
    trials = []
    for match in matches:
        record = match.record
        if (earlier := journal.records.get((record.game, record.agent))) is None:
            continue
        if earlier.fingerprint != record.fingerprint:
            raise ValueError(
                f"{journal.path} holds results of {record.agent} in {record.game} from another "
                f"seed, or another version of the agent, the rules or solitaire-gym. {_REMEDY}"
            )
        # A failure may have been the machine's, so it gets another try.
        stored = {deal: done for deal, done in earlier.outcomes.items() if done.verdict != "failed"}
        record.outcomes = {deal: stored[deal] for deal in match.waiting if deal in stored}
        match.waiting = deque(deal for deal in match.waiting if deal not in stored)
        if not match.entrant.is_built_in:
            deals = deque(_sample(list(record.outcomes) or sorted(stored)))
            trials.append(replace(match, record=replace(record, outcomes={}), waiting=deals))

    def compare(record: Record, outcomes: list[Outcome]) -> None:
        for now in outcomes:
            then = journal.records[record.game, record.agent].outcomes[now.deal]
            if (now.verdict, list(now.actions)) != (then.verdict, list(then.actions)):
                cause = (
                    now.error or "it has changed, or its moves depend on chance or earlier deals"
                )
                raise ValueError(
                    f"{journal.path} holds results of {record.agent} in {record.game}, but this "
                    f"agent plays deal {now.deal} differently: {cause}. {_REMEDY}"
                )

    dispatcher.play(Schedule(trials, compare))
