"""The generated pages and pictures are current, and the snippets about pictures run."""

import re
import runpy
from pathlib import Path

import pytest
from PIL import Image

from solitaire_gym.games import BUILT_IN
from solitaire_gym.rendering.picture import Painter

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
REMEDY = "run `python scripts/dev/generate_docs.py`"


def test_the_pages_are_current():
    expected = runpy.run_path(str(ROOT / "scripts/dev/generate_docs.py"))["pages"]()
    found = {path.name: path.read_text(encoding="utf-8") for path in DOCS.glob("games/*")}
    stale = [name for name in sorted(expected | found) if expected.get(name) != found.get(name)]
    assert not stale, REMEDY


def test_every_game_has_a_picture_of_its_present_layout():
    expected = {game.name: (Painter(game).width, Painter(game).height) for game in BUILT_IN}
    found = {}
    for path in DOCS.glob("images/games/*"):
        with Image.open(path) as image:
            found[path.stem] = image.size
    assert found == expected, REMEDY


def test_the_pictures_are_small():
    assert sum(path.stat().st_size for path in DOCS.glob("images/**/*.*")) < 5_000_000


def run_snippets(video):
    page = (DOCS / "pictures.md").read_text(encoding="utf-8")
    snippets = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    for snippet in snippets:
        if ("RecordVideo" in snippet) == video:
            exec(snippet, {})


def test_the_snippets_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_snippets(video=False)
    assert (tmp_path / "golf.gif").exists()
    shown = re.search(r"```text\n(.*?)```", (DOCS / "pictures.md").read_text("utf-8"), re.DOTALL)
    assert shown[1] in capsys.readouterr().out


@pytest.mark.slow
def test_the_video_snippet_runs(tmp_path, monkeypatch):
    pytest.importorskip("moviepy")
    monkeypatch.chdir(tmp_path)
    run_snippets(video=True)
    assert list(tmp_path.glob("videos/*.mp4"))
