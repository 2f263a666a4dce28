"""Write docs/reference.md from the docstrings of the declared surface.

python scripts/dev/generate_reference.py

It reads the source and imports nothing, since only the source has the docstrings of constants and
fields, and signatures as they were written. A class's member is listed if it has a docstring, or
is a field of a dataclass.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/reference.md"
SURFACES = ("solitaire_gym", "solitaire_gym.kernels", "solitaire_agents")
INTRODUCTION = """\
# Reference

These are the public names. `python scripts/dev/generate_reference.py` writes this page from their
docstrings, and the [glossary](glossary.md) explains our words."""
_LINE = 100
_FUNCTIONS = ast.FunctionDef
_ASSIGNMENTS = ast.Assign | ast.AnnAssign
_SECTION = re.compile(r"^(Args|Returns|Raises):\n((?: {4}.*\n?)+)", re.MULTILINE)


@dataclass(frozen=True)
class Definition:
    name: str
    module: str
    node: ast.stmt
    doc: str


def path_of(module: str) -> Path:
    folder = ROOT / "agents" if module.startswith("solitaire_agents") else ROOT
    path = folder.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def source_of(module: str) -> tuple[ast.Module, list[str]]:
    text = path_of(module).read_text("utf-8")
    return ast.parse(text), text.splitlines()


def defined_in(module: str, body: list[ast.stmt]) -> Iterator[Definition]:
    """An assignment's text is the string after it, or else the comment on its line."""
    for node, following in zip(body, [*body[1:], ast.Pass()], strict=False):
        if isinstance(node, _FUNCTIONS | ast.ClassDef):
            yield Definition(node.name, module, node, ast.get_docstring(node) or "")
        elif isinstance(node, _ASSIGNMENTS):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            comment = source_of(module)[1][node.lineno - 1].partition("  # ")[2]
            doc = ast.get_docstring(ast.Module([following], [])) or comment
            yield Definition(ast.unparse(target), module, node, doc)


def find(module: str, name: str) -> Definition | None:
    """Follow the imports to where a name is defined, if that is in this project."""
    if not module.startswith(SURFACES):
        return None
    tree, _ = source_of(module)
    if found := [each for each in defined_in(module, tree.body) if each.name == name]:
        return found[-1]
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if (alias.asname or alias.name) == name:
                return find(node.module, alias.name)
    return None


def members(cls: Definition) -> dict[str, Definition]:
    """With those of its bases, and the attributes that its constructor explains."""
    found: dict[str, Definition] = {}
    for base in cls.node.bases:
        if parent := find(cls.module, ast.unparse(base).partition("[")[0]):
            found |= members(parent)
    for member in defined_in(cls.module, cls.node.body):
        if member.doc or member.name not in found or member.name == "__init__":
            found[member.name] = member
    for each in defined_in(cls.module, found["__init__"].node.body if "__init__" in found else []):
        if each.name.startswith("self.") and each.doc:
            found[each.name.removeprefix("self.")] = each
    return found


def signature(name: str, node: ast.FunctionDef, result: bool = True) -> str:
    arguments = re.sub(r"^(self|cls)(, (/, |/$)?|$)", "", ast.unparse(node.args))
    arguments = re.sub(r"(: [^=]+)=", r"\1 = ", arguments)
    returns = f" -> {ast.unparse(node.returns)}" if result and node.returns else ""
    # An annotation in quotes is one whose type is imported only for the type checker.
    return re.sub(r"(: |-> )'([^']+)'", r"\1\2", f"{name}({arguments}){returns}")


def code_block(text: str) -> str:
    """A long signature gets a line for each argument."""
    if len(text) > _LINE:
        head, _, rest = text.partition("(")
        arguments, _, tail = rest.rpartition(")")
        parts = re.split(r", (?=[*/]|\w+: )", arguments)
        text = "\n".join([f"{head}(", *(f"    {part}," for part in parts), f"){tail}"])
    return f"```py\n{text}\n```"


def prose(doc: str) -> str:
    """A docstring as Markdown."""

    def section(match: re.Match[str]) -> str:
        if match[1] != "Args":
            return f"{match[1]}: {' '.join(match[2].split())}\n"
        items = re.findall(r"^ {4}([\w*, ]+): (.*(?:\n {5}.*)*)", match[2], re.MULTILINE)
        return "".join(f"- `{name}`: {' '.join(text.split())}\n" for name, text in items)

    return _SECTION.sub(section, doc).strip()


def member_item(name: str, member: Definition) -> str:
    node, head = member.node, name
    if isinstance(node, _FUNCTIONS):
        is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
        head = f"{name}: {ast.unparse(node.returns)}" if is_property else signature(name, node)
    elif isinstance(node, ast.AnnAssign):
        head = f"{name}: {ast.unparse(node.annotation)}"
        head += f" = {node.value.value!r}" if isinstance(node.value, ast.Constant) else ""
    text = re.sub(r"\n(?=.)", "\n  ", prose(member.doc))
    return f"- `{head}`" + f": {text}" * bool(text)


def entry(name: str, definition: Definition) -> Iterator[str]:
    node = definition.node
    yield f"### {name}"
    if isinstance(node, _FUNCTIONS):
        yield code_block(signature(name, node))
    elif isinstance(node, _ASSIGNMENTS) and node.lineno == node.end_lineno:
        yield code_block(source_of(definition.module)[1][node.lineno - 1])
    found = members(definition) if isinstance(node, ast.ClassDef) else {}
    if "__init__" in found:
        yield code_block(signature(name, found["__init__"].node, result=False))
    yield prose(definition.doc)
    yield prose(found["__init__"].doc) if "__init__" in found else ""
    is_dataclass = "dataclass" in "".join(map(ast.unparse, getattr(node, "decorator_list", ())))
    yield "\n".join(
        member_item(key, member)
        for key, member in found.items()
        if not re.fullmatch(r"_[^_].*|__init__", key)
        and (member.doc or (is_dataclass and isinstance(member.node, ast.AnnAssign)))
    )


def surface(module: str) -> dict[str, Definition]:
    names = ast.literal_eval(find(module, "__all__").node.value)
    return {name: find(module, name) for name in names}


def page() -> str:
    parts = [INTRODUCTION]
    for module in SURFACES:
        names = surface(module)
        parts += [f"## {module}", prose(ast.get_docstring(source_of(module)[0]))]
        parts += [text for name, definition in names.items() for text in entry(name, definition)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
