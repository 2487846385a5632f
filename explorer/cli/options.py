"""What the commands share: the settings and --force as options, and the progress bar."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from explorer.settings import HELP, NAMES, Settings, parse_setting


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str] = NAMES) -> None:
    group = parser.add_argument_group("settings")
    for name in names:
        flag = "--" + name.replace("_", "-")
        if name == "reverse":
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=HELP[name])
        elif name == "where":
            group.add_argument(
                flag, action="append", metavar="COLUMN=VALUE", help=HELP[name] + " Repeat it for more."
            )
        else:
            group.add_argument(flag, help=HELP[name])


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace an output file even if this program did not write it"
    )


def settings_from(args: argparse.Namespace) -> Settings:
    given = {}
    for name in NAMES:
        value = getattr(args, name, None)
        if name == "where" and value:
            # Each option is one condition, whatever commas its value holds.
            value = ",".join('"' + condition.replace('"', '""') + '"' for condition in value)
        if value is not None:
            given[name] = parse_setting(name, str(value))
    return Settings(**given)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows the stage of the work inside on standard error, once it has lasted a second."""
    from tqdm import tqdm

    from explorer.progress import Pace, Watcher

    counted, uncounted = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}", "{desc}: {elapsed}"
    interval = 0.1 if sys.stderr.isatty() else 2
    with tqdm(delay=1, leave=False, miniters=0, mininterval=interval, bar_format=uncounted) as bar:
        pace = Pace()

        def show(stage: str, done: int, total: int) -> None:
            left = pace.seconds_left(stage, done, total)
            bar.desc, bar.n, bar.total = stage, done, total or None
            bar.bar_format = counted if total else uncounted
            bar.postfix = left and f"{bar.format_interval(left)} left"
            bar.update(0)

        with Watcher(show):
            yield
