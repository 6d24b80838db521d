"""Times one low-precision case beside its peer, and checks the results of both."""

import statistics
from pathlib import Path

from libraries import Step, Unsupported
from narrow.arrays import Operands
from narrow.calls import by_mgpu, peer_of
from narrow.cases import Case
from racing import milliseconds_of
from results import Timing

ROUNDS, BURST_MILLISECONDS = 5, 3
BEYOND_THE_CACHE, MOST_COPIES = 120 << 20, 8


def medians_of(contestants: list[list[Step]], calls: int) -> list[float]:
    """They take turns, since the GPU's clock follows its heat. Each list makes `calls` calls."""
    bursts = [
        steps * max(1, round(BURST_MILLISECONDS / min(milliseconds_of(steps) for _ in range(2))))
        for steps in contestants
    ]
    rounds = [[milliseconds_of(burst) for burst in bursts] for _ in range(ROUNDS)]
    return [
        statistics.median(times) * len(steps) / len(burst) / calls
        for times, steps, burst in zip(zip(*rounds), contestants, bursts)
    ]


def copies_for(case: Case) -> list[Operands]:
    first = Operands.of(case)
    size = first.a.nbytes + first.b.nbytes + first.c.nbytes
    return [first, *(first.copy() for _ in range(min(MOST_COPIES - 1, BEYOND_THE_CACHE // size)))]


def timings_of(build: Path, case: Case) -> list[Timing]:
    copies = copies_for(case)
    ours = [by_mgpu(build, case, each) for each in copies]  # first, since it may prune A
    names, theirs = zip(*(peer_of(case, each) for each in copies))
    if not theirs[0]:
        raise Unsupported(f"{names[0]} has no algorithm")
    for who, steps in (("mgpu", ours[0]), *((names[0], each) for each in theirs[0])):
        copies[0].c.view("u1").fill(255)
        milliseconds_of(steps)
        copies[0].check(case, who)
    contestants = [[step for steps in each for step in steps] for each in (ours, *zip(*theirs))]
    own, *others = medians_of(contestants, len(copies))
    return [Timing(case.family, case.name, case.description, own, names[0], min(others))]
