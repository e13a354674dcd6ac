"""Imports run one way: cli -> report -> estimator -> model -> maths -> core."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = sorted(
    path.relative_to(ROOT) for name in ("npdocnade", "npdv") for path in (ROOT / name).rglob("*.py")
)
# A module that is not named here is maths.
LEVELS = {
    "core": 0,
    **dict.fromkeys(["model", "fitting", "inputs", "inspection", "pathsfile", "features"], 2),
    **dict.fromkeys(["estimator", "evaluation", "plots", "__init__"], 3),
    "report": 4,
    **dict.fromkeys(["cli", "__main__"], 5),
}
FILES_AND_SCREEN = (
    "click",
    "logging",
    "os",
    "sys",
    "pathlib",
    *(f"npdocnade.core.{x}" for x in ("reading", "storage", "ui")),
)


def imports(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name(
                "." * node.level + (node.module or ""), ".".join(path.parent.parts)
            )
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=str)
def test_imports_run_one_way(path):
    package, level = path.parts[0], LEVELS.get(Path(path.parts[1]).stem, 1)
    for name in imports(path):
        top, module, *_ = [*name.split("."), "__init__"]
        if top in ("npdocnade", "npdv"):
            assert LEVELS.get(module, 1) <= level, name
            assert top == package or module == "core", name
        assert level != 1 or not name.startswith(FILES_AND_SCREEN), name


def test_the_algorithms_need_only_numpy():
    assert list(imports(Path("npdocnade/algorithms.py"))) == ["numpy"]
