"""Write docs/games/ from the declarations: an index, and a page and a picture for each game.

python scripts/dev/generate_docs.py              # pages and pictures
python scripts/dev/generate_docs.py --pages      # pages only, which compiles nothing
python scripts/dev/generate_docs.py --animation  # the README's animation
"""

import argparse
import itertools
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import get_args, get_type_hints

import numpy as np

from solitaire_gym import Game, Settings, SolitaireEnv, accepted_options, env_id
from solitaire_gym.games import BUILT_IN
from solitaire_gym.rendering.animation import save_gif, save_png
from solitaire_gym.rule_text import rule_sections, source_differences, summary

DOCS = Path(__file__).resolve().parents[2] / "docs"
NOTICE = "<!-- Written by scripts/dev/generate_docs.py from the declarations. Do not edit. -->"
GALLERY_COLUMNS = 4


def paragraph(text: str, bullet: str = "") -> str:
    return textwrap.fill(
        text,
        100,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def link(name: str) -> str:
    return f"[{name}]({name}.md)"


def picture_path(game: Game) -> str:
    return f"images/games/{game.name}.png"


def environment_table(game: Game) -> str:
    env = SolitaireEnv(game)
    rows = [("Action space", f"`{env.action_space}`")]
    for kind in get_args(get_type_hints(Settings)["observation"]):
        space = SolitaireEnv(game, observation=kind).observation_space
        rows.append((f'Observation space, `observation="{kind}"`', f"`{space}`"))
    rules = env.tables.rules[0]
    rows += [
        ("`stall_limit`", f"{rules['stall_limit']} moves without progress"),
        ("`step_limit`", f"{rules['step_limit']} steps"),
    ]
    return table(("With the default keywords", ""), rows)


def options_table(game: Game) -> str:
    rows = [
        (f"`{name}`", f"`{option.read(game)!r}`", option.values, option.meaning)
        for name, option in accepted_options(game).items()
    ]
    if not rows:
        return "This game has no rule options."
    return table(("Option", "Default", "Values", "Meaning"), rows).replace("'", '"')


def game_page(game: Game) -> str:
    relations = [f"A game of the [{family_title(game.family)}](README.md#{anchor(game.family)})."]
    if game.parent:
        relations.append(f"Declared as a variant of {link(game.parent)}.")
    if game.aliases:
        relations.append(f"Also called: {', '.join(game.aliases)}.")
    parts = [
        NOTICE,
        f"# {game.name}",
        paragraph(" ".join([summary(game), *relations])),
        f"![{game.name} in play](../{picture_path(game)})",
        "## Rules",
        *(paragraph(f"**{heading}.** {text}") for heading, text in rule_sections(game).items()),
        "## Options",
        options_table(game),
        "## Environment",
        f"The id is `{env_id(game)}`.",
        environment_table(game),
        "[The environment](../environment.md) explains these, and the keywords of every game.",
        "## Source",
        f"The rules are those of {game.source}. PySolFC settles what is left unsaid.",
    ]
    if differences := source_differences(game):
        rows = ((f'`source="{source}"`', changes) for source, changes in differences.items())
        parts.append(table(("For exactly its game", "This changes"), rows))
    if game.notes:
        parts += ["How we read them:", "\n".join(paragraph(note, "- ") for note in game.notes)]
    return "\n\n".join(parts) + "\n"


def family_title(family: str) -> str:
    return f"{family.replace('_', ' ').title()} family"


def anchor(family: str) -> str:
    return family_title(family).lower().replace(" ", "-")


def gallery(games: Sequence[Game]) -> str:
    cells = [
        f'<td align="center" valign="top"><a href="{game.name}.md">'
        f'<img src="../{picture_path(game)}" width="200" alt=""><br>{game.name}</a></td>'
        for game in games
    ]
    rows = (cells[at : at + GALLERY_COLUMNS] for at in range(0, len(cells), GALLERY_COLUMNS))
    return "\n".join(["<table>", *("\n".join(["<tr>", *row, "</tr>"]) for row in rows), "</table>"])


def index_page() -> str:
    families = {
        family: list(games) for family, games in itertools.groupby(BUILT_IN, lambda g: g.family)
    }
    extras = [link(game.name) for game in BUILT_IN if game.extra]
    parts = [
        NOTICE,
        f"# The {len(BUILT_IN) - len(extras)} games",
        paragraph(
            "A game's id is `solitaire_gym/<Game>-v0`. Its page has the rules, the options and the "
            "spaces, and `solitaire-gym rules GAME` prints the rules. Beside them stands an "
            f"extra, which `all` includes and means over the games leave out: {', '.join(extras)}."
        ),
        table(
            ("Family", "Games"),
            (
                (f"[{family_title(family)}](#{anchor(family)})", len(games))
                for family, games in families.items()
            ),
        ),
    ]
    for family, games in families.items():
        rows = (
            (link(game.name), game.pack.size, SolitaireEnv(game).tables.actions, summary(game))
            for game in games
        )
        parts += [
            f"## {family_title(family)}",
            table(("Game", "Cards", "Actions", "In short"), rows),
            gallery(games),
        ]
    return "\n\n".join(parts) + "\n"


def pages() -> dict[str, str]:
    """The contents of docs/games/, by file name."""
    return {"README.md": index_page()} | {f"{game.name}.md": game_page(game) for game in BUILT_IN}


def play(env: SolitaireEnv, deal: int, choose: Callable[[list[int]], int]) -> Iterator[bool]:
    """Play a deal, yielding at each position whether the game is won."""
    _, info = env.reset(options={"deal": deal})
    yield False
    while not info["end"]:
        *_, info = env.step(choose(np.flatnonzero(info["action_mask"]).tolist()))
        yield info["is_success"]


def write_picture(game: Game) -> None:
    """The game after some random moves, while the shape of its deal still shows."""
    env = SolitaireEnv(game, render_mode="rgb_array", stock_moves="click")
    lengths = [len(list(play(env, deal, Random(deal).choice))) for deal in range(8)]
    deal = lengths.index(max(lengths))
    list(itertools.islice(play(env, deal, Random(deal).choice), min(max(lengths) // 3, 16)))
    save_png(env.render(), DOCS / picture_path(game))


def write_animation() -> None:
    """The shortest game of Klondike that greedy play wins, among the first deals."""
    env = SolitaireEnv("Klondike", "rgb_array", draw=1, stock_moves="click")

    def promise(action: int) -> tuple[int, ...]:
        """Score first, then turn cards up, then play from the waste, then draw."""
        twin = env.clone()
        score = twin.step(action)[4]["score"]
        position = twin.position()
        stock, waste = len(position["stock"].split()), len(position["waste"].split())
        hidden = "".join(position["tableau"]).count("<")
        turned = position["stock"] != env.position()["stock"]
        return score, -hidden, -stock - waste, turned

    def greedy(actions: list[int]) -> int:
        return max(actions, key=promise)

    games = ((list(play(env, deal, greedy)), deal) for deal in range(60))
    moves, deal = min((len(won) - 1, deal) for won, deal in games if won[-1])
    save_gif((env.render() for _ in play(env, deal, greedy)), DOCS / "images/klondike.gif", fps=4)
    print(f"Klondike deal {deal}, won in {moves} moves")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write docs/games/ from the declarations.")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--pages", action="store_true", help="leave the pictures as they are")
    only.add_argument("--animation", action="store_true", help="write only the README's GIF")
    args = parser.parse_args()
    for folder in ("games", "images/games"):
        (DOCS / folder).mkdir(parents=True, exist_ok=True)
    if args.animation:
        write_animation()
        return
    for name, text in pages().items():
        (DOCS / "games" / name).write_text(text, encoding="utf-8", newline="\n")
    if not args.pages:
        for game in BUILT_IN:
            write_picture(game)


if __name__ == "__main__":
    main()
