"""The agents, the examples and the docs use only the declared surface of solitaire_gym."""

import ast
import re
from pathlib import Path

import pytest

import solitaire_gym
from solitaire_gym import kernels

ROOT = Path(__file__).parents[1]
SOURCES = [*(ROOT / "agents").rglob("*.py"), *(ROOT / "scripts").glob("*.py")]
MODULES = re.findall(r"`([\w.]+)`", solitaire_gym.__doc__)
LISTED = {f"solitaire_gym.{name}" for name in solitaire_gym.__all__} | {
    f"solitaire_gym.kernels.{name}" for name in kernels.__all__
}


def undeclared(source):
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{each.name}" for each in node.names]
    public = tuple(f"solitaire_gym.{name}." for name in MODULES if name != "kernels")
    return [
        name
        for name in names
        if name.startswith("solitaire_gym.")
        and name not in LISTED | {"solitaire_gym.kernels"}
        and not (f"{name}.".startswith(public) and "._" not in name)
    ]


def test_the_agents_and_examples_import_only_the_surface():
    found = {path.name: undeclared(path.read_text(encoding="utf-8")) for path in SOURCES}
    assert len(found) > 50
    assert {name: imports for name, imports in found.items() if imports} == {}


@pytest.mark.parametrize(
    "line",
    [
        "import solitaire_gym.engine.moves",
        "from solitaire_gym import tables",
        "from solitaire_gym.features.rows import write_features",
        "from solitaire_gym.kernels import has_no_such_name",
    ],
)
def test_an_inner_import_is_noticed(line):
    assert undeclared(line)
