"""The races whose result is a sparse matrix. Each side's arrays are allocated in advance."""

import ctypes
from collections.abc import Iterator
from typing import Any

import cupy
import numpy
from libraries import Step
from operands import Array
from sparse.calls import Contestant, Cusparse, long, mgpu, restorer
from sparse.cases import Case
from sparse.matrices import Csr, from_coordinates, general, random_values
from sparse.products import LAYOUTS, MOST_ELEMENTS, Race

MOST_PRODUCTS = 4e8  # for which cuSPARSE's workspace fits the GPU


class Output:
    def __init__(self, rows: int, nnz: int, dtype: Any, each: int = 1) -> None:
        self.starts, self.columns = cupy.empty(rows + 1, "i4"), cupy.empty(nnz, "i4")
        self.values = cupy.empty(nnz * each, dtype)
        self.arguments = {
            "new_nnz": nnz,
            "new_values": self.values,
            "new_row_ptr": self.starts,
            "new_col_ind": self.columns,
        }

    def arrays(self) -> list[Array]:
        return [self.starts, self.columns, self.values]


def in_two_steps(
    file: str, case: Case, a: Csr, rows: int, each: int = 1, /, **given: Any
) -> tuple[Output, Contestant]:
    routine = case.routine.removesuffix("_values")
    counter, size = (case.name if "dense" in routine else routine) + "_nnz", numpy.zeros(1, "i4")
    mgpu(file, counter, a, new_nnz=size, new_row_ptr=cupy.empty(rows + 1, "i4"), **given)()
    c = Output(rows, int(size[0]), a.values.dtype, each)
    steps = [
        mgpu(file, counter, a, new_nnz=size, new_row_ptr=c.starts, **given),
        mgpu(file, case.shape.precision + routine, a, **c.arguments, **given),
    ]
    if routine == case.routine:
        return c, Contestant("mgpu", steps, c.arrays)
    return c, Contestant(
        "mgpu", [mgpu(file, case.name, a, **c.arguments, **given)], c.arrays, steps
    )


def second(b: Csr) -> dict[str, Any]:
    return {"b_nnz": b.nnz, "b_values": b.values, "b_row_ptr": b.starts, "b_col_ind": b.columns}


def spgemm(kit: Cusparse, a: Csr, c: Output, reuses: bool) -> Contestant:
    matrix, buffers = kit.csr(a), dict[str, list[Array]]()
    scaled = (kit.one, matrix, matrix, kit.zero)
    last: list[Step] = []

    def phase(name: str, count: int, *arguments: Any) -> None:
        sizes = [numpy.zeros(1, "i8") for _ in range(count)]
        kit.call(name, 0, 0, *arguments, *(each for size in sizes for each in (size, None)))()
        if name not in buffers:
            buffers[name] = [cupy.empty(max(1, int(size[0])), "u1") for size in sizes]
        kit.call(
            name, 0, 0, *arguments, *(each for pair in zip(sizes, buffers[name]) for each in pair)
        )()

    def multiply() -> None:
        result = kit.compressed("Csr", a.n, c.starts, None, None)
        method = (0, kit.create("SpGEMM_createDescr"))
        arguments = (
            (matrix, matrix, result, *method) if reuses else (*scaled, result, kit.type, *method)
        )
        prefix = "SpGEMMreuse_" if reuses else "SpGEMM_"
        phase(prefix + "workEstimation", 1, *arguments)
        phase(prefix + ("nnz" if reuses else "compute"), 3 if reuses else 1, *arguments)
        kit.plain("CsrSetPointers", result, c.starts, c.columns, c.values)()
        if reuses:
            phase(prefix + "copy", 1, *arguments)
            last[:] = [kit.call(prefix + "compute", 0, 0, *scaled, result, kit.type, *method)]
        else:
            kit.call(prefix + "copy", 0, 0, *arguments)()

    if reuses:
        return Contestant("cuSPARSE SpGEMMreuse", [lambda: last[0]()], c.arrays, [multiply])
    return Contestant("cuSPARSE SpGEMM", [multiply], c.arrays)


def product(file: str, case: Case) -> Race:
    shape = case.shape
    while (
        products := int(cupy.diff((a := general(shape)).starts)[a.columns].sum())
    ) > MOST_PRODUCTS:
        shape = shape.with_at_most(0.8 * shape.entries * MOST_PRODUCTS / products)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        c, ours = in_two_steps(file, case, a, a.n, **second(a))
        yield ours
        yield spgemm(kit, a, c, case.routine.endswith("_values"))

    return a, contestants


def add(file: str, case: Case) -> Race:
    """B has A's columns, moved on by one."""
    a = general(case.shape)
    b = from_coordinates((a.n, a.rows, (a.columns + 1) % a.n), a.values.dtype)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        c, ours = in_two_steps(file, case, a, a.n, beta=1, **second(b))
        yield ours
        kind = kit.create("CreateMatDescr")
        arguments = (
            a.n,
            a.n,
            kit.one,
            kind,
            a.nnz,
            a.values,
            a.starts,
            a.columns,
            kit.one,
            kind,
            b.nnz,
            b.values,
            b.starts,
            b.columns,
            kind,
            c.values,
            c.starts,
            c.columns,
        )
        buffer = kit.buffer("?csrgeam2_bufferSizeExt", *arguments)
        count = kit.call(
            "Xcsrgeam2Nnz",
            a.n,
            a.n,
            kind,
            a.nnz,
            a.starts,
            a.columns,
            kind,
            b.nnz,
            b.starts,
            b.columns,
            kind,
            c.starts,
            numpy.zeros(1, "i4"),
            buffer,
        )
        yield Contestant(
            "cuSPARSE csrgeam2", [count, kit.call("?csrgeam2", *arguments, buffer)], c.arrays
        )

    return a, contestants


def transpose(file: str, case: Case) -> Race:
    a = general(case.shape)
    c = Output(a.n, a.nnz, a.values.dtype)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        yield Contestant("mgpu", [mgpu(file, case.name, a, trans=112, **c.arguments)], c.arrays)
        arguments = (
            a.n,
            a.n,
            a.nnz,
            a.values,
            a.starts,
            a.columns,
            c.values,
            c.starts,
            c.columns,
            kit.type,
            1,
            0,
            1,
        )
        buffer = kit.buffer("Csr2cscEx2_bufferSize", *arguments)
        yield Contestant(
            "cuSPARSE Csr2cscEx2", [kit.call("Csr2cscEx2", *arguments, buffer)], c.arrays
        )

    return a, contestants


def sort(file: str, case: Case) -> Race:
    """The entries are shuffled: all of them, or for csr_sort within each row."""
    a, is_coo = general(case.shape), case.routine == "coo2csr"
    shuffled = cupy.argsort(cupy.random.random(a.nnz) + (0 if is_coo else a.rows))
    rows, columns, values = a.rows[shuffled], a.columns[shuffled], a.values[shuffled]
    c, places = Output(a.n, a.nnz, a.values.dtype), cupy.empty(a.nnz, "i4")
    restorers = [restorer(each) for each in (rows, columns, values)]

    def reset() -> list[object]:
        return [restore() for restore in restorers]

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        ours = mgpu(file, case.name, a, values=values, row_ind=rows, col_ind=columns, **c.arguments)
        yield Contestant(
            "mgpu", [ours], c.arrays if is_coo else lambda: [columns, values], reset=reset
        )
        sizes = (a.n, a.n, a.nnz)
        steps = [kit.call("CreateIdentityPermutation", a.nnz, places)]
        if is_coo:
            buffer = kit.buffer("Xcoosort_bufferSizeExt", *sizes, rows, columns)
            steps += [
                kit.call("XcoosortByRow", *sizes, rows, columns, places, buffer),
                kit.call("Xcoo2csr", rows, a.nnz, a.n, c.starts, 0),
            ]
        else:
            buffer = kit.buffer("Xcsrsort_bufferSizeExt", *sizes, a.starts, columns)
            steps += [
                kit.call(
                    "Xcsrsort",
                    *sizes,
                    kit.create("CreateMatDescr"),
                    a.starts,
                    columns,
                    places,
                    buffer,
                )
            ]
        gathered = kit.create(
            "CreateSpVec", long(a.nnz), long(a.nnz), places, c.values, 2, 0, kit.type
        )
        yield Contestant(
            "cuSPARSE sort and gather",
            [*steps, kit.call("Gather", kit.vector(values), gathered)],
            lambda: [*([c.starts] * is_coo), columns, c.values],
            reset=reset,
        )

    return a, contestants


def to_blocks(file: str, case: Case) -> Race:
    b = case.block
    a = general(case.shape.with_at_most(MOST_ELEMENTS / b**2))
    rows, direction = -(-a.n // b), int(case.layout == "C")

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        c, ours = in_two_steps(
            file, case, a, rows, b * b, block_size=b, layout=LAYOUTS[case.layout]
        )
        yield ours
        kind = kit.create("CreateMatDescr")
        steps = [
            kit.call(
                "Xcsr2bsrNnz",
                direction,
                a.n,
                a.n,
                kind,
                a.starts,
                a.columns,
                b,
                kind,
                c.starts,
                numpy.zeros(1, "i4"),
            ),
            kit.call(
                "?csr2bsr",
                direction,
                a.n,
                a.n,
                kind,
                a.values,
                a.starts,
                a.columns,
                b,
                kind,
                c.values,
                c.starts,
                c.columns,
            ),
        ]
        yield Contestant("cuSPARSE csr2bsr", steps, c.arrays)

    return a, contestants


def from_blocks(file: str, case: Case) -> Race:
    b = case.block
    a = general(case.shape.with_at_most(case.shape.entries / b**2))
    values = random_values(a.nnz * b * b, a.values.dtype)
    c = Output(a.n * b, len(values), values.dtype)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        ours = mgpu(
            file,
            case.name,
            a,
            layout=LAYOUTS[case.layout],
            block_size=b,
            values=values,
            **c.arguments,
        )
        yield Contestant("mgpu", [ours], c.arrays)
        kind = kit.create("CreateMatDescr")
        theirs = kit.call(
            "?bsr2csr",
            int(case.layout == "C"),
            a.n,
            a.n,
            kind,
            values,
            a.starts,
            a.columns,
            b,
            kind,
            c.values,
            c.starts,
            c.columns,
        )
        yield Contestant("cuSPARSE bsr2csr", [theirs], c.arrays)

    return a, contestants


def dense(file: str, case: Case) -> Race:
    """The matrix is made so small that its dense form has about the drawn number of entries."""
    shape = case.shape
    while (a := general(shape)).n ** 2 > 4 * max(case.shape.entries, 2e6):
        shape = shape.with_at_most(shape.entries * (case.shape.entries**0.5 + 1000) / a.n)
    full, layout = cupy.zeros(a.n**2, a.values.dtype), LAYOUTS[case.layout]
    to_dense = mgpu(file, case.shape.precision + "csr2dense", a, layout=layout, b=full, ldb=a.n)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        matrix = kit.matrix(full, a.n, a.n, case.layout)
        if case.routine == "csr2dense":
            yield Contestant("mgpu", [to_dense], lambda: [full])
            arguments: tuple[ctypes.c_void_p | int, ...] = (kit.csr(a), matrix, 0)
            steps = [
                kit.call(
                    "SparseToDense", *arguments, kit.buffer("SparseToDense_bufferSize", *arguments)
                )
            ]
            yield Contestant("cuSPARSE SparseToDense", steps, lambda: [full])
            return
        to_dense()
        c, ours = in_two_steps(file, case, a, a.n, layout=layout, a=full, lda=a.n)
        yield ours
        arguments = (matrix, kit.compressed("Csr", a.n, *c.arrays()), 0)
        buffer = kit.buffer("DenseToSparse_bufferSize", *arguments)
        steps = [
            kit.call(f"DenseToSparse_{step}", *arguments, buffer)
            for step in ("analysis", "convert")
        ]

        def with_sorted_rows() -> list[Array]:
            order = cupy.argsort(a.rows.astype("i8") * a.n + c.columns)
            return [c.starts, c.columns[order], c.values[order]]

        yield Contestant(
            "cuSPARSE DenseToSparse",
            steps,
            with_sorted_rows,
            reset=lambda: [array.fill(0) for array in c.arrays()],
        )

    return a, contestants
