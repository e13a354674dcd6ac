"""Imports run one way, from the commands down to the maths and `core`."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A folder or module may import those before it.
ORDER = {
    "npdocnade": "core network tree reference settings topics model training evaluation report "
    "methods estimator __init__ cli __main__",
    "npdv": "reference wordclasses network adaptation reduction settings model training "
    "estimator __init__ evaluation report cli __main__",
}
SOURCES = sorted(path.relative_to(ROOT) for name in ORDER for path in (ROOT / name).rglob("*.py"))
MATHS = {"nn", "network", "reference", "adaptation"}
FILES_AND_SCREEN = (
    *("click", "logging", "os", "sys", "pathlib"),
    *(f"npdocnade.core.{folder}" for folder in ("reading", "storage", "cli")),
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
    package, order = path.parts[0], ORDER[path.parts[0]].split()
    allowed = order[: order.index(Path(path.parts[1]).stem) + 1]
    for name in imports(path):
        top, module, *_ = [*name.split("."), "__init__"]
        if top == package:
            assert (module if module in order else "__init__") in allowed, name
        elif top in ORDER:
            assert (top, module) == ("npdocnade", "core"), name
        assert not (MATHS & set(path.parts) and name.startswith(FILES_AND_SCREEN)), name
        assert "cli" in path.parts or ".cli." not in name or path.stem == "__main__", name


def test_the_algorithms_need_only_numpy():
    assert list(imports(Path("npdocnade/reference/algorithms.py"))) == ["numpy"]
