"""Times every host call beside NVIDIA's libraries, on shapes drawn from a seed."""

import argparse
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import TypeVar

import spectra
from drawing import Case, cases_of, is_swept
from narrow import cases as narrow_cases
from programs import Program, files_of, programs_of
from results import Timing, summary, write_timings
from sources import write_files
from sparse import cases as sparse_cases
from table import Routine, read_table

OwnCase = TypeVar("OwnCase", sparse_cases.Case, narrow_cases.Case)


def swept_routines(are_spectral: bool = False) -> list[Routine]:
    rows = [row for row in read_table(Path(__file__).parents[2]) if row.domain != "sparse"]
    return [routine for row in rows if is_swept(row) != are_spectral for routine in row.routines]


def matching(names: list[str], patterns: list[str]) -> set[str]:
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in names):
            sys.exit(f"No routine matches '{pattern}'; --list shows the cases.")
    return {name for name in names if any(fnmatch(name, each) for each in patterns or ["*"])}


def chosen_cases(
    patterns: list[str], seed: int, draws: int, are_spectral: bool = False
) -> list[Case]:
    draw = spectra.cases_of if are_spectral else cases_of
    cases = [case for each in swept_routines(are_spectral) for case in draw(each, seed, draws)]
    names = matching([case.name for case in cases], patterns)
    return [case for case in cases if case.name in names]


def chosen_programs(patterns: list[str], seed: int, draws: int) -> list[Program]:
    every = swept_routines() + [each for each in swept_routines(True) if each.row.batches]
    names = matching([routine.name for routine in every], patterns)
    routines = [routine for routine in every if routine.name in names]
    return [program for routine in routines for program in programs_of(routine, seed, draws)]


def chosen_sparse_cases(words: list[str], seed: int, draws: int) -> list[sparse_cases.Case]:
    """A matrix has one precision, among those that the patterns name."""
    files = [word for word in words if word.endswith(".mtx")]
    if missing := [file for file in files if not Path(file).is_file()]:
        sys.exit(f"There is no file {missing[0]}.")
    every = [case.name for each in "sdcz" for case in sparse_cases.cases_of(seed, 1, [], each)]
    names = matching(every, [word for word in words if word not in files])
    precisions = "".join(each for each in "sdcz" if any(name[0] == each for name in names))
    cases = sparse_cases.cases_of(seed, draws, files, precisions)
    return [case for case in cases if case.name in names]


def chosen_narrow_cases(patterns: list[str], seed: int, draws: int) -> list[narrow_cases.Case]:
    cases = narrow_cases.cases_of(seed, draws)
    names = matching([case.name for case in cases], patterns)
    return [case for case in cases if case.name in names]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("routines", nargs="*", help="names, or patterns such as '?getrf*'")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--in-kernels", action="store_true", help="time calls in kernels, beside plain loops"
    )
    kind.add_argument(
        "--spectra", action="store_true", help="time the spectral and indefinite routines"
    )
    kind.add_argument(
        "--sparse", action="store_true", help="time the sparse routines, also on any FILE.mtx"
    )
    kind.add_argument("--low-precision", action="store_true", help="time matmul and its kin")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, help="shapes for each routine: 3, or in kernels 1")
    parser.add_argument("--list", action="store_true", help="print the cases, and run none")
    parser.add_argument("--output", type=Path, help="a new CSV file for all the times")
    parser.add_argument("--write-programs", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.output and (options.output.exists() or not options.output.parent.is_dir()):
        parser.error(f"--output must name a new file in an existing folder, not {options.output}")
    if options.draws is None:
        options.draws = 1 if options.in_kernels else 3
    return options


def write_programs(folder: Path, programs: list[Program]) -> None:
    """The build takes every source in the folder."""
    files = dict(file for program in programs for file in files_of(program))
    write_files(folder, files.items())
    for path in folder.glob("*.cpp"):
        if path.name not in files:
            path.unlink()


def measure(options: argparse.Namespace, cases: list[Case], programs: list[Program]) -> int:
    import cupy  # which --list does not need
    from in_kernels import races_of
    from libraries import Unsupported
    from racing import WrongResult, host_race, run
    from spectral_races import race_of

    library, folder = f"{options.build}/lib/libmgpu_host.so", options.build / "in_kernels"
    races = [(race_of if options.spectra else host_race)(library, case) for case in cases]
    races += [race for program in programs for race in races_of(library, folder, program)]
    timings: list[Timing] = []
    count = len(races)
    while races:
        race = races.pop(0)  # which frees the last one's arrays
        cupy.get_default_memory_pool().free_all_blocks()  # or a peer's workspace starves mgpu
        try:
            timings.append(Timing(race.family, race.name, race.case.description, *run(race)))
        except (WrongResult, Unsupported, MemoryError) as error:
            case = f"{race.family}: {race.name} {race.case.description}"
            print(f"{case}: {error}", file=sys.stderr, flush=True)
    return report(options, timings, count - len(timings), count)


def measure_each(
    options: argparse.Namespace, cases: list[OwnCase], timings_of: Callable[[OwnCase], list[Timing]]
) -> int:
    import cupy
    from libraries import Unsupported
    from racing import WrongResult

    timings: list[Timing] = []
    failed = 0
    for case in cases:
        if cupy.get_default_memory_pool().free_bytes() > 8 << 30:  # which would starve mgpu
            cupy.get_default_memory_pool().free_all_blocks()
        try:
            timings += timings_of(case)
        except (WrongResult, Unsupported, MemoryError) as error:
            print(f"{case.name} {case.description}: {error}", file=sys.stderr, flush=True)
            failed += 1
    return report(options, timings, failed, len(cases))


def measure_sparse(options: argparse.Namespace, cases: list[sparse_cases.Case]) -> int:
    from sparse.timing import timings_of

    library = f"{options.build}/lib/libmgpu_host.so"
    return measure_each(options, cases, lambda case: timings_of(library, case))


def measure_narrow(options: argparse.Namespace, cases: list[narrow_cases.Case]) -> int:
    from narrow.timing import timings_of

    return measure_each(options, cases, lambda case: timings_of(options.build, case))


def report(options: argparse.Namespace, timings: list[Timing], failed: int, count: int) -> int:
    if options.output:
        write_timings(options.output, timings)
    print("\n".join(summary(timings)))
    if failed:
        print(f"\n{failed} of {count} cases failed.", file=sys.stderr)
    return 1 if failed else 0


def main() -> int:
    options = parse_options()
    choice = options.routines, options.seed, options.draws
    if options.sparse:
        sparse = chosen_sparse_cases(*choice)
        for each in sparse if options.list else []:
            print(each.name, each.description, f"entries={each.shape.entries}")
        return 0 if options.list or options.write_programs else measure_sparse(options, sparse)
    if options.low_precision:
        narrow = chosen_narrow_cases(*choice)
        for product in narrow if options.list else []:
            print(product.name, product.description)
        return 0 if options.list or options.write_programs else measure_narrow(options, narrow)
    programs = chosen_programs(*choice) if options.in_kernels else []
    cases = [] if options.in_kernels else chosen_cases(*choice, options.spectra)
    if options.list:
        for case in cases:
            print(case.name, case.description)
        for program in programs:
            for site in program.sites:
                print(program.small.routine.name, site, program.case_at(site).description)
    elif options.write_programs:
        write_programs(options.build / "in_kernels", programs)
    else:
        return measure(options, cases, programs)
    return 0


if __name__ == "__main__":
    sys.exit(main())
