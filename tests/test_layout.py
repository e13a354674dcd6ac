"""Imports run one way, from the commands down to the maths and the shared code."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A folder or module may import those before it.
SHARED = (
    "common.errors common.batches common.spool common.top nn common.rules common.progress "
    "text io common"
)
ORDER = {
    "npdocnade": f"{SHARED} network reference settings arguments comparison topics model training "
    "coding evaluation report estimator coder __init__ cli __main__",
    "npdv": "reference wordclasses network adaptation arguments settings model plain training "
    "estimator __init__ evaluation report cli __main__",
}
SOURCES = sorted(path.relative_to(ROOT) for name in ORDER for path in (ROOT / name).rglob("*.py"))
MATHS = {"nn", "network", "reference", "adaptation"}
FILES_AND_SCREEN = ("click", "logging", "os", "sys", "pathlib", "npdocnade.io")


def imports(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name(
                "." * node.level + (node.module or ""), ".".join(path.parent.parts)
            )
            yield from (f"{module}.{alias.name}" for alias in node.names)


def room(name):
    """The package of a dotted name, and its entry in that package's order."""
    package, *rest = name.split(".")
    order = ORDER[package].split()
    entries = (".".join(rest[:2]), *rest[:1], "__init__")
    return package, next(entry for entry in entries if entry in order)


@pytest.mark.parametrize("path", SOURCES, ids=str)
def test_imports_run_one_way(path):
    package, home = room(".".join(path.with_suffix("").parts))
    assert home != "__init__" or path.stem == "__init__", "give the file a place in ORDER"
    order = ORDER[package].split()
    for name in imports(path):
        if name.partition(".")[0] in ORDER:
            top, entry = room(name)
            allowed = order[: order.index(home) + 1] if top == package else SHARED.split()
            assert entry in allowed and top in (package, "npdocnade"), name
        assert not (MATHS & set(path.parts) and name.startswith(FILES_AND_SCREEN)), name
        assert "cli" in path.parts or ".cli." not in name or path.stem == "__main__", name


def test_the_algorithms_need_only_numpy():
    assert list(imports(Path("npdocnade/reference/algorithms.py"))) == ["numpy"]
