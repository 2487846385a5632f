"""`landscape-explorer experiment`: an experiment of Vipond's paper, beside the paper's figures."""

import argparse
import json
from pathlib import Path

from explorer.cli.flags import add_force, progress_bar
from explorer.errors import InputError, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=("circles", "modes", "curvature"))
    parser.add_argument("--seed", type=int, default=0, help="of the random samples (default: 0)")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT",
        help="OUT.json for the figures; OUT.html for the comparison of circles or curvature",
    )  # fmt: skip
    add_force(parser)


def run(args: argparse.Namespace) -> None:
    from explorer.experiments.paper import EXPERIMENTS
    from explorer.formats import check_output, jsonable, replacing
    from explorer.reports import summary
    from explorer.reports.cohort import html_report

    if args.output is not None:
        check_output(args.output, (".json", ".html"), force=args.force)
    html = args.output is not None and args.output.suffix.lower() == ".html"
    if html and args.name == "modes":
        raise InputError(
            "modes has no groups to report on. Write OUT.json, or open its sample in the dashboard."
        )
    with progress_bar():
        result = EXPERIMENTS[args.name](whole_number("seed", args.seed, 0))
    if result.comparison:
        print(summary.compared(result.comparison).plain(), end="\n\n")
    print(result.table.plain())
    if args.output is not None:
        about = {
            "format_version": 2,
            "experiment": args.name,
            "compared": result.comparison and result.comparison.compared,
            "seed": args.seed,
            "table": result.table.rows,
        }
        text = json.dumps(jsonable(about | result.figures), indent=1)
        with replacing(args.output) as file:
            file.write(
                (
                    html_report(result.comparison, result.table) if html and result.comparison else text
                ).encode()
            )
        print(f"Wrote {args.output}.")
