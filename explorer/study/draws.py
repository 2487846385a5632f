"""The landscapes of simulated patterns, on a grid that favours none of them over the real one."""

import math
from collections.abc import Sequence

import numpy as np

from explorer import limits
from explorer.errors import InputError, LimitError
from explorer.landscapes import Grid
from explorer.landscapes.grid import checked_box, signs
from explorer.landscapes.measures import first_ending
from explorer.modules import Module
from explorer.nulls.simulation import PILOT, TEST, Mesh, Seed, Simulation
from explorer.progress import report
from explorer.recipe import Settings
from explorer.study.parallel import POINTS_A_JOB, Failure, Workers
from explorer.study.sharing import box_of_all, with_grid

PILOTS = 4
# Boxes grow in these steps from that of the pilot draws, until every landscape's summit is inside.
GROWTH = (1.25, 1.9, 2.8, 4.2, 6.3)
MOST_A_JOB = 20


def _ladder(pilots: Sequence[Module], settings: Settings) -> list[Mesh]:
    """From small to large. Further draws choose it, and the real pattern has no say."""
    first = pilots[0]
    if settings.box is not None:
        boxes = [checked_box(settings.box, first.parameters)]
    else:
        sign = signs(first.axes)[:, None]
        sides = np.sort(np.array(box_of_all(pilots, settings)) * sign)
        # A clustered pattern's points enter sooner than any pilot's.
        sides[[span.is_length for span in first.origin.spans], 0] = 0
        steps = GROWTH if first.origin.is_rips else GROWTH[:1]
        grown = [np.c_[sides[:, 0], sides[:, 0] + step * np.ptp(sides, axis=1)] for step in steps]
        boxes = [checked_box(np.sort(box * sign) + 0.0) for box in grown]
    least = with_grid(settings, boxes[0], first.backend)
    return [Mesh(first.degree, box, least.weights, least.resolution) for box in boxes]


def _still_rising(values: np.ndarray, module: Module) -> bool:
    """Whether any of these (patterns, k, scale, ...) is highest only at the greatest scale."""
    level = values[:, first_ending(module.settings) - 1]
    tops = level.max(axis=tuple(range(2, level.ndim)), initial=0)
    return tops.shape[1] > 1 and bool((tops[:, -1] > tops[:, :-1].max(axis=1) * (1 + 1e-6)).any())


def _require_room(meshes: Sequence[Mesh], k: int, count: int) -> None:
    nodes = sum(math.prod(Grid(mesh.box, mesh.resolution).shape) for mesh in meshes)
    if (count + 1) * k * nodes > (most := 5 * limits.MAX_VALUES):
        raise LimitError.saying(
            "The draws would hold over {:,} values; lower [simulations] or [resolution].", most
        )


def _job(seeds: Sequence[Seed], simulation: Simulation, meshes: Sequence[Mesh]) -> list[np.ndarray]:
    return simulation.landscapes(seeds, meshes)


def _after_the_real(
    simulation: Simulation,
    modules: Sequence[Module],
    meshes: Sequence[Mesh],
    seeds: Sequence[Seed],
    workers: Workers,
) -> list[np.ndarray]:
    """For each module and its mesh, its values followed by each draw's."""
    arrays = [
        np.repeat(mesh.values(module, simulation.settings.k)[None], len(seeds) + 1, axis=0)
        for module, mesh in zip(modules, meshes, strict=True)
    ]
    a_core = math.ceil(len(seeds) / limits.threads())
    step = max(1, min(POINTS_A_JOB // max(len(simulation.model.data), 1), MOST_A_JOB, a_core))
    starts = range(0, len(seeds), step)
    jobs = [seeds[start : start + step] for start in starts]
    results = workers.map("Simulating patterns", _job, jobs, len(jobs), simulation, meshes)
    for start, result in zip(starts, results, strict=True):
        if isinstance(result, Failure):
            raise result.limit or InputError("A simulated pattern failed. " + result.cause)
        for array, values in zip(arrays, result, strict=True):
            array[1 + start : 1 + start + step] = values
    return arrays


def real_and_drawn(
    simulation: Simulation, observed: Sequence[Module], count: int, seed: int, workers: Workers
) -> list[tuple[Mesh, np.ndarray]]:
    """For each of the `observed` modules, a mesh, and on it their values followed by each draw's.

    The mesh is the first of the ladder in which none of them is still rising. That treats all alike.
    """
    report("Choosing the grid")
    settings, degrees = simulation.settings, [module.degree for module in observed]
    pilots = simulation.modules([[seed, PILOT, draw] for draw in range(PILOTS)], degrees)
    ladders = {each[0].degree: _ladder(each, settings) for each in zip(*pilots, strict=True)}
    _require_room([ladder[0] for ladder in ladders.values()], settings.k, count)
    for module in observed:
        ladder = ladders[module.degree]
        while len(ladder) > 1 and _still_rising(ladder[0].values(module, settings.k)[None], module):
            del ladder[0]

    seeds, done = [[seed, TEST, draw] for draw in range(count)], dict[int, tuple[Mesh, np.ndarray]]()
    while waiting := [module for module in observed if module.degree not in done]:
        meshes = [ladders[module.degree].pop(0) for module in waiting]
        arrays = _after_the_real(simulation, waiting, meshes, seeds, workers)
        for module, mesh, array in zip(waiting, meshes, arrays, strict=True):
            if not (ladders[module.degree] and _still_rising(array, module)):
                done[module.degree] = mesh, array
    return [done[degree] for degree in degrees]
