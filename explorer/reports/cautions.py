"""What a reader of a comparison should know before believing it."""

from explorer.statistics.inference import Inference
from explorer.words import say

FEW_UNITS = 10


def cautions(result: Inference) -> list[str]:
    if result.cohort.sampling.descriptive:
        remedy = say(
            "A test needs several slides or patients in a group. If the samples are independent, give "
            "<unit=none>."
        )
        return [
            *result.cohort.notes,
            remedy,
            "Bands, intervals and accuracies here show how one slide's parts vary.",
        ]
    alone = say(
        "To compare groups, name their column with <group>, put each in a folder, or give a sheet with "
        "<labels>."
    )
    return [
        *result.cohort.notes,
        *[alone] * (not result.pairs and not result.associations),
        *_of_labels(result),
        *_of_tests(result),
    ]


def _of_labels(result: Inference) -> list[str]:
    notes = [
        f"{a} and {b} differ only in letter case, and are two groups. If they are one, spell them alike."
        for a, b in result.pairs
        if a.casefold() == b.casefold()
    ]
    notes += [
        f"{name} is taken as the name of a group. If it marks a missing label, empty those cells."
        for name in result.design.names
        if name.casefold() in ("na", "n/a")
    ]
    units = {member.unit for member in result.cohort.members if member.unit}
    if len({unit.casefold() for unit in units}) < len(units):
        notes.append("Some units differ only in letter case, and count as two. If one, spell them alike.")
    if result.compared["paired"] and result.cohort.sampling.paired is None:
        notes.append(
            say(
                "Units of one name in different groups are taken as the same, and paired. If they "
                "only share names, as mice numbered from 1 in each group do, give <paired=False>."
            )
        )
    return notes


def _of_tests(result: Inference) -> list[str]:
    notes, cohort, alpha = [], result.cohort, 1 - result.options.level
    for entry in result.comparisons:
        a, b = entry["groups"]
        if entry["least_p_value"] * len(result.pairs) > alpha:
            notes.append(
                f"{a} and {b} have so few {'units' if entry['exact'] else 'permutations'} that no "
                f"unadjusted p-value can be below {entry['least_p_value']:.3g}."
            )
        if cohort.traits.covariates and not entry["statistic"] and cohort.landscapes.any():
            notes.append(
                f"The covariates alone tell {a} from {b}, so no difference can be laid to the group."
            )
        if entry["count"] and entry["count"]["p_value"] <= alpha:
            notes.append(
                f"{a} and {b} differ in their numbers of {cohort.counted}, which alone moves landscapes."
                + " The pattern test allows for that." * (cohort.excess is not None)
                + say(" <equal_counts> compares equal numbers in equal areas.") * (cohort.counted == "points")
            )
    if result.design.sizes.min() < FEW_UNITS:
        notes.append(
            f"With fewer than {FEW_UNITS} units in a group, p-values, bands and intervals are rough. If the "
            "smaller group varies more, as with fewer samples a unit, p-values are too small."
        )
    if any(result.limited.values()):
        notes.append(
            say(
                "[max_scale] is {:g}, and limits some values, which may truly be higher. The tests "
                "are of the landscapes so limited, and may miss a difference beyond it.",
                cohort.landscapes.attrs["max_scale"],
            )
        )
    if not cohort.landscapes.any():
        notes.append("Every landscape is zero on this grid. Try another degree or box.")
    return notes
