"""The archive's members for the low-precision routines. See frontends/matmul."""

import re
from collections.abc import Iterator

from matmul.signatures import HELPERS, ROUTINES, Form, Function, Routine
from operations import Needs
from sources import source
from table import PRECISIONS, Site

__all__ = ["ROUTINES"]

FAMILY = "matmul"
NEEDS: Needs = {
    ("matmul", PRECISIONS[1]): set(Site),
    **{(name, PRECISIONS[1]): {Site.HOST} for name in ("tiles", "warpgroups", "sparse24")},
}
MEMBERS = "mgpu_add_names(matmul)\nmgpu_add_bodies(matmul_grid BY_CORES)\n"
OPTIONS = {"layout": "Layout", **dict.fromkeys(("trans", "transa", "transb"), "Transpose")}
UNCHECKED = "alpha beta b oa ob".split()


def member_values(function: Function) -> dict[str, str]:
    is_fortran = function.form is Form.FORTRAN
    values = {"layout": "Layout::col_major"}
    for name in function.parameters:
        value = f"caller.read({name})" if is_fortran and name not in ("a", "b", "c") else name
        if name in OPTIONS:
            value = f"{f'option_of<{OPTIONS[name]}>' if is_fortran else OPTIONS[name]}({value})"
        values[name] = value
    for position, name in enumerate(function.routine.parameters.split(), 1):
        if name not in UNCHECKED:
            values[f"at.{name}"] = str(position)
    return values | function.routine.members


def definition(function: Function, on_host: bool) -> str:
    routine, form = function.routine, function.form
    is_fortran = form is Form.FORTRAN
    reported = routine.name.upper() if is_fortran else function.name
    has_status, kind = str(function.returns_status).lower(), "fortran" if is_fortran else "c"
    spelling = f'{{"{reported}", {len(reported)}, {int(is_fortran)}, {has_status}, Form::{kind}}}'
    caller, outcome = f"KernelCaller<> caller({spelling})", "caller.call(call)"
    if form is Form.STREAM:
        caller = f"MatmulCaller caller({spelling}, stream)"
        info = "info" if routine.has_info else "nullptr"
        outcome = f"caller.submit<of_{routine.name}>(call, {info})"
    elif form is Form.GRID:
        caller, outcome = (
            f"const Spelling caller{spelling}",
            "call_by_grid(caller, call, {epilogue, context})",
        )
    elif form in (Form.WAVE, Form.TEAM):
        group = "CallingWave" if form is Form.WAVE else "Team"
        outcome = f"caller.call_together<{group}>(call)"
    elif on_host:
        caller, outcome = (
            f"MatmulCaller caller({spelling})",
            f"caller.call<of_{routine.name}>(call)",
        )
    members = "".join(
        f"  call.{name} = {value};\n" for name, value in member_values(function).items()
    )
    return (
        f"MGPU_ENTRY {function.prototype(defining=True)} {{\n  {caller};\n"
        f"  {routine.call} call;\n{members}"
        f"  {'return ' if function.returns_status else ''}{outcome};\n}}\n"
    )


def forwarded_call(function: Function) -> str:
    """Of a CPU library's function, with the arguments that the call was made from."""
    values = []
    for name, kind in function.parameters.items():
        value = f"call.{name}"
        if name in function.routine.members:
            value = f"to_halves({value}, 0)"
        if function.form is not Form.FORTRAN or name in ("a", "b", "c"):
            values.append(f"static_cast<{kind}>({value})")
        else:
            values.append(f"&{name if name in OPTIONS else value}")
    values += ["1", "1"] if function.form is Form.FORTRAN else []
    pointer = function.prototype(defining=True).replace(function.name, "(*)", 1)
    return f"reinterpret_cast<{pointer}>(function)({', '.join(values)});"


def binding(routine: Routine) -> str:
    foreign = {each.form: each for each in reversed(routine.functions) if routine.is_standard}
    names = ", ".join(
        f'"{foreign[form].name}"' if form in foreign else "nullptr"
        for form in (Form.FORTRAN, Form.C)
    )
    calls = "".join(
        f"    if (form == Form::{form.value})\n      {forwarded_call(foreign[form])}\n"
        for form in (Form.FORTRAN, Form.C)
        if form in foreign
    )
    forward = f"""
  static Int forward(Form form, void *function, const MatmulCall &call) {{
    [[maybe_unused]] const char transa = letter_of(call.transa), transb = letter_of(call.transb);
{calls}    return 0;
  }}
"""
    return f"""namespace {{
struct of_{routine.name} : MatmulBinding {{
  static constinit inline HostRoutine routine{{
      {{"{routine.name}", "{FAMILY}"}}, Domain::blas, {{{names}}}, false, true}};
{forward if foreign else ""}}};
}} // namespace
"""


def exported() -> list[str]:
    names = [function.name for routine in ROUTINES for function in routine.functions]
    return names + re.findall(r"(\w+)\(", " ".join(HELPERS))


def files() -> Iterator[tuple[str, str]]:
    functions = [function for routine in ROUTINES for function in routine.functions]
    grid = [each for each in functions if each.form is Form.GRID]
    others = [each for each in functions if each not in grid]
    shared = ["frontends/in_kernel/kernel_caller.hpp", "frontends/matmul/helpers.hpp"]
    yield (
        "matmul_names.cpp",
        source(
            [*shared, "frontends/matmul/host.hpp"],
            "\n".join([*map(binding, ROUTINES), *(definition(each, True) for each in others)]),
        ),
    )
    yield (
        "matmul_device_names.cpp",
        source(shared, "\n".join(definition(each, False) for each in others if each.in_kernels)),
    )
    yield (
        "matmul_grid_group.cpp",
        source(["frontends/matmul/grid.hpp"], "\n".join(definition(each, False) for each in grid)),
    )
