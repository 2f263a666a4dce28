"""A plain agent, and ways to tell games apart."""

from solitaire_gym import SolitaireEnv


def first(view):
    return view.allowed_actions()[0]


def games_played(results):
    return {
        (record.game, record.agent, deal): (outcome.verdict, outcome.score, list(outcome.actions))
        for record in results
        for deal, outcome in record.outcomes.items()
    }


def opening_of(game, deal):
    env = SolitaireEnv(game)
    env.reset(options={"deal": deal})
    return env.view().position()
