"""The struct of a routine's arguments. frontends/call/arguments.hpp lists its members."""

import re
from collections.abc import Iterator

from batches import arrays_of, strided_arguments
from table import Argument, Kind, Row, Use


def shape_of(row: Row, array: Argument, shape: str = "") -> str:
    name, sizes = (shape or array.shape).removesuffix(")").split("(", 1)
    spacing = row.spacing_of(array)
    fields = [] if name in ("List", "Strided", "Ascending") else [row.layout]
    fields += [spacing.name] if spacing else []
    return f"{name}{{{', '.join([*fields, sizes])}}}"


def check_of(row: Row, argument: Argument) -> str | None:
    name = argument.name
    if name in row.checks:
        return row.checks[name]
    if argument.kind is Kind.OPTION:
        return f"is_valid({name})"
    if name.startswith("ld"):
        length = f"shape_of_{name[2:]}().line_length()"
        if not row.is_checked:
            return f"layout != Layout::row_major || {name} >= {length}"
        if row.domain == "lapack":
            return f"holds_for_lapack({name}, {length}, layout)"
        return f"holds({name}, {length})"
    if name in row.least:
        return f"is_query(*this) || suffices({name}, least_{name}())"
    if row.is_checked and argument.kind is Kind.SIZE:
        return f"{name} >= 0"
    return f"{name} != 0" if row.is_checked and name.startswith("inc") else None


def order_of(row: Row) -> str:
    order = "0"
    for argument in row.arguments:
        if argument.name in ("m", "n", "k", "nrhs", "block_size", "batch_size"):
            order = argument.name if order == "0" else f"max({order}, {argument.name})"
    return order


def cost_of(row: Row) -> str:
    used = re.findall(r"\w+", row.cost)
    lines = [
        f"const double {a.name} = {'' if row.is_checked else 'this->' + a.name + ' < 0 ? 0 : '}"
        f"this->{a.name};"
        for a in row.arguments
        if a.name in used and a.type in ("Int", "int64_t") and not a.name.startswith("inc")
    ]
    has_alpha = any(argument.name == "alpha" for argument in row.arguments)
    # An input that `factors` leaves out, such as a pattern, is read whatever the scalars are.
    if has_alpha and not row.factors and any(argument.is_input for argument in row.arguments):
        return " ".join([*lines, f"return alpha == T(0) ? 0 : {row.cost};"])
    return " ".join([*lines, f"return {row.cost};"])


def is_touched(row: Row, array: Argument) -> str:
    tests = ["multiply_adds() > 0"] if array.is_input else []
    tests += [f"{row.factors[array.name]} != T(0)"] if array.name in row.factors else []
    return " && ".join([*tests, f"!shape_of_{array.name}().view({array.name}).empty()"])


def visit_of(row: Row, array: Argument) -> str:
    return f'  if ({is_touched(row, array)}) visit("{array.name}", {array.name});'


def batch_members(row: Row) -> list[str]:
    """See frontends/call/batch_call.hpp."""
    arrays = arrays_of(row)
    tests = {"batch_size": "batch_size >= 0"}
    for place, a in enumerate(arrays):
        stride, view = f"strides[{place}]", f"shape_of_{a.name}().view({a.name})"
        apart = f"keeps_apart({view}, {stride}, batch_size)"
        tests[f"stride_{a.name}"] = f"{stride} >= 0" if a.is_input else apart
    checks = [
        f"{{{position}, {test}}}"
        for position, a in enumerate(strided_arguments(row), 1)
        if (test := tests.get(a.name) or check_of(row, a))
    ]
    return [
        f"constexpr void arrays(auto visit) {{ visit({', '.join(a.name for a in arrays)}); }}",
        "constexpr auto strided_checks(const Int *strides, Int batch_size) const {",
        f"  return checks_of({{{', '.join(checks)}}});",
        "}",
    ]


def pattern_members(row: Row) -> Iterator[str]:
    """See frontends/errors/index_check.hpp."""
    yield f"constexpr Pattern pattern() const {{ return {{{row.pattern}}}; }}"
    if not row.checks_indices:
        rows = next(a for a in row.arguments if a.name in ("row_ptr", "row_ind"))
        yield f"static constexpr int position_of_indices = {row.position(rows)};"


def call_struct(row: Row) -> str:
    arrays = [argument for argument in row.arguments if argument.shape]
    placed = [a for a in arrays if a.name != row.scalar_output]
    workspace = [a for a in arrays if a.use is Use.WITH_WORKSPACE]
    checks = [f"{{{row.position(a)}, {test}}}" for a in row.arguments if (test := check_of(row, a))]
    yields = "value" if row.result else "info" if row.has_info else "nothing"
    lines = [
        *(f"{argument.declaration};" for argument in row.arguments),
        f"static constexpr Yields yields = Yields::{yields};",
        *(f"constexpr auto shape_of_{a.name}() const {{ return {shape_of(row, a)}; }}"
          for a in arrays),
        *(f"constexpr Offset least_{name}() const {{ return max<Offset>(1, {least}); }}"
          for name, least in row.least.items()),
        "constexpr auto checks() const {",
        f"  return checks_of({{{', '.join(checks or ['{0, true}'])}}});",
        "}",
        f"constexpr Int order() const {{ return {order_of(row)}; }}",
        f"constexpr double multiply_adds() const {{ {cost_of(row)} }}",
        *([f"constexpr bool suits_cpu_library() const {{ return {row.forwards_if}; }}"]
          if row.forwards_if else []),
        *(pattern_members(row) if row.pattern else []),
        "constexpr auto operation() const {",
        *(f"  const auto {a.name} = shape_of_{a.name}().view(this->{a.name});"
          for a in arrays if re.search(rf"\b{a.name}\b", row.operation)),
        f"  return {row.operation};",
        "}",
        "template <class Visit> constexpr void for_each_array(Visit visit) const {",
        *(visit_of(row, a) for a in placed if a not in workspace),
        "}",
        *(["template <class Visit> constexpr void for_each_workspace_array(Visit visit) const {",
           *(visit_of(row, a) for a in workspace), "}"] if workspace else []),
        *([f"constexpr auto *&scalar_output() {{ return {row.scalar_output}; }}"]
          if row.scalar_output else []),
        "template <class Visit> constexpr void for_each_output([[maybe_unused]] Visit f) const {",
        *(f"  f({a.name}, shape_of_{a.name}().length());" for a in placed if not a.is_input),
        "}",
        *(batch_members(row) if row.batches else []),
        *([f"bool operator==(const {row.struct} &) const = default;"]
          if "grouped" in row.batches else []),
    ]
    body = "".join(f"  {line}\n" for line in lines)
    return f"template <class T> struct {row.struct} {{\n{body}}};\n"


def warnings_struct(row: Row, routine: str) -> str:
    """See frontends/in_kernel/link_warnings.hpp."""
    checked = [argument for argument in row.arguments if check_of(row, argument)]
    functions = "".join(
        f'  MGPU_WARNING(bad_{a.name}, "argument {a.name} of {routine} has an illegal value")\n'
        for a in checked
    )
    cases = "".join(
        f"    if (position == {row.position(a)})\n      return bad_{a.name};\n" for a in checked
    )
    return f"""namespace {{
struct call_to_{routine} {{
{functions}  MGPU_WARNING(too_large, "{routine} is called with sizes far too large for one team. "
               "Call it on the host with device pointers, and the whole GPU computes")

  MGPU_EARLY_INLINE static Warning of_argument([[maybe_unused]] int position) {{
{cases}    return nullptr;
  }}
}};
}} // namespace
"""
