"""The public functions of a routine: their names, parameters and one-line bodies."""

from dataclasses import dataclass
from enum import Enum

from sources import source
from table import WORK_SIZES, Argument, Kind, Routine, Site, Use


class Scope(Enum):
    STANDARD = "standard"
    WAVE = "wave"
    TEAM = "team"
    STREAM = "stream"


class Form(Enum):
    """As in frontends/call/arguments.hpp."""

    FORTRAN = "fortran"
    C = "c"
    C_WITHOUT_WORKSPACE = "c_without_workspace"
    MKL = "mkl"


@dataclass(frozen=True)
class Function:
    routine: Routine
    name: str
    form: Form
    scope: Scope = Scope.STANDARD

    @property
    def fortran(self) -> bool:
        return self.form is Form.FORTRAN

    @property
    def is_lapack(self) -> bool:
        return self.routine.row.domain == "lapack"

    @property
    def workspace_form(self) -> Form:
        """Which a CPU library must offer."""
        return self.form

    @property
    def arguments(self) -> list[Argument]:
        bare = self.workspace_form is Form.C_WITHOUT_WORKSPACE
        lacking = self.routine.row.only_real if self.routine.precision.is_complex else "rwork"
        return [
            argument
            for argument in self.routine.row.arguments
            if argument.use is not (Use.WITH_WORKSPACE if bare else Use.WITHOUT_WORKSPACE)
            and not (self.fortran and argument.name == "layout")
            and argument.name != lacking
        ]

    def is_complex(self, cpp_type: str | None) -> bool:
        return cpp_type == "T" and self.routine.precision.is_complex

    def c_element(self, cpp_type: str) -> str:
        """What a pointer points to in C."""
        if self.is_complex(cpp_type):
            return "void"
        fixed = {"Int": "mgpu_int", "int64_t": "mgpu_int64", "float": "float"}
        return fixed.get(cpp_type, self.routine.precision.real)

    def c_value(self, cpp_type: str) -> str:
        if self.is_complex(cpp_type):
            return f"{self.routine.precision.real} _Complex"
        return self.c_element(cpp_type)

    @property
    def output(self) -> str | None:
        """The last parameter, if the info or the result goes through a pointer."""
        row, stream = self.routine.row, self.scope is Scope.STREAM
        if row.has_info and (self.fortran or stream):
            return "info"
        if row.result and (stream or (self.is_complex(row.result) and not self.fortran)):
            return "result"
        return None

    @property
    def returns_status(self) -> bool:
        row = self.routine.row
        has_status = row.has_info or (self.is_lapack and not row.result)
        return self.scope is Scope.STREAM or (has_status and not self.fortran)

    @property
    def return_type(self) -> str:
        result = self.routine.row.result
        if self.returns_status or not result or self.output:
            return "mgpu_int" if self.returns_status else "void"
        is_cblas = self.form is Form.C and self.scope is Scope.STANDARD
        return "size_t" if result == "Int" and is_cblas else self.c_value(result)

    def is_letter(self, argument: Argument) -> bool:
        is_option = argument.kind is Kind.OPTION and argument.name != "layout"
        return is_option and (self.fortran or self.is_lapack)

    def is_listed(self, argument: Argument) -> bool:
        """Whether it has an entry for each group of a batch or, if an array, for each problem."""
        return False

    def is_by_pointer(self, argument: Argument) -> bool:
        """For a single value."""
        if argument.kind is Kind.ARRAY:
            return False
        in_cblas = self.is_complex(argument.type) and not self.is_lapack
        return self.fortran or in_cblas or argument.type == "ModifiedRotation<T>"

    def c_type(self, argument: Argument) -> str:
        if argument.kind is Kind.ARRAY:
            return f"{'const ' if argument.is_input else ''}{self.c_element(argument.type)} *"
        if argument.kind is Kind.OPTION:
            element = value = "char" if self.is_letter(argument) else "int"
        else:
            element, value = self.c_element(argument.type), self.c_value(argument.type)
        return f"const {element} *" if self.is_by_pointer(argument) else f"{value} "

    @property
    def parameters(self) -> list[str]:
        return [f"{self.c_type(a)}{a.name}" for a in self.arguments]

    def prototype(self, defining: bool = False) -> str:
        """A definition has Fortran's hidden string lengths, which C callers leave out."""
        parameters = self.parameters
        if self.output:
            parameters.append(f"{self.c_element(self.routine.row.result or 'Int')} *{self.output}")
        if self.scope is Scope.STREAM:
            parameters.insert(0, "void *stream")
        elif defining:
            parameters = [f"MGPU_NOT_KEPT {p}" if "*" in p else p for p in parameters]
        if defining and self.fortran:
            parameters += ["size_t" for a in self.arguments if self.is_letter(a)]
        return f"{self.return_type} {self.name}({', '.join(parameters)})"

    def cpp_type(self, generic: str) -> str:
        element = self.routine.precision.element
        return element if generic == "T" else generic.replace("<T>", f"<{element}>")

    def typed(self, argument: Argument) -> str:
        """The parameter, with a pointer cast to its C++ type."""
        if "void" not in self.c_type(argument) and argument.type != "ModifiedRotation<T>":
            return argument.name
        const = "const " if argument.is_input or argument.kind is not Kind.ARRAY else ""
        return f"reinterpret_cast<{const}{self.cpp_type(argument.type)} *>({argument.name})"

    def read(self, argument: Argument) -> str:
        return f"caller.read({self.typed(argument)})"

    def field(self, argument: Argument) -> str:
        """The C++ value of an argument."""
        if argument not in self.arguments:
            absent = {"layout": "Layout::col_major"} | dict.fromkeys(WORK_SIZES, "ample_workspace")
            return absent.get(argument.name, "nullptr")
        value = self.read(argument) if self.is_by_pointer(argument) else self.typed(argument)
        cpp_type = self.cpp_type(argument.type)
        if argument.kind is Kind.OPTION:
            return f"{f'option_of<{cpp_type}>' if self.is_letter(argument) else cpp_type}({value})"
        return f"from_c({value})" if "_Complex" in self.c_type(argument) else value

    @property
    def fields(self) -> str:
        each = (f".{a.name} = {self.field(a)}" for a in self.routine.row.arguments)
        return f"{{{', '.join(each)}}}"

    @property
    def spelling(self) -> str:
        row = self.routine.row
        reported = self.name.rstrip("_").upper() if self.fortran else self.name
        missing = int(self.fortran and row.arguments[0].name == "layout")
        has_status = str(self.returns_status or self.output == "info").lower()
        form = f"Form::{self.workspace_form.value}"
        return f'{{"{reported}", {len(reported)}, {missing}, {has_status}, {form}}}'

    @property
    def typed_output(self) -> str:
        result = self.cpp_type(self.routine.row.result or "Int")
        return f"static_cast<{result} *>({self.output})" if self.output else "nullptr"

    def define(self, marker: str, caller: str, outcome: str) -> str:
        """`outcome` is the C++ result of `call`, or a stream form's status."""
        row = self.routine.row
        if self.output and self.scope is not Scope.STREAM:
            last = f"caller.write({self.typed_output}, {outcome})"
        elif self.return_type == "void":
            last = outcome
        elif self.fortran and row.result == "Int":  # which counts from 1
            last = f"return {outcome} + (call.multiply_adds() > 0 ? 1 : 0)"
        elif "_Complex" in self.return_type:
            last = f"return to_c({outcome})"
        else:
            last = f"return {outcome}"
        return (
            f"{marker} {self.prototype(defining=True)} {{\n  [[maybe_unused]] {caller};\n"
            f"  const {self.routine.call} call{self.fields};\n  {last};\n}}\n"
        )

    @property
    def alias(self) -> str | None:
        """On the host, a Fortran name without its underscore shares the code of that with one."""
        if not self.fortran or self.name.endswith("_"):
            return None
        twin = f"{self.name}_"
        attributes = f'MGPU_WEAK __attribute__((alias("{twin}")))'
        return f'extern "C" {attributes} decltype({twin}) {self.name};\n'

    def definition(self, on_host: bool) -> str:
        warnings = "" if on_host else f"call_to_{self.routine.name}"
        caller = f"KernelCaller<{warnings}> caller({self.spelling})"
        if self.scope is Scope.STREAM:
            caller = f"HostCaller caller({self.spelling}, stream)"
            outcome = f"caller.submit<Binding>(call, {self.typed_output})"
        elif self.scope is not Scope.STANDARD:
            group = "CallingWave" if self.scope is Scope.WAVE else "Team"
            outcome = f"caller.call_together<{group}>(call)"
        elif on_host:
            caller, outcome = f"HostCaller caller({self.spelling})", "caller.call<Binding>(call)"
        else:
            outcome = "caller.call(call)"
        return self.define("MGPU_ENTRY", caller, outcome)


@dataclass(frozen=True)
class MklFunction(Function):
    """oneMKL's names for copies of matrices. In C they take letters, size_t and complex values."""

    @property
    def workspace_form(self) -> Form:
        return Form.MKL

    def is_letter(self, argument: Argument) -> bool:
        return argument.kind is Kind.OPTION

    def is_by_pointer(self, argument: Argument) -> bool:
        return self.fortran and argument.kind is not Kind.ARRAY

    def is_size_t(self, argument: Argument) -> bool:
        return not self.fortran and argument.kind in (Kind.SIZE, Kind.INTEGER)

    def c_type(self, argument: Argument) -> str:
        return "size_t " if self.is_size_t(argument) else super().c_type(argument)

    def field(self, argument: Argument) -> str:
        return f"from_c({argument.name})" if self.is_size_t(argument) else super().field(argument)


def standard_functions(routine: Routine) -> list[Function]:
    """The Fortran names, and then the C names."""
    name, row = routine.name, routine.row
    functions = [Function(routine, spelled, Form.FORTRAN) for spelled in (f"{name}_", name)]
    if row.domain == "lapack":
        short = Form.C_WITHOUT_WORKSPACE if row.has_workspace else Form.C
        return functions + [
            Function(routine, f"LAPACKE_{name}_work", Form.C),
            Function(routine, f"LAPACKE_{name}", short),
        ]
    if row.has_mkl_names:  # oneMKL's header turns the second into the first
        functions += [
            MklFunction(routine, f"MKL_{name.capitalize()}", Form.C),
            MklFunction(routine, f"mkl_{name}", Form.C),
            MklFunction(routine, f"mkl_{name}_", Form.FORTRAN),
        ]
    prefix = "cblas" if row.domain == "blas" else "mgpu"
    suffix = "_sub" if row.result == "T" and routine.precision.is_complex else ""
    return functions + [Function(routine, f"{prefix}_{name}{suffix}", Form.C)]


def functions_of(routine: Routine) -> list[Function]:
    standard = standard_functions(routine)
    sites = {Scope.WAVE: Site.WAVE, Scope.TEAM: Site.TEAM, Scope.STREAM: Site.HOST}
    return standard + [
        Function(routine, f"mgpu_{scope.value}_{routine.name}", standard[-1].form, scope)
        for scope, site in sites.items()
        if site in routine.row.sites
    ]


def device_functions(routine: Routine) -> list[Function]:
    """Those that a kernel can call."""
    scopes = [Scope.WAVE, Scope.TEAM]
    scopes += [Scope.STANDARD] if Site.KERNEL in routine.row.sites else []
    return [function for function in functions_of(routine) if function.scope in scopes]


@dataclass(frozen=True)
class GridFunction(Function):
    """gemm's grid form. See frontends/in_kernel/grid_caller.hpp."""

    @property
    def parameters(self) -> list[str]:
        value = f"{self.c_element('T')} *value"
        epilogue = f"void (*epilogue)({value}, mgpu_int row, mgpu_int col, void *context)"
        return [*super().parameters, epilogue, "void *context"]

    def definition(self, on_host: bool) -> str:
        caller = f"GridCaller caller({self.spelling})"
        return self.define("MGPU_ENTRY", caller, "caller.call(call, epilogue, context)")


def grid_functions(routines: list[Routine]) -> list[Function]:
    products = [routine for routine in routines if routine.row.key == "gemm"]
    return [GridFunction(routine, f"mgpu_grid_{routine.name}", Form.C) for routine in products]


def grid_source(routines: list[Routine]) -> str:
    definitions = [function.definition(on_host=False) for function in grid_functions(routines)]
    return source(["frontends/in_kernel/grid_caller.hpp", "calls/gemm.hpp"], "\n".join(definitions))
