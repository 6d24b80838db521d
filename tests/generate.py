"""Writes what the tests need to know of every routine. Needs frontends/generator on PYTHONPATH."""

import sys
from pathlib import Path

from batches import GroupedFunction, batch_functions
from binding import foreign_functions, forwarder, invocation
from operations import read_operations
from sources import source, write_files
from spellings import Form, Scope, functions_of, grid_functions, standard_functions
from table import Kind, Site, Use, read_table
from vendor import read_entries


def in_tests(includes, body, preamble=""):
    return source(includes, f"namespace test {{\n{body}}} // namespace test\n", preamble)


def operand_visitor(routine):
    """Leaves out the workspace and a scalar output, which do not decide where a call runs."""
    row = routine.row
    visits = "".join(
        f' visit("{array.name}", call.{array.name});' for array in row.arguments
        if array.shape and array.use is Use.ALWAYS and array.name != row.scalar_output
    )
    return f"void for_each_operand({routine.call} &call, auto visit) {{{visits} }}\n"


def all_calls(rows, routines):
    indices = "".join(
        f"template <> constexpr inline int index_of<{routine.call}> = {index};\n"
        for index, routine in enumerate(routines)
    ) + "".join(
        f"template <> constexpr inline bool is_host_only<{routine.call}> = true;\n"
        for routine in routines if routine.row.sites == {Site.HOST}
    )
    visitors = "".join(operand_visitor(routine) for routine in routines)
    cases = "".join(
        f"  case {index}: return visit.template operator()<{routine.call}>();\n"
        for index, routine in enumerate(routines)
    )
    return in_tests(
        [f"calls/{row.key}.hpp" for row in rows],
        "template <class Call> constexpr bool is_host_only = false;\n"
        f"template <class Call> constexpr int index_of = -1;\n{indices}\n{visitors}\n"
        "template <class Visit> auto with_call_type(int index, Visit visit) {\n"
        f"  switch (index) {{\n{cases}  default: __builtin_trap();\n  }}\n}}\n",
        "#pragma once\n",
    )


def all_kernels(headers, delegated):
    files = [file for header in headers for file in header.files if "/matmul/" not in file]
    files += [f"vendor/{key}.hpp" for key in delegated]
    return source(list(dict.fromkeys(files)), "", "#pragma once\n")


def invoker(routine):
    """A routine of the host alone has its C name in place of the collective ones."""
    fortran, plain, *c_names = standard_functions(routine)
    scoped = {function.scope: function for function in functions_of(routine)}
    stream = scoped[Scope.STREAM]
    names = {"fortran": fortran, "fortran_plain": plain, "c": c_names[-1], "c_work": c_names[0],
             "wave": scoped.get(Scope.WAVE, c_names[-1]),
             "team": scoped.get(Scope.TEAM, c_names[-1]), "stream": stream}
    text = f"template <Name N> auto invoke(const {routine.call} &call) {{\n"
    for name, function in names.items():
        body = " ".join(invocation(function, function.name, with_lengths=False))
        body = body.replace("letter_of(", "in_either_case(call.order(), ")
        text += f"  if constexpr (N == Name::{name}) {{ {body} }}\n"
    *letters, _, statement, _ = invocation(stream, stream.name, with_lengths=False)
    statement = statement.removeprefix("result = ").replace("(nullptr", "(stream")
    statement = statement.replace("&result", "result")
    return (f"{text}}}\ninline Int invoke_on(void *stream, const {routine.call} &call, "
            f"[[maybe_unused]] ResultOfCall<{routine.call}> *result) {{\n"
            f"  {' '.join(letters)} return {statement}\n}}\n")


def batch_invocation(function):
    """Statements that pass `batch` to a batch's name, and return the status."""
    lines, values = [], ["batch.stream"] if function.scope is Scope.STREAM else []
    strides = iter(range(9))
    for argument in function.arguments:
        name = argument.name
        if argument.kind is Kind.ARRAY:
            values.append(f"({function.c_type(argument)})first.{name}")
            continue
        value = f"call.{name}"
        if name.startswith("stride_"):
            value = f"batch.strides[{next(strides)}]"
        elif name.endswith("_size") or name == "group_count":
            value = "Int(batch.sizes.size())" if name == "group_count" else "batch.sizes[group]"
        elif argument.kind is Kind.OPTION:
            value = f"{'letter_of' if function.is_letter(argument) else 'int'}({value})"
        lines.append(f"const auto {name} = of_each_group<Call>(batch, [&]([[maybe_unused]] auto "
                     f"&call, [[maybe_unused]] size_t group) {{ return {value}; }});")
        values.append(f"{name}.data()" if function.is_by_pointer(argument) else f"{name}[0]")
    values += ["static_cast<ResultOfCall<Call> *>(batch.results)"] if function.output else []
    call = f"{function.name}({', '.join(values)})"
    lines.append(f"return {call};" if function.returns_status else f"{call}; return 0;")
    return " ".join(lines)


def batch_invoker(routine):
    names = ["N == Name::fortran", "N == Name::fortran_plain", "N == Name::c || N == Name::c_work",
             "N == Name::stream"]
    cases = "".join(
        f"  if constexpr ({names[place % 4]}) "
        f"if ({'' if isinstance(function, GroupedFunction) else '!'}batch.strides.empty()) "
        f"{{ {batch_invocation(function)} }}\n"
        for place, function in enumerate(batch_functions(routine))
    )
    return (f"template <Name N> Int invoke(const {routine.call} &first, const AnyBatch &batch) {{\n"
            f"  using Call = {routine.call};\n{cases}  __builtin_trap();\n}}\n")


def grid_invoker(function):
    routine = function.routine
    element, in_c = routine.precision.element, function.c_element("T")
    statement = invocation(function, function.name, with_lengths=False)[1].removesuffix(");")
    return (f"inline void invoke_by_grid(const {routine.call} &call) {{\n"
            "  int offset = stamp_offset;\n"
            f"  {statement}, stamp<{element}, {in_c}>, &offset);\n}}\n")


def describe_argument(routine, argument):
    row, name = routine.row, argument.name
    function = functions_of(routine)[0]
    cpp_type = function.cpp_type(argument.type)
    position = 0 if argument.use is Use.WITHOUT_WORKSPACE else row.position(argument)
    fields = [f'"{name}"', f"Kind::{argument.kind.name.lower()}", f"type_letter<{cpp_type}>",
              f"offsetof(Call, {name})", str(position), str(argument.is_input).lower()]
    fields.append(f"letters_of({cpp_type}{{}})" if argument.kind is Kind.OPTION else "{}")
    shape = f"[](const AnyCall &any) {{ return footprint_of(any.as<Call>().shape_of_{name}()); }}"
    fields.append(shape if argument.shape else "nullptr")
    return f"    {{{', '.join(fields)}}},\n"


def describe(routine):
    foreign = foreign_functions(routine)
    names = ", ".join(f'"{foreign[form].name}"' if form in foreign else "nullptr" for form in Form)
    arguments = "".join(describe_argument(routine, argument) for argument in routine.row.arguments)
    row = routine.row
    return f"""{forwarder(routine, f"forward_{routine.name}")}
static Routine describe_{routine.name}() {{
  using Call = {routine.call};
  return describe<Call, forward_{routine.name}>("{routine.name}", "{row.key}", "{row.domain}",
    '{routine.precision.letter}', {{{names}}}, {{
{arguments}  }});
}}
"""


def catalogue(routines):
    descriptions = "".join(describe(routine) for routine in routines)
    listed = ", ".join(f"describe_{routine.name}()" for routine in routines)
    return in_tests(
        ["tests/support/catalogue.hpp"],
        f"{descriptions}const std::vector<Routine> &catalogue() {{\n"
        f"  static const std::vector<Routine> routines = {{{listed}}};\n  return routines;\n}}\n",
        "#pragma clang diagnostic ignored \"-Wunused-parameter\"\n",
    )


def standard_names(routines):
    """For tests/netlib. Fortran's names, and those of CBLAS."""
    definitions = [
        function.define('extern "C"', f"Forwarder caller{{{function.spelling}}}",
                        "caller.call(call)")
        for routine in routines
        for function in standard_functions(routine)
        if function.name.endswith("_") or function.name.startswith("cblas_")
    ]
    return in_tests(["tests/netlib/forwarder.hpp"], "".join(definitions))


def main(root, folder):
    rows = read_table(root)
    routines = [routine for row in rows for routine in row.routines]
    invokers = "".join(invoker(routine) for routine in routines)
    invokers += "".join(batch_invoker(routine) for routine in routines if routine.row.batches)
    invokers += "".join(grid_invoker(function) for function in grid_functions(routines))
    write_files(folder, {
        "all_calls.hpp": all_calls(rows, routines),
        "all_kernels.hpp": all_kernels(read_operations(root), read_entries(root)),
        "invoke.hpp": in_tests(["tests/sites/names.hpp"], invokers, "#pragma once\n"),
        "catalogue.cpp": catalogue(routines),
        "standard_names.cpp": standard_names(routines),
    }.items())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
