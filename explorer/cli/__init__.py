"""The `landscape-explorer` command. Each subcommand is a file with `configure` and `run`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from threading import Event

from explorer.errors import OUT_OF_MEMORY, Cancelled, InputError
from explorer.version import __version__
from explorer.words import as_flag, worded

COMMANDS = {
    "compute": "write the landscapes of a file to .npz, .nc or .csv",
    "export": "write a live one-file HTML report",
    "chance": "test whether one sample's pattern is more than chance",
    "compare": "compare groups of samples, or link them to an outcome",
    "structures": "find a cell type's aggregates and voids, in one slide or a cohort",
    "loops": "write a slide's highest loops, for QuPath or beside its cells",
    "map": "cut a slide into tiles, and write each one's values",
    "distance": "give the matching distance between two files, and the line that attains it",
    "gradient": "write how each point moves a value of a landscape, or its integral",
    "experiment": "repeat an experiment of Vipond's paper",
    "serve": "serve the dashboard to a team",
    "users": "maintain the users file of `serve`",
}
STOPPED = Event()  # once that has been said


def _parser(command: str) -> argparse.ArgumentParser:
    if command in COMMANDS:
        summary = COMMANDS[command]
        return argparse.ArgumentParser(
            f"landscape-explorer {command}", description=f"{summary[0].upper()}{summary[1:]}."
        )
    parser = argparse.ArgumentParser(
        "landscape-explorer",
        usage="%(prog)s [FILE] [options]\n       %(prog)s COMMAND ...",
        description="Open the dashboard of multiparameter persistence landscapes, on FILE or on a sample.\n\n"
        "commands, each with its own --help:\n"
        + "\n".join(f"  {name:12}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=__version__)
    return parser


def stopped() -> int:
    STOPPED.set()
    print("Stopped.", file=sys.stderr)
    return 130


def main(argv: Sequence[str] | None = None) -> int:
    # Windows would write to a file in its code page, which has no λ and few of the names in users' tables.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else "open"
    # argparse would take a box that starts below zero for an option.
    for flag in (
        "--box",
        "--region",
        "--outline",
        "--inside",
        "--outside",
        "--point",
        "--offset",
        "--transform",
    ):
        while flag in words[:-1]:
            at = words.index(flag)
            words[at : at + 2] = [f"{flag}={words[at + 1]}"]
    command = import_module(f"explorer.cli.{name}")
    parser = _parser(name)
    command.configure(parser)
    # Loading the filtrations takes half a second, which --help and a plain start need not wait for.
    if name == "open" and any(word.startswith("-") for word in parser.parse_known_args(words)[1]):
        from explorer.cli.flags import add_settings

        add_settings(parser, with_image=False)
    try:
        return command.run(parser.parse_args(words)) or 0
    except InputError as error:
        message = worded(error.words, as_flag)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except MemoryError:
        message = OUT_OF_MEMORY
    except (KeyboardInterrupt, Cancelled):
        return stopped()
    print(f"error: {message}", file=sys.stderr)
    return 1
