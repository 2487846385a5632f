"""Where the files that ship with the package are, and where the package keeps its own."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
ASSETS = _ROOT / "assets"
SAMPLE_DATA = _ROOT / "sample_data"


def cache_folder() -> Path:
    return Path(os.environ.get("LANDSCAPE_EXPLORER_CACHE") or user_cache_path("landscape-explorer"))


def private_folder(path: Path) -> Path:
    """`path`, made if need be, and closed to all but its owner: what it holds comes from patient data."""
    if not path.parent.exists():
        private_folder(path.parent)
    path.mkdir(mode=0o700, exist_ok=True)
    path.chmod(0o700)
    return path
