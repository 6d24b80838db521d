"""The races of products with dense arrays, and of solves and factorisations. mgpu comes first."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import suppress

import cupy
import numpy
from libraries import Step, Unsupported
from sparse.calls import Contestant, Cusparse, mgpu, restorer
from sparse.cases import Case, Shape
from sparse.matrices import Csr, dominant, general, random_values

Race = tuple[Csr, Callable[[Cusparse], Iterator[Contestant]]]
LAYOUTS = {"C": 102, "R": 101}
MOST_ELEMENTS = 2**28  # of a dense matrix


def spmv(file: str, case: Case) -> Race:
    a = general(case.shape)
    x, y = (random_values(a.n, a.values.dtype) for _ in range(2))
    op, plan = int(case.variant == "T"), cupy.empty((a.n + a.nnz) // 512 + 2, "i4")

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        analysis = [mgpu(file, "csr_plan", a, plan=plan, plan_length=len(plan))]
        yield Contestant(
            "mgpu",
            [mgpu(file, case.name, a, trans=111 + op, x=x, y=y, plan=plan)],
            lambda: [y],
            analysis if "planned" in case.routine else [],
        )
        form, starts = ("Coo", a.rows) if case.routine == "coomv" else ("Csr", a.starts)
        for number, algorithm in enumerate((1, 4) if form == "Coo" else (2, 3), 1):
            matrix = kit.compressed(form, a.n, starts, a.columns, a.values)
            arguments = (
                op,
                kit.one,
                matrix,
                kit.vector(x),
                kit.zero,
                kit.vector(y),
                kit.type,
                algorithm,
            )
            with suppress(Unsupported):
                buffer = kit.buffer("SpMV_bufferSize", *arguments)
                yield Contestant(
                    f"cuSPARSE SpMV {number}",
                    [kit.call("SpMV", *arguments, buffer)],
                    lambda: [y],
                    [kit.call("SpMV_preprocess", *arguments, buffer)],
                )

    return a, contestants


def bsrmv(file: str, case: Case) -> Race:
    b = case.block
    a = general(case.shape.with_at_most(case.shape.entries / b**2))
    values, (x, y) = (
        random_values(a.nnz * b * b, a.values.dtype),
        (random_values(a.n * b, a.values.dtype) for _ in range(2)),
    )

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        ours = mgpu(
            file, case.name, a, layout=LAYOUTS[case.layout], block_size=b, values=values, x=x, y=y
        )
        yield Contestant("mgpu", [ours], lambda: [y])
        theirs = kit.call(
            "?bsrmv",
            int(case.layout == "C"),
            0,
            a.n,
            a.n,
            a.nnz,
            kit.one,
            kit.create("CreateMatDescr"),
            values,
            a.starts,
            a.columns,
            b,
            x,
            kit.zero,
            y,
        )
        yield Contestant("cuSPARSE bsrmv", [theirs], lambda: [y])

    return a, contestants


def spmm(file: str, case: Case) -> Race:
    k, op = case.columns, int(case.variant == "T")
    a = general(case.shape.with_at_most(4 * MOST_ELEMENTS / k))
    b, c = (random_values(a.n * k, a.values.dtype) for _ in range(2))
    ld = a.n if case.layout == "C" else k

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        ours = mgpu(
            file,
            case.name,
            a,
            layout=LAYOUTS[case.layout],
            trans=111 + op,
            k=k,
            b=b,
            ldb=ld,
            c=c,
            ldc=ld,
        )
        yield Contestant("mgpu", [ours], lambda: [c])
        for number, algorithm in enumerate((4, 6) if op else (4, 6, 12), 1):
            arguments = (
                op,
                0,
                kit.one,
                kit.csr(a),
                kit.matrix(b, a.n, k, case.layout),
                kit.zero,
                kit.matrix(c, a.n, k, case.layout),
                kit.type,
                algorithm,
            )
            with suppress(Unsupported):
                buffer = kit.buffer("SpMM_bufferSize", *arguments)
                yield Contestant(
                    f"cuSPARSE SpMM {number}",
                    [kit.call("SpMM", *arguments, buffer)],
                    lambda: [c],
                    [kit.call("SpMM_preprocess", *arguments, buffer)],
                )

    return a, contestants


def in_reasonable_time(shape: Shape) -> Shape:
    """A band's rows are one chain, and so are the entries of a dense row in a factorisation."""
    if shape.kind == "band":
        return shape.with_at_most(5e4 * (2 * shape.detail + 1))
    return shape.with_at_most(3e6) if shape.kind in ("dense rows", "power law") else shape


def planner(
    file: str, a: Csr, uplo: int, is_long: bool = False
) -> tuple[cupy.ndarray, list[Step]]:
    length = 2 * (a.n + a.n // 32) + 3
    plan = cupy.empty(2 * length + a.n + 1 + 2 * a.nnz if is_long else length, "i4")
    return plan, [mgpu(file, "csrsv_plan", a, uplo=uplo, plan=plan, plan_length=len(plan))]


def solve(file: str, case: Case) -> Race:
    whole, is_upper = dominant(in_reasonable_time(case.shape)), case.shape.seed % 2
    a = whole.where(whole.columns >= whole.rows if is_upper else whole.columns <= whole.rows)
    is_vector, op = case.routine.startswith("csrsv"), int(case.variant == "T")
    k = 1 if is_vector else max(2, min(case.columns, MOST_ELEMENTS // 4 // a.n))
    x = random_values(a.n * k, a.values.dtype)
    given, reset = x.copy(), restorer(x)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        plan, analysis = planner(file, a, 122 - is_upper, is_long=bool(op))
        ours = mgpu(
            file,
            case.name,
            a,
            uplo=122 - is_upper,
            trans=111 + op,
            diag=131,
            x=x,
            b=x,
            nrhs=k,
            ldb=a.n if case.layout == "C" else k,
            layout=LAYOUTS[case.layout],
            plan=plan,
            plan_length=len(plan),
        )
        yield Contestant(
            "mgpu", [ours], lambda: [x], analysis if "planned" in case.routine else [], reset
        )
        matrix, name = kit.csr(a), "SpSV" if is_vector else "SpSM"
        kit.plain(
            "SpMatSetAttribute", matrix, 0, numpy.array([is_upper], "i4"), ctypes.c_size_t(4)
        )()
        sides = [
            kit.vector(each) if is_vector else kit.matrix(each, a.n, k, case.layout)
            for each in (given, x)
        ]
        arguments = (
            op,
            *([] if is_vector else [0]),
            kit.one,
            matrix,
            *sides,
            kit.type,
            0,
            kit.create(f"{name}_createDescr"),
        )
        buffer = kit.buffer(f"{name}_bufferSize", *arguments)
        yield Contestant(
            f"cuSPARSE {name}",
            [kit.call(f"{name}_solve", *arguments)],
            lambda: [x],
            [kit.call(f"{name}_analysis", *arguments, buffer)],
            reset,
        )

    return a, contestants


def factor(file: str, case: Case) -> Race:
    whole, is_cholesky = dominant(in_reasonable_time(case.shape)), "csric" in case.routine
    a = whole.where(whole.columns <= whole.rows) if is_cholesky else whole
    values = a.values.copy()
    reset = restorer(values)

    def contestants(kit: Cusparse) -> Iterator[Contestant]:
        plan, analysis = planner(file, a, 122)
        yield Contestant(
            "mgpu",
            [mgpu(file, case.name, a, values=values, plan=plan)],
            lambda: [values],
            analysis,
            reset,
        )
        name = "csric02" if is_cholesky else "csrilu02"
        for uses_levels in (1, 0)[: 1 if a.n > 1e5 else 2]:  # without them it can take minutes
            arguments = (
                a.n,
                a.nnz,
                kit.create("CreateMatDescr"),
                values,
                a.starts,
                a.columns,
                kit.create(f"Create{name.capitalize()}Info"),
            )
            buffer = kit.buffer(f"?{name}_bufferSize", *arguments)
            yield Contestant(
                f"cuSPARSE {name}",
                [kit.call(f"?{name}", *arguments, uses_levels, buffer)],
                lambda: [values],
                [kit.call(f"?{name}_analysis", *arguments, uses_levels, buffer)],
                reset,
            )

    return a, contestants
