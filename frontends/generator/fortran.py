"""The Fortran module. It holds interfaces alone, so a link takes only what the program calls."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from batches import BatchFunction, batch_functions
from cpp_names import SAME_FOR_REALS
from headers import summary_of
from matmul.interfaces import matmul_interfaces
from sources import NOTICE
from sparse_blas import sparse_blas_interfaces
from spellings import Function, Scope, functions_of
from table import Argument, Kind, Routine

OPENING = f"""\
! mgpu's routines, with generic names and the wave, team and stream forms. Compile this file with
! your program, and with -DMGPU_ILP64 for -lmgpu_ilp64. {NOTICE}
module mgpu
use, intrinsic :: iso_c_binding
implicit none
private
#ifdef MGPU_ILP64
integer, parameter, public :: mgpu_int = c_int64_t
#else
integer, parameter, public :: mgpu_int = c_int
#endif
integer(c_int), parameter, public :: MGPU_ROW_MAJOR = 101, MGPU_COL_MAJOR = 102, &
  MGPU_NO_TRANS = 111, MGPU_TRANS = 112, MGPU_CONJ_TRANS = 113, MGPU_UPPER = 121, &
  MGPU_LOWER = 122, MGPU_NON_UNIT = 131, MGPU_UNIT = 132, MGPU_LEFT = 141, MGPU_RIGHT = 142, &
  MGPU_CONJ_NO_TRANS = 114, MGPU_FAILURE = -1000
"""
# spmv is the sparse product, as in C++.
RENAMED = {"csrmv": "spmv", "csrmm": "spmm", "csrsv": "spsv", "csrsm": "spsm", "spmv": "symv"}


@dataclass(frozen=True)
class Interface:
    function: Function
    takes_one_column: bool = False  # as a vector, which a generic name tells by its rank

    @property
    def name(self) -> str:
        return self.function.name + ("_vector" if self.takes_one_column else "")

    @property
    def kind(self) -> str:
        return "subroutine" if self.function.return_type == "void" else "function"

    def type_of(self, cpp_type: str) -> str:
        if cpp_type in ("Int", "int64_t"):
            return "integer(mgpu_int)" if cpp_type == "Int" else "integer(c_int64_t)"
        real = "float" if cpp_type == "float" else self.function.routine.precision.real
        is_complex = self.function.is_complex(cpp_type)
        return f"complex(c_{real}_complex)" if is_complex else f"real(c_{real})"

    def bounds(self, argument: Argument) -> str:
        if argument.type == "ModifiedRotation<T>":
            return "(5)"
        if isinstance(self.function, BatchFunction):
            return "(*)" if argument.kind is Kind.ARRAY or self.function.is_listed(argument) else ""
        if argument.kind is not Kind.ARRAY or argument.shape == "List(1)":
            return ""
        is_matrix = any(other.name == f"ld{argument.name}" for other in self.function.arguments)
        is_column = self.takes_one_column and argument.name == "b"
        return "(1, *)" if is_matrix and not is_column else "(*)"

    def attributes(self, argument: Argument) -> str:
        function = self.function
        type_name = self.type_of(argument.type)
        if argument.kind is Kind.ARRAY and function.is_listed(argument):
            return "type(c_ptr), intent(in)"
        if argument.kind is Kind.ARRAY:
            return f"{type_name}, intent({'in' if argument.is_input else 'inout'})"
        if argument.kind is Kind.OPTION:
            is_letter = function.is_letter(argument)
            type_name = "character(kind=c_char)" if is_letter else "integer(c_int)"
        return f"{type_name}, {'intent(in)' if function.is_by_pointer(argument) else 'value'}"

    def lines(self) -> Iterator[str]:
        function, result = self.function, self.function.routine.row.result or "Int"
        dummies = [(a.name, self.attributes(a), self.bounds(a)) for a in function.arguments]
        if function.scope is Scope.STREAM:
            dummies.insert(0, ("stream", "type(c_ptr), value", ""))
        if function.output:
            bounds = "(*)" if isinstance(function, BatchFunction) else ""
            dummies.append((function.output, f"{self.type_of(result)}, intent(out)", bounds))
        declared = defaultdict(list)
        for name, attributes, bounds in dummies:
            declared[attributes].append(name + bounds)
        if self.kind == "function":
            declared[self.type_of("Int" if function.returns_status else result)].append(self.name)

        # For `do concurrent`. A pure function may change no argument.
        is_pure = self.kind == "subroutine" or not any("out)" in each for each in declared)
        is_pure = is_pure and function.fortran and not isinstance(function, BatchFunction)
        prefix = "pure " if is_pure else ""
        names = ", ".join(name for name, _, _ in dummies)
        yield f'{prefix}{self.kind} {self.name}({names}) bind(C, name="{function.name}")'
        yield "  import"
        yield from (f"  {attributes} :: {', '.join(each)}" for attributes, each in declared.items())
        yield from (f"!dir$ ignore_tkr(r) {name}" for name, _, bounds in dummies if bounds)
        yield f"end {self.kind}"


def interfaces_of(routine: Routine) -> Iterator[Interface]:
    functions = functions_of(routine)
    # flang lets no file bind to dgemm_ and also call an external dgemm.
    for function in [functions[1], *(f for f in functions if f.scope is not Scope.STANDARD)]:
        yield Interface(function)
        if any(argument.name == "nrhs" for argument in function.arguments):
            yield Interface(function, takes_one_column=True)
    for function in batch_functions(routine):
        if function.name.startswith((routine.name, "mgpu_")) and not function.name.endswith("_"):
            yield Interface(function)


def generic_names(routine: Routine) -> list[str]:
    """Its own first. A real routine also goes by its complex twins' names."""
    row = routine.row
    if row.key in ("dsdot", "sdsdot"):  # which no argument tells from sdot
        return []
    if routine.name == routine.family:  # which has no precisions
        return []
    names = [routine.family]
    if not routine.precision.is_complex:
        names += [twin.family for twin in row.routines if twin.precision.is_complex]
        names += [twin for twin, same in SAME_FOR_REALS.items() if same == row.key]
    elif row.key in ("dot", "ger"):
        names.append(row.key)
    return list(dict.fromkeys(RENAMED.get(name, name) for name in names))


def generics_of(interfaces: list[Interface]) -> dict[str, list[Interface]]:
    owners: dict[str, Interface] = {}
    members = defaultdict(list)
    for interface in interfaces:
        scope, routine = interface.function.scope, interface.function.routine
        prefix = "" if scope is Scope.STANDARD else f"mgpu_{scope.value}_"
        if isinstance(interface.function, BatchFunction):
            continue
        for place, name in enumerate(generic_names(routine)):
            members[prefix + name].append(interface)
            if place == 0:
                owners[prefix + name] = interface
    # One name cannot stand for both functions and subroutines.
    return {
        name: [member for member in each if member.kind == owners[name].kind]
        for name, each in members.items()
    }


def statement(line: str) -> str:
    return " &\n".join(textwrap.wrap(line, 96, subsequent_indent="    ")) + "\n"


def generic_lines(interfaces: list[Interface]) -> Iterator[str]:
    for name, members in generics_of(interfaces).items():
        yield f"interface {name}"
        yield f"  procedure :: {', '.join(member.name for member in members)}"
        yield "end interface"


def interface_lines(interfaces: list[Interface]) -> list[str]:
    bodies = []
    for row, own in groupby(interfaces, lambda interface: interface.function.routine.row):
        bodies += ["", *(f"! {line}" for line in textwrap.wrap(summary_of(row), 94))]
        bodies += [line for interface in own for line in interface.lines()]
    return [*generic_lines(interfaces), "interface", *bodies, "end interface"]


def array_table(routines: list[Routine]) -> str:
    """For bitcode/compat/hlfir/sections.py: each name's number of arguments, and its arrays."""
    table = {}
    for function in (f for routine in routines for f in functions_of(routine)):
        arguments, first = function.arguments, int(function.scope is Scope.STREAM)
        arrays = []
        for array in (a for a in arguments if a.kind is Kind.ARRAY):
            spacing = function.routine.row.spacing_of(array)
            place = first + arguments.index(spacing) if spacing else -1
            rank = 2 if spacing and spacing.name.startswith("ld") else 1
            arrays.append((first + arguments.index(array), place, rank, not array.is_input))
        if not function.name.endswith("_"):
            table[function.name] = (first + len(arguments) + bool(function.output), arrays)
    return json.dumps(table, separators=(",", ":"))


def module_source(routines: list[Routine]) -> str:
    interfaces = [interface for routine in routines for interface in interfaces_of(routine)]
    common = [each for each in interfaces if not each.takes_one_column]
    lines = [
        *(f"public :: {name}" for name in [*generics_of(common), *(each.name for each in common)]),
        *interface_lines(common),
        *sparse_blas_interfaces(),
        *matmul_interfaces(),
        "! flang takes an array of any rank. Others need a second form for one right-hand side.",
        "#ifndef __flang__",
        *interface_lines([each for each in interfaces if each.takes_one_column]),
        "#endif",
    ]
    return OPENING + "".join(map(statement, lines)) + "end module\n"
