"""What the commands share: the settings as options, and the progress bar."""

import argparse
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

    from explorer.progress import Watcher

    counted, uncounted = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left", "{desc}: {elapsed}"
    with tqdm(delay=1, leave=False, miniters=0, bar_format=uncounted) as bar:

        def show(stage: str, done: int, total: int) -> None:
            if stage != bar.desc:
                bar.desc, bar.n, bar.last_print_n = stage, 0, 0
            bar.total, bar.bar_format = total or None, counted if total else uncounted
            bar.update(done - bar.n)

        with Watcher(show):
            yield
