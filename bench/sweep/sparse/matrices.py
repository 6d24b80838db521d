"""Sparse matrices on the GPU, with random values."""

import itertools
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cupy
import numpy
from operands import Array
from sparse.cases import Shape

DTYPES = {"s": "f4", "d": "f8", "c": "c8", "z": "c16"}
Coordinates = tuple[int, Array, Array]  # the order, and each entry's row and column


@dataclass(frozen=True)
class Csr:
    """It is square, and its rows are sorted and have no repeats."""

    n: int
    rows: Array
    starts: Array
    columns: Array
    values: Array

    @property
    def nnz(self) -> int:
        return len(self.columns)

    def where(self, is_kept: Array) -> "Csr":
        return csr_of(self.n, self.rows[is_kept], self.columns[is_kept], self.values[is_kept])


def random_values(count: int, dtype: str) -> Array:
    real = numpy.dtype(dtype).type(0).real.dtype
    parts = count * numpy.dtype(dtype).itemsize // real.itemsize
    return (2 * cupy.random.random(parts, dtype=real) - 1).view(dtype)


def csr_of(n: int, rows: Array, columns: Array, values: Array) -> Csr:
    starts = cupy.searchsorted(rows, cupy.arange(n + 1, dtype="i4")).astype("i4")
    return Csr(n, rows, starts, columns, values)


def from_coordinates(coordinates: Coordinates, dtype: str) -> Csr:
    n, rows, columns = coordinates
    keys = cupy.unique(rows.astype("i8") * n + columns)
    return csr_of(
        n, (keys // n).astype("i4"), (keys % n).astype("i4"), random_values(len(keys), dtype)
    )


def stencil(points: int, entries: int) -> Coordinates:
    dimensions = 2 if points == 5 else 3
    side = max(3, round((entries / points) ** (1 / dimensions)))
    nodes = cupy.arange(side**dimensions, dtype="i4")
    rows, columns = [], []
    for steps in itertools.product((-1, 0, 1), repeat=dimensions):
        if points == 27 or sum(abs(step) for step in steps) <= 1:
            own = nodes
            for axis, step in enumerate(steps):
                moved = own // side**axis % side + step
                own = own[(moved >= 0) & (moved < side)]
            rows.append(own)
            columns.append(own + sum(step * side**axis for axis, step in enumerate(steps)))
    return len(nodes), cupy.concatenate(rows), cupy.concatenate(columns)


def with_blocks(coordinates: Coordinates, order: int) -> Coordinates:
    n, rows, columns = coordinates
    within = cupy.arange(order * order, dtype="i4")
    return (
        n * order,
        (rows[:, None] * order + within // order).ravel(),
        (columns[:, None] * order + within % order).ravel(),
    )


def band(half: int, entries: int) -> Coordinates:
    width = 2 * half + 1
    places = cupy.arange(entries // width * width, dtype="i4")
    rows = places // width
    return entries // width, rows, cupy.clip(rows + places % width - half, 0, entries // width - 1)


def with_random_columns(lengths: Array) -> Coordinates:
    ends = cupy.cumsum(lengths)
    rows = cupy.searchsorted(ends, cupy.arange(int(ends[-1])), side="right")
    return len(lengths), rows, cupy.random.randint(0, len(lengths), len(rows))


def dense_rows(entries: int) -> Coordinates:
    """Four rows are half full, and the others have seven entries."""
    n, rows, columns = stencil(7, entries * 7 // 9)
    chosen = cupy.repeat(cupy.random.randint(0, n, 4), n * 2 // 3)
    return (
        n,
        cupy.concatenate([rows, chosen]),
        cupy.concatenate([columns, cupy.random.randint(0, n, len(chosen))]),
    )


def tiled(path: str, entries: int) -> Coordinates:
    banner, *lines = Path(path).read_text().splitlines()
    sizes, *listed = (line.split()[:2] for line in lines if line.strip() and line[0] != "%")
    n, pairs = max(map(int, sizes)), cupy.array(numpy.array(listed).astype("i4")) - 1
    if "general" not in banner.lower():
        pairs = cupy.concatenate([pairs, pairs[:, ::-1]])
    corners = cupy.arange(max(1, entries // len(pairs)), dtype="i4")[:, None] * n
    return n * len(corners), (corners + pairs[:, 0]).ravel(), (corners + pairs[:, 1]).ravel()


def coordinates_of(shape: Shape) -> Coordinates:
    cupy.random.seed(shape.seed)
    if shape.kind.startswith("stencil "):
        return stencil(int(shape.kind.split()[1]), shape.entries)
    if shape.kind == "elements":
        return with_blocks(stencil(27, shape.entries // shape.detail**2), shape.detail)
    if shape.kind == "band":
        return band(shape.detail, shape.entries)
    if shape.kind == "power law":
        n = shape.entries // 14
        lengths = cupy.minimum(4 * (1 - cupy.random.random(n)) ** -0.75, min(n // 2, 200000))
        return with_random_columns(lengths.astype("i8"))
    if shape.kind == "dense rows":
        return dense_rows(shape.entries)
    return tiled(shape.kind, shape.entries)


@lru_cache(2)
def general(shape: Shape) -> Csr:
    return from_coordinates(coordinates_of(shape), DTYPES[shape.precision])


@lru_cache(1)
def dominant(shape: Shape) -> Csr:
    """Its pattern is symmetric, and its real diagonal outweighs the rest of its row and column."""
    n, rows, columns = coordinates_of(shape)
    diagonal = cupy.arange(n)
    a = from_coordinates(
        (
            n,
            cupy.concatenate([rows, columns, diagonal]),
            cupy.concatenate([columns, rows, diagonal]),
        ),
        DTYPES[shape.precision],
    )
    a.values[a.rows == a.columns] = 1.5 * cupy.diff(a.starts)
    return a
