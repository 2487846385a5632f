import runpy
from types import SimpleNamespace

import literal
import pytest


@pytest.fixture(scope="session", params=["literal", "shared"])
def reference(request):
    """Our oracle, and the one in the shared folder."""
    if request.param == "literal":
        return literal
    return SimpleNamespace(**runpy.run_path(request.getfixturevalue("shared") / "reference" / "oracle.py"))
