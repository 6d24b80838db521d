"""flang's high-level IR as the text that it prints: an operation on each line."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

VALUE = r"%[\w.$-]+(?:#\d+)?"
_numbers = itertools.count()


def split(listing: str) -> list[str]:
    """At the commas outside brackets."""
    parts, depth = [""], 0
    for character in listing.replace("->", "\0"):
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip().replace("\0", "->") for part in parts]


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def location(line: str) -> str:
    found = re.search(r" loc\(#loc\d*\)$", line)
    return found[0] if found else ""


def mentions(line: str, value: str) -> bool:
    return bool(re.search(re.escape(value) + r"(?![\w.$-])", line))


@dataclass(frozen=True)
class Array:
    """A variable or an expression."""

    value: str
    type: str

    @property
    def _parts(self) -> re.Match[str]:
        parts = re.search(r"(?:array|expr)<((?:[?\d]+x)+)(complex<\w+>|[^>]*)", self.type)
        assert parts, self.type
        return parts

    @property
    def extents(self) -> list[str]:
        return self._parts[1].split("x")[:-1]

    @property
    def element(self) -> str:
        return self._parts[2]

    @property
    def sequence_type(self) -> str:
        return f"!fir.array<{self._parts[1]}{self.element}>"

    @property
    def is_expression(self) -> bool:
        return self.type.startswith("!hlfir.expr")


class Builder:
    """New lines, with the source location of the one that they replace."""

    def __init__(self, model: str) -> None:
        self.lines: list[str] = []
        self._indent, self._location = " " * indentation(model), location(model)

    def add(self, *lines: str) -> None:
        for line in lines:
            self.lines.append(self._indent + line + ("" if line.endswith("{") else self._location))

    def value(self, operation: str, results: int = 1) -> str:
        name = f"%mgpu{next(_numbers)}"
        self.add(f"{name}{f':{results}' if results > 1 else ''} = {operation}")
        return name

    def constant(self, number: int | str, of_type: str = "index") -> str:
        return self.value(f"arith.constant {number} : {of_type}")

    def convert(self, value: str, of_type: str, to_type: str) -> str:
        return self.value(f"fir.convert {value} : ({of_type}) -> {to_type}")

    def shape(self, extents: list[str]) -> str:
        types = ", ".join(["index"] * len(extents))
        result = f"!fir.shape<{len(extents)}>"
        return self.value(f"fir.shape {', '.join(extents)} : ({types}) -> {result}")

    def dimension(self, box: Array, number: int) -> tuple[str, str]:
        """Its extent, and its stride in bytes."""
        each = self.value(f"fir.box_dims {box.value}, {self.constant(number)} : "
                          f"({box.type}, index) -> (index, index, index)", 3)
        return f"{each}#1", f"{each}#2"


class Module:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._declarations: dict[str, str] = {}

    def find(self, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
        """From the last line to the first, so that a repair may add lines at its own."""
        compiled = re.compile(pattern)
        number = len(self.lines)
        while (number := number - 1) >= 0:
            if found := compiled.match(self.lines[number].lstrip()):
                yield number, found

    def definition(self, value: str, user: int) -> int | None:
        """The line that makes a value which the line `user` sees. None for a block's argument."""
        depth = indentation(self.lines[user])
        start = re.compile(re.escape(value.split("#")[0]) + r"(:\d+)? = ")
        for number in range(user - 1, -1, -1):
            line = self.lines[number]
            if line.startswith("  func.func"):
                break
            if not line.lstrip().startswith("^"):  # a block's label stands out to the left
                depth = min(depth, indentation(line))
            if start.match(line, depth):
                return number
        return None

    def rest_of_block(self, first: int) -> range:
        depth = indentation(self.lines[first])
        ends = (n for n in range(first, len(self.lines)) if indentation(self.lines[n]) < depth)
        return range(first + 1, next(ends))

    def users(self, value: str, made: int) -> list[int]:
        """The lines that use the value which the line `made` defines."""
        return [n for n in self.rest_of_block(made) if mentions(self.lines[n], value)]

    def erase(self, number: int) -> None:
        """The other lines keep their numbers."""
        self.lines[number] = " " * indentation(self.lines[number])

    def declare(self, symbol: str, declaration: str) -> None:
        self._declarations[symbol] = declaration

    def text(self) -> str:
        body = "\n".join(self.lines)
        new = "".join(f"  {declaration}\n" for symbol, declaration in self._declarations.items()
                      if f"func.func private @{symbol}(" not in body)
        head, _, tail = body.rpartition("\n}")
        return f"{head}\n{new}}}{tail}" if new else body
