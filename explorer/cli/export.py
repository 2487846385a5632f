"""`landscape-explorer export`: a live report of one file, as one HTML file."""

import argparse
from pathlib import Path

from explorer.cli.flags import add_force, add_settings, print_notes, progress_bar, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a table, matrix, image, RIVET or scc2020 file"
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="REPORT.html", help="the file to write"
    )
    parser.add_argument("--without-points", action="store_true", help="leave the data out of the report")
    add_force(parser)
    add_settings(parser)


def run(args: argparse.Namespace) -> None:
    from explorer.cli.compute import print_highest, print_settings
    from explorer.dashboard.explore.report import report, scene_of
    from explorer.formats import check_output, replacing

    settings = settings_from(args)
    output = check_output(args.output, (".html", ".htm"), [args.file], args.force)
    with progress_bar():
        scene = scene_of(args.file, settings)
        page = report(scene, points=not args.without_points).encode()
    with replacing(output) as file:
        file.write(page)
    print_notes(scene.studies[0].notes)
    print_settings(scene.frame.landscapes[0].attrs)
    print_highest(scene.frame.landscapes[0])
    print(f"Wrote {len(page) / 1e6:.1f} MB to {output}.")
