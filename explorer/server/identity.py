"""Who a request is from."""

import json
from typing import NamedTuple, Self


class Identity(NamedTuple):
    """`owner` has the uploads, and is never given to another person. `visit` ends when they sign out."""

    owner: str
    name: str | None = None
    visit: str = ""

    def packed(self) -> str:
        return json.dumps(self).encode().hex()

    @classmethod
    def unpacked(cls, text: str) -> Self:
        return cls(*json.loads(bytes.fromhex(text)))
