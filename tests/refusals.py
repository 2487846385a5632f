import re
from contextlib import contextmanager

import pytest

from explorer import InputError
from explorer.words import as_flag, worded


def in_flags(text):
    return worded(text, as_flag)


@contextmanager
def refused(pattern):
    """An InputError that matches, as the command line would word it."""
    with pytest.raises(InputError) as caught:
        yield caught
    assert re.search(pattern, in_flags(caught.value.words)), in_flags(caught.value.words)
