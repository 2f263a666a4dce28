import io
import json
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from solitaire_agents import Replay, benchmark, load_game, load_results, make
from solitaire_agents.cli import COMMANDS, main
from solitaire_agents.files.replays import PLAIN_RULES
from solitaire_agents.terminal.typed_moves import UndoableGame, matching_actions
from solitaire_gym import View, all_games

ENDGAME = "Foundations: H-K C-K D-Q S-10\nJS QS\nKS\nKD\n" + ":\n" * 5


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs a command in an empty folder, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    Path("endgame.txt").write_text(ENDGAME)

    def run(line, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        found = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert found == status, err
        return out + err if status else out

    return run


def test_help_and_rules_import_nothing_heavy():
    script = f"""
import contextlib, sys
from solitaire_agents.cli import main
for name in {list(COMMANDS)}:
    with contextlib.suppress(SystemExit):
        main([name, "--help"])
assert not {{"gymnasium", "numpy", "numba", "torch"}} & set(sys.modules)
assert main(["list"]) == main(["rules", "yukon"]) == 0
assert not {{"numba", "torch"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


def test_list_and_rules(command):
    names = [game.name for game in all_games()]
    assert [entry["game"] for entry in json.loads(command("list --json"))] == names
    assert set(names) <= set(command("list").split())
    assert command("rules 'free cell'").startswith("FreeCell")
    assert command("rules klondike -o draw=1") != command("rules klondike")
    assert json.loads(command("rules klondike -o draw=1 --json"))["options"]["draw"] == 1


def test_rules_show_each_sources_own_game(command):
    shown = " ".join(command("rules 'Scorpion Solitaire'").split())
    assert "allgood changes face_down=4, where the default is 3" in shown
    found = json.loads(command("rules scorpion -o source=AS-Solitaire --json"))
    assert found["options"]["remove_runs"] is False
    assert found["sources"] == {"allgood": {"face_down": 4}, "as-solitaire": {"remove_runs": False}}


def test_option_values_are_read_as_their_option_needs(command):
    line = "rules canfield --json -o spaces=none -o redeals=none -o worry-back=FALSE -o 'draw = 2'"
    options = json.loads(command(line))["options"]
    found = [options[name] for name in ("spaces", "redeals", "worry_back", "draw")]
    assert found == ["none", None, False, 2]


def test_evaluate_gives_the_documented_json(command):
    found = json.loads(command("evaluate clock --agent random --deals 50 --first-deal 5 --json"))
    assert (found["game"], found["agent"], found["deals"]) == ("Clock", "random", 50)
    assert found["interval"][0] < found["win_rate"] == found["wins"] / 50 < found["interval"][1]
    assert found["mean_score"] > 0 < found["seconds_per_game"]


def test_a_users_class_in_the_current_folder(command):
    Path("my_player.py").write_text(
        "class Mine:\n"
        "    def __init__(self, n=0): self.n = n\n"
        "    def act(self, view): return view.allowed_actions()[self.n]\n"
    )
    assert "wins" in command("evaluate golf --agent my_player:Mine,n=-1 --deals 2")
    report = command("evaluate golf --agent my_player:Mine,n=99 --deals 2", status=1)
    assert "IndexError" in report
    assert "my_player.py, line 3" in report


def test_a_users_game_in_the_current_folder(tmp_path):
    """In a process of its own, since a game stays registered."""
    (tmp_path / "my_games.py").write_text(
        "import solitaire_gym\n"
        "print('imported')\n"
        "MINE = solitaire_gym.find_game('Golf').variant('MiniGolf')\n"
    )
    script = """
from solitaire_agents.cli import main
open("other.json", "w").write('{"format": "solitaire-gym position", "version": 1, '
                              '"game": "my_games:MINE", "position": {}}')
assert main(["watch", "other.json"]) == 1
print("so far")
assert main(["rules", "my_games:solitaire_gym"]) == 1
for line in (
    "watch my_games:MINE --agent random --save game.json",
    "watch my_games:MINE --file game.json",
    "benchmark my_games:MINE,wrap=true --agents random --deals 4 --workers 1",
):
    assert main(line.split()) == 0
"""
    done = subprocess.run(
        [sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("so far\nimported\n")
    assert "MiniGolf,wrap=True" in done.stdout
    assert "must be a solitaire_gym.Game, not a module" in done.stderr
    assert json.loads((tmp_path / "game.json").read_text())["game"] == "MiniGolf"


def test_benchmark_and_show(command):
    line = "benchmark golf Klondike,draw=1 --agents random other=random,seed=1 --deals 9"
    table = command(f"{line} --out results.jsonl --csv figures.csv")
    assert "other less random" in table
    assert "Klondike,draw=1" in table
    assert command("benchmark --show results.jsonl") == table
    assert len(Path("figures.csv").read_text().splitlines()) == 5
    found = json.loads(command("benchmark --show results.jsonl --compare random other --json"))
    assert [entry["first"] for entry in found["differences"]] == ["random"] * 2


def test_the_results_page_gives_commands_that_reproduce_it(command):
    page = runpy.run_path(str(Path(__file__).parents[2] / "scripts/dev/results_page.py"))["page"]
    benchmark(["Golf", "Clock"], "random", 30, out="first.jsonl")
    benchmark(["Golf", "Clock"], ("solver", {"nodes": 500}), 4, out="first.jsonl")
    benchmark(("Golf", {"wrap": True}), "random", 5, seed=2, first_deal=7, out="first.jsonl")
    text = page(load_results("first.jsonl"), "a test machine")
    assert "| Game | `random`, n=30 | `solver,nodes=500`, n=4 |" in text
    for line in text.splitlines():
        if line.startswith("solitaire-gym "):
            command(line.removeprefix("solitaire-gym "))
    first, again = load_results("first.jsonl"), load_results("results.jsonl")
    assert [(r.fingerprint, r.figures()) for r in again] == [
        (r.fingerprint, r.figures()) for r in first
    ]


def test_watch_saves_a_game_and_plays_it_back(command):
    shown = command("watch golf --agent random --deal 3 --save game.json")
    assert command("watch game.json") == shown
    assert command("watch --file game.json --gif game.gif") == shown.splitlines()[-1] + "\n"
    with Image.open("game.gif") as gif:
        assert gif.n_frames == len(load_game("game.json").actions) + 1


def test_solve_a_pasted_board_and_watch_the_win(command):
    assert "won in" in command("solve --save won.json", typed=ENDGAME)
    assert "won after" in command("watch won.json")
    found = json.loads(command("solve --microsoft-deal 1 --json"))
    assert (found["verdict"], len(found["moves"])) == ("won", len(found["actions"]))
    assert "unknown" in command("solve freecell --microsoft-deal 11982 --nodes 10")


def test_play_with_words_numbers_undo_and_save(command):
    typed = "nonsense\nu\nq♠\nqs c\nundo\nt1 to t8\nJS f\nsave game.json\nquit\n"
    shown = command("play endgame.txt --agent random", typed)
    for answer in ("not a legal move", "no move to take back", "Which one?", "Saved"):
        assert answer in shown
    saved = load_game("game.json")
    assert len(saved.actions) == 2
    assert not saved.env().settings.prune
    assert saved.env().position()["foundations"][3].endswith("JS")
    assert "won after 5 moves" in command("play game.json", "qs f\nks f\nkd f\n1\n")


def test_play_says_why_a_move_is_refused(command):
    shown = command("play endgame.txt", "99\njs\nkd t1\nmove KD to pile 5\n")
    assert "There is no move 99" in shown and "JS has no move now" in shown
    assert "KD cannot go to t1. Its moves are:\n" in shown
    assert "move KD from pile 3 to foundation 2" in shown


def test_play_sends_up_every_card_as_one_turn(command):
    shown = command("play endgame.txt --save game.json", "qs c\na\nu\n")
    assert "won after 5 moves" in shown
    assert len(load_game("game.json").actions) == 1
    assert "after 46 moves" in command("play clock --deal 1", "a\n")


def test_play_follows_a_hint_restarts_and_deals_anew(command):
    assert "won after" in command("play endgame.txt", "y\n" * 12)
    command("play golf --deal 1000001 --save game.json", "d\nrestart\n")
    assert (load_game("game.json").start, load_game("game.json").actions) == ({"deal": 1000001}, [])
    command("play game.json --save game.json", "new\n")
    assert load_game("game.json").start != {"deal": 1000001}


def test_in_a_grid_a_number_is_a_place(command):
    assert "Turn up place 7." in command("play memo --deal 1", "5\n7\n")
    shown = command("play pokersquares --deal 1", "t1\n13\n")
    assert "to place 1." in shown and "to place 13." in shown


def test_play_tells_when_the_stock_turns_in_vain(command):
    board = "Foundations: H-K C-K D-K S-8\nTalon: KS\n<9S> TS\n<JS> QS\n" + ":\n" * 5
    Path("stuck.txt").write_text(board)
    line = "play klondike --file stuck.txt -o spaces=none -o worry_back=false"
    assert "No turn of the stock" not in command(line)
    assert "No turn of the stock brings a move" in command(line, "d\n")


def test_play_draws_by_clicks_and_saves_when_input_ends(command):
    command("play klondike --deal 1 --save game.json", "d\n" * 10)
    assert len(load_game("game.json").env().position()["waste"].split()) == 3


def test_in_every_game_a_move_can_be_typed_as_it_is_described():
    letters = {"pile": "t", "place": "t", "cell": "c", "foundation": "f", "reserve": "r"}
    for game in all_games():
        game = UndoableGame(Replay(game, PLAIN_RULES, {"deal": 0}))
        while not game.state.end and len(game.actions) < 5:
            action = make("random", game.state.tables).act(View(game.state))
            described = game.state.describe(action)
            piles = re.findall(rf"({'|'.join(letters)}) (\d+)|the (waste|stock)", described)
            typed = " ".join(talon or letters[word] + number for word, number, talon in piles)
            if (
                len(piles) == 2 and game.state.tables.game.name != "Clock"
            ):  # Its one cell is called the hand.
                assert action in matching_actions(game.state, typed), (game.name, typed)
            game.play(action)


def test_hint_reads_a_board_that_solve_cannot(command):
    board = "Foundations: H-K C-K D-K S-8\nTalon: ??\n?? JS\n?? TS\n"
    Path("real.txt").write_text(board + ":\n" * 5)
    lines = command("hint klondike --file real.txt --count 2").splitlines()
    assert len(lines) == 3 and all(re.match(r" *>?\d+%  \w", line) for line in lines[1:])
    found = json.loads(command("hint klondike --json", typed=Path("real.txt").read_text()))
    assert found["hints"][0]["move"] in lines[1]
    assert "needs every card" in command("solve klondike --file real.txt", status=1)


def test_play_gives_the_same_hints(command):
    moves = [hint["move"] for hint in json.loads(command("hint golf --deal 3 --json"))["hints"]]
    assert re.findall(r"\d\. (.*) \(\d+%\)", command("play golf --deal 3", "h\n")) == moves


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rules Klondyke", "Did you mean 'Klondike'?"),
        ("rules golf -o draw", "NAME=VALUE"),
        ("evaluate golf --agent random -o seed=1", "no option 'seed'"),
        ("evaluate golf --agent random,env=1", "env"),
        ("evaluate golf --agent missing.safetensors", "no agent or policy file"),
        ("benchmark", "Name the games"),
        ("benchmark golf --agents random --compare random greedy", "Cannot compare 'greedy'"),
        ("benchmark golf --agents random --csv no/figures.csv", "no folder no"),
        ("benchmark golf --agents random --csv same --out same", "different files"),
        ("benchmark --show endgame.txt", "line 1"),
        ("solve", "standard input: it is empty"),
        ("solve Klondyke", "Did you mean"),
        ("solve golf --microsoft-deal 1", "no microsoft_deal"),
        ("solve golf --deal -1", "deal must be"),
        ("solve golf --deal 1 --seconds nan", "seconds must be"),
        ("solve missing.txt", "missing.txt: No such file"),
        ("solve --file .", "directory"),
        ("watch", "Name a game"),
        ("watch golf --fps 0", "--fps"),
        ("play golf --save endgame.txt", "not a replay"),
        ("play golf --agent serch", "Did you mean 'search'?"),
    ],
)
def test_a_mistake_ends_in_one_line(command, line, cause):
    message = command(line, status=1)
    assert cause in message
    assert message.count("\n") == 1


def test_a_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert 'pip install ".[ray]"' in command("benchmark golf --agents random --ray local", status=1)
