"""Some of the fields of delimited text. It is a kernel since it reads every byte of files of several GB."""

import numpy as np

from explorer.modules.kernels import kernel

NEWLINE, RETURN, QUOTE, SPACE = b'\n\r" '


@kernel
def copy_fields(text: np.ndarray, separator: int, is_kept: np.ndarray, out: np.ndarray) -> int:
    """Copies each line's kept fields, and returns their length.

    The last of `is_kept` is for all further ones.

    The text ends a line. It returns −1 if its lines may not be its rows: for a quote that is open at the end
    of one, a NUL or a lone carriage return.
    """
    used, field, last, i = np.uint64(0), np.uint64(0), np.uint64(len(is_kept) - 1), np.uint64(0)
    one, size = np.uint64(1), np.uint64(len(text))
    while i < size:
        byte = out[used] = text[i]
        field += np.uint64(byte == separator)
        kept = np.uint64(is_kept[min(field, last)])
        used, i = used + kept, i + one
        if byte > QUOTE:
            continue
        if byte == NEWLINE:
            used, field = used + one - kept, np.uint64(0)
        elif byte == 0 or (byte == RETURN and text[i] != NEWLINE):
            return -1
        elif byte == QUOTE:
            before = np.int64(i) - 2
            while before >= 0 and text[before] == SPACE:
                before -= 1
            # Only a quote that starts a field opens it. Two in a row, inside it, stand for one.
            is_open = before < 0 or text[before] == separator or text[before] == NEWLINE
            is_quoted = is_open
            while is_open or (is_quoted and text[i] == QUOTE):
                byte = out[used] = text[i]
                if byte == NEWLINE or byte == 0:
                    return -1
                used, i, is_open = used + kept, i + one, is_open != (byte == QUOTE)
    return np.int64(used)  # type: ignore[return-value]
