"""Reads the table of routines."""

import tomllib
from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Kind(Enum):
    LAYOUT = "layout"
    TRANSPOSE = "transpose"
    INT = "int"
    SCALAR = "scalar"
    INPUT = "input"
    OUTPUT = "output"
    INT_INPUT = "int_input"
    INT_OUTPUT = "int_output"


class Style(Enum):
    CBLAS = "cblas"
    LAPACKE = "lapacke"
    MGPU = "mgpu"


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind


@dataclass(frozen=True)
class Precision:
    letter: str
    element: str  # in C++
    c_element: str  # what a pointer points to in C

    @property
    def is_complex(self) -> bool:
        return self.c_element == "void"


PRECISIONS = (
    Precision("s", "float", "float"),
    Precision("d", "double", "double"),
    Precision("c", "Complex<float>", "void"),
    Precision("z", "Complex<double>", "void"),
)


@dataclass(frozen=True)
class Routine:
    family: str
    precision: Precision
    domain: str
    style: Style | None
    arguments: tuple[Argument, ...]
    tuned: bool
    kernels: bool
    group: bool

    @property
    def name(self) -> str:
        return self.precision.letter + self.family

    @property
    def has_info(self) -> bool:
        return self.style is Style.LAPACKE

    @property
    def path(self) -> str:
        return f"{self.domain}/{self.family}"

    def template(self, suffix: str = "") -> str:
        """Its C++ struct, such as Gemm<double> or GemmCall<double>."""
        return f"{self.family.capitalize()}{suffix}<{self.precision.element}>"


def parse_argument(text: str) -> Argument:
    name, kind = text.split(":")
    return Argument(name, Kind(kind))


def read_table(path: Path) -> list[Routine]:
    return [
        Routine(
            family,
            precision,
            row["domain"],
            Style(row["style"]) if "style" in row else None,
            tuple(parse_argument(text) for text in row.get("arguments", "").split()),
            row.get("tuned", False),
            row.get("kernels", False),
            row.get("group", True),
        )
        for family, row in tomllib.loads(path.read_text()).items()
        for precision in PRECISIONS
    ]
