"""Calls of mgpu, NVIDIA's libraries and Netlib, whose arguments are converted in advance."""

import ctypes
import sysconfig
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import cupy
import cupyx
import numpy
from batches import batch_functions
from drawing import Case
from operands import Array, Arrays, dtype_of
from spellings import Scope, functions_of
from table import Argument, Kind, Use

Step = Callable[[], object]

CBLAS = {
    "Layout": {"C": 102},
    "Transpose": {"N": 111, "T": 112, "C": 113},
    "MatrixOp": {"N": 111, "T": 112, "C": 113},
    "Triangle": {"U": 121, "L": 122},
    "Diagonal": {"N": 131, "U": 132},
    "Side": {"L": 141, "R": 142},
}
CUBLAS = {"Transpose": "NTC", "MatrixOp": "NTC", "Triangle": "LU", "Diagonal": "NU", "Side": "LR"}
COLUMN_MAJOR = 102
CREATORS = {
    "cublas": "cublasCreate_v2",
    "cublasLt": "cublasLtCreate",
    "cusolver": "cusolverDnCreate",
    "cusparse": "cusparseCreate",
}


class Unsupported(Exception):
    """The library refuses this call."""


@cache
def library(file: str) -> ctypes.CDLL:
    return ctypes.CDLL(file)


@cache
def handle(name: str, with_results_on_gpu: bool) -> ctypes.c_void_p:
    created = ctypes.c_void_p()
    getattr(library(f"lib{name}.so"), CREATORS[name])(ctypes.byref(created))
    if with_results_on_gpu:
        library("libcublas.so").cublasSetPointerMode_v2(created, 1)
    return created


@cache
def netlib() -> ctypes.CDLL:
    folder = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
    library(f"{folder}/blas/libblas.so.3")
    return library(f"{folder}/lapack/liblapack.so.3")


def bound(function: Any, arguments: list[Any]) -> Step:
    """Arrays become their addresses."""
    plain = [
        ctypes.c_void_p(each.data.ptr)
        if isinstance(each, cupy.ndarray)
        else ctypes.c_void_p(each.ctypes.data)
        if isinstance(each, numpy.ndarray)
        else each
        for each in arguments
    ]

    def call(_kept_alive: object = arguments) -> None:
        if (status := function(*plain)) and function.restype:
            raise Unsupported(f"{function.__name__} returned status {status}")

    return call


def addresses(array: Array) -> Array:
    return array.data.ptr + cupy.arange(len(array), dtype="i8") * array.strides[0]


def scalar(case: Case, argument: Argument) -> Any:
    value, dtype = case.values[argument.name], dtype_of(case, argument.type)
    if argument.type.startswith("ModifiedRotation"):
        return numpy.array([-1, value, 0.5, -0.5, value], dtype)
    return numpy.array([value], dtype)


def by_value(number: Any) -> Any:
    part = ctypes.c_double if number.real.dtype == "f8" else ctypes.c_float
    if number.dtype.kind != "c":
        return part(number[0])
    pair = type("Pair", (ctypes.Structure,), {"_fields_": [("re", part), ("im", part)]})
    return pair(number[0].real, number[0].imag)


def mgpu_call(file: str, case: Case, arrays: Arrays) -> Step:
    """The stream form. A grouped batch has one group."""
    function = next(
        each
        for each in functions_of(case.routine) + batch_functions(case.routine)
        if each.scope is Scope.STREAM and each.name == f"mgpu_stream_{case.name}"
    )
    values = case.values | {
        "layout": COLUMN_MAJOR,
        "batch_size": case.count,
        "group_count": 1,
        "group_size": case.count,
    }
    values |= {f"stride_{name}": array.shape[1] for name, array in arrays.items()}

    def converted(argument: Argument) -> Any:
        name = argument.name
        if argument.kind is Kind.ARRAY:
            return addresses(arrays[name]) if function.is_listed(argument) else arrays[name]
        if argument.kind is Kind.SCALAR:
            number = scalar(case, argument)
            return number if function.is_by_pointer(argument) else by_value(number)
        value: Any = values[name]
        if function.is_letter(argument):
            value = ord(value)
        elif isinstance(value, str):
            value = CBLAS[argument.type][value]
        return numpy.array([value], "i4") if function.is_by_pointer(argument) else value

    output = [arrays[function.output]] if function.output else []
    return bound(
        getattr(library(file), function.name), [None, *map(converted, function.arguments), *output]
    )


class Toolkit:
    """Builds a peer's steps. In a list of arguments, a string holds words:

    a name of the row, `info`, `result`, `count`, `stride_a`, `list_a` for a list of addresses,
    `0`, `1` or `-1` as scalars, or an option such as `Side.L`. `Transpose.H` is C, or T if real.
    """

    def __init__(self, case: Case, arrays: Arrays) -> None:
        self.case, self.arrays, self.values = case, arrays, case.values
        self.is_complex = case.routine.precision.is_complex
        self.dtype = dtype_of(case, "T")

    @property
    def cusolver(self) -> ctypes.CDLL:
        return library("libcusolver.so")

    def of_problem(self, problem: int) -> "Toolkit":
        chosen = slice(problem, problem + 1)
        one = {name: array[chosen] for name, array in self.arrays.items()}
        return Toolkit(replace(self.case, batch="", count=1), one)

    def word(self, text: str) -> Any:
        prefix, _, name = text.partition("_")
        argument = next((a for a in self.case.routine.row.arguments if a.name == text), None)
        if text in self.arrays:
            return self.arrays[text]
        if prefix == "stride":
            return ctypes.c_int64(self.arrays[name].shape[1])
        if prefix == "list":
            return addresses(self.arrays[name])
        if text == "count":
            return self.case.count
        if "." in text:
            option, letter = text.split(".")
            return CUBLAS[option].index("TC"[self.is_complex] if letter == "H" else letter)
        if not argument:
            return self.element(int(text))
        if argument.kind is Kind.SCALAR:
            return scalar(self.case, argument)
        value = self.values[text]
        return CUBLAS[argument.type].index(value) if argument.kind is Kind.OPTION else value

    def call(self, name: str, *arguments: Any, with_results_on_gpu: bool = False) -> Step:
        """A ? in the name stands for the precision."""
        owner = next(each for each in CREATORS if name.startswith(each))
        function = getattr(
            library(f"lib{owner}.so"), name.replace("?", self.case.routine.precision.letter.upper())
        )
        words = [
            each
            for given in arguments
            for each in (map(self.word, given.split()) if isinstance(given, str) else [given])
        ]
        return bound(function, [handle(owner, with_results_on_gpu), *words])

    def workspace(self, query: str, *arguments: Any) -> tuple[Array, int]:
        """cuSOLVER counts it in elements, and cuSPARSE in bytes."""
        size = numpy.zeros(1, "i8")
        self.call(query, *arguments, size)()
        return self.empty(int(size[0]), "u1" if "sparse" in query else ""), int(size[0])

    def element(self, value: complex) -> Any:
        return numpy.array([value], self.dtype)

    def empty(self, count: int, dtype: str = "") -> Array:
        return cupy.empty(max(1, count), dtype or self.dtype)

    def copy(self, to: Array, source: Array) -> Step:
        return lambda: to.data.copy_from_async(source.data, min(to.nbytes, source.nbytes))

    def by_netlib(self) -> list[Step]:
        """On one core, with the copies through pinned memory."""
        case = self.case
        names = [array.name for array in case.arrays] + ["info"]
        on_host = {name: cupyx.empty_like_pinned(self.arrays[name]) for name in names}
        arguments = [
            on_host[a.name]
            if a.kind is Kind.ARRAY
            else self.values[a.name].encode()
            if a.kind is Kind.OPTION
            else numpy.array([self.values[a.name]], "i4")
            for a in case.routine.row.arguments
            if a.use is Use.ALWAYS and a.name != "layout"
        ]
        routine = getattr(netlib(), f"{case.routine.name}_")
        routine.restype = None

        def fetch() -> None:
            for name in names[:-1]:
                self.arrays[name].get(out=on_host[name])

        def store() -> None:
            for name in [array.name for array in case.arrays if not array.is_input]:
                self.arrays[name].set(on_host[name])

        return [fetch, bound(routine, [*arguments, on_host["info"], ctypes.c_size_t(1)]), store]
