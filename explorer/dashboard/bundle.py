"""The JavaScript modules of assets/ as one script, since reports and notebooks can fetch nothing."""

import re
from functools import cache
from pathlib import Path

from explorer.dashboard import theme
from explorer.resources import ASSETS

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """The module `entry`, after those that it imports, each of them in a scope of its own."""
    scopes: dict[Path, str] = {}

    def linked(path: Path) -> str:
        def binding(found: re.Match[str]) -> str:
            needed = (path.parent / found[2]).resolve()
            name = f"{needed.parent.name}_{needed.stem}"
            if needed not in scopes:
                source = linked(needed)
                exports = ", ".join(_EXPORT.findall(source))
                scopes[needed] = (
                    f"const {name} = (() => {{\n{_EXPORT.sub('', source)}return {{ {exports} }};\n}})();\n"
                )
            return f"const {found[1]} = {name};"

        return _IMPORT.sub(binding, path.read_text(encoding="utf-8"))

    main = linked(ASSETS / entry)
    return "".join(scopes.values()) + main


@cache
def stylesheet() -> str:
    return theme.stylesheet() + (ASSETS / "explorer.css").read_text(encoding="utf-8")
