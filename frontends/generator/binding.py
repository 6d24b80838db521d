"""The part of a host call that depends on the routine's arguments. See host_caller.hpp."""

from dataclasses import replace

from calls import shape_of
from spellings import Form, Function, Scope, standard_functions
from table import Argument, Kind, Routine, Row


def passed_value(function: Function, argument: Argument) -> str:
    value = f"call.{argument.name}"
    if function.is_letter(argument):
        value = argument.name
    elif argument.kind is Kind.OPTION:
        value = f"int({value})"
    elif argument.type == "ModifiedRotation<T>":
        value += ".flag"
    elif "_Complex" in function.c_type(argument):
        value = f"to_c({value})"
    return f"&{value}" if function.is_by_pointer(argument) else value


def invocation(function: Function, callee: str, with_lengths: bool) -> list[str]:
    """Statements that pass `call` to a public function, and return its info, result or 0."""
    row = function.routine.row
    letters = [argument.name for argument in function.arguments if function.is_letter(argument)]
    values = ["nullptr"] if function.scope is Scope.STREAM else []
    values += [passed_value(function, argument) for argument in function.arguments]
    values += ["&result"] if function.output else []
    values += ["1"] * len(letters) if function.fortran and with_lengths else []
    outcome = f"{callee}({', '.join(values)})"
    if "_Complex" in function.return_type:
        outcome = f"from_c({outcome})"
    elif function.return_type == "size_t":
        outcome = f"Int({outcome})"
    elif function.fortran and row.result == "Int":
        outcome += " - (call.multiply_adds() > 0 ? 1 : 0)"
    is_returned = function.return_type != "void" and not function.output
    return [
        *(f"const char {letter} = letter_of(call.{letter});" for letter in letters),
        f"{function.cpp_type(row.result or 'Int')} result = 0;",
        f"{'result = ' if is_returned else ''}{outcome};",
        "return result;",
    ]


def foreign_functions(routine: Routine) -> dict[Form, Function]:
    """Those of a CPU library. LAPACKE's _work names come first: they do not scan for NaN."""
    if routine.row.forwards_as:
        routine = replace(routine, name=routine.precision.letter + routine.row.forwards_as)
    functions = [] if routine.row.domain == "sparse" else standard_functions(routine)
    return {function.workspace_form: function for function in reversed(functions)}


def forwarder(routine: Routine, name: str) -> str:
    """Calls the function of another library."""
    text = f"static ResultOfCall<{routine.call}> {name}(Form form, void *function, "
    text += f"const {routine.call} &call) {{\n"
    for form, function in foreign_functions(routine).items():
        pointer = function.prototype(defining=True).replace(function.name, "(*)", 1)
        lines = invocation(function, f"reinterpret_cast<{pointer}>(function)", with_lengths=True)
        text += f"  if (form == Form::{form.value}) {{\n"
        text += "".join(f"    {line}\n" for line in lines) + "  }\n"
    return text + "  __builtin_unreachable();\n}\n"


def access_of(row: Row, array: Argument) -> str:
    if array.is_input:
        return "Access::read"
    if row.domain == "blas" and any(argument.name == "beta" for argument in row.arguments):
        return "beta == decltype(beta)(0) ? Access::overwrite : Access::update"
    return "Access::update"


def movable_struct(routine: Routine) -> str:
    """See frontends/host/copy/operands.hpp."""
    row = routine.row
    lines = [f"operands.independent = &({row.independent});"] if row.independent else []
    for array in (argument for argument in row.arguments if argument.shape):
        spacing, touched = row.spacing_of(array), row.touches.get(array.name)
        shape = shape_of(row, array, touched) if touched else f"shape_of_{array.name}()"
        factor = row.factors.get(array.name)
        lines += [f"if ({factor} != decltype({factor})(0))"] if factor else []
        lines.append(f"operands.add({array.name}, {'&' + spacing.name if spacing else 'nullptr'}, "
                     f"lines_of({shape}), {access_of(row, array)});")
    body = "".join(f"    {line}\n" for line in lines)
    describe = f"  void describe(Operands &operands) {{\n{body}  }}\n"
    return f"struct Movable : {routine.call} {{\n{describe}}};\n"


def binding_of(routine: Routine) -> str:
    row, foreign = routine.row, foreign_functions(routine)
    integers = [a.name for a in row.arguments if a.kind in (Kind.SIZE, Kind.INTEGER)]
    sizes = [name for name in integers if name not in row.least]
    names = ", ".join(f'"{foreign[form].name}"' if form in foreign else "nullptr" for form in Form)
    values = "".join(f", long(call.{name})" for name in sizes)
    formats = "".join(f" {name}=%ld" for name in sizes)
    printing = f'text.add("{formats}"{values});' if sizes else ""
    on_host_arrays = forwarder(routine, "forward") if foreign else ""
    on_host_arrays += movable_struct(routine) if foreign and row.can_be_copied else ""
    return f"""namespace {{
struct Binding {{
static constinit inline HostRoutine routine{{
    {{"{routine.name}", "{routine.family}"}}, Domain::{row.domain}, {{{names}}},
    {str(row.worth_copying).lower()}, {str(row.is_extension).lower()}}};

static void print_sizes([[maybe_unused]] LogText &text,
                        [[maybe_unused]] const {routine.call} &call) {{
  {printing}
}}
{on_host_arrays}}};
}} // namespace
"""
