"""The Sparse BLAS standard's C names: their header, definitions and Fortran interfaces."""

from collections.abc import Iterator
from dataclasses import dataclass

from headers import section
from sources import NOTICE, source
from table import PRECISIONS, Precision

# Each is a member of SparseBlas in frontends/sparse_blas/caller.hpp. These have four precisions.
TYPED = {
    "uscr_begin": "m n",
    "uscr_insert_entry": "a value:scalar i j",
    "uscr_insert_entries": "a count values:in rows:indices columns:indices",
    "uscr_insert_row": "a i count values:in columns:indices",
    "uscr_insert_col": "a j count values:in rows:indices",
    "uscr_insert_clique": "a k l values:in row_stride col_stride rows:indices columns:indices",
    "uscr_end": "a",
    "usmv": "trans alpha:scalar a x:in incx y:inout incy",
    "usmm": "order trans nrhs alpha:scalar a b:in ldb c:inout ldc",
    "ussv": "trans alpha:scalar a x:inout incx",
    "ussm": "order trans nrhs alpha:scalar a b:inout ldb",
}
UNTYPED = {"uscr_end": "a", "ussp": "a property", "usgp": "a property", "usds": "a"}
SUMMARIES = {
    "uscr_begin": "Makes an empty m x n matrix, and returns its handle",
    "uscr_insert_entry": "Inserts the entry (i, j)",
    "uscr_insert_entries": "Inserts entries by their rows and columns",
    "uscr_insert_row": "Inserts entries of row i",
    "uscr_insert_col": "Inserts entries of column j",
    "uscr_insert_clique": "Inserts a dense k x l matrix at the given rows and columns",
    "uscr_end": "Ends the insertions, after which the matrix can be used",
    "usmv": "y += alpha op(A) x",
    "usmm": "C += alpha op(A) B",
    "ussv": "x = alpha inverse(op(A)) x, for a triangular A",
    "ussm": "B = alpha inverse(op(A)) B, for a triangular A",
    "ussp": "Sets a property, before the first insertion",
    "usgp": "Returns a size, or whether the matrix has a property",
    "usds": "Destroys the matrix and its copies on GPUs",
}
# The first value, and the names after blas_.
ENUMS = {
    "order": (101, "rowmajor colmajor"),
    "trans": (111, "no_trans trans conj_trans"),
    "diag": (131, "non_unit_diag unit_diag"),
    "base": (221, "zero_base one_base"),
    "symmetry": (231, "general symmetric hermitian triangular lower_triangular upper_triangular "
                      "lower_symmetric upper_symmetric lower_hermitian upper_hermitian"),
    "field": (241, "complex real double_precision single_precision"),
    "size": (251, "num_rows num_cols num_nonzeros"),
    "handle": (261, "invalid_handle new_handle open_handle valid_handle"),
    "sparsity_optimization": (271, "regular irregular block unassembled"),
}
PLAIN_INTS = {"a": "blas_sparse_matrix", "property": "int", "order": "enum blas_order_type",
              "trans": "enum blas_trans_type"}


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    precision: Precision

    @property
    def is_element(self) -> bool:
        return self.kind in ("scalar", "in", "inout")

    @property
    def is_pointer(self) -> bool:
        return self.precision.is_complex if self.kind == "scalar" else bool(self.kind)

    @property
    def const(self) -> str:
        return "const " if self.is_pointer and self.kind != "inout" else ""

    @property
    def in_c(self) -> str:
        element = "void" if self.precision.is_complex else self.precision.real
        type_name = element if self.is_element else PLAIN_INTS.get(self.name, "mgpu_int")
        return f"{self.const}{type_name} {'*' if self.is_pointer else ''}{self.name}"

    @property
    def passed(self) -> str:
        value = self.name
        if self.is_element and self.precision.is_complex:
            value = f"static_cast<{self.const}{self.precision.element} *>({value})"
        return f"caller.read({value})" if self.kind == "scalar" and self.is_pointer else value

    @property
    def in_fortran(self) -> list[str]:
        real = self.precision.real
        element = f"complex(c_{real}_complex)" if self.precision.is_complex else f"real(c_{real})"
        integer = "integer(c_int)" if self.name in PLAIN_INTS else "integer(mgpu_int)"
        type_name = element if self.is_element else integer
        use = f"intent({'in' if self.const else 'inout'})" if self.is_pointer else "value"
        if self.kind in ("", "scalar"):
            return [f"  {type_name}, {use} :: {self.name}"]
        return [f"  {type_name}, {use} :: {self.name}(*)", f"!dir$ ignore_tkr(r) {self.name}"]


@dataclass(frozen=True)
class StandardFunction:
    stem: str
    arguments: str
    precision: Precision | None

    @property
    def name(self) -> str:
        return f"BLAS_{self.precision.letter if self.precision else ''}{self.stem}"

    @property
    def parameters(self) -> list[Parameter]:
        pairs = (word.partition(":")[::2] for word in self.arguments.split())
        return [Parameter(name, kind, self.precision or PRECISIONS[0]) for name, kind in pairs]

    @property
    def prototype(self) -> str:
        result = {"uscr_begin": "blas_sparse_matrix", "usgp": "mgpu_int"}.get(self.stem, "int")
        return f"{result} {self.name}({', '.join(each.in_c for each in self.parameters)})"

    @property
    def definition(self) -> str:
        element = self.precision.element if self.precision else "void"
        passed = ", ".join(each.passed for each in self.parameters)
        return (f'MGPU_ENTRY {self.prototype} {{\n  SparseBlas<{element}> caller("{self.name}");\n'
                f"  return caller.{self.stem}({passed});\n}}\n")

    @property
    def interface(self) -> list[str]:
        names = ", ".join(each.name for each in self.parameters)
        result = "mgpu_int" if self.stem == "usgp" else "c_int"
        return [f'function {self.name}({names}) bind(C, name="{self.name}")', "  import",
                f"  integer({result}) :: {self.name}",
                *(line for each in self.parameters for line in each.in_fortran), "end function"]


FUNCTIONS = [
    *(StandardFunction(*each, precision) for each in TYPED.items() for precision in PRECISIONS),
    *(StandardFunction(*each, None) for each in UNTYPED.items()),
]


def constants(enum: str) -> list[str]:
    first, names = ENUMS[enum]
    return [f"blas_{name} = {value}" for value, name in enumerate(names.split(), first)]


def sparse_blas_interfaces() -> list[str]:
    return [
        *(f"integer(c_int), parameter, public :: {', '.join(constants(enum))}" for enum in ENUMS),
        *(f"public :: {function.name}" for function in FUNCTIONS),
        "interface", *(line for each in FUNCTIONS for line in each.interface), "end interface",
    ]


def sparse_blas_files() -> Iterator[tuple[str, str]]:
    enums = "".join(
        f"enum blas_{enum}_type {{\n  " + ",\n  ".join(constants(enum)) + "\n};\n" for enum in ENUMS
    )
    prototypes = "\n".join(
        section(f"{stem}: {summary}.", [f.prototype for f in FUNCTIONS if f.stem == stem], "")
        for stem, summary in SUMMARIES.items()
    )
    yield "include/mgpu_sparse_blas.h", f"""\
/* Host calls of the Sparse BLAS standard, for programs that have no blas_sparse.h.
   {NOTICE} */
#ifndef MGPU_SPARSE_BLAS_H
#define MGPU_SPARSE_BLAS_H

#include "mgpu_types.h"

#ifdef __cplusplus
extern "C" {{
#endif

typedef int blas_sparse_matrix;

{enums}
{prototypes}
#ifdef __cplusplus
}}
#endif

#endif
"""
    definitions = "".join(function.definition for function in FUNCTIONS)
    yield "sparse_blas_names.cpp", source(["frontends/sparse_blas/caller.hpp"], definitions)
