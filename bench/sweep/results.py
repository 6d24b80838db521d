"""The record of a sweep, and its summary by family."""

import csv
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

COLUMNS = ["family", "routine", "case", "mgpu_ms", "peer", "peer_ms"]


@dataclass(frozen=True)
class Timing:
    family: str
    routine: str
    case: str
    mgpu_ms: float
    peer: str
    peer_ms: float

    @property
    def ratio(self) -> float:
        return self.peer_ms / self.mgpu_ms


def write_timings(path: Path, timings: list[Timing]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [
                COLUMNS,
                *(
                    [t.family, t.routine, t.case, f"{t.mgpu_ms:.4g}", t.peer, f"{t.peer_ms:.4g}"]
                    for t in timings
                ),
            ]
        )


def read_timings(path: Path) -> list[Timing]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if any(row)]
    if rows[:1] != [COLUMNS]:
        raise ValueError(f"it does not start with {','.join(COLUMNS)}")
    return [
        Timing(family, routine, case, float(ours), peer, float(theirs))
        for family, routine, case, ours, peer, theirs in rows[1:]
    ]


def mean_ratio(timings: list[Timing]) -> float:
    return statistics.geometric_mean(timing.ratio for timing in timings)


def by_family(timings: list[Timing]) -> list[list[Timing]]:
    """The slowest family comes first, and in each the slowest case."""
    families: dict[str, list[Timing]] = {}
    for timing in sorted(timings, key=lambda each: each.ratio):
        families.setdefault(timing.family, []).append(timing)
    return sorted(families.values(), key=mean_ratio)


def summary(timings: list[Timing], worst: int = 5) -> Iterator[str]:
    yield "A ratio is the peer's time over mgpu's."
    for family in by_family(timings):
        mean = mean_ratio(family)
        yield f"\n{family[0].family}: {len(family)} cases, geometric mean {mean:.2f}"
        for each in family[:worst]:
            yield (
                f"  {each.ratio:5.2f}  {each.routine} {each.case}: {each.mgpu_ms:.3g} ms, "
                f"{each.peer} {each.peer_ms:.3g} ms"
            )
