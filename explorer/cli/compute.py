"""`landscape-explorer compute`: the landscapes of one file, written to another."""

import argparse
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.cli import flags
from explorer.errors import InputError
from explorer.formats import check_output, write_output
from explorer.formats.tables.options import table_roles
from explorer.notes import for_saving
from explorer.recipe import format_setting, settings_in

if TYPE_CHECKING:
    from xarray import DataArray


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="a table, matrix, image, RIVET or scc2020 file")
    about = "OUT.npz, .nc or .csv for the landscapes; OUT.scc for the module's presentation"
    flags.add_outputs(parser, about)
    add(
        "--signed-barcode",
        type=Path,
        metavar="OUT.csv",
        help="write the signed barcode by rectangles, on the grid",
    )
    add(
        "--intervals", type=Path, metavar="OUT.csv", help="write the corners of an approximation by intervals"
    )
    add("--error", type=float, metavar="E", help="that approximation's (default: a hundredth of the box)")
    flags.add_settings(parser)


def print_settings(in_force: Mapping[str, Any]) -> None:
    flags.print_roles(table_roles(in_force))
    print("Settings in force:")
    for name, value in settings_in(in_force).items():
        print(f"  {name:12} {format_setting(name, value)}")


def print_highest(landscape: "DataArray") -> None:
    from explorer.landscapes.measures import at_levels, ending_levels, first_ending, limited, peaks

    ending, words = at_levels(landscape, ending_levels(landscape)), []
    start = " from k = 2" if len(ending) < len(landscape) else ""
    if first_ending(landscape.attrs) > 1:
        print("λ1 is the cluster that never ends. The clusters that end are in the landscapes from k = 2.")
    if not ending.any():
        print(f"Every landscape{start} is zero on this grid. Try another --box, or a higher --resolution.")
        return
    for level in ending:
        words.append(f"{level.values.max():.6g}")
        if limited(level).any() and any(top.capped for top in peaks(level, 1)):
            words[-1] += " (limited by max_scale)"
    print(f"Highest values{start}:", ", ".join(words))
    if share := limited(ending[0]).mean():
        where = f"the first landscape{start} at {share:.1%} of the nodes"
        print(f"max_scale limits {where}; true values may be higher.")


def run(args: argparse.Namespace) -> None:
    from explorer.formats import write_landscape, write_scc
    from explorer.formats.writers import LANDSCAPE_WRITERS

    settings = flags.settings_from(args)
    endings, tables = flags.check_outputs(args, [*LANDSCAPE_WRITERS, ".scc"], args.file), _summand_files(args)
    only_presentation = endings == {".scc"} and not tables
    with flags.progress_bar():
        filtration = settings.filter(settings.read(args.file))
        module = settings.module(filtration)
        landscape = None if only_presentation else settings.landscape(module)
    flags.print_notes(filtration.notes)
    print_settings(module.settings if landscape is None else landscape.attrs)
    presentations = [path for path in args.output if path.suffix.lower() == ".scc"]
    flags.save_outputs(args, partial(write_scc, module), presentations)
    if landscape is None:
        return
    landscape.attrs |= {"file": args.file.name, "notes": for_saving(filtration.notes)}
    if module.is_zero:
        is_capped = module.max_scale < float("inf")
        advice = "a higher --max-scale, or another --degree" if is_capped else "another --degree"
        print(f"There is no homology in degree {module.degree}, so every landscape is zero. Try {advice}.")
    else:
        print_highest(landscape)
    shape, axes = " x ".join(map(str, landscape.shape)), ", ".join(map(str, landscape.dims))
    print(f"There are {shape} values ({axes}).")
    others = [path for path in args.output if path not in presentations]
    flags.save_outputs(args, partial(write_landscape, landscape), others)
    _save_summands(args, module, landscape)
    flags.save_figures(args, partial(_illustration, filtration, landscape, args.file.name))


def _summand_files(args: argparse.Namespace) -> list[Path]:
    paths = [
        check_output(path, [".csv"], [args.file], args.force)
        for path in (args.signed_barcode, args.intervals)
        if path
    ]
    if not (paths or args.output):
        raise InputError("Name a file to write, as in -o landscapes.npz.")
    if any([*map(Path.resolve, paths + args.output)].count(path.resolve()) > 1 for path in paths):
        raise InputError("Two outputs have one name. Give each its own file.")
    if not args.intervals:
        flags.refuse_unused(args, ["error"], "without --intervals")
    return paths


def _save_summands(args: argparse.Namespace, module: Any, landscape: "DataArray") -> None:
    from explorer.formats.summands import intervals_csv, signed_csv

    box, weights = landscape.attrs["box"], landscape.attrs["weights"]
    if args.signed_barcode:
        with flags.progress_bar():
            signed = module.signed_barcode(box, landscape.shape[1:])
        print(f"The signed barcode has {len(signed.counts):,} rectangles.")
        flags.save_outputs(args, partial(write_output, signed_csv(module, signed)), [args.signed_barcode])
    if args.intervals:
        with flags.progress_bar():
            near = module.approximation(args.error, box, weights)
        print(
            f"The approximation has {len(near.summands):,} intervals, and an error of at most "
            f"{near.error:.3g}."
        )
        flags.save_outputs(args, partial(write_output, intervals_csv(near)), [args.intervals])


def _illustration(*arguments: Any) -> Any:
    from explorer.figures.landscapes import landscape_illustration  # Matplotlib is slow to import

    return landscape_illustration(*arguments)
