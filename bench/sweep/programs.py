"""Draws the sweep's calls in kernels, and writes the OpenMP programs that make them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from binding import invocation
from drawing import Case, Drawer, log_uniform
from sources import source
from spellings import Function, Scope, functions_of, standard_functions
from table import Argument, Kind, Routine, Use

SITES = ("thread", "team", "collective")
SECONDS = 1e-3  # by drawing.py's estimate: long beside the launch of a target region
# kernels/loops.hpp lacks these. Their peer is the reference backend: LAPACK's unblocked loops.
WITHOUT_LOOPS = """rotg rotmg dsdot sdsdot imatcopy lange getri potri trtri gbtrf gbtrs gbsv
    gttrf gttrs gtsv pttrf pttrs pttrs_of_half ptsv
    geqrf orgqr ormqr gelqf orglq ormlq gels""".split()


@dataclass(frozen=True)
class Program:
    """Its options and scalars are constants, and so are a thread's sizes."""

    name: str
    small: Case
    large: Case

    @property
    def has_loops(self) -> bool:
        return self.small.routine.row.key not in WITHOUT_LOOPS

    @property
    def run_time_sizes(self) -> list[str]:
        numbers = (a for a in self.small.routine.row.arguments if a.type == "Int")
        return [a.name for a in numbers if a.name in self.small.values and a.name[:3] != "inc"]

    def case_at(self, site: str) -> Case:
        return self.small if site == "thread" else self.large


def programs_of(routine: Routine, seed: int, draws: int) -> Iterator[Program]:
    for place in range(draws):
        draw = random.Random(f"{seed} {routine.name} kernel {place}")
        drawer = Drawer(routine, "strided", ("square", "thin")[place % 2], draw)
        orders = draw.randint(2, 8), log_uniform(draw, 16, 200)
        for name in ("k", "kl", "ku", "kd"):
            if name in drawer.fixed:
                drawer.fixed[name] = min(drawer.fixed[name], orders[0] - 1)
        small, large = (drawer.taking(SECONDS, order) for order in orders)
        yield Program(f"{routine.name}_{seed}_{place}", small, large)


def field_of(program: Program, function: Function, argument: Argument) -> str:
    case, name, cpp_type = program.small, argument.name, function.cpp_type(argument.type)
    if argument.use is not Use.ALWAYS:
        return "ample_workspace" if name in case.routine.row.least else "nullptr"
    if argument.kind is Kind.ARRAY:
        return f"batch.array<{cpp_type}>({case.arrays.index(argument)}, i)"
    value = case.values.get(name, "C")
    if argument.kind is Kind.OPTION:
        return f"option_of<{cpp_type}>('{value}')"
    if name in program.run_time_sizes:
        return f"IsSmall ? {value} : Int(batch.sizes[{program.run_time_sizes.index(name)}])"
    if cpp_type.startswith("ModifiedRotation"):
        return f"{{-1, {value}, 0.5, -0.5, {value}}}"
    parts = f"{value.real}, {value.imag}" if isinstance(value, complex) else value
    return f"{cpp_type}({parts})"


def source_of(program: Program) -> str:
    routine = program.small.routine
    standard = standard_functions(routine)[-1]
    collective = next(f for f in functions_of(routine) if f.scope is Scope.TEAM)
    fields = (f".{a.name} = {field_of(program, standard, a)}" for a in routine.row.arguments)
    passers = "".join(
        f"  static auto {name}(const {routine.call} &call) {{\n"
        f"    {' '.join(invocation(function, function.name, with_lengths=False))}\n  }}\n"
        for name, function in (("standard", standard), ("collective", collective))
    )
    return source(
        [f"calls/{routine.row.key}.hpp", "bench/sweep/kernels/sites.hpp"],
        f"""namespace {{
struct Problem {{
  static constexpr bool has_loops = {str(program.has_loops).lower()};
  template <bool IsSmall> static {routine.call} call(const sweep::Batch &batch, int64_t i) {{
    return {{{", ".join(fields)}}};
  }}
{passers}}};
}} // namespace

extern "C" int run_sweep(int site, int by_loops, const sweep::Batch *batch) {{
  return sweep::run_at<Problem>(sweep::Site(site), by_loops != 0, *batch);
}}
""",
    )


def files_of(program: Program) -> Iterator[tuple[str, str]]:
    """bench/CMakeLists.txt links the second with the reference backend."""
    yield f"{program.name}.cpp", source_of(program)
    if not program.has_loops:
        yield f"{program.name}_reference.cpp", source_of(program)
