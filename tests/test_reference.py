"""The reference is current, and covers the declared surface."""

from importlib import import_module

import pytest
from generate_reference import PAGE, SURFACES, page, prose, surface


def test_the_reference_is_current():
    is_current = PAGE.read_text("utf-8") == page()
    assert is_current, "run `python scripts/dev/generate_reference.py`"


@pytest.mark.parametrize("module", SURFACES)
def test_every_public_name_is_explained(module):
    definitions = surface(module)
    assert list(definitions) == import_module(module).__all__
    assert [name for name, definition in definitions.items() if not definition.doc] == []


def test_arguments_become_a_list():
    doc = "Adds.\n\nArgs:\n    a: One,\n        or two.\n    b: Other.\n\nReturns:\n    The sum."
    assert prose(doc) == "Adds.\n\n- `a`: One, or two.\n- `b`: Other.\n\nReturns: The sum."
