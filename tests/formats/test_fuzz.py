"""Whatever is done to a file, reading it gives a result or a sentence."""

import gzip
import io
import random
import re

import numpy as np
import pandas as pd
import PIL.Image
import pytest
import tifffile

from explorer.errors import InputError
from explorer.formats import describe
from explorer.recipe import Settings

TEXTS = {
    "table": "id,x,y,Image,f\n1,0.5,0,a,1\n2,1,0,a,2\n3,1,1.5,a,\n4,0,1,a,3\n",
    "German table": "Titel\n\nx;y\n0,5;0\n1;0\n1.000,5;1\n0;1\n",
    "numbers": "0 0\n1 0\n1 1.5\n0 1\n",
    "matrix": ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
    "triangle": "1\n2,3\n4,5,6\n7,8,9,1.5\n",
    "quotes": 'id,x,y,note\n# 1,0,0,"a\nb"\nc,1,0,c\nd,1,1,"d"\ne,0,1,e\n',
    "several grades": "scc2020\n2\n1 2 1\n3 3 2 4 ; 0 1\n1 0 ; 0\n0 1 1 0 ; 0\n0 0 ;\n",
    "points": "--datatype points_fn\n--maxdist 3\n--xreverse\n--homology 1\n1 2 3\n0 0\n1 0\n1 1\n",
    "function": "--function gaussian[1]\n--bifil function\n0 0\n1 0\n1 1\n",
    "metric": "--datatype metric\n1 2 3\n4 5\n6\n",
    "old points": "points\n2\n3\n[-] f\n0 0 1\n1 0 2\n1 1 3\n",
    "old metric": "metric\nno function\n3\nd\n5\n1 2\n3\n",
    "bifiltration": "bifiltration\nx\ny\n0 ; 0 0\n1 ; 0 1 1 0\n0 1 ; 2 2\n",
    "firep": "--datatype firep\n1 2 1\n3 3 ; 0 1\n1 0 ; 0\n0 1 ; 0\n",
    "scc2020": "scc2020\n2\n1 2 1\n3 3 ; 0 1\n1 0 ; 0\n0 1 ; 0\n0 0 ;\n",
}
PIECES = [
    *' ,;\t\n\n"#-.e0129x[]',
    "",
    "",
    "nan",
    "inf",
    "1e999",
    "99999999999999999999",
    "--",
    "é",
    "²",
    "٣",
]


def mutated(text, rng):
    for _ in range(rng.randint(1, 3)):
        lines, at = text.split("\n"), rng.randrange(len(text) + 1)
        line = rng.randrange(len(lines))
        text = rng.choice(
            [
                text[:at] + rng.choice(PIECES) + text[at + rng.randint(0, 2) :],
                text[:at] + rng.choice(PIECES) + text[at + rng.randint(0, 2) :],
                "\n".join(lines[:line] + [rng.choice(lines)] * rng.randint(0, 2) + lines[line + 1 :]),
                text[:at] if rng.random() < 0.3 else text,
            ]
        )
    return text


def outcome(path):
    """None for a result, and else the message."""
    settings = Settings(k=1, resolution=3)
    try:
        describe(path)
        data = settings.read(path)
    except InputError as error:
        assert path.name in str(error)
        assert str(path.parent) not in str(error)
        return str(error)
    try:
        assert np.isfinite(settings.landscape(settings.module(settings.filter(data)))).all()
    except InputError:
        return "refused by the library"
    return None


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.slow
def test_text(file, kind):
    rng = random.Random(kind)
    assert outcome(file(TEXTS[kind])) is None
    messages = []
    for _ in range(120):
        text = mutated(TEXTS[kind], rng)
        try:
            messages.append(outcome(file(text)))
        except Exception as error:
            error.add_note(repr(text))
            raise
    assert None in messages
    assert any(message and re.search(r"(?i)(line|row) \d", message) for message in messages)


@pytest.mark.parametrize("kind", ["npy", "gzip", "png", "tiff", "xlsx", "parquet"])
@pytest.mark.filterwarnings("ignore")
def test_damaged_containers(file, kind):
    pixels, buffer = np.arange(48, dtype=np.uint8).reshape(4, 4, 3), io.BytesIO()
    frame = pd.DataFrame({"x": [0, 1, 2.5], "y": [1, 0, 3]})
    {
        "npy": lambda: np.save(buffer, frame.values),
        "gzip": lambda: buffer.write(gzip.compress(TEXTS["table"].encode(), mtime=0)),
        "png": lambda: PIL.Image.fromarray(pixels).save(buffer, "PNG"),
        "tiff": lambda: tifffile.imwrite(buffer, pixels),
        "xlsx": lambda: frame.to_excel(buffer),
        "parquet": lambda: frame.to_parquet(buffer),
    }[kind]()
    whole, rng = buffer.getvalue(), random.Random(kind)
    assert outcome(file(whole)) is None
    assert outcome(file(whole[: len(whole) // 2]))
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        outcome(file(bytes(damaged)))
