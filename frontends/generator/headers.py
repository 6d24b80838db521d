"""The generated headers for C."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from batches import batch_functions
from coverage import title_of
from matmul import signatures
from sources import NOTICE
from spellings import Function, Scope, functions_of, grid_functions
from table import Routine, Row

MGPU_H = """mgpu's own functions. Each takes the arguments of its routine's CBLAS or LAPACKE name;
   complex arrays, and CBLAS's complex scalars, are passed as pointers to pairs of reals.

   mgpu_wave_*, mgpu_team_*  All threads of the wave or team call with the same arguments.
   mgpu_grid_*gemm           All threads of the kernel call with the same matrices. The epilogue may
                             change each new element of c before it is stored. With an epilogue and
                             beta = 0, c may be null.
   mgpu_stream_*             From the host. Queues the work on a hipStream_t or cudaStream_t, and
                             returns 0, minus the position of a bad argument, or MGPU_FAILURE.
"""
STANDARD_H = """The standard names' prototypes, constants and types, for programs that have none.
   Use this header or the system's cblas.h and lapacke.h, not both in one file.
   The batches are host calls.
"""
WIDTH = 100  # as in .clang-format, which the build does not need
ANYWHERE = "MGPU_ANYWHERE "


def fill(first: str, pieces: list[str], indent: int) -> list[str]:
    lines = [first + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append(" " * indent + piece)
    return lines


def declaration(prototype: str, end: str = ";") -> str:
    """Breaks lines between parameters, and aligns them with the first one where they fit."""
    head, parameters = (prototype + end).split("(", 1)
    pieces = re.split(r"(?<=,) (?![^(]*\),)", parameters)  # not inside a function pointer's list
    lines = fill(f"{head}(", pieces, len(head) + 1)
    if max(map(len, lines)) > WIDTH:
        lines = [f"{head}(", *fill("    ", pieces, 4)]
    return "".join(f"{line}\n" for line in lines)


def comment(text: str) -> str:
    lines = textwrap.wrap(text, WIDTH - 6, break_on_hyphens=False)
    return "/* " + "\n   ".join(lines) + " */\n"


def lamch_prototypes(letter: str, real: str) -> list[str]:
    return [
        *(f"{real} {letter}lamch{end}(const char *parameter)" for end in ("_", "")),
        *(f"{real} LAPACKE_{letter}lamch{end}(char parameter)" for end in ("", "_work")),
    ]


def helper_sections() -> Iterator[str]:
    """Of frontends/call/helpers.cpp. xerbla_ is left to the program, which may define it."""
    reals = (("s", "float"), ("d", "double"))
    lsame = [f"mgpu_int {name}(const char *a, const char *b)" for name in ("lsame_", "lsame")]
    lsame.append("mgpu_int LAPACKE_lsame(char a, char b)")
    yield section("lsame: Whether two letters are equal, whatever their case.", lsame, ANYWHERE)
    lamch = [prototype for each in reals for prototype in lamch_prototypes(*each)]
    yield section("lamch: The machine parameter that a letter names.", lamch, ANYWHERE)
    cabs1 = [f"{real} {name.format(letter)}(const void *z)"
             for letter, real in reals for name in ("{}cabs1_", "{}cabs1", "cblas_{}cabs1")]
    yield section("cabs1: abs(re) + abs(im) of a complex number.", cabs1, ANYWHERE)


def summary_of(row: Row) -> str:
    """The row's comment, in the headers and the Fortran module."""
    info = " ".join(row.explains.get("info", "").replace("`", "").split())
    return f"{title_of(row)}: {row.does}." + (f" For an info i above 0: {info}" if info else "")


def section(summary: str, prototypes: list[str], marker: str) -> str:
    def declare(prototype: str) -> str:
        excuse = "__extension__ " if "_Complex" in prototype else ""  # for -std=c89 -pedantic
        return declaration(f"{excuse}{marker}{prototype}")

    return comment(summary) + "".join(map(declare, prototypes))


def sections(functions: list[Function], marker: str = "", kind: str = "") -> list[str]:
    """One for each row. Its functions must be adjacent."""
    return [
        section(kind + summary_of(row), [function.prototype() for function in own], marker)
        for row, own in groupby(functions, lambda function: function.routine.row)
    ]


def matmul_sections(are_own: bool, in_kernels: bool) -> list[str]:
    """Of the names that start with mgpu_, or of the others."""
    marker = ANYWHERE if in_kernels else ""
    return [
        section(f"{routine.name}: {routine.does}.", prototypes, marker)
        for routine in signatures.ROUTINES
        if (prototypes := [
            each.prototype() for each in routine.functions
            if each.name.startswith("mgpu_") == are_own and each.in_kernels == in_kernels
        ])
    ]


def header(name: str, summary: str, anywhere: list[str], on_host: list[str],
           types: str = "mgpu/matmul_types.h") -> str:
    guard = name.upper().replace(".", "_")
    in_kernels, host_calls = "\n".join(anywhere), "\n".join(on_host)
    return f"""/* {summary}
   The manual's reference (share/doc/mgpu/docs/reference) has the shapes of the arrays.
   {NOTICE} */
#ifndef {guard}
#define {guard}

#include "{types}"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {{
#endif

#ifdef _OPENMP
#pragma omp declare target
#endif

{in_kernels}
#ifdef _OPENMP
#pragma omp end declare target
#endif

/* Only the host may call the rest. */

{host_calls}
#ifdef __cplusplus
}}
#endif

#endif
"""


def header_files(routines: list[Routine]) -> Iterator[tuple[str, str]]:
    functions = [function for routine in routines for function in functions_of(routine)]
    batches = [function for routine in routines for function in batch_functions(routine)]
    own = [function for function in functions if function.name.startswith("mgpu_")]
    anywhere = sections([f for f in own if f.scope is not Scope.STREAM], ANYWHERE)
    anywhere += sections(grid_functions(routines), ANYWHERE, "The grid form of ")
    on_host = sections([f for f in own if f.scope is Scope.STREAM])
    on_host += sections([f for f in batches if f.scope is Scope.STREAM], kind="Batches of ")
    anywhere += matmul_sections(True, True)
    anywhere += [section(does, [each], ANYWHERE) for each, does in signatures.HELPERS.items()]
    on_host += matmul_sections(True, False)
    yield "include/mgpu.h", header("mgpu.h", MGPU_H, anywhere, on_host)
    anywhere = sections([f for f in functions if not f.name.startswith("mgpu_")], ANYWHERE)
    anywhere += [*matmul_sections(False, True), *helper_sections()]
    on_host = sections([f for f in batches if f.scope is Scope.STANDARD], kind="Batches of ")
    yield "include/mgpu_standard.h", header(
        "mgpu_standard.h", STANDARD_H, anywhere, on_host, "mgpu/standard_types.h"
    )
