"""Keeps addresses short. The long choices of a view stay on the server, and the address names them."""

import hashlib
import hmac
import json
import logging
import os
import time
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl

from cachetools import LRUCache
from cryptography.fernet import Fernet, InvalidToken

from explorer.errors import InputError
from explorer.replacing import replacing
from explorer.resources import private_folder

FORMAT_VERSION = 1
STORED = "stored"
KEY_LENGTH = 32
# Sign-in quotes a query in a header, which can triple its length, and nginx has 4 KB for all headers.
LONGEST_QUERY = 900
KEPT_DAYS = 365
HELD_CHARACTERS = 20_000_000
LOST = "This server does not have its settings, or has them no longer. Ask for the link again."


class Links:
    """A text's key is made from the text and the server's secret, so the same choices are stored once.

    It is also the only key to the text's file: the names of uploads must not be legible once these are gone.
    """

    def __init__(self, folder: Path, secret: str) -> None:
        self._folder, self._secret = folder, secret.encode()
        self._held: LRUCache[str, str] = LRUCache(HELD_CHARACTERS, getsizeof=len)
        self._lock = Lock()

    def shortened(self, query: str) -> str:
        """The longest choices go first, so the rest stay legible and a slider's move stores nothing new."""
        if len(query) <= LONGEST_QUERY:
            return query
        pairs, long = query.split("&"), []
        length = len(f"{query}&{STORED}=") + KEY_LENGTH
        for pair in sorted(pairs, key=len, reverse=True):
            if length <= LONGEST_QUERY:
                break
            long.append(pair)
            length -= len(pair) + 1
        text, stored = "&".join(long), set(long)
        try:
            self._write(text)
        except OSError:
            logging.getLogger("explorer").warning(
                "A link could not be stored, and will not outlast a restart"
            )
            self.held(text)
        return "&".join([*(pair for pair in pairs if pair not in stored), f"{STORED}={self._key(text)}"])

    def held(self, query: str) -> str:
        """A short query that stands for this one, in memory only: strangers must not fill the disk."""
        key = self._key(query)
        with self._lock, suppress(ValueError):  # of a text that is larger than the cache
            self._held[key] = query
        return f"{STORED}={key}"

    def expanded(self, query: Mapping[str, str]) -> dict[str, str]:
        """What the address itself says counts above what is stored, so that it can be edited."""
        choices = dict(query)
        while STORED in choices:  # a held query may name a stored one
            text = self._read(choices.pop(STORED))
            choices = dict(parse_qsl(text, keep_blank_values=True)) | choices
        return choices

    def expire(self) -> None:
        for path in self._folder.glob("*"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - 86_400 * KEPT_DAYS:
                    path.unlink()

    def _key(self, text: str) -> str:
        return hmac.new(self._secret, b"link " + text.encode(), "sha256").hexdigest()[:KEY_LENGTH]

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'file {key}'.encode()).hexdigest()}.json"

    def _write(self, text: str) -> None:
        key = self._key(text)
        with suppress(InputError):
            self._read_file(key)
            return
        private_folder(self._folder)
        with replacing(self._path(key)) as file:
            encrypted = _cipher(key).encrypt(text.encode()).decode()
            file.write(json.dumps({"format_version": FORMAT_VERSION, "query": encrypted}).encode())

    def _read(self, key: str) -> str:
        with self._lock:
            text = self._held.get(key)
        return self._read_file(key) if text is None else text

    def _read_file(self, key: str) -> str:
        """Each use keeps the file for longer."""
        path = self._path(key)
        try:
            record = json.loads(path.read_bytes())
            if record["format_version"] > FORMAT_VERSION:
                raise InputError("It was made by a later release. Ask whoever runs this server to update it.")
            text = _cipher(key).decrypt(record["query"]).decode()
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, InvalidToken):
            raise InputError(LOST) from None
        with suppress(OSError):
            os.utime(path)
        return text


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(hashlib.sha256(f"cipher {key}".encode()).digest()))
