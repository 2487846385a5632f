"""A comparison as JSON, and its samples as CSV."""

import json
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

import explorer
from explorer.formats import jsonable, write_table
from explorer.notes import UNSAVED_CAUSE, for_saving
from explorer.statistics import summary

if TYPE_CHECKING:
    from explorer.statistics.comparison import Comparison

FORMAT_VERSION = 2


def as_dict(result: "Comparison") -> dict[str, Any]:
    landscapes, names = result.cohort.landscapes, result.design.names
    return jsonable(
        {
            "format_version": FORMAT_VERSION,
            "program": f"landscape-explorer {explorer.__version__}",
            "compared": result.compared,
            "settings": result.settings,
            "options": asdict(replace(result.options, region=result.integrals["region"])),
            "notes": for_saving(result.notes),
            "failed": [
                {"name": m.name, "group": m.group, "cause": UNSAVED_CAUSE} for m in result.cohort.failed
            ],
            "limited_by_max_scale": result.limited,
            "first_axis": result.cohort.first_axis,
            "groups": result.groups,
            "comparisons": result.comparisons,
            "classification": result.classification,
            "samples": result.samples(),
            "arrays": {
                "axes": {str(dim): landscapes[dim].values for dim in landscapes.dims[1:]},
                "means": [result.mean(name).values for name in names],
                "means_limited_by_max_scale": [result.limited_nodes(name).values for name in names]
                if result.limited["landscapes"]
                else None,
                "difference_map_p_values": [result.node_p_values[pair] for pair in result.pairs],
                "distances": result.distances,
                "interleaving_lower_bounds": result.interleaving_lower_bounds,
            },
        }
    )


def as_json(result: "Comparison") -> str:
    """The arrays take one line, so that the rest can be read by eye."""
    rest = as_dict(result)
    arrays = json.dumps(rest.pop("arrays"), allow_nan=False)
    return json.dumps(rest, indent=1, allow_nan=False).removesuffix("\n}") + f',\n "arrays": {arrays}\n}}\n'


def as_csv(result: "Comparison") -> str:
    """What was compared is a cell of the first row, since a line above the header would trip readers."""
    table = pd.DataFrame(result.samples()).assign(compared="", format_version="")
    said = " ".join(f"{name}: {text}." for name, text in summary.compared(result).rows)
    table.loc[0, ["compared", "format_version"]] = [said, str(FORMAT_VERSION)]
    return write_table(table)
