"""The peers of the extensions of BLAS."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ways import Peer, Way, one_call

if TYPE_CHECKING:
    from libraries import Step, Toolkit


def axpby(kit: Toolkit) -> list[Way]:
    steps = [
        kit.call("cublas?scal_v2", "n beta y incy"),
        kit.call("cublas?axpy_v2", "n alpha x incx y incy"),
    ]
    ways = [Way("cublas scal and axpy", steps)]
    if kit.values["incx"] == kit.values["incy"] == 1:
        ways += one_geam(
            kit.call("cublas?geam", "Transpose.N Transpose.N n", 1, "alpha x n beta y n y n")
        )
    return ways


def one_geam(step: Step) -> list[Way]:
    return [Way("cublas geam", [step])]


def scaled_copy(kit: Toolkit, source: str, to: Any) -> Step:
    sizes = "m n" if kit.values["trans"] == "N" else "n m"
    return kit.call(
        "cublas?geam", f"trans Transpose.N {sizes} alpha {source} lda 0", to, "ldb", to, "ldb"
    )


def imatcopy(kit: Toolkit) -> list[Way]:
    array = kit.arrays["ab"]
    if kit.values["trans"] == "N":
        return one_geam(scaled_copy(kit, "ab", array))
    copy = kit.empty(array.size)
    return [Way("cublas geam and a copy", [scaled_copy(kit, "ab", copy), kit.copy(array, copy)])]


def gemm3m(kit: Toolkit) -> list[Way]:
    arguments = "transa transb m n k alpha a lda b ldb beta c ldc"
    return one_call("cublas?gemm3m", arguments)(kit) + one_call("cublas?gemm_v2", arguments)(kit)


EXTENSIONS: dict[str, Peer] = {
    "axpby": axpby,
    "omatcopy": lambda kit: one_geam(scaled_copy(kit, "a", "b")),
    "imatcopy": imatcopy,
    "omatadd": one_call("cublas?geam", "transa transb m n alpha a lda beta b ldb c ldc"),
    "dgmm": one_call("cublas?dgmm", "side m n a lda x incx c ldc"),
    "gemm3m": gemm3m,
}
