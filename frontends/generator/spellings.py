"""The public functions of a routine: their names, parameters and one-line bodies."""

from dataclasses import dataclass
from enum import Enum

from table import Argument, Kind, Routine, Style


class Scope(Enum):
    STANDARD = "standard"
    WAVE = "wave"
    TEAM = "team"
    STREAM = "stream"


@dataclass(frozen=True)
class Function:
    routine: Routine
    name: str
    scope: Scope = Scope.STANDARD
    fortran: bool = False

    @property
    def returns_status(self) -> bool:
        return self.scope is Scope.STREAM or (self.routine.has_info and not self.fortran)

    @property
    def takes_info(self) -> bool:
        return self.routine.has_info and (self.fortran or self.scope is Scope.STREAM)

    @property
    def arguments(self) -> list[Argument]:
        return [a for a in self.routine.arguments if not (self.fortran and a.kind is Kind.LAYOUT)]

    def is_letter(self, argument: Argument) -> bool:
        return argument.kind is Kind.TRANSPOSE and (
            self.fortran or self.routine.style is Style.LAPACKE
        )

    def is_scalar_by_pointer(self, argument: Argument) -> bool:
        if argument.kind is Kind.SCALAR:
            return self.fortran or self.routine.precision.is_complex
        return self.fortran and argument.kind in (Kind.TRANSPOSE, Kind.INT)

    def c_type(self, argument: Argument) -> str:
        element = self.routine.precision.c_element
        plain = {
            Kind.LAYOUT: "int ",
            Kind.TRANSPOSE: "char " if self.is_letter(argument) else "int ",
            Kind.INT: "int ",
            Kind.SCALAR: f"{element} ",
            Kind.INPUT: f"const {element} *",
            Kind.OUTPUT: f"{element} *",
            Kind.INT_INPUT: "const int *",
            Kind.INT_OUTPUT: "int *",
        }[argument.kind]
        return f"const {plain}*" if self.is_scalar_by_pointer(argument) else plain

    def prototype(self, defining: bool = False) -> str:
        """A definition has Fortran's hidden string lengths, which C callers leave out."""
        parameters = [f"{self.c_type(a)}{a.name}" for a in self.arguments]
        if self.takes_info:
            parameters.append("int *info")
        if self.scope is Scope.STREAM:
            parameters.insert(0, "void *stream")
        elif defining:
            parameters = [f"MGPU_NOT_KEPT {p}" if "*" in p else p for p in parameters]
        if defining and self.fortran:
            parameters += ["size_t" for a in self.arguments if self.is_letter(a)]
        return f"{'int' if self.returns_status else 'void'} {self.name}({', '.join(parameters)})"

    def field(self, argument: Argument) -> str:
        """The C++ value of an argument."""
        element, value = self.routine.precision.element, argument.name
        if argument.kind is Kind.LAYOUT:
            return "Layout::col_major" if self.fortran else f"Layout({value})"
        if self.routine.precision.is_complex:
            if argument.kind in (Kind.SCALAR, Kind.INPUT):
                value = f"static_cast<const {element} *>({value})"
            elif argument.kind is Kind.OUTPUT:
                value = f"static_cast<{element} *>({value})"
        if self.is_scalar_by_pointer(argument):
            value = f"caller.read({value})"
        if argument.kind is Kind.TRANSPOSE:
            return f"transpose_of({value})" if self.is_letter(argument) else f"Transpose({value})"
        return value

    def warnings(self) -> str:
        """See frontends/link_warnings.hpp."""
        functions, cases = "", ""
        for position, argument in enumerate(self.arguments, 1):
            if argument.kind in (Kind.LAYOUT, Kind.TRANSPOSE, Kind.INT):
                text = f"argument {position} ({argument.name}) of {self.name} has an illegal value"
                functions += f'  MGPU_WARNING(bad_{argument.name}, "{text}")\n'
                cases += (
                    f"    if (position == {self.routine.arguments.index(argument) + 1})\n"
                    f"      return bad_{argument.name};\n"
                )
        return f"""namespace {{
struct call_to_{self.name} {{
{functions}  MGPU_WARNING(too_large, "{self.name} is called with sizes far too large for one team. "
               "Call it on the host with device pointers, and the whole GPU computes")

  MGPU_EARLY_INLINE static Warning of_argument(int position) {{
{cases}    return nullptr;
  }}
}};
}} // namespace
"""

    def definition(self, on_host: bool) -> str:
        reported = self.routine.name.upper() if self.fortran else self.name
        missing = len(self.routine.arguments) - len(self.arguments)
        has_status = str(self.returns_status or self.takes_info).lower()
        spelling = f'{{"{reported}", {len(reported)}, {missing}, {has_status}}}'
        fields = ", ".join(f".{a.name} = {self.field(a)}" for a in self.routine.arguments)
        call = f"{self.routine.template('Call')}{{{fields}}}"
        caller = f"KernelCaller<{'' if on_host else f'call_to_{self.name}'}> caller({spelling})"
        if self.scope is Scope.STREAM:
            caller = f"HostCaller caller({spelling}, stream)"
            result = f"caller.submit<Binding>({call}, {'info' if self.takes_info else 'nullptr'})"
        elif self.scope is Scope.STANDARD:
            caller = f"HostCaller caller({spelling})" if on_host else caller
            result = f"caller.call{'<Binding>' if on_host else ''}({call})"
        else:
            result = f"caller.call_together<{self.scope.value.capitalize()}>({call})"
        if self.returns_status:
            result = f"return {result}"
        elif self.takes_info:
            result = f"caller.write(info, {result})"
        return ("" if on_host else self.warnings()) + (
            f"MGPU_ENTRY {self.prototype(defining=True)} {{\n  {caller};\n  {result};\n}}\n"
        )


def functions_of(routine: Routine) -> list[Function]:
    if routine.style is None:
        return []
    name = routine.name
    c_names = {
        Style.CBLAS: [f"cblas_{name}"],
        Style.LAPACKE: [f"LAPACKE_{name}", f"LAPACKE_{name}_work"],
        Style.MGPU: [f"mgpu_{name}"],
    }[routine.style]
    return [
        *(Function(routine, spelled, fortran=True) for spelled in (f"{name}_", name)),
        *(Function(routine, spelled) for spelled in c_names),
        *(
            Function(routine, f"mgpu_{scope.value}_{name}", scope)
            for scope in (Scope.WAVE, Scope.TEAM, Scope.STREAM)
        ),
    ]
