"""Every kind of file is written whole or not at all."""

import os
import sys

import numpy as np
import pytest

from solitaire_agents import benchmark
from solitaire_gym.rendering.animation import save_gif, save_png

FRAME = np.zeros((8, 8, 3), np.uint8)
WRITERS = {
    "a.gif": lambda results, path: save_gif([FRAME], path),
    "a.png": lambda results, path: save_png(FRAME, path),
    "a.csv": lambda results, path: results.save_csv(path),
    "a.svg": lambda results, path: results.save_chart(path),
    "a.json": lambda results, path: results["Golf", "random"].replay(0).save(path),
}


@pytest.fixture(scope="module")
def results():
    return benchmark("Golf", "random", deals=1)


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_earlier_file(name, results, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / name
    WRITERS[name](results, path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=f"No space left.*{name}"):
        WRITERS[name](results, path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_and_a_files_mode_are_kept(results, tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    results.save_csv(link)
    assert link.is_symlink() and "Golf" in real.read_text() and real.stat().st_mode & 0o777 == 0o600
