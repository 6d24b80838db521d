"""The part of a host call that depends on the routine's arguments. See host_caller.hpp."""

from spellings import Function
from table import Argument, Kind, Routine, Style


def forwarded_value(function: Function, argument: Argument) -> str:
    if function.is_letter(argument):
        value = argument.name
    elif argument.kind in (Kind.LAYOUT, Kind.TRANSPOSE):
        value = f"int(call.{argument.name})"
    else:
        value = f"call.{argument.name}"
    return f"&{value}" if function.is_scalar_by_pointer(argument) else value


def forwarder(name: str, function: Function) -> str:
    """Calls the standard function of another library, and returns its info or 0."""
    letters = [argument.name for argument in function.arguments if function.is_letter(argument)]
    values = [forwarded_value(function, argument) for argument in function.arguments]
    values += ["&info"] if function.takes_info else []
    values += ["1"] * len(letters) if function.fortran else []
    lines = [
        f"static Int {name}(void *function, const Call &call) {{",
        f"  using {function.name} = {function.prototype(True).replace(function.name, '(*)', 1)};",
        *(f"  const char {letter} = letter_of(call.{letter});" for letter in letters),
        "  Int info = 0;",
        f"  {'info = ' if function.returns_status else ''}"
        f"reinterpret_cast<{function.name}>(function)({', '.join(values)});",
        "  return info;",
        "}",
    ]
    return "".join(f"  {line}\n" for line in lines)


def binding_of(routine: Routine) -> str:
    sizes = [argument.name for argument in routine.arguments if argument.kind is Kind.INT]
    names, forwarders = "nullptr, nullptr", ""
    if routine.style is not Style.MGPU:
        # LAPACKE's _work names do not scan their input for NaN.
        c_name = "cblas_{}" if routine.style is Style.CBLAS else "LAPACKE_{}_work"
        names = f'"{routine.name}_", "{c_name.format(routine.name)}"'
        forwarders = forwarder("call_fortran", Function(routine, "Fortran", fortran=True))
        forwarders += forwarder("call_c", Function(routine, "Standard"))
    return f"""namespace {{
struct Binding {{
  using Call = {routine.template("Call")};
  static constinit inline HostRoutine routine{{
      "{routine.name}", Domain::{routine.domain}, {names}}};

  static void print_sizes(LogText &text, const Call &call) {{
    text.add("{"".join(f" {name}=%d" for name in sizes)}", call.{", call.".join(sizes)});
  }}
{forwarders}}};
}} // namespace
"""
