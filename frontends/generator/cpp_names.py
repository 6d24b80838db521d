"""The C names as the C++ headers see them: by precision, scope and row."""

import re
from collections.abc import Iterable, Iterator

from batches import GroupedFunction, StridedFunction, batch_functions
from headers import ANYWHERE, declaration
from matmul import signatures
from sources import NOTICE
from spellings import Function, Scope, functions_of, grid_functions
from table import PRECISIONS, Precision, Routine

SCOPE_TAGS = {Scope.STANDARD: "automatic_scope", Scope.WAVE: "wave_scope", Scope.TEAM: "team_scope",
              Scope.STREAM: "stream<>"}
SAME_FOR_REALS = {"dotc": "dot", "gerc": "ger", "hemm": "symm", "herk": "syrk", "her2k": "syr2k",
                  "heevd": "syevd", "hegvd": "sygvd", "heevr": "syevr", "hetrf": "sytrf",
                  "hetrs": "sytrs", "hesv": "sysv"}


def c_names_struct(precision: Precision, tag: str, functions: dict[str, Function],
                   marker: str = "") -> str:
    """Members have the rows' keys as names. Asm labels bind them to the C names, which are thus
    not declared, and cannot conflict with another header's prototypes."""
    if not precision.is_complex:
        functions = functions | {
            key: functions[same] for key, same in SAME_FOR_REALS.items() if same in functions
        }
    members = ""
    for key, function in functions.items():
        prototype = function.prototype(defining=marker == ANYWHERE).replace(function.name, key, 1)
        prototype = re.sub(r"(\w+) _Complex", r"__complex__ \1", prototype)  # for -pedantic
        members += declaration(f"  {marker}static {prototype}", end="")
        members += f'      asm("{function.name}");\n'
    return f"template <> struct c_names<'{precision.letter}', {tag}> {{\n{members}}};\n"


def by_row(functions: Iterable[Function], scope: Scope) -> dict[str, Function]:
    """The last spelling wins."""
    return {function.routine.row.key: function for function in functions if function.scope is scope}


def single_structs(routines: list[Routine], precision: Precision) -> Iterator[str]:
    own = [routine for routine in routines if routine.precision == precision]
    for scope in Scope:
        functions = by_row((f for routine in own for f in functions_of(routine)), scope)
        if scope is Scope.TEAM:
            functions |= {"grid_gemm": function for function in grid_functions(own)}
        marker = "" if scope is Scope.STREAM else ANYWHERE
        yield c_names_struct(precision, SCOPE_TAGS[scope], functions, marker)


def batch_structs(routines: list[Routine], precision: Precision) -> Iterator[str]:
    every = [f for r in routines if r.precision == precision for f in batch_functions(r)]
    for kind, tag in ((StridedFunction, "strided_names"), (GroupedFunction, "grouped_names")):
        for scope in (Scope.STANDARD, Scope.STREAM):
            functions = by_row((f for f in every if isinstance(f, kind)), scope)
            yield c_names_struct(precision, f"{tag}<{SCOPE_TAGS[scope]}>", functions)


def c_batch_names_header(routines: list[Routine]) -> str:
    structs = "".join(struct for p in PRECISIONS for struct in batch_structs(routines, p))
    return f"""// The C names behind mgpu/batch.hpp. {NOTICE}
#pragma once

#include "mgpu/c_names.hpp"

namespace mgpu {{
inline namespace v1 {{
namespace detail {{

template <class Scope> struct strided_names;
template <class Scope> struct grouped_names;
{structs}
}} // namespace detail
}} // namespace v1
}} // namespace mgpu
"""


def matmul_struct() -> str:
    """The names that start with mgpu_, without that."""
    prototypes = [
        (each.prototype(defining=True), each.in_kernels)
        for routine in signatures.ROUTINES if not routine.is_standard for each in routine.functions
    ]
    members = ""
    for prototype, in_kernels in [*prototypes, *((each, True) for each in signatures.HELPERS)]:
        name = re.findall(r"mgpu_(\w+)\(", prototype)[0]
        short = prototype.replace(f"mgpu_{name}(", f"{name}(")
        members += declaration(f"  {ANYWHERE * in_kernels}static {short}", f' asm("mgpu_{name}");')
    return f"struct matmul_names {{\n{members}}};\n"


def c_names_header(routines: list[Routine]) -> str:
    structs = "".join(struct for p in PRECISIONS for struct in single_structs(routines, p))
    return f"""// The C names behind mgpu.hpp. {NOTICE}
#pragma once

#include "mgpu/matmul_types.h"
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
{matmul_struct()}
}} // namespace detail
}} // namespace v1
}} // namespace mgpu
"""


def cpp_name_files(routines: list[Routine]) -> Iterator[tuple[str, str]]:
    yield "include/mgpu/c_names.hpp", c_names_header(routines)
    yield "include/mgpu/c_batch_names.hpp", c_batch_names_header(routines)
