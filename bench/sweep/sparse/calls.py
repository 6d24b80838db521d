"""What the sparse races share: a contestant, and calls of mgpu and cuSPARSE."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import cupy
import numpy
from libraries import Step, Unsupported, bound, handle, library
from operands import Array
from sparse.matrices import Csr
from spellings import Function, functions_of
from table import Kind, read_table

CUDA_TYPES = {"f": 0, "d": 1, "F": 4, "D": 5}
INDEX_32 = 2
long = ctypes.c_int64


@dataclass
class Contestant:
    name: str
    steps: list[Step]
    results: Callable[[], list[Array]]
    analysis: list[Step] = field(default_factory=list)
    reset: Step = lambda: None  # not timed


def restorer(array: Array) -> Step:
    before = array.copy()
    return lambda: cupy.copyto(array, before)


@cache
def stream_functions() -> dict[str, Function]:
    rows = read_table(Path(__file__).parents[3])
    return {routine.name: functions_of(routine)[-1] for row in rows for routine in row.routines}


def mgpu(file: str, name: str, a: Csr, /, **given: Any) -> Step:
    """The stream form, whose arguments are a's unless given."""
    function, dtype = stream_functions()[name], a.values.dtype
    info = cupy.zeros(1, "i4")
    values = {
        "m": a.n,
        "n": a.n,
        "k": a.n,
        "nnz": a.nnz,
        "base": 0,
        "values": a.values,
        "row_ptr": a.starts,
        "row_ind": a.rows,
        "col_ind": a.columns,
        "trans": 111,
        "layout": 102,
        "incx": 1,
        "alpha": 1,
        "beta": 0,
    } | given
    arguments: list[Any] = [None]
    for argument in function.arguments:
        value = values[argument.name]
        if argument.kind is Kind.SCALAR and function.is_by_pointer(argument):
            value = numpy.array([value], dtype)
        elif argument.kind is Kind.SCALAR:
            value = (ctypes.c_double if dtype == "f8" else ctypes.c_float)(value)
        arguments.append(value)
    return bound(getattr(library(file), function.name), [*arguments, info])


class Cusparse:
    """Calls in the precision of `dtype`. A ? in a name stands for its letter."""

    def __init__(self, dtype: Any) -> None:
        self.dtype, self.type = dtype, CUDA_TYPES[dtype.char]
        self.one, self.zero = numpy.ones(1, dtype), numpy.zeros(1, dtype)
        self.cleanups: list[Step] = []
        self.arrays: list[Any] = []  # to which descriptors point

    def plain(self, name: str, *arguments: Any) -> Step:
        name = "cusparse" + name.replace("?", "SDCZ"["fdFD".index(self.dtype.char)])
        if not hasattr(library("libcusparse.so"), name):
            raise Unsupported(f"cuSPARSE has no {name}")
        return bound(getattr(library("libcusparse.so"), name), list(arguments))

    def call(self, name: str, *arguments: Any) -> Step:
        return self.plain(name, handle("cusparse", False), *arguments)

    def create(self, name: str, *arguments: Any, destroyer: str = "") -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        self.plain(name, ctypes.byref(made), *arguments)()
        self.arrays += arguments
        self.cleanups.append(
            self.plain(
                destroyer or name.replace("Create", "Destroy").replace("create", "destroy"), made
            )
        )
        return made

    def buffer(self, query: str, *arguments: Any) -> Array:
        size = numpy.zeros(1, "i8")
        self.call(query, *arguments, size)()
        return cupy.empty(max(1, int(size[0])), "u1")

    def compressed(
        self, form: str, n: int, starts: Any, columns: Any, values: Any
    ) -> ctypes.c_void_p:
        types = [INDEX_32] * (2 if form == "Csr" else 1)
        return self.create(
            f"Create{form}",
            long(n),
            long(n),
            long(0 if values is None else len(values)),
            starts,
            columns,
            values,
            *types,
            0,
            self.type,
            destroyer="DestroySpMat",
        )

    def csr(self, a: Csr) -> ctypes.c_void_p:
        return self.compressed("Csr", a.n, a.starts, a.columns, a.values)

    def vector(self, x: Array) -> ctypes.c_void_p:
        return self.create("CreateDnVec", long(len(x)), x, self.type)

    def matrix(self, data: Array, rows: int, cols: int, layout: str) -> ctypes.c_void_p:
        ld, order = (rows, 1) if layout == "C" else (cols, 2)
        return self.create("CreateDnMat", long(rows), long(cols), long(ld), data, self.type, order)

    def release(self) -> None:
        for cleanup in reversed(self.cleanups):
            cleanup()
