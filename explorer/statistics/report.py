"""A comparison as one HTML file, with no script and no request to any host."""

from typing import Any

import numpy as np

import explorer
from explorer.colours import SERIES
from explorer.notes import for_saving
from explorer.resources import ASSETS
from explorer.statistics import summary
from explorer.statistics.comparison import Comparison
from explorer.statistics.figures import HEIGHT, WIDTH, Plot, heatmap, padded, picture
from explorer.statistics.geometry import RATIOS
from explorer.statistics.planes import SLICED, against_count, by_group, plane
from explorer.statistics.summary import markup, number

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def html_report(result: Comparison, *preface: summary.Section) -> str:
    cohort = result.cohort
    style = (ASSETS / "cohort-report.css").read_text(encoding="utf-8")
    notes = "".join(f"<li>{markup(note)}</li>" for note in for_saving(summary.notes(result)))
    cards = [section.html() for section in (summary.compared(result), *preface, *summary.sections(result))]
    if notes:
        cards.insert(2, f"<h2>Notes</h2><ul>{notes}</ul>")
    cards += [
        _landscapes(result),
        _plots(result),
        summary.distances(result).html(),
        summary.settings(result).html(),
        _samples(result),
    ]
    title = markup("Comparison of " + ", ".join(result.design.names))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
        f'content="{POLICY}"><meta name="viewport" content="width=device-width"><link rel="icon" '
        f'href="data:,"><title>{title}</title><style>{style}</style><main><h1>{title}</h1><p '
        'class="hint">Multiparameter persistence landscapes of '
        f"{len(cohort.members):,} samples, by Landscape Explorer {explorer.__version__}.</p>"
        + "".join(f"<section>{card}</section>" for card in cards)
        + "</main></html>"
    )


def _landscapes(result: Comparison) -> str:
    means = {name: result.mean(name) for name in result.design.names}
    parts = []
    for k in range(1, min(result.cohort.settings.k, 10) + 1):
        region = result.integrals["region"] if result.options.region and k == result.integrals["k"] else None
        top = max(float(plane(mean, k).max()) for mean in means.values())
        limited = {name: plane(result.limited_nodes(name), k).values for name in means}
        figures = [
            heatmap(plane(mean, k), 0, top, f"Mean of {name}", None, region, limited[name])
            for name, mean in means.items()
        ]
        for name in means:
            low = plane(result.band(name)[0], k)
            if low.notnull().all():
                figures.append(
                    heatmap(low, 0, top, f"Lower edge of the band of {name}", limited=limited[name])
                )
        differences = {pair: plane(result.difference(*pair), k) for pair in result.pairs}
        reach = max(float(abs(difference).max()) for difference in differences.values()) or 1
        figures += [
            heatmap(
                difference, -reach, reach, f"{a} − {b}", plane(result.differs(a, b), k).values, region,
                limited[a] | limited[b],
            )
            for (a, b), difference in differences.items()
        ]  # fmt: skip
        parts.append(
            f"<details{' open' * (k == 1)}><summary>λ{k}</summary><div "
            f'class="plots">{"".join(figures)}</div></details>'
        )
    hint = summary.outline_method(result) + f" {SLICED}" * (result.cohort.landscapes.ndim > 4)
    return f'<h2>Mean landscapes and their differences</h2><p class="hint">{hint}</p>' + "".join(parts)


def _legend(entries: list[tuple[str, str]]) -> str:
    return (
        '<p class="legend">'
        + "".join(f'<span><i style="background:{c}"></i>{markup(n)}</span>' for n, c in entries)
        + "</p>"
    )


def _plots(result: Comparison) -> str:
    names, members, values = result.design.names, result.cohort.members, result.integrals["samples"]
    middle, reach = (
        (result.map.max(axis=0) + result.map.min(axis=0)) / 2,
        np.ptp(result.map, axis=0).max() * 0.55 or 1,
    )
    (x, y), wide = middle, reach * WIDTH / HEIGHT
    places = Plot((x - wide, x + wide), (y - reach, y + reach), summary.MAP_AXES)
    across, labels = against_count(result.cohort.counts, result.integrals)
    integrals = Plot(padded(across), padded(values), labels)
    for place, member in enumerate(members):
        look = SERIES[names.index(member.group)], f"{member.name} ({member.group})", f"sample-{place}"
        places.dot(result.map[place, 0], result.map[place, 1], *look)
        integrals.dot(across[place], values[place], *look)
    matrix = by_group(result.distances, [member.group for member in members])
    figures = [
        places.figure(summary.titled("Map of the distances between samples", result, "landscapes")),
        integrals.figure(summary.titled("Each sample's integral", result, "region")),
        heatmap(
            matrix,
            0,
            result.distances.max(),
            summary.titled(f"Distances, in the order {', '.join(names)}", result, "landscapes"),
        ),
    ]
    html = (
        '<h2>Samples</h2><p class="hint">Click a sample to see its landscape.</p>'
        + _legend(list(zip(names, SERIES, strict=False)))
        + f'<div class="plots">{"".join(figures)}</div>'
    )
    sweeps = [_sweep(entry) for entry in result.comparisons if entry["weight_sweep"]]
    if sweeps:
        title = summary.titled("Choosing weights", result, "weight_sweep")
        html += (
            f'<h2>{title}</h2><p class="hint">{summary.SWEEP_METHOD}</p><div '
            f'class="plots">{"".join(sweeps)}</div>'
        )
    return html


def _sweep(entry: dict) -> str:
    sweep, steps = entry["weight_sweep"], np.log2(RATIOS).tolist()
    plot = Plot(padded(steps), padded([0, sweep["threshold"], *sweep["separation"]]), summary.SWEEP_AXES)
    plot.x_ticks = dict(zip(steps, summary.RATIO_LABELS, strict=True))
    plot.line(plot.x_range, [sweep["threshold"]] * 2, "#5d6977", dashed=True)
    plot.line(steps, sweep["separation"], "#0b6e8a")
    return plot.figure(
        f"{summary.versus(entry['groups'])}: best at {summary.weights_text(sweep['best_weights'])}"
    )


def _samples(result: Comparison) -> str:
    planes = [plane(landscape, 1).values for landscape in result.cohort.landscapes]
    top = float(np.max(planes))
    cards = []
    for place, (sample, values) in enumerate(zip(result.samples(), planes, strict=True)):
        facts: list[Any] = [
            sample["group"],
            sample["unit"],
            sample["count"] is not None and f"{sample['count']:,} {result.cohort.counted}",
            sample["landscapes_limited_by_max_scale"] and summary.LIMITED,
        ]
        cards.append(
            f'<figure id="sample-{place}"><img alt="" src="{picture(values, 0, top)}">'
            f"<figcaption>{markup(sample['name'])}"
            f"</figcaption><small>{markup(', '.join(filter(None, facts)))}<br>"
            f"{summary.integral_text(sample)}</small></figure>"
        )
    return (
        f'<h2>λ1 of each sample</h2><p class="hint">On one scale, from 0 to {number(top)}.</p><div '
        f'class="samples">{"".join(cards)}</div>'
    )
