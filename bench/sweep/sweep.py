"""Times every dense host call beside NVIDIA's libraries, on shapes drawn from a seed."""

import argparse
import sys
from fnmatch import fnmatch
from pathlib import Path

from drawing import Case, cases_of, family_of, is_swept
from results import Timing, summary, write_timings
from table import read_table


def chosen_cases(patterns: list[str], seed: int, draws: int) -> list[Case]:
    cases = [
        case
        for row in read_table(Path(__file__).parents[2])
        if is_swept(row)
        for routine in row.routines
        for case in cases_of(routine, seed, draws)
    ]
    for pattern in patterns:
        if not any(fnmatch(case.name, pattern) for case in cases):
            sys.exit(f"No routine matches '{pattern}'; --list shows the cases.")
    return [case for case in cases if any(fnmatch(case.name, each) for each in patterns or ["*"])]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    parser.add_argument("library", help=argparse.SUPPRESS)
    parser.add_argument("routines", nargs="*", help="names, or patterns such as '?getrf*'")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, default=3, help="shapes for each routine")
    parser.add_argument("--list", action="store_true", help="print the cases, and run none")
    parser.add_argument("--output", type=Path, help="a new CSV file for all the times")
    options = parser.parse_intermixed_args()
    if options.output and (options.output.exists() or not options.output.parent.is_dir()):
        parser.error(f"--output must name a new file in an existing folder, not {options.output}")
    cases = chosen_cases(options.routines, options.seed, options.draws)
    if options.list:
        print("\n".join(f"{case.name} {case.description}" for case in cases))
        return 0

    from libraries import Unsupported
    from racing import WrongResult, race  # these need CuPy, which --list does not

    timings: list[Timing] = []
    for case in cases:
        try:
            family = family_of(case.routine.row, case.batch, case.routine.precision.letter)
            timings.append(
                Timing(family, case.name, case.description, *race(options.library, case))
            )
        except (WrongResult, Unsupported, MemoryError) as error:
            print(f"{case.name} {case.description}: {error}", file=sys.stderr, flush=True)
    if options.output:
        write_timings(options.output, timings)
    print("\n".join(summary(timings)))
    if failed := len(cases) - len(timings):
        print(f"\n{failed} of {len(cases)} cases failed.", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
