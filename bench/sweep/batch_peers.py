"""The peers of the batches."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from ways import Peer, Way, copy_of, diagonals, in_turn, one_call

if TYPE_CHECKING:
    from libraries import Step, Toolkit


def gtsv_batch(kit: Toolkit) -> list[Way]:
    """cuSPARSE does not pivot here, and takes one right-hand side at a time."""
    n, b = kit.values["n"], kit.arrays["b"]
    spread = [kit.empty(b.size).reshape(b.shape) for _ in range(3)]
    for to, diagonal in zip(spread, diagonals(kit)):
        to[:, :n] = diagonal
    work, _ = kit.workspace(
        "cusparse?gtsv2StridedBatch_bufferSizeExt", n, *spread, "b count", b.shape[1]
    )
    return [
        Way(
            "cusparse gtsv2StridedBatch",
            [
                kit.call(
                    "cusparse?gtsv2StridedBatch",
                    n,
                    *spread,
                    b[:, first:],
                    "count",
                    b.shape[1],
                    work,
                )
                for first in range(0, b.shape[1], kit.values["ldb"])
            ],
        )
    ]


def batched(kit: Toolkit, name: str, arguments: str) -> Step:
    """For cuBLAS's routines with a status in host memory."""
    return kit.call(f"cublas?{name}Batched", arguments, ctypes.byref(ctypes.c_int()), "count")


def getrf_batch(kit: Toolkit) -> Step:
    return kit.call("cublas?getrfBatched", "n list_a lda ipiv info count")


def getrs_batch(kit: Toolkit) -> Step:
    trans = "trans" if "trans" in kit.values else "Transpose.N"
    return batched(kit, "getrs", f"{trans} n nrhs list_a lda ipiv list_b ldb")


def getri_batch(kit: Toolkit) -> list[Way]:
    a = kit.arrays["a"]
    kit.arrays["x"] = x = a.copy()
    return [
        Way(
            "cublas getriBatched",
            [kit.call("cublas?getriBatched", "n list_a lda ipiv list_x lda info count")],
            kit.copy(a, x),
        )
    ]


def potrs_batch(kit: Toolkit) -> list[Way]:
    order = ("Transpose.N", "Transpose.H")[:: 1 if kit.values["uplo"] == "L" else -1]
    ways = [
        Way(
            "cublas trsmBatched",
            [
                kit.call(
                    "cublas?trsmBatched",
                    f"Side.L uplo {trans} Diagonal.N n nrhs 1 list_a lda list_b ldb count",
                )
                for trans in order
            ],
        )
    ]
    if kit.values["nrhs"] == 1:
        ways += one_call("cusolverDn?potrsBatched", "uplo n nrhs list_a lda list_b ldb info count")(
            kit
        )
    return ways


def rank_update_batch(kit: Toolkit) -> list[Way]:
    """By gemm, which forms both triangles."""
    is_hermitian, values = kit.case.routine.row.key == "herk", kit.values
    mirror = "Transpose.C" if is_hermitian else "Transpose.T"
    options = f"Transpose.N {mirror}" if values["trans"] == "N" else f"{mirror} Transpose.N"
    product = kit.call(
        "cublas?gemmStridedBatched",
        f"{options} n n k",
        kit.element(values["alpha"]),
        "a lda stride_a a lda stride_a",
        kit.element(values["beta"]),
        "c ldc stride_c count",
    )

    def finish() -> None:
        if is_hermitian:
            diagonal = kit.arrays["c"][:, :: values["ldc"] + 1]
            diagonal[:] = diagonal.real.copy()

    return [Way("cublas gemmStridedBatched", [product], finish)]


def gels_batch(kit: Toolkit) -> Step:
    status = ctypes.byref(ctypes.c_int())
    return kit.call(
        "cublas?gelsBatched", "trans m n nrhs list_a lda list_b ldb", status, "info count"
    )


def by_the_bytes(kit: Toolkit) -> list[Way]:
    key, values = kit.case.routine.row.key, kit.values

    def view(name: str) -> Any:
        """Indexed by problem, and then by element, or by column and row."""
        layout = kit.case.layout(name)
        if layout.is_vector:
            return kit.arrays[name][:, :: layout.spacing]
        return kit.arrays[name].reshape(-1, layout.cols, layout.spacing)[:, :, : layout.rows]

    def finish() -> None:
        x = view("x")
        if key.startswith("scal"):
            x *= values["alpha"]
        elif key == "dgmm":
            view("c")[:] = view("a") * (x[:, None] if values["side"] == "L" else x[:, :, None])
        elif key.startswith("dot"):
            kit.arrays["result"][:, 0] = ((x.conj() if key == "dotc" else x) * view("y")).sum(
                axis=1
            )
        elif key.startswith("ger"):
            y = view("y").conj() if key == "gerc" else view("y")
            view("a")[:] += values["alpha"] * y[:, :, None] * x[:, None]
        else:
            view("y")[:] = x if key == "copy" else view("y") + values["alpha"] * x

    moved = kit.case.bytes_touched()  # which counts each output as read and written
    if key in ("copy", "dgmm"):
        output = kit.case.layout("y" if key == "copy" else "c")
        moved -= kit.case.count * kit.case.element_bytes * output.elements
    if kit.case.batch == "grouped":
        moved += kit.case.count * len(kit.case.arrays) * ctypes.sizeof(ctypes.c_void_p)
    if key.startswith("dot"):
        moved += kit.arrays["result"].nbytes
    return [copy_of(kit, moved // 2, finish)]


GROUPED: dict[str, Peer] = {
    **dict.fromkeys("axpy scal scal_by_real copy dot dotc ger gerc dgmm".split(), by_the_bytes),
    "gemv": one_call(
        "cublas?gemvBatched", "trans m n alpha list_a lda list_x incx beta list_y incy count"
    ),
    "gemm": one_call(
        "cublas?gemmBatched",
        "transa transb m n k alpha list_a lda list_b ldb beta list_c ldc count",
    ),
    "syrk": rank_update_batch,
    "herk": rank_update_batch,
    "trsm": one_call(
        "cublas?trsmBatched", "side uplo transa diag m n alpha list_a lda list_b ldb count"
    ),
    "getrf": in_turn("cublas getrfBatched", getrf_batch),
    "getrs": in_turn("cublas getrsBatched", getrs_batch),
    "getri": getri_batch,
    "potrf": one_call("cusolverDn?potrfBatched", "uplo n list_a lda info count"),
    "potrs": potrs_batch,
    "gels": in_turn("cublas gelsBatched", gels_batch),
}
STRIDED: dict[str, Peer] = {
    **GROUPED,
    "gemv": one_call(
        "cublas?gemvStridedBatched",
        "trans m n alpha a lda stride_a x incx stride_x beta y incy stride_y count",
    ),
    "gemm": one_call(
        "cublas?gemmStridedBatched",
        "transa transb m n k alpha a lda stride_a b ldb stride_b beta c ldc stride_c count",
    ),
    "gesv": in_turn("cublas getrfBatched and getrsBatched", getrf_batch, getrs_batch),
    "gtsv": gtsv_batch,
    "geqrf": in_turn(
        "cublas geqrfBatched", lambda kit: batched(kit, "geqrf", "m n list_a lda list_tau")
    ),
}
