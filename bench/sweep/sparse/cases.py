"""The sparse sweep's matrices and calls, as drawn from a seed."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

KINDS = ["stencil 5", "stencil 7", "stencil 27", "elements", "band", "power law", "dense rows"]
FAMILIES = {
    "csrmv": "csrmv",
    "csrmv with a plan": "csrmv_planned",
    "Other products": "csrmv/T coomv bsrmv csrmm/C csrmm/R csrmm/T",
    "Triangular solves": "csrsv_planned csrsm_planned",
    "Triangular solves with no plan": "csrsv",
    "Transposed triangular solves": "csrsv_planned/T",
    "Sums and products of matrices": "csrgemm csrgemm_values csrgeam",
    "Incomplete factors": "csrilu0_planned csric0_planned",
    "Conversions": "csr_transpose coo2csr csr_sort csr2bsr bsr2csr csr2dense dense2csr",
}
SMALLEST, LARGEST = 5, 8  # powers of ten, of the entries


@dataclass(frozen=True)
class Shape:
    kind: str  # or a Matrix Market file, whose pattern is tiled along the diagonal
    entries: int  # about
    detail: int  # the order of an element's blocks, or half the width of a band
    seed: int
    precision: str

    def with_at_most(self, entries: float) -> "Shape":
        return replace(self, entries=int(min(self.entries, entries)))


@dataclass(frozen=True)
class Case:
    family: str
    routine: str
    variant: str  # T for transposed; C or R for the layout
    shape: Shape
    columns: int
    block: int
    layout: str

    @property
    def name(self) -> str:
        return self.shape.precision + self.routine

    @property
    def description(self) -> str:
        words = [Path(self.shape.kind).stem, *(["transposed"] * (self.variant == "T"))]
        if self.routine.startswith(("csrmm", "csrsm")):
            words += [f"columns={self.columns}"]
        if "bsr" in self.routine:
            words += [f"block={self.block}"]
        if self.routine.startswith(("csrmm", "csrsm")) or "dense" in self.routine:
            words += [f"layout={self.layout}"]
        return " ".join(words)


def cases_of(seed: int, draws: int, files: list[str], precisions: str) -> Iterator[Case]:
    """A kind's draws divide the range of sizes among them. A file has one."""
    for kind in KINDS + files:
        count = draws if kind in KINDS else 1
        for draw in range(count):
            pick = random.Random(f"{seed} {Path(kind).name} {draw}")
            power = SMALLEST + (LARGEST - SMALLEST) * (draw + pick.random()) / count
            detail = pick.randint(2, 4) if kind == "elements" else round(2 ** pick.uniform(0, 5))
            shape = Shape(
                kind, int(10**power), detail, pick.getrandbits(31), pick.choice(precisions)
            )
            for family, calls in FAMILIES.items():
                for routine, _, variant in (call.partition("/") for call in calls.split()):
                    most = 5 if routine.startswith("csrsm") else 8
                    columns, layout = round(2 ** pick.uniform(1, most)), pick.choice("CR")
                    yield Case(
                        family,
                        routine,
                        variant,
                        shape,
                        columns,
                        pick.randint(2, 8),
                        variant if variant in ("C", "R") else layout,
                    )
