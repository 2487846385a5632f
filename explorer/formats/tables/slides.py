"""The columns that cut a table into separate slides: by their names, or by where their rows lie."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from explorer.data.conditions import EVERY
from explorer.formats.tables import columns
from explorer.formats.tables.roles import TableRoles
from explorer.formats.tables.table import Table

BLOCK = 5  # the fewest rows that show where a block lies
MOST_POINTS = 20_000


def within(table: Table, slide: str, roles: TableRoles) -> dict[str, str]:
    """For each value of `slide`, and for all of them pooled, the column to ask about next, if any."""
    if roles.slides is not None:
        return {}
    every = np.arange(len(table))
    codes = table.codes(slide, every)
    others = [name for name in _candidates(table) if not determines(codes, table.codes(name, every))]
    labels = pd.Series(table.labels(slide))
    parts = {**labels.groupby(labels).indices, EVERY: every} if others else {}
    left = {
        label: unasked(table, rows, dividing(table, rows, roles, [slide, *others]), [slide])
        for label, rows in parts.items()
    }
    return {label: found[0] for label, found in left.items() if found}


def unasked(table: Table, rows: np.ndarray, found: list[str], asked: Collection[str]) -> list[str]:
    """Those of the dividing columns `found` whose slides would be pooled without being `asked` for."""

    def follows(name: str, pooled: str) -> bool:
        """Whoever pools two images by name has pooled their patients. It does not hold the other way."""
        return columns.slide_rank(pooled) >= columns.slide_rank(name) and determines(
            *(table.codes(c, rows) for c in (pooled, name))
        )

    pooled = [name for name in found if name in asked]
    return [name for name in found if name not in asked and not any(follows(name, by) for by in pooled)]


def slide_rows(table: Table, rows: np.ndarray, roles: TableRoles) -> np.ndarray:
    """All the rows of the slides that these are from."""
    every, before = np.arange(len(table)), None
    while len(every) != before:  # a column may divide one slide, and not the whole table
        before = len(every)
        for column in dividing(table, every, roles):
            every = every[pd.Series(table.columns[column][every]).isin(table.columns[column][rows])]
    return every


def slide_column(table: Table, roles: TableRoles) -> str | None:
    found = roles.slides or table.remembered(roles, lambda: dividing(table, np.arange(len(table)), roles))
    return found[0] if found else None


def dividing(
    table: Table, rows: np.ndarray, roles: TableRoles, among: Sequence[str] | None = None
) -> list[str]:
    """The columns that cut these rows into slides: those known by name first, and the finest of each."""
    if roles.slides is not None:
        return [name for name in roles.slides if table.codes(name, rows).max(initial=0) > 0]
    found = {}
    for name in among or table.remembered("may divide", lambda: _candidates(table)):
        if name not in (*roles.coordinates, roles.cell_type):
            codes = table.codes(name, rows)
            if codes.max(initial=0) > 0 and _divides(table, name, rows, codes, roles):
                found[name] = columns.slide_rank(name) > 0, codes.max()
    return sorted(found, key=found.__getitem__, reverse=True)


def _pairs(first: np.ndarray, second: np.ndarray) -> int:
    return len(pd.unique((first + 1) * (second.max() + 2) + second))


def determines(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether rows with one code in `first` have one in `second` too."""
    return _pairs(first, second) == len(pd.unique(first))


def shared_columns(table: Table, slide: str) -> tuple[str, ...]:
    """Those in which all the rows of a slide have one value. A few rows rule out most."""
    codes = table.codes(slide)
    some = np.flatnonzero(codes == codes[0])[:50]
    likely = [name for name in table.at_hand() if name != slide and len(table.counts(name, some)) == 1]
    return tuple(name for name in likely if determines(codes, table.codes(name)))


def _candidates(table: Table) -> list[str]:
    """A look at a few rows rules out most columns, since within a block each row is like the next."""
    probe = np.linspace(0, max(len(table) - 2, 0), 100).astype(int)
    return [
        name
        for name, values in table.at_hand().items()
        if columns.is_label(name)
        or (
            len(table) >= 2 * BLOCK
            and (values[probe] == values[probe + 1]).mean() > 0.5
            and not columns.describes_cells(name)
            and (values != values[0]).any()
        )
    ]


def _divides(table: Table, name: str, rows: np.ndarray, codes: np.ndarray, roles: TableRoles) -> bool:
    if columns.is_label(name):
        if codes.max() + 1 == len(rows) > 3 and columns.key(name) != columns.CODEX_TILE:
            return False  # it names rows
        if columns.names_fields(name, roles.coordinates):
            return _overlap(table, rows, codes, roles.coordinates, by_extent=True)
        if not columns.names_regions(name) or any(map(str.isdigit, "".join(table.counts(name, rows)))):
            return True
    if not _has_blocks(codes):  # too few of the rows were chosen to tell
        rows = np.arange(len(table))
        return table.remembered((name, roles), lambda: _stacked(table, name, rows, table.codes(name), roles))
    return _stacked(table, name, rows, codes, roles)


def _has_blocks(codes: np.ndarray) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    large = sizes[sizes >= BLOCK]
    return len(large) > 1 and 2 * large.sum() > len(codes)


def _stacked(table: Table, name: str, rows: np.ndarray, codes: np.ndarray, roles: TableRoles) -> bool:
    """Whether each value is one block of rows, or one in each cell type, and the blocks overlap."""
    if not roles.coordinates or not _has_blocks(codes):
        return False
    runs, most = 1 + np.count_nonzero(np.diff(codes)), len(pd.unique(codes))
    if roles.cell_type is not None:
        types = table.codes(roles.cell_type, rows)
        if determines(types, codes):
            return False  # the cell type, under another name
        if np.count_nonzero(np.diff(types)) < len(pd.unique(types)):
            most = _pairs(types, codes)
    # Compartments of one slide reach as far as each other, but do not mingle.
    by_extent = not columns.names_compartments(name)
    return bool(runs <= most) and _overlap(table, rows, codes, roles.coordinates, by_extent)


def _overlap(
    table: Table, rows: np.ndarray, codes: np.ndarray, coordinates: Sequence[str], by_extent: bool
) -> bool:
    """Whether the blocks' points mingle; or, `by_extent`, whether two blocks each span most of the whole."""
    from scipy.spatial import KDTree

    if table.faults.keys() & coordinates:
        return False
    some = slice(None, None, len(rows) // MOST_POINTS + 1)
    points = np.column_stack([table.columns[name][rows[some]] for name in coordinates[:3]])
    placed = np.isfinite(points).all(axis=1) & (codes[some] >= 0)
    points, blocks = points[placed], pd.factorize(codes[some][placed])[0]
    if blocks.max(initial=0) < 1:
        return False
    grouped = pd.DataFrame(points).groupby(blocks)
    low, high, whole = grouped.min().to_numpy(), grouped.max().to_numpy(), np.ptp(points, axis=0)
    shares = np.prod((high - low)[:, whole > 0] / whole[whole > 0], axis=1)
    if by_extent and np.sort(shares)[-2] > 0.5:
        return True
    # A point mingles if its nearest neighbour is of another block, whose box it lies in.
    nearest = KDTree(points).query(points, 2)[1].clip(max=len(points) - 1)
    other = blocks[np.where(nearest[:, 0] == np.arange(len(points)), nearest[:, 1], nearest[:, 0])]
    mingled = (other != blocks) & ((low[other] <= points) & (points <= high[other])).all(axis=1)
    by_chance = 1 - ((np.bincount(blocks) / len(blocks)) ** 2).sum()
    return bool(mingled.mean() > by_chance / 4)
