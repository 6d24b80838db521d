"""Draws the sweep's cases from the table of routines and a seed."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from layouts import Layout, Values, evaluate, layout_of
from table import Argument, Kind, Routine, Row, Use

ORTHOGONAL = ("geqrf", "orgqr", "ormqr", "gelqf", "orglq", "ormlq", "gels")
SHORTEST, LONGEST = 30e-6, 1.0  # seconds, by the estimate below
MOST_BYTES = 3 << 30
LETTERS = {
    "Layout": "C",
    "Triangle": "UL",
    "Part": "ULA",
    "Diagonal": "NU",
    "Side": "LR",
    "Norm": "M1IF",
}


@dataclass(frozen=True)
class Case:
    routine: Routine
    batch: str  # strided, grouped, or empty for one problem
    count: int
    values: Values

    @property
    def name(self) -> str:
        suffix = {"": "", "strided": "_batch_strided", "grouped": "_batch"}[self.batch]
        return self.routine.name + suffix

    @property
    def arrays(self) -> list[Argument]:
        return [
            a for a in self.routine.row.arguments if a.shape and a.use is not Use.WITH_WORKSPACE
        ]

    @property
    def element_bytes(self) -> int:
        precision = self.routine.precision
        return (8 if precision.real == "double" else 4) * (2 if precision.is_complex else 1)

    @property
    def description(self) -> str:
        shown = {
            name: value
            for name, value in self.values.items()
            if isinstance(value, (int, str)) and not (name.startswith("inc") and value == 1)
        }
        shown |= {"count": self.count} if self.batch else {}
        return " ".join(f"{name}={value}" for name, value in shown.items())

    def layout(self, array: Argument | str) -> Layout:
        found = next(each for each in self.arrays if array in (each, each.name))
        return layout_of(self.routine.row, found, self.values)

    def bytes_touched(self) -> int:
        return (
            self.count
            * self.element_bytes
            * sum(
                self.layout(array).elements * (1 if array.is_input else 2) for array in self.arrays
            )
        )


def family_of(row: Row, batch: str, precision: str) -> str:
    if batch:
        return "Batches"
    if row.key == "gemm":
        return f"{precision}gemm"
    if row.title.endswith("3"):
        return "Other level 3"
    if row.domain == "blas":
        return "Levels 1 and 2"
    if row.key[:2] in ("gb", "pb", "gt", "pt"):
        return "Banded solvers"
    if row.key.startswith("la"):
        return "Auxiliary"
    return "QR" if row.key in ORTHOGONAL else "LU and Cholesky"


def is_swept(row: Row) -> bool:
    return row.domain != "sparse" and not row.title.startswith(("Spectra", "Indefinite"))


def log_uniform(draw: random.Random, least: float, most: float) -> float:
    return least * math.pow(most / least, draw.random())


def letters_of(routine: Routine, option: Argument) -> str:
    if option.type in LETTERS:
        return LETTERS[option.type]
    check = routine.row.checks.get(option.name, "")
    if not routine.precision.is_complex or "!(is_complex" in check:
        return "NT"
    return "NC" if "adjoint" in check else "NNTC"


def estimated_seconds(case: Case) -> float:
    """What a good library would take on a large GPU. It only sets the sizes."""
    row, values = case.routine.row, case.values
    work = case.count * evaluate(row.cost, values) * (4 if case.routine.precision.is_complex else 1)
    family = family_of(row, case.batch, "")
    dependent_steps = min(values.get("m", math.inf), values.get("n", 0))
    if family == "Banded solvers" or row.key == "tbsv":
        return float(work / 2e9 + dependent_steps * 50e-9)
    waits = dependent_steps * 0.3e-6 if family in ("QR", "LU and Cholesky") else 0
    return float(work / 20e12 + case.bytes_touched() / 2.5e12 + waits)


class Drawer:
    """The choices for one case. Its size is left open, as a scale."""

    def __init__(self, routine: Routine, batch: str, shape: str, draw: random.Random) -> None:
        self.routine, self.batch = routine, batch
        row = routine.row
        is_banded = any("Banded" in argument.shape for argument in row.arguments)
        self.fixed: Values = {}
        self.weights: dict[str, float] = {}
        for argument in (a for a in row.arguments if a.use is Use.ALWAYS and a.name != "layout"):
            name = argument.name
            if argument.kind is Kind.OPTION:
                self.fixed[name] = draw.choice(letters_of(routine, argument))
            elif argument.kind is Kind.SCALAR:
                is_complex = argument.type == "T" and routine.precision.is_complex
                real = draw.uniform(0.5, 1)
                self.fixed[name] = complex(real, draw.uniform(-1, 1)) if is_complex else real
            elif name.startswith("inc"):
                self.fixed[name] = 1 if row.key == "laswp" else draw.choice([1] * 7 + [2])
            elif is_banded and name.startswith("k"):
                self.fixed[name] = round(log_uniform(draw, 1, 200))
            elif argument.kind is Kind.SIZE or name == "k2":
                self.weights[name] = 1
        if "beta" in self.fixed and row.domain == "blas" and draw.random() < 0.5:
            self.fixed["beta"] *= 0
        self.choose_proportions(shape, is_banded, draw)
        self.multiple = draw.choice([1, 8 if batch else 64])
        self.padding = draw.choice([0, 0, 0, 1, 4]) if not batch else 0

    def choose_proportions(self, shape: str, is_banded: bool, draw: random.Random) -> None:
        names = list(self.weights)
        is_recurrence = family_of(self.routine.row, "", "") == "Banded solvers"
        if "nrhs" in names and (shape == "thin" or is_recurrence):
            many = shape == "long" and not self.batch
            self.fixed["nrhs"] = (
                round(log_uniform(draw, 8, 200))
                if many
                else draw.choice([1, 1, 1, 2, 4] if self.batch else [1, 1, 3, 16])
            )
            del self.weights["nrhs"]
        elif len(names) < 2 or is_banded or (self.batch and self.routine.row.key == "getrf"):
            return
        elif shape == "thin":
            name = draw.choice(names)
            self.fixed[name] = round(log_uniform(draw, 1, 8 if self.batch else 64))
            del self.weights[name]
        elif shape == "long":
            self.weights[draw.choice(names)] = log_uniform(
                draw, *(2, 4) if self.batch else (8, 500)
            )

    def at(self, scale: float, count: int = 1) -> Case:
        row, values = self.routine.row, dict(self.fixed)
        for name, weight in self.weights.items():
            size = max(1, round(scale * weight))
            values[name] = size - size % self.multiple if size > self.multiple else size
        sides = sorted(values.get(name, 0) for name in "mn")
        if row.key == "orgqr":
            values["n"], values["m"], values["k"] = *sides, sides[0]
        elif row.key == "orglq":
            values["m"], values["n"], values["k"] = *sides, sides[0]
        elif row.key == "gels" and self.batch:  # which is all that cuBLAS takes
            values["n"], values["m"], values["trans"] = *sides, "N"
        elif row.key == "imatcopy":
            values["lda"], values["ldb"] = (
                values["m"],
                values["m" if values["trans"] == "N" else "n"],
            )
        elif row.key in ("ormqr", "ormlq"):
            values["k"] = min(values["k"], values["m" if values["side"] == "L" else "n"])
        elif row.key == "laswp":
            values["k1"] = 1
        case = Case(self.routine, self.batch, count, values)
        for array in case.arrays:
            if (spacing := row.spacing_of(array)) and spacing.name.startswith("ld"):
                values[spacing.name] = max(1, case.layout(array).line_length) + self.padding
        return case

    def taking(self, seconds: float, order: float) -> Case:
        """A batch has that order, and as many problems as it takes."""

        def fits(case: Case) -> bool:
            sizes = [case.values[name] for name in self.weights]
            longest = 1 << 28 if self.routine.row.title.endswith("1") else 1 << 20
            return (
                estimated_seconds(case) <= seconds
                and case.bytes_touched() <= MOST_BYTES
                and all(case.layout(a).length < MOST_BYTES // 6 for a in case.arrays)
                and max(sizes, default=0) <= longest
                and case.count <= 1 << 20
            )

        def sized(scale: float) -> Case:
            return self.at(order, round(64 * scale)) if self.batch else self.at(scale)

        least, most = 1.0, 2.0**28
        for _ in range(14):
            middle = math.sqrt(least * most)
            least, most = (middle, most) if fits(sized(middle)) else (least, middle)
        return sized(least)


def cases_of(routine: Routine, seed: int, draws: int) -> Iterator[Case]:
    """Short calls are drawn most, so that a run stays short. gemm is a family of its own."""
    for batch in ("", *routine.row.batches):
        for place in range(draws * (4 if routine.row.key == "gemm" and not batch else 1)):
            draw = random.Random(f"{seed} {routine.name} {batch} {place}")
            drawer = Drawer(routine, batch, ("square", "long", "thin")[place % 3], draw)
            is_bound_by_memory = (
                batch or routine.row.domain == "blas" and "3" not in routine.row.title
            )
            longest = 2e-3 if is_bound_by_memory else LONGEST
            seconds = SHORTEST * math.pow(longest / SHORTEST, draw.random() ** 2.5)
            yield drawer.taking(seconds, log_uniform(draw, 3, 200))
