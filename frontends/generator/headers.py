"""The generated public headers."""

import re
import textwrap
from collections.abc import Iterator

from batches import batch_functions
from grid import grid_functions
from sources import NOTICE
from spellings import Scope, functions_of
from table import PRECISIONS, Precision, Routine

MGPU_H = """mgpu's own functions. Each takes the arguments of its routine's CBLAS or LAPACKE name;
   complex arrays, and CBLAS's complex scalars, are passed as pointers to pairs of reals.

   mgpu_wave_*, mgpu_team_*  All threads of the wave or team call with the same arguments.
   mgpu_grid_*gemm           All threads of the kernel do. The epilogue may change each new element
                             of c before it is stored. With an epilogue and beta = 0, c may be null.
   mgpu_stream_*             From the host. Queues the work on a hipStream_t or cudaStream_t, and
                             returns 0, minus the position of a bad argument, or MGPU_FAILURE.
"""
STANDARD_H = """The standard names' prototypes, constants and types, for programs that have none.
   Use this header or the system's cblas.h and lapacke.h, not both in one file.
   The batches are host calls.
"""
SAME_FOR_REALS = {"dotc": "dot", "gerc": "ger", "hemm": "symm", "herk": "syrk", "her2k": "syr2k"}


def helper_prototypes() -> Iterator[str]:
    """Of frontends/call/helpers.cpp. xerbla_ is left to the program, which may define it."""
    for name in ("lsame_", "lsame"):
        yield f"mgpu_int {name}(const char *a, const char *b)"
    yield "mgpu_int LAPACKE_lsame(char a, char b)"
    for letter, real in (("s", "float"), ("d", "double")):
        for name in ("{}lamch_", "{}lamch"):
            yield f"{real} {name.format(letter)}(const char *parameter)"
        for name in ("LAPACKE_{}lamch", "LAPACKE_{}lamch_work"):
            yield f"{real} {name.format(letter)}(char parameter)"
        for name in ("{}cabs1_", "{}cabs1", "cblas_{}cabs1"):
            yield f"{real} {name.format(letter)}(const void *z)"


def declarations(prototypes: list[str], marker: str) -> str:
    def declaration(prototype: str) -> str:
        excuse = "__extension__ " if "_Complex" in prototype else ""  # for -std=c89 -pedantic
        return textwrap.fill(f"{excuse}{marker}{prototype};", 100, subsequent_indent="    ") + "\n"

    return "".join(map(declaration, prototypes))


def header(name: str, summary: str, anywhere: list[str], on_host: list[str],
           types: str = "mgpu_types.h") -> str:
    guard = name.upper().replace(".", "_")
    return f"""/* {summary}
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
{declarations(anywhere, "MGPU_ANYWHERE ")}#ifdef _OPENMP
#pragma omp end declare target
#endif

{declarations(on_host, "")}
#ifdef __cplusplus
}}
#endif

#endif
"""


def c_names_struct(routines: list[Routine], precision: Precision, scope: Scope) -> str:
    """Each routine goes by its row's key. The labels keep clear of other headers' prototypes."""
    functions = {
        routine.row.key: function  # the last spelling wins
        for routine in routines
        for function in functions_of(routine)
        if routine.precision == precision and function.scope is scope
    }
    if not precision.is_complex:
        functions |= {key: functions[same] for key, same in SAME_FOR_REALS.items()}
    if scope is Scope.TEAM:
        own = [routine for routine in routines if routine.precision == precision]
        functions |= {"grid_gemm": function for function in grid_functions(own)}
    marker = "" if scope is Scope.STREAM else "MGPU_ANYWHERE "
    members = "".join(
        f"  {marker}static {function.prototype(defining=True).replace(function.name, key, 1)}"
        f' asm("{function.name}");\n'
        for key, function in functions.items()
    )
    tag = {Scope.STANDARD: "automatic_scope", Scope.STREAM: "stream<>"}
    name = f"c_names<'{precision.letter}', {tag.get(scope, scope.value + '_scope')}>"
    return f"template <> struct {name} {{\n{members}}};\n"


def c_names_header(routines: list[Routine]) -> str:
    structs = "".join(c_names_struct(routines, p, scope) for p in PRECISIONS for scope in Scope)
    structs = re.sub(r"(\w+) _Complex", r"__complex__ \1", structs)  # which -pedantic allows
    return f"""// The C names behind mgpu.hpp. {NOTICE}
#pragma once

#include "mgpu/scopes.hpp"

#include <stddef.h>

// Lets OpenMP keep the caller's local arrays out of shared memory.
#ifdef __clang__
#define MGPU_NOT_KEPT __attribute__((noescape))
#else
#define MGPU_NOT_KEPT
#endif

namespace mgpu {{
inline namespace v1 {{
namespace detail {{

template <char Precision, class Scope> struct c_names;
{structs}
}} // namespace detail
}} // namespace v1
}} // namespace mgpu
"""


def header_files(routines: list[Routine]) -> Iterator[tuple[str, str]]:
    functions = [function for routine in routines for function in functions_of(routine)]
    functions += grid_functions(routines)
    batches = [function for routine in routines for function in batch_functions(routine)]
    own = [function for function in functions if function.name.startswith("mgpu_")]
    anywhere = [function.prototype() for function in own if function.scope is not Scope.STREAM]
    on_host = [function.prototype() for function in own + batches if function.scope is Scope.STREAM]
    standard = [f.prototype() for f in functions if not f.name.startswith("mgpu_")]
    standard += helper_prototypes()
    yield "include/mgpu.h", header("mgpu.h", MGPU_H, anywhere, on_host)
    on_host = [function.prototype() for function in batches if function.scope is Scope.STANDARD]
    yield "include/mgpu_standard.h", header(
        "mgpu_standard.h", STANDARD_H, standard, on_host, "mgpu/standard_types.h"
    )
    yield "include/mgpu/c_names.hpp", c_names_header(routines)
