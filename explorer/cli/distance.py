"""`landscape-explorer distance`: the matching distance between two files' modules, and its line."""

import argparse
from pathlib import Path

from explorer.cli import flags


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs=2, help="two files, which are read with the same settings")
    add("--error", type=float, metavar="E", help="search until the distance is known to within E")
    add("--relative-error", type=float, metavar="R",
        help="or to within this share of it (default: 0.01, or what a limited search reaches)")  # fmt: skip
    flags.add_outputs(parser, "")
    flags.add_settings(parser)


def run(args: argparse.Namespace) -> None:
    from explorer.errors import InputError
    from explorer.measuring import matching_distance
    from explorer.modules.matching import SHARE
    from explorer.notes import prefixed
    from explorer.study.sharing import defaults_of, shared_filtration

    flags.refuse_unused(
        args, ["k", "box", "resolution", "weights"], "on the matching distance, which is over all lines"
    )
    flags.check_outputs(args, (), *args.files)
    settings = flags.settings_from(args)
    with flags.progress_bar():
        data = [settings.read(file) for file in args.files]
        # A default bandwidth, for one, must be the same for both.
        settings = shared_filtration(settings, [defaults_of(each, settings) for each in data])
        filtrations = []
        for file, each in zip(args.files, data, strict=True):
            try:
                filtrations.append(settings.filter(each))
            except InputError as error:
                raise InputError(f"{file.name}: " + error.words) from None
        m, n = map(settings.module, filtrations)
        found = matching_distance(m, n, args.error, relative_error=args.relative_error)
    for file, filtration in zip(args.files, filtrations, strict=True):
        flags.print_notes(prefixed(f"{file.name}: ", note) for note in filtration.notes)
    through, weights = (", ".join(f"{value:.6g}" for value in each) for each in (found.point, found.weights))
    print(f"Matching distance in H{m.degree}: {found.words(6)}.")
    if found.distance:
        print(f"On the line through ({through}), with weights ({weights}).")
    if args.error is None and args.relative_error is None and found.error > SHARE * found.distance:
        print(
            "The search stopped at its limit of work. Give --error or --relative-error to search for longer."
        )
    flags.save_figures(args, found.illustration)
