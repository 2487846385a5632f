"""`landscape-explorer compare`: groups of samples, from files to a report."""

import argparse
from pathlib import Path

from explorer.cli.options import add_force, add_settings, progress_bar, settings_from
from explorer.errors import InputError
from explorer.settings import parse_setting


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help="one table of many samples, or files or folders of one each",
    )
    add("-o", "--output", metavar="OUT", type=Path, action="append", default=[],
        help="OUT.json, OUT.html, or OUT.csv for the table of samples; repeat it for more")  # fmt: skip
    add_force(parser)

    add = parser.add_argument_group("samples").add_argument
    add("--sample", metavar="COLUMN", help="names each row's sample (default: a file is a sample)")
    add("--group", metavar="COLUMN", help="names each sample's group (default: the file's folder)")
    add("--unit", metavar="COLUMN",
        help="names the independent unit; none makes each sample its own (default: a column that names "
        "patients, donors, mice, cases or participants)")  # fmt: skip
    add("--paired", action=argparse.BooleanOptionalAction,
        help="whether units of one name in different groups are the same (default: they are)")  # fmt: skip
    add(
        "--labels",
        metavar="SHEET",
        type=Path,
        help="a table whose first column names samples or files, with their group and unit",
    )
    add("--equal-counts", metavar="N", nargs="?", type=int, const=True, default=False,
        help="cut the samples to one area, and draw N points (default: as many as all have)")  # fmt: skip
    add("--skip-failed", action="store_true", help="go on without samples that fail; the result names them")

    add = parser.add_argument_group("statistics").add_argument
    add("--p", type=float, default=2, help="the norm of the distance, 1 to inf (default: 2)")
    add("--permutations", type=int, default=10_000, metavar="N", help="default: 10000")
    add("--level", type=float, default=0.95, help="of intervals, bands and the map (default: 0.95)")
    add("--seed", type=int, default=0, help="of permutations, bands, folds and subsampling (default: 0)")
    add("--region", help="where to integrate, chosen in advance, such as 2:6,0:1.5 (default: the box)")
    add("--region-k", type=int, default=1, metavar="K", help="which landscape to integrate (default: 1)")
    add(
        "--sweep",
        action=argparse.BooleanOptionalAction,
        help="try seven weights (default: unless gudhi is used)",
    )

    add = parser.add_argument_group("running").add_argument
    add("--jobs", type=int, default=-1, metavar="N", help="how many cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler, such as tcp://127.0.0.1:8786")
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    from explorer.formats import check_output
    from explorer.formats.source import SUFFIXES as READ
    from explorer.statistics import compare
    from explorer.statistics.comparison import SUFFIXES

    for output in args.output:
        check_output(output, SUFFIXES, [*args.files, *filter(None, [args.labels])], args.force)
        if output.suffix.lower() in READ and any(
            output.resolve().is_relative_to(f.resolve()) for f in args.files
        ):
            raise InputError(f"{output.name} would be among the samples. Write it outside their folder.")
    try:
        region = None if args.region is None else parse_setting("box", args.region)
    except InputError:
        raise InputError(
            f"region must be LOW:HIGH for each axis, such as 2:6,0:1.5, not {args.region!r}."
        ) from None
    names = (
        "sample group unit paired labels equal_counts skip_failed p permutations level seed region_k sweep "
        "jobs scheduler"
    )
    options = {name: getattr(args, name) for name in names.split()}
    with progress_bar():
        result = compare(args.files, settings=settings_from(args), region=region, **options)
        for output in args.output:
            result.save(output, force=args.force)
    print(result)
    for output in args.output:
        print(f"Wrote {output}.")
