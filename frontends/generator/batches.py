"""The public functions of a routine's batches, with oneMKL's names. See batch_caller.hpp."""

from dataclasses import dataclass

from spellings import Form, Function, Scope
from table import Argument, Kind, Routine, Row, Use


def integer(name: str) -> Argument:
    return Argument(name, Kind.INTEGER, "Int", Use.ALWAYS)


def arrays_of(row: Row) -> list[Argument]:
    return [a for a in row.arguments if a.kind is Kind.ARRAY and a.use is not Use.WITH_WORKSPACE]


def strided_arguments(row: Row) -> list[Argument]:
    """Of the C name. A stride follows its array, and that array's ld or inc."""
    strides = {row.spacing_of(a) or a: integer(f"stride_{a.name}") for a in arrays_of(row)}
    arguments = []
    for argument in row.arguments:
        if argument.use is not Use.WITH_WORKSPACE:
            arguments += [argument, *([strides[argument]] if argument in strides else [])]
    return [*arguments, integer("batch_size")]


@dataclass(frozen=True)
class BatchFunction(Function):
    @property
    def workspace_form(self) -> Form:
        return Form.C_WITHOUT_WORKSPACE if self.routine.row.has_workspace else self.form

    @property
    def output(self) -> str | None:
        row = self.routine.row
        return "info" if row.has_info else "result" if row.result else None

    @property
    def preparation(self) -> str:
        return ""

    @property
    def submission(self) -> str:
        """A member of BatchCaller, and its arguments up to the results."""
        raise NotImplementedError

    def definition(self, on_host: bool) -> str:
        stream = ", stream" if self.scope is Scope.STREAM else ""
        return (
            f"MGPU_ENTRY {self.prototype(defining=True)} {{\n"
            f"  BatchCaller caller({self.spelling}{stream});\n{self.preparation}"
            f"  {'return ' if self.returns_status else ''}"
            f"caller.{self.submission}, {self.typed_output});\n}}\n"
        )


@dataclass(frozen=True)
class StridedFunction(BatchFunction):
    @property
    def arguments(self) -> list[Argument]:
        every = strided_arguments(self.routine.row)
        return [argument for argument in every if not (self.fortran and argument.name == "layout")]

    @property
    def submission(self) -> str:
        strides = (self.field(a) for a in self.arguments if a.name.startswith("stride_"))
        return (
            f"strided<Binding>({self.routine.call}{self.fields}, {{{', '.join(strides)}}}, "
            f"{self.field(self.arguments[-1])}"
        )


@dataclass(frozen=True)
class GroupedFunction(BatchFunction):
    @property
    def arguments(self) -> list[Argument]:
        return [*super().arguments, integer("group_count"), integer("group_size")]

    def is_listed(self, argument: Argument) -> bool:
        return argument.name not in ("layout", "group_count")

    def is_by_pointer(self, argument: Argument) -> bool:
        is_list_of_values = self.is_listed(argument) and argument.kind is not Kind.ARRAY
        return is_list_of_values or super().is_by_pointer(argument)

    def c_type(self, argument: Argument) -> str:
        return super().c_type(argument) + ("const *" if argument.kind is Kind.ARRAY else "")

    @property
    def preparation(self) -> str:
        *per_group, count, sizes = self.arguments
        return f"  const Int groups = {self.field(count)};\n" + "".join(
            f"  const auto each_{a.name} = caller.read_all({self.typed(a)}, groups);\n"
            for a in [*per_group, sizes]
            if self.is_listed(a) and a.kind is not Kind.ARRAY
        )

    def read(self, argument: Argument) -> str:
        is_listed = self.is_listed(argument)
        return f"each_{argument.name}[group]" if is_listed else super().read(argument)

    def field(self, argument: Argument) -> str:
        if argument.kind is Kind.ARRAY and argument in self.arguments:
            const = "const " if argument.is_input else ""
            return f"({const}{self.cpp_type(argument.type)} *)({argument.name})"
        return super().field(argument)

    @property
    def submission(self) -> str:
        position = 1 + sum(a.use is not Use.WITH_WORKSPACE for a in self.routine.row.arguments)
        return (
            f"grouped<Binding>([&](Int group) {{ return {self.routine.call}{self.fields}; }}, "
            f"groups, each_group_size.data(), {position}"
        )


def batch_functions(routine: Routine) -> list[Function]:
    """Of each kind: the two Fortran names, the C name and the stream form."""
    kinds = {"strided": (StridedFunction, "batch_strided"), "grouped": (GroupedFunction, "batch")}
    prefix = "cblas" if routine.row.domain == "blas" else "LAPACKE"
    functions: list[Function] = []
    for kind, suffix in (kinds[each] for each in routine.row.batches):
        name = f"{routine.name}_{suffix}"
        functions += [
            kind(routine, f"{name}_", Form.FORTRAN),
            kind(routine, name, Form.FORTRAN),
            kind(routine, f"{prefix}_{name}", Form.C),
            kind(routine, f"mgpu_stream_{name}", Form.C, Scope.STREAM),
        ]
    return functions
