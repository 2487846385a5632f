"""A comparison in words and tables of text, the same in the terminal, the report and the dashboard."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from textwrap import fill
from typing import Any

import numpy as np

from explorer.formats.source import listed
from explorer.landscapes.measures import distance_error
from explorer.notes import UNSAVED_CAUSE, Quoting, prefixed
from explorer.recipe import format_setting
from explorer.reports.cautions import cautions
from explorer.reports.numbers import number as number
from explorer.reports.section import Section
from explorer.reports.verdicts import NULL_WORDS, verdict
from explorer.statistics import classification
from explorer.statistics.inference import Inference
from explorer.statistics.results import AssociationResult, Estimate, SampleResult, Spread
from explorer.words import Vocabulary, as_argument, worded

DRAWN_REGION = "A region drawn after seeing the difference gives a description, not a test."
MAP_AXES = ("first direction", "second direction")
SWEEP_AXES = ("second weight, relative to fit", "separation (SD)")
RATIO_LABELS = ("1/8", "1/4", "1/2", "1", "2", "4", "8")
SWEEP_METHOD = (
    "The studentised L2 distance between the means, in standard deviations of its permutations. Chance "
    "seldom passes the dashed line, even allowing for the choice of the best weight."
)
LIMITED = "limited by max_scale"


def interval(found: Estimate) -> str:
    return f"[{number(found['low'])}, {number(found['high'])}]"


def versus(pair: Sequence[str]) -> str:
    return f"{pair[0]} vs {pair[1]}"


def weights_text(weights: Sequence[float]) -> str:
    return "(" + ", ".join(f"{weight:.3g}" for weight in weights) + ")"


def features(result: Inference) -> dict[str, str]:
    axis = result.cohort.first_axis
    return {
        "landscapes": "landscapes",
        "count": "count alone",
        "scale_only": f"{axis} alone",
        "weight_sweep": "best weight",
    }


def titled(title: str, result: Inference, *kinds: str) -> str:
    """The title of a table or figure that is computed from these kinds of `result.limited`."""
    limited = result.limited
    return title + f" ({LIMITED})" * any(limited[kind] for kind in kinds)


def integral_text(sample: SampleResult, k: int) -> str:
    limited = sample["integral_limited_by_max_scale"]
    return f"∫ λ{k} {'≥' if limited else '='} {number(sample['region_integral'])}"


def compared(result: Inference) -> Section:
    sampling, found = result.cohort.sampling, result.compared
    sizes = "; ".join(
        f"{group['name']}, {_counted(group['units'], 'unit')} and {_counted(group['samples'], 'sample')}"
        for group in result.groups
    )
    inputs = listed(sampling.inputs, 4) + f", with labels from {listed([sampling.labels])}" * bool(
        sampling.labels
    )
    units = sampling.origin("unit") + ", chosen for its name" * sampling.default_unit
    if found["paired"]:
        paired = f"yes, {found['paired_units']:,} of the units are in more than one group"
    else:
        paired = "no" + ", units of one name in different groups are different" * (sampling.paired is False)
    rows = [
        ("Input", inputs),
        ("Samples", f"{found['samples']:,}, {sampling.origin('sample')}"),
        ("Groups", f"{sampling.origin('group')}: {sizes}"),
        ("Units", f"{found['units']:,}, {units if result.cohort.has_units else 'each sample is its own'}"),
        ("Paired", paired),
    ]
    return Section("What was compared", (), rows)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def groups(result: Inference) -> Section:
    def points(counts: Spread | None) -> str:
        return (
            "n/a" if counts is None else f"{counts['median']:,.0f} ({counts['min']:,} to {counts['max']:,})"
        )

    drawn = any(group["counts"] != group["original_counts"] for group in result.groups)
    return Section(
        "Groups",
        [
            "Group",
            "Samples",
            "Units",
            f"{result.cohort.counted.capitalize()}: median (range)",
            *["Before subsampling"] * drawn,
            titled("Band", result, "landscapes"),
        ],
        [
            [
                group["name"],
                str(group["samples"]),
                str(group["units"]),
                points(group["counts"]),
                *[points(group["original_counts"])] * drawn,
                "± " + number(group["band_half_width"]),
            ]
            for group in result.groups
        ],
        (
            "Each unit's samples in a group are averaged first. "
            if result.cohort.has_units
            else "Each sample is a unit. "
        )
        + "The band holds the group's mean landscape at every node at once, with about "
        f"{100 * result.options.level:g}% confidence.",
    )


def tests(result: Inference) -> Section:
    patterned, (first, *others) = result.cohort.excess is not None, features(result).values()
    rows = [
        [
            versus(entry["groups"]),
            number(entry["statistic"]),
            number(entry["p_value"], 2),
            *[number(entry["pattern_p_value"], 2)] * patterned,
            *(
                number(test["p_value"] if test else None, 2)
                for test in (entry["count"], entry["scale_only"], entry["weight_sweep"])
            ),
        ]
        for entry in result.comparisons
    ]
    every = all(entry["exact"] for entry in result.comparisons)
    paired = any(entry["paired_units"] for entry in result.comparisons)
    return Section(
        titled("Do the groups differ?", result, "landscapes", "scale_only", "weight_sweep"),
        ["Pair", "Distance", *(f"p, {name}" for name in (first, *["pattern"] * patterned, *others))],
        rows,
        f"Permutation tests on the {result.options.p:g}-norm distance between mean landscapes, over its "
        "standard error, with "
        + ("every relabelling" if every else f"up to {result.options.permutations:,} permutations")
        + " of units"
        + ", swapped within each unit that is in both groups" * paired
        + f", allowing for {' and '.join(result.cohort.traits.covariates)}"
        * bool(result.cohort.traits.covariates)
        + f". The pattern is what is left of each sample's landscapes beyond "
        f"{result.cohort.excess and NULL_WORDS[result.cohort.excess.null]}, "
        "allowing for count and area"
        * patterned
        + ". p-values are Holm-adjusted across pairs. Beside it, the same test on the number of "
        f"{result.cohort.counted}, on one-parameter landscapes of {result.cohort.first_axis}, and at the "
        "best weight, chosen anew in each permutation.",
    )


def accuracies(result: Inference) -> Section:
    entries = [(versus(entry["groups"]), entry["classification"]) for entry in result.comparisons]
    if len(entries) > 1:
        entries.append(("All groups", result.classification))

    def row(scores: Mapping[str, Any] | None) -> list[str]:
        if scores is None:
            return ["n/a"] * 5
        shares = [f"{scores[name]['accuracy']:.0%}" if name in scores else "n/a" for name in features(result)]
        return [*shares, f"{scores['largest_group']:.0%}"]

    return Section(
        titled("Can a new unit's group be told?", result, "landscapes", "scale_only", "weight_sweep"),
        ["Accuracy of", *features(result).values(), "guessing"],
        [[name, *row(scores)] for name, scores in entries],
        f"{classification.FOLDS}-fold cross-validation by unit, repeated {classification.REPEATS} times. "
        f"The choice of weight, PCA ({classification.COMPONENTS} components) and LDA are fitted inside each "
        "fold; the grid is the cohort's, chosen without labels. Guessing names the largest group. It needs "
        f"{classification.FEWEST_UNITS} units a group.",
    )


def region(result: Inference) -> Section:
    found = result.integrals
    sides = " × ".join(f"[{number(low)}, {number(high)}]" for low, high in found["region"])
    rows = [[name, number(each["mean"]), interval(each), "", ""] for name, each in found["groups"].items()]
    rows += [
        [
            " − ".join(test["groups"]),
            number(test["difference"]["mean"]),
            interval(test["difference"]),
            test["method"],
            number(test["p_value"], 2),
        ]
        for test in found["comparisons"]
    ]
    return Section(
        titled(f"Integral of λ{found['k']} over {sides}", result, "region"),
        ["", "Mean", f"{100 * result.options.level:g}% interval", "t-test", "p"],
        rows,
        f"Intervals are each on their own; p-values are Holm-adjusted across pairs. {DRAWN_REGION} "
        f"The grid's error in an integral is at most {number(found['grid_error'], 2)}."
        + f" max_scale limits the integrals of {_counted(found['capped_samples'].sum(), 'sample')}, whose "
        "true values may be higher." * found["capped"],
    )


def distances(result: Inference) -> Section:
    labels = np.array([member.group for member in result.cohort.members])
    rows = []
    for a, b in combinations_with_replacement(result.design.names, 2):
        between = np.outer(labels == a, labels == b) & ~np.eye(len(labels), dtype=bool)
        if between.any():
            medians = (
                np.median(matrix[between]) for matrix in (result.distances, result.interleaving_lower_bounds)
            )
            rows.append([f"Within {a}" if a == b else versus((a, b)), *map(number, medians)])
    return Section(
        titled("Distances between samples", result, "landscapes", "weight_sweep"),
        ["Median", f"{result.options.p:g}-landscape distance", "Interleaving distance, at least"],
        rows,
        "The lower bound is the greatest ∞-distance over the weights computed. The JSON holds both "
        "matrices. The grid's error in a distance is at most "
        f"{number(distance_error(result.cohort.landscapes[0], result.options.p), 2)}.",
    )


SCORE = "cross-validated score"


def outline_method(result: Inference) -> str:
    return (
        "The groups differ inside the black outline: if they were alike, the chance of any outline, at any k "
        f"and in any pair, would be about {100 * (1 - result.options.level):.3g}% or less."
    )


def sections(result: Inference) -> list[Section]:
    return [
        *findings(result),
        groups(result),
        *([accuracies(result)] if result.pairs else []),
        region(result),
    ]


def findings(result: Inference) -> list[Section]:
    return [*([tests(result)] if result.pairs else []), *([links(result)] if result.associations else [])]


def link_title(found: AssociationResult) -> str:
    return f"survival ({found['name']})" if found["kind"] == "survival" else found["name"]


def link_caption(found: AssociationResult) -> str:
    """Of its map."""
    if found["kind"] == "survival":
        return "Change of λ with one SD more risk"
    if isinstance(found["values"][0], str) and len(set(found["values"])) > 2:
        return f"Spread of λ between the kinds of {found['name']}"
    return f"Change of λ with one SD more {found['name']}"


def links(result: Inference) -> Section:
    rows = [
        [
            link_title(found),
            ", ".join(found["adjusted_for"]) or "nothing",
            str(found["units"]),
            number(found["p_value"], 2),
            number(found["pattern_p_value"], 2),
        ]
        for found in result.associations
    ]
    return Section(
        titled("Do the landscapes go with these?", result, "landscapes"),
        ["Column", "Allowing for", "Units", "p, landscapes", "p, pattern"],
        rows,
        f"One test of all nodes and k for each, with {result.options.permutations:,} permutations of units. "
        "The p-values are not adjusted for each other.",
    )


def notes(result: Inference) -> list[str]:
    return [
        prefixed(
            f"Sample {member.name} failed, and is left out: ", Quoting(member.cause or "", UNSAVED_CAUSE)
        )
        for member in result.cohort.failed
    ] + cautions(result)


def settings(result: Inference) -> Section:
    rows = [[name, format_setting(name, value)] for name, value in result.settings.items()]
    return Section("Settings in force", ["Setting", "Value"], [*rows, ["seed", str(result.options.seed)]])


def plain_summary(result: Inference, vocabulary: Vocabulary = as_argument) -> str:
    tables = [section.plain() for section in (compared(result), settings(result), *sections(result))]
    return "\n\n".join(
        [
            fill(verdict(result), 110),
            *tables,
            "\n".join(f"Note: {worded(note, vocabulary)}" for note in notes(result)),
        ]
    ).rstrip()
