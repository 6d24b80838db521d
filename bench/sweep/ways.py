"""A way to get a routine's result from other libraries, and what the peers share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from libraries import Step, Toolkit


@dataclass(frozen=True)
class Way:
    name: str
    steps: list[Step]
    finish: Step = lambda: None  # not timed: it brings the results into the routine's form
    problems: int = 0  # if it solves only the first few of a batch, whose time is scaled up


Peer = Callable[["Toolkit"], list[Way]]


def in_turn(name: str, *parts: Callable[[Toolkit], Step]) -> Peer:
    return lambda kit: [Way(name, [part(kit) for part in parts])]


def one_call(name: str, arguments: str) -> Peer:
    label = name.replace("Dn?", " ").replace("?", " ")
    return lambda kit: [Way(label, [kit.call(name, arguments)])]


def solver(kit: Toolkit, name: str, arguments: str, *more: Any, query: str = "") -> Step:
    """One of cuSOLVER's routines whose last arguments are work, lwork and info."""
    work = kit.workspace(
        f"cusolverDn?{name}_bufferSize", query or arguments, *(() if query else more)
    )
    return kit.call(f"cusolverDn?{name}", arguments, *more, *work, "info")


def copy_of(kit: Toolkit, count: int, compute: Step) -> Way:
    """For work that the vendor lacks: a copy of so many bytes. CuPy computes the result."""
    copy = kit.copy(kit.empty(count, "u1"), kit.empty(count, "u1"))
    return Way("a copy of the bytes", [copy], compute)


def diagonals(kit: Toolkit) -> list[Any]:
    """As cuSPARSE stores them: each of the full length."""
    padded = [kit.empty(kit.arrays["d"].size).reshape(kit.case.count, -1) for _ in range(3)]
    below = kit.arrays["dl" if "dl" in kit.arrays else "e"][:, : kit.values["n"] - 1]
    padded[0][:, :1], padded[0][:, 1:], padded[1][:] = 0, below, kit.arrays["d"]
    padded[2][:, -1:], padded[2][:, :-1] = 0, kit.arrays.get("du", below.conj())
    return padded
