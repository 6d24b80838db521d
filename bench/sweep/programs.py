"""Draws the sweep's calls in kernels, and writes the OpenMP programs that make them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import spectra
from binding import invocation
from drawing import Case, Drawer, is_swept, log_uniform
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
    def is_spectral(self) -> bool:
        """Such a routine meets only its batch, since its reference is the same iteration."""
        return not is_swept(self.small.routine.row)

    @property
    def has_loops(self) -> bool:
        return self.small.routine.row.key not in WITHOUT_LOOPS and not self.is_spectral

    @property
    def sites(self) -> list[str]:
        return [site for site in SITES if site != "team" or not self.is_spectral]

    @property
    def run_time_sizes(self) -> list[str]:
        numbers = (a for a in self.small.routine.row.arguments if a.type == "Int")
        return [a.name for a in numbers if a.name in self.small.values and a.name[:3] != "inc"]

    def case_at(self, site: str) -> Case:
        return self.small if site == "thread" else self.large


def dense_cases(routine: Routine, shape: str, draw: random.Random) -> list[Case]:
    drawer = Drawer(routine, "strided", shape, draw)
    orders = draw.randint(2, 8), log_uniform(draw, 16, 200)
    for name in ("k", "kl", "ku", "kd"):
        if name in drawer.fixed:
            drawer.fixed[name] = min(drawer.fixed[name], orders[0] - 1)
    return [drawer.taking(SECONDS, order) for order in orders]


def spectral_cases(routine: Routine, draw: random.Random) -> list[Case]:
    """Both orders get the same options."""
    orders, options = (draw.randint(2, 8), round(log_uniform(draw, 16, 128))), draw.random()
    cases = [spectra.batch_of(routine, order, random.Random(options)) for order in orders]
    return [replace(case, count=4 * case.count) for case in cases]


def programs_of(routine: Routine, seed: int, draws: int) -> Iterator[Program]:
    for place in range(draws):
        draw = random.Random(f"{seed} {routine.name} kernel {place}")
        if is_swept(routine.row):
            cases = dense_cases(routine, ("square", "thin")[place % 2], draw)
        else:
            cases = spectral_cases(routine, draw)
        yield Program(f"{routine.name}_{seed}_{place}", *cases)


def field_of(program: Program, function: Function, argument: Argument) -> str:
    case, name, cpp_type = program.small, argument.name, function.cpp_type(argument.type)
    if argument.use is Use.WITH_WORKSPACE:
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
  static constexpr bool has_team = {str("team" in program.sites).lower()};
  static constexpr bool has_batch = {str("strided" in routine.row.batches).lower()};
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
    if not program.has_loops and not program.is_spectral:
        yield f"{program.name}_reference.cpp", source_of(program)
