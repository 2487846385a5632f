"""What import-linter cannot see."""

import ast
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import explorer

ROOT = Path(explorer.__file__).parent
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in ROOT.rglob("*.py")}


def test_no_error_of_the_library_spells_out_a_flag():
    """It could not then be worded for Python or the dashboard. RIVET's and scc2020's flags are the file's."""
    own = [
        path
        for path in TREES
        if not re.search(r"cli|server|words|rivet|scc|theme", str(path.relative_to(ROOT)))
    ]
    texts = [
        node.value
        for path in own
        for call in ast.walk(TREES[path])
        if isinstance(call, ast.Call)
        for node in ast.walk(call)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert len(texts) > 1000
    assert [text for text in texts if re.search(r"(^| )--[a-z]", text)] == []


def test_nothing_selects_by_label_from_an_array_that_threads_may_share():
    """Use `at_levels`."""
    names = {
        (path.name, node.attr)
        for path, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr in ("sel", "isel")
    }
    assert ("measures.py", "isel") in names
    assert [file for file, name in names if name == "sel"] == []


def test_the_reference_is_that_of_the_docstrings():
    reference = runpy.run_path(str(ROOT.parent / "scripts" / "reference.py"))
    assert reference["PAGE"].read_text(encoding="utf-8") == reference["page"](), "run scripts/reference.py"


@pytest.mark.slow
def test_a_server_starts_without_the_libraries_that_the_first_picture_does_not_need():
    script = "import sys, explorer.server.site; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "panel" in loaded
    assert not loaded & {
        "scipy.stats",
        "scipy.spatial",
        "xarray",
        "matplotlib",
        "holoviews",
        "sklearn",
        "joblib",
    }
