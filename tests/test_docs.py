"""Every Python block of the README and the docs runs.

A page's blocks share one namespace, in a process and an empty folder of their own. A block that
follows the line `<!-- slow -->` runs only under `pytest -m slow`.
"""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OUTSIDE_THE_EXTRAS = ("minari", "torchrl", "tensordict", "ray", "moviepy")

_BLOCK = re.compile(r"^( *<!-- slow -->\s*\n)? *```python\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_RUNNER = """
import json, sys
for block in json.load(sys.stdin):
    exec(compile(block, sys.argv[1], "exec"))
"""


def blocks_of(page, slow):
    """Blank lines before each block make a traceback give the page's own line numbers."""
    text = page.read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, match.start(2)) + textwrap.dedent(match[2])
        for match in _BLOCK.finditer(text)
        if slow or not match[1]
    ]


def run_page(page, slow, folder):
    return subprocess.run(
        [sys.executable, "-c", _RUNNER, str(page)],
        input=json.dumps(blocks_of(page, slow)),
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=1200,
    )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks_of(p, False)], ids=lambda p: p.name)
def test_the_blocks_run(page, tmp_path):
    result = run_page(page, False, tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks_of(p, True) != blocks_of(p, False)], ids=lambda p: p.name
)
def test_the_slow_blocks_run_too(page, tmp_path):
    result = run_page(page, True, tmp_path)
    for library in OUTSIDE_THE_EXTRAS:
        if result.returncode and f"No module named '{library}'" in result.stderr:
            pytest.skip(f"{library} is not installed")
    assert result.returncode == 0, result.stderr


def test_a_failing_block_is_reported_with_its_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nx = 0\n```\n\n<!-- slow -->\n```python\n1 / x\n```\n")
    assert run_page(page, False, tmp_path).returncode == 0
    errors = run_page(page, True, tmp_path).stderr
    assert 'page.md", line 7' in errors and "ZeroDivisionError" in errors
