"""The benchmarks and scripts are too slow to run here, so only their imports are checked."""

import ast
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCRIPTS = [
    path for name in ("benchmarks", "examples", "scripts") for path in sorted(ROOT.glob(f"{name}/*.py"))
]


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_what_a_script_imports_from_finecomb_exists(path):
    missing = [
        f"{node.module}.{each.name}"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("finecomb")
        for each in node.names
        if not hasattr(module := import_module(node.module), each.name)
        and not (hasattr(module, "__path__") and find_spec(f"{node.module}.{each.name}"))
    ]
    assert not missing
