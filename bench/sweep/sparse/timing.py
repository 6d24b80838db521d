"""Times one sparse case beside each of cuSPARSE's algorithms, and compares their results."""

import statistics
from collections.abc import Callable

import cupy
from libraries import Step, Unsupported
from operands import Array
from racing import MILLISECONDS_FOR_RUNS, MOST_RUNS, WrongResult, milliseconds_of
from results import Timing
from sparse import products, results
from sparse.calls import Contestant, Cusparse
from sparse.cases import Case

RACES: dict[str, Callable[[str, Case], products.Race]] = {
    routine: race
    for race, routines in {
        products.spmv: "csrmv csrmv_planned coomv",
        products.bsrmv: "bsrmv",
        products.spmm: "csrmm",
        products.solve: "csrsv csrsv_planned csrsm_planned",
        products.factor: "csrilu0_planned csric0_planned",
        results.product: "csrgemm csrgemm_values",
        results.add: "csrgeam",
        results.transpose: "csr_transpose",
        results.sort: "coo2csr csr_sort",
        results.to_blocks: "csr2bsr",
        results.from_blocks: "bsr2csr",
        results.dense: "csr2dense dense2csr",
    }.items()
    for routine in routines.split()
}


def median_time(steps: list[Step], reset: Step) -> float:
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < MILLISECONDS_FOR_RUNS:
        reset()
        times.append(milliseconds_of(steps))
    return statistics.median(times)


def first_results(contestant: Contestant) -> list[Array]:
    """Its outputs are spoilt first, so that it cannot pass with those of the one before."""
    for array in contestant.results():
        array.fill(-1)
    contestant.reset()
    for step in contestant.analysis + contestant.steps:
        step()
    return contestant.results()


def compare(ours: Array, theirs: Array, peer: str) -> None:
    is_index = ours.dtype.kind == "i"
    tolerance = 0 if is_index else 256 * float(cupy.finfo(ours.dtype).eps * abs(theirs).max())
    if not (error := float(abs(ours - theirs).max())) <= tolerance:
        raise WrongResult(
            f"beside {peer}, {'an index' if is_index else 'a value'} is off by {error:.3g}"
        )


def timings_of(file: str, case: Case) -> list[Timing]:
    """After the analysis, and with it where either side has one."""
    a, contestants = RACES[case.routine](file, case)
    kit = Cusparse(a.values.dtype)
    ours: list[Array] = []
    times: list[tuple[float, float, str]] = []
    try:
        for contestant in contestants(kit):
            try:
                outputs = first_results(contestant)
            except Unsupported:
                if not times:
                    raise
                continue
            for own, other in zip(ours, outputs):
                compare(own, other, contestant.name)
            ours = ours or [array.copy() for array in outputs]
            alone = median_time(contestant.steps, contestant.reset)
            analysis = (
                median_time(contestant.analysis, contestant.reset) if contestant.analysis else 0
            )
            times.append((alone, alone + analysis, contestant.name))
    finally:
        kit.release()
    if len(times) < 2:
        raise Unsupported("cuSPARSE refuses the call")
    description = f"{case.description} n={a.n} nnz={a.nnz}"
    after, counted = (min(times[1:], key=lambda each: each[place]) for place in (0, 1))
    timings = [Timing(case.family, case.name, description, times[0][0], after[2], after[0])]
    if any(alone != both for alone, both, _ in times):
        family = f"{case.family}, analysis counted"
        timings.append(Timing(family, case.name, description, times[0][1], counted[2], counted[1]))
    return timings
