"""The peers of QR, LQ and least squares. NVIDIA has no LQ, which is the QR of the adjoint."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ways import Peer, Way, in_turn, solver

if TYPE_CHECKING:
    from libraries import Step, Toolkit


def orthogonal(kit: Toolkit, name: str) -> str:
    return "un" + name[2:] if kit.is_complex else name


def gels(kit: Toolkit) -> list[Way]:
    """A wide matrix is transposed first."""
    m, n, nrhs = (kit.values[name] for name in ("m", "n", "nrhs"))
    rows, cols, steps = max(m, n), min(m, n), []
    a, lda, tau = kit.arrays["a"], kit.values["lda"], kit.empty(cols)
    if m < n:
        a, lda = kit.empty(m * n), n
        steps.append(adjoint(kit, n, m, ["a lda"], [a, lda]))
    work = kit.workspace("cusolverDn?geqrf_bufferSize", rows, cols, a, lda)
    steps.append(kit.call("cusolverDn?geqrf", rows, cols, a, lda, tau, *work, "info"))

    def reflect(trans: str) -> Step:
        return solver(
            kit, orthogonal(kit, "ormqr"), f"Side.L {trans}", rows, nrhs, cols, a, lda, tau, "b ldb"
        )

    def solve(trans: str) -> Step:
        return kit.call(
            "cublas?trsm_v2",
            f"Side.L Triangle.U {trans} Diagonal.N",
            cols,
            nrhs,
            "1",
            a,
            lda,
            "b ldb",
        )

    if (m < n) != (kit.values["trans"] == "N"):
        steps += [reflect("Transpose.H"), solve("Transpose.N")]
    else:
        rest = kit.arrays["b"].reshape(nrhs, -1)[:, cols:rows]
        steps += [solve("Transpose.H"), lambda: rest.fill(0), reflect("Transpose.N")]
    return [Way("cusolver geqrf and ormqr, and trsm", steps)]


def adjoint(kit: Toolkit, rows: int, cols: int, source: list[Any], to: list[Any]) -> Step:
    """`to` has that shape. Each list is an array and its leading dimension."""
    return kit.call(
        "cublas?geam", "Transpose.H Transpose.N", rows, cols, "1", *source, "0", *to, *to
    )


def on_adjoint(kit: Toolkit, name: str, work: Callable[[list[Any]], Step]) -> list[Way]:
    layout = kit.case.layout("a")
    copy = [kit.empty(layout.rows * layout.cols), layout.cols]
    steps = [adjoint(kit, layout.cols, layout.rows, ["a lda"], copy), work(copy)]
    if name != "ormqr":
        steps.append(adjoint(kit, layout.rows, layout.cols, copy, ["a lda"]))
    return [Way(f"cusolver {name} of the adjoint", steps)]


def gelqf(kit: Toolkit) -> list[Way]:
    def factor(copy: list[Any]) -> Step:
        work = kit.workspace("cusolverDn?geqrf_bufferSize", "n m", *copy)
        return kit.call("cusolverDn?geqrf", "n m", *copy, "tau", *work, "info")

    return on_adjoint(kit, "geqrf", factor)


def orglq(kit: Toolkit) -> list[Way]:
    name = orthogonal(kit, "orgqr")
    return on_adjoint(kit, "orgqr", lambda copy: solver(kit, name, "n m k", *copy, "tau"))


def ormlq(kit: Toolkit) -> list[Way]:
    name, trans = orthogonal(kit, "ormqr"), "H" if kit.values["trans"] == "N" else "N"
    sizes = f"side Transpose.{trans} m n k"
    return on_adjoint(kit, "ormqr", lambda copy: solver(kit, name, sizes, *copy, "tau c ldc"))


QR_AND_LQ: dict[str, Peer] = {
    "geqrf": in_turn(
        "cusolver geqrf", lambda kit: solver(kit, "geqrf", "m n a lda tau", query="m n a lda")
    ),
    "orgqr": in_turn(
        "cusolver orgqr", lambda kit: solver(kit, orthogonal(kit, "orgqr"), "m n k a lda tau")
    ),
    "ormqr": in_turn(
        "cusolver ormqr",
        lambda kit: solver(kit, orthogonal(kit, "ormqr"), "side trans m n k a lda tau c ldc"),
    ),
    "gelqf": gelqf,
    "orglq": orglq,
    "ormlq": ormlq,
    "gels": gels,
}
