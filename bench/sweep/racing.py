"""Times one case beside its peer, and compares their results."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass

import cupy
from drawing import Case, family_of
from libraries import Step, Toolkit, Unsupported, mgpu_call
from operands import Arrays, arrays_for, error_of
from peers import peer_of
from ways import Way

MOST_RUNS, MILLISECONDS_FOR_RUNS = 7, 30
# Such a call would notice the write-back of what the other side left in the cache.
SHORT_MILLISECONDS = 1.0


class WrongResult(Exception):
    pass


@dataclass(frozen=True)
class Race:
    family: str
    name: str
    case: Case
    ways: Callable[[Arrays], list[Way]]  # mgpu's, and then those of its peer
    make_arrays: Callable[[Case], Arrays] = arrays_for
    largest_error: Callable[[Case, Arrays, Arrays], tuple[float, str]] = error_of


def host_race(library: str, case: Case) -> Race:
    def ways(arrays: Arrays) -> list[Way]:
        peer = peer_of(case.routine.row, case.batch)
        assert peer, "tests/bench/sweep_test.py sees to that"
        return [Way("mgpu", [mgpu_call(library, case, arrays)]), *peer(Toolkit(case, arrays))]

    family = family_of(case.routine.row, case.batch, case.routine.precision.letter)
    return Race(family, case.name, case, ways)


def milliseconds_of(steps: list[Step]) -> float:
    start, stop = cupy.cuda.Event(), cupy.cuda.Event()
    cupy.cuda.runtime.deviceSynchronize()
    start.record()
    for step in steps:
        step()
    stop.record()
    stop.synchronize()
    return float(cupy.cuda.get_elapsed_time(start, stop))


@dataclass
class Runner:
    way: Way
    arrays: Arrays
    outputs_before: Arrays

    def milliseconds(self) -> float:
        for name, before in self.outputs_before.items():
            self.arrays[name].data.copy_from_async(before.data, before.nbytes)
        return milliseconds_of(self.way.steps)


def run(race: Race) -> tuple[float, str, float]:
    """mgpu's time in milliseconds, and the name and time of the fastest way of its peer."""
    case = race.case
    arrays = race.make_arrays(case)
    inputs = [array.name for array in case.arrays if array.is_input]
    before = {name: array.copy() for name, array in arrays.items() if name not in inputs}
    runners = [Runner(way, arrays, before) for way in race.ways(arrays)]

    runners[0].milliseconds()
    ours = arrays | {name: arrays[name].copy() for name in before}
    for runner in runners[1:]:
        try:
            runner.milliseconds()
        except Unsupported:
            if len(runners) == 2:
                raise
            runners.remove(runner)
            continue
        runner.way.finish()
        solved = slice(runner.way.problems or None)
        theirs = {name: array[solved] for name, array in arrays.items()}
        if (error := race.largest_error(case, ours, theirs))[0] > 1:
            raise WrongResult(
                f"beside {runner.way.name}, {error[1]} is off by {error[0]:.3g} times the tolerance"
            )

    times: list[list[float]] = [[] for _ in runners]
    for _ in range(MOST_RUNS):
        for runner, own in zip(runners, times):
            if sum(own) < MILLISECONDS_FOR_RUNS:
                first = runner.milliseconds()
                own.append(runner.milliseconds() if first < SHORT_MILLISECONDS else first)
    medians = [statistics.median(own) for own in times]
    for place, runner in enumerate(runners):
        medians[place] *= case.count / (runner.way.problems or case.count)
    best = min(range(1, len(runners)), key=medians.__getitem__)
    return medians[0], runners[best].way.name, medians[best]
