"""The keyword `source`: a game exactly as one of its sources describes it."""

from solitaire_gym.rules import Game
from solitaire_gym.support.checks import one_of

SOURCES = {"allgood": "Allgood Solitaire", "as-solitaire": "AS-Solitaire"}
"""For each value of the keyword `source`, the name by which `Game.source` credits it."""


def source_versions(game: Game) -> dict[str, dict[str, object]]:
    """For each source that describes the game, the rule options that give its version."""
    return {
        source: {each.option: each.value for each in game.differences if each.source == source}
        for source, name in SOURCES.items()
        if name in game.source
    }


def source_options(game: Game, source: object) -> dict[str, object]:
    if source is None:
        return {}
    chosen = one_of("source", source.lower() if isinstance(source, str) else source, SOURCES)
    versions = source_versions(game)
    if chosen not in versions:
        others = [f"{SOURCES[other]} does: give source={other!r}" for other in versions]
        raise ValueError(
            f"{SOURCES[chosen]} does not describe {game.name}. "
            f"{others[0] if others else 'Neither source does, so leave source out'}."
        )
    return versions[chosen]
