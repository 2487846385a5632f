"""Measures the product beside multipers and gudhi, and writes docs/performance.md with its plot.

python benchmarks/performance.py SHARED_FOLDER [EARLIER_CHECKOUT]

It takes about twenty minutes and 10 GB. It exits with 1 if any values differ. With an earlier checkout, that
one's own scripts take turns with ours, and its times are printed beside ours.
"""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from operator import itemgetter
from pathlib import Path

import browser
import grids
import numpy as np
import psutil
import routes
from matplotlib.figure import Figure

from explorer.colours import ACCENT, MUTED

HERE = Path(__file__).resolve().parent
TOLERANCE = 1e-9

# Each has its words, the ratio to multipers that we aim for, and the number of lines that gudhi runs.
RACES = {
    "region": ("`region`: 1,000 cells", 250, 6),
    "torus": ("`torus`: 1,000 points in space", 250, 6),
    "slide": ("`slide`: 15,724 cells", 25, 6),
    "degree_300": ("Degree-Rips H1, 300 points of `region`", 10, 6),
    "degree_2000": ("Degree-Rips H0, 2,000 points of `slide`", 1, 6),
    "sphere": ("Function-Rips H2, 300 points of a sphere", 1, 6),
    "image_0": ("Image of 2 × 256 × 256, H0", 1, 6),
    "image_1": ("Image of 2 × 256 × 256, H1", 1, 6),
}
WORKLOADS = ("region", "torus", "slide")
WEAK = {
    "dimension_7": "1,300 normal points in 7 dimensions",
    "dimension_50": "1,300 normal points in 50 dimensions",
    "dimension_50_unrelated": "The same, with a random function",
    "lattice": "A 40 × 40 lattice, full of ties",
    "no_metric": "500 points at independent random distances, with a random function",
    "no_cap": "3,000 cells of `slide`",
    "uniform": "150,000 points uniform in a square, capped at about 90 neighbours each",
}
SLOWEST = ("no_metric", "uniform")
STEPS = "module_s", "box_s", "landscape_s", "any_weights_s", "peak_mb"
COPIES = (1, 2, 4, 10, 30, 150)


class Bench:
    def __init__(self, shared, folder, earlier=None):
        self.reference, self.folder, self.gaps = shared / "reference", folder, []
        self.earlier, self.beside = earlier, []

    def _run(self, *words, checkout=HERE.parent):
        paths = os.pathsep.join(map(str, [self.reference, checkout]))
        environment = os.environ | {"PYTHONPATH": paths, "OMP_NUM_THREADS": "2"}
        output = subprocess.check_output(list(map(str, words)), env=environment)
        figures = json.loads(output.splitlines()[-1])
        print(words[2], figures, file=sys.stderr)
        return figures | {"s": figures["module_s"] + figures.get("box_s", 0) + figures["landscape_s"]}

    def ours(self, name, repeats=1, lines=0):
        figures = self._run(
            sys.executable, HERE / "ours.py", name, self.folder / f"{name}.npy", repeats, lines
        )
        self.gaps.append(figures.get("gudhi_gap", 0))
        if self.earlier:
            script, output = self.earlier / "benchmarks" / "ours.py", self.folder / "earlier.npy"
            before = self._run(sys.executable, script, name, output, repeats, checkout=self.earlier)
            self.gaps.append(abs(np.load(output) - np.load(self.folder / f"{name}.npy")).max())
            steps = (f"{figures[step] / before[step]:.2f}" if before[step] else "" for step in STEPS)
            self.beside.append((name, duration(figures["s"]), duration(before["s"]), *steps))
        return figures

    def multipers(self, name, from_our_presentation=False):
        given = [self.folder / f"{name}.scc"] * from_our_presentation
        script = self.reference / "peer.py" if name in WORKLOADS and not given else HERE / "rival.py"
        figures = self._run(
            self.reference / "multipers-python", script, name, self.folder / "peer.npy", *given
        )
        self.gaps.append(abs(np.load(self.folder / "peer.npy") - np.load(self.folder / f"{name}.npy")).max())
        return figures | {"gap": self.gaps[-1]}

    def delaunay(self):
        """Another filtration than ours, so there are no values to compare."""
        python, script = self.reference / "multipers-python", self.reference / "peer_uncapped.py"
        return sorted(
            (self._run(python, script, "delaunay", "slide") for _ in range(3)), key=itemgetter("s")
        )[1]


def duration(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{float(f'{seconds:.3g}'):,g} s"


def aim(target, met):
    return target if met else f"{target}: **missed**"


def table(header, rows):
    lines = [header.split("|"), ["---"] * (header.count("|") + 1), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def races(ours, theirs):
    def row(name, words, target):
        mine, peer = ours[name], theirs[name]
        ratio = peer["s"] / mine["s"]
        return (
            words,
            *(f"{duration(each['s'])}, {each['peak_mb']:,} MB" for each in (mine, peer)),
            f"**{ratio:,.{int(ratio < 10)}f}**",
            aim(target, ratio >= target),
            duration(mine["gudhi_s"]),
            f"{max(peer['gap'], mine['gudhi_gap']):.1g}",
        )

    header = "Input|Here|multipers|Times faster|Aim|gudhi, line by line|Largest gap"
    return table(header, (row(name, words, target) for name, (words, target, _) in RACES.items()))


def uncapped(bench):
    slide, peer = bench.ours("slide_uncapped", 5), bench.delaunay()
    ten, million = bench.ours("ten_slides_uncapped", 3), bench.ours("slides_64_uncapped")

    def row(words, figures, ratio, target, met):
        return words, f"{duration(figures['s'])}, {figures['peak_mb']:,} MB", ratio, aim(target, met)

    faster, tenfold, most = peer["s"] / slide["s"], ten["s"] / slide["s"], million["s"] / slide["s"]
    rows = [
        row("`slide`, by multipers' function-Delaunay", peer, "", "", True),
        row(
            "`slide`: 15,724 cells",
            slide,
            f"**{faster:.1f}** times faster",
            "25 times, 500 MB",
            faster >= 25 and slide["peak_mb"] < 500,
        ),
        row("`ten_slides`: 157,240 cells", ten, f"{tenfold:.1f} times `slide`", "15 times", tenfold <= 15),
        row(
            "64 copies: 1,006,336 cells",
            million,
            f"{most:.0f} times `slide`",
            "90 times, 6 GB",
            most <= 90 and million["peak_mb"] < 6000,
        ),
    ]
    return table("Input|Time, memory|Ratio|Aim", rows)


def horizons_and_bitsets():
    rows = ((words, duration(a), duration(b), f"{b / a:.1f}") for words, a, b in routes.times())
    return table("Input|Horizons|Bitsets|Times faster", rows)


def default_grids(shared):
    found = grids.shares(shared / "data")
    return table(
        "Input|Share of the peak", ((words, aim(f"{share:.0%}", share >= 0.8)) for words, share in found)
    )


def landscape_steps(ours, theirs):
    def row(name):
        peer, ones, other = (
            theirs[name]["landscape_s"],
            ours[name]["landscape_s"],
            ours[name]["any_weights_s"],
        )
        return (
            f"`{name}`",
            f"{ours[name]['generators']:,}, {ours[name]['relations']:,}",
            duration(peer),
            f"{duration(ones)}: {peer / ones:.1f} times faster",
            aim(4, peer / ones >= 4),
            f"{duration(other)}: {peer / other:.1f} times faster",
            aim(0.5, peer / other >= 0.5),
        )

    header = "Input|Generators, relations|multipers, (1, 1)|Here, (1, 1)|Aim|Here, (1, 0.37)|Aim"
    return table(header, map(row, ("region", "slide")))


def large(bench, slide):
    ten, degree = bench.ours("ten_slides", 3), bench.ours("degree_1000", 1, 6)
    ratio = ten["s"] / slide["s"]
    rows = [
        ("`slide`'s memory", f"{slide['peak_mb']:,} MB", aim("500 MB", slide["peak_mb"] < 500)),
        (
            "`ten_slides`: 157,240 cells",
            f"{duration(ten['s'])}, {ratio:.1f} times `slide`; {ten['peak_mb']:,} MB",
            aim("15 times, 3 GB", ratio <= 15 and ten["peak_mb"] < 3000),
        ),
        (
            "Degree-Rips H1, all 1,000 points of `region`",
            f"{duration(degree['s'])}; {degree['peak_mb']:,} MB",
            aim("60 s", degree["s"] < 60),
        ),
    ]
    return table("Work|Here|Aim", rows)


def sizes(rows, with_box=False):
    steps = ["module", *["box"] * with_box, "landscape"]
    return table(
        f"Input|Edges|Generators|{'|'.join(steps).title()}|Memory",
        (
            (
                words,
                *(f"{figures[name]:,}" for name in ("edges", "generators")),
                *(duration(figures[f"{step}_s"]) for step in steps),
                f"{figures['peak_mb']:,} MB",
            )
            for words, figures in rows
        ),
    )


def draw_scaling(runs):
    figure, edges = Figure((8, 3), layout="constrained"), np.array([run["edges"] for run in runs])
    for axes, name, label in zip(
        figure.subplots(1, 2), ("s", "peak_mb"), ("seconds", "peak MB"), strict=True
    ):
        values = np.array([run[name] for run in runs])
        axes.loglog(edges, values, "o-", color=ACCENT, label="measured")
        middle = len(runs) // 2
        line = edges / edges[middle] * values[middle]
        axes.loglog(edges, line, "--", color=MUTED, linewidth=1, label="in step with the edges")
        axes.set(xlabel="edges", ylabel=label)
    axes.legend(frameon=False)
    figure.savefig(HERE.parent / "assets" / "pictures" / "scaling.png", dpi=130)


def wall_time(*words, **environment):
    start = time.perf_counter()
    subprocess.run([*browser.COMMAND, *words], check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def waits(shared, folder):
    sys.path.insert(0, str(shared / "reference"))
    import workloads

    found = browser.measure(workloads.region(), workloads.slide())

    def timed(words, seconds, target):
        return words, duration(seconds), aim(duration(target), seconds <= target)

    def moves(words, figures, target=None):
        text = "{median_ms:.0f} ms, at worst {worst_ms:.0f}; {grid[0]} × {grid[1]} nodes".format(**figures)
        return words, text, aim(f"{target} ms", figures["median_ms"] <= target) if target else ""

    def frames(words, rate):
        return words, f"{rate:.0f} frames a second", aim(30, rate >= 30)

    cohort = "--sample region --group cell_type --function codensity_10 --max-scale 1"
    regions, megabytes = shared / "data" / "immune" / "regions.csv", found["report"]["megabytes"]

    def comparing(*options):
        words, caches = (
            ("compare", regions, *cohort.split(), *options),
            (tempfile.mkdtemp(dir=folder) for _ in range(3)),
        )
        return np.median([wall_time(*words, LANDSCAPE_EXPLORER_CACHE=cache) for cache in caches])

    rows = [
        moves("Weight change to heatmap, `region`", found["region"]["released"], 120),
        moves("The same on `slide`, while the slider moves", found["slide"]["moving"], 500),
        moves("The same on `slide`, when it is let go", found["slide"]["released"], 500),
        moves("The same on `slide` with no cap", found["uncapped"]["released"], 300),
        moves("The same in the report of `region`", found["report"]["weight"]),
        frames("Barcode during a drag, `region`", found["region"]["drag_fps"]),
        frames("The same in its report", found["report"]["drag_fps"]),
        frames("The same on `slide` with no cap", found["uncapped"]["drag_fps"]),
        timed("Click beside its highest peak, to the loop", found["uncapped"]["loop_s"], 1),
        frames("Panning 100,000 points", found["100000_points"]["pan_fps"]),
        ("Size of the report of `region`", f"{megabytes:.1f} MB", aim("10 MB", megabytes < 10)),
        timed("Start to first picture", found["first_picture_s"], 4),
        timed("The very first start, which compiles", found["very_first_picture_s"], 60),
        timed("`--help`", np.median([wall_time("--help") for _ in range(5)]), 0.3),
        timed("`compare` on [212 regions](statistics.md#real-regions), with a cap of 1", comparing(), 45),
        timed("The same with `--no-pattern`", comparing("--no-pattern"), 45),
    ]
    return table("Wait|Here|Aim", rows)


def machine():
    processor = re.search(r"model name\s*: (.*)", about := Path("/proc/cpuinfo").read_text())
    memory = psutil.virtual_memory().total / 2**30
    name = processor[1] if processor else platform.machine()
    # Two processors of one name can differ in this, and the searches of trees gain by it.
    name += ", with AVX-512" if "avx512f" in about else ", without AVX-512"
    return f"{os.cpu_count()} cores ({name}), {memory:.0f} GiB, Python {platform.python_version()}"


def earlier_waits(shared, folder, checkout):
    script = "import performance, pathlib, sys; print(performance.waits(*map(pathlib.Path, sys.argv[1:])))"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [checkout / "benchmarks", checkout]))}
    return subprocess.check_output(
        [sys.executable, "-P", "-c", script, shared, folder], env=environment, cwd=checkout, text=True
    )


def page(bench, shared, folder):
    ours, theirs, waiting = {}, {}, waits(shared, folder)
    print(waiting, file=sys.stderr)
    if bench.earlier:
        print("Earlier:", earlier_waits(shared, folder, bench.earlier), sep="\n", file=sys.stderr)
    whole_slides = uncapped(bench)
    for name, (_, _, lines) in RACES.items():
        ours[name], theirs[name] = bench.ours(name, 5, lines), bench.multipers(name)
    read_back = max(bench.multipers(name, from_our_presentation=True)["gap"] for name in RACES)
    large_work = large(bench, ours["slide"])
    scaling = [bench.ours(f"slides_{count}") for count in COPIES]
    draw_scaling(scaling)
    text = (HERE / "performance.md.in").read_text(encoding="utf-8")
    return max(bench.gaps) < TOLERANCE, text.format(
        machine=machine(),
        uncapped=whole_slides,
        routes=horizons_and_bitsets(),
        grids=default_grids(shared),
        races=races(ours, theirs),
        read_back=f"{read_back:.0e}",
        landscape_steps=landscape_steps(ours, theirs),
        large=large_work,
        scaling=sizes((f"{15_724 * count:,} cells", run) for count, run in zip(COPIES, scaling, strict=True)),
        per_edge=" to ".join(f"{1e6 * run['s'] / run['edges']:.2f} µs" for run in (scaling[0], scaling[-1])),
        weak=sizes(
            ((words, bench.ours(name, 1 if name in SLOWEST else 3)) for name, words in WEAK.items()),
            with_box=True,
        ),
        waits=waiting,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = f"{folder}/own"
        shared, *earlier = (Path(word).resolve() for word in sys.argv[1:])
        equal, text = page(bench := Bench(shared, Path(folder), *earlier), shared, Path(folder))
    print(text)
    if earlier:
        print(table("Input|Here|Earlier|" + "|".join(f"{step}, as a share" for step in STEPS), bench.beside))
    if not equal:
        sys.exit("Some values differ; the page was not written.")
    (HERE.parent / "docs" / "performance.md").write_text(text, encoding="utf-8")
