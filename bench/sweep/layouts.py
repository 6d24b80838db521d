"""Evaluates the C++ of a row, its cost and the shapes of its arrays, for one call's values."""

import re
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

from table import Argument, Row

Values = dict[str, Any]  # sizes, spacings and scalars by name, and options as LAPACK's letters

FUNCTIONS = {
    "min": min,
    "max": max,
    "Offset": int,
    "is_left": lambda side: side == "L",
    "is_plain": lambda trans: trans == "N",
    "transposition": lambda trans: trans,
}


@cache
def compiled(expression: str) -> CodeType:
    for choice in (r"(?<=\()((?:\w+\(\w+\))) \? (\w+) : (\w+)", r"^([^?]+) \? ([^:]+) : (.+)$"):
        expression = re.sub(choice, r"(\2) if \1 else (\3)", expression)
    code: CodeType = compile(expression, "a row", "eval")
    return code


def evaluate(expression: str, values: Values) -> Any:
    return eval(compiled(expression), FUNCTIONS, values)


@dataclass(frozen=True)
class Layout:
    """A column-major array. Only the elements between two diagonals belong to it."""

    kind: str  # as in frontends/call/shapes.hpp
    rows: int
    cols: int
    below: int
    above: int
    spacing: int  # the leading dimension or increment

    @property
    def is_vector(self) -> bool:
        return self.kind in ("List", "Strided", "Ascending")

    @property
    def line_length(self) -> int:
        return self.below + self.above + 1 if "Banded" in self.kind else self.rows

    @property
    def length(self) -> int:
        if self.kind == "Packed":
            return self.rows * (self.rows + 1) // 2
        return max(1, self.spacing * (self.rows if self.is_vector else self.cols))

    @property
    def elements(self) -> int:
        def corner(side: int, lines: int) -> int:
            lines = max(0, min(lines, side))
            return lines * (2 * side - lines + 1) // 2

        return (
            self.rows * self.cols
            - corner(self.rows - 1 - self.below, self.cols)
            - corner(self.cols - 1 - self.above, self.rows)
        )

    def index(self, i: Any, j: Any) -> Any:
        if self.kind == "Packed":
            return i + j * (j + 1 if self.below == 0 else 2 * self.rows - j - 1) // 2
        return i + j * self.spacing + (self.above - j if "Banded" in self.kind else 0)


# The sweep asks for thin singular vectors, and always gives room for vectors.
SPECTRAL_SHAPES = {
    "z": "General(n, iu)", "u": "General(m, n)", "vt": "General(n, n)", "vl": "List(1)",
    "vr": "General(n, n)", "ifail": "List(n)", "isuppz": "List(2 * n)", "superb": "List(n)",
}


def layout_of(row: Row, array: Argument, values: Values) -> Layout:
    shape = array.shape
    if row.title == "Spectra":
        shape, values = SPECTRAL_SHAPES.get(array.name, shape), {"iu": values["n"]} | values
    kind, inside = shape.removesuffix(")").split("(", 1)
    if kind == "InPlace":  # which the sweep draws without padding
        kind, inside = "List", "m * n"
    parts = [evaluate(part, values) for part in re.split(r", (?![^(]*\))", inside)]
    sizes = [part for part in parts if not isinstance(part, str)]
    letter = next((part for part in parts if isinstance(part, str)), "N")
    is_square = kind in ("Triangular", "Packed") or "Half" in kind
    rows, cols = sizes[0], sizes[0] if is_square else sizes[1] if len(sizes) > 1 else 1
    if kind == "General" and letter != "N":
        rows, cols = cols, rows
    below, above = sizes[2:] or (sizes[1:] * 2 if "Half" in kind else (rows, cols))
    spacing = row.spacing_of(array)
    return Layout(
        kind,
        max(rows, 0),
        cols,
        0 if letter == "U" else below,
        0 if letter == "L" else above,
        values.get(spacing.name, 1) if spacing else 1,
    )
