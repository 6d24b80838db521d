"""The peers of the batches."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING

from ways import Peer, Way, diagonals, in_turn, one_call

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


BATCHES: dict[tuple[str, str], Peer] = {
    ("gemv", "strided"): one_call(
        "cublas?gemvStridedBatched",
        "trans m n alpha a lda stride_a x incx stride_x beta y incy stride_y count",
    ),
    ("gemm", "strided"): one_call(
        "cublas?gemmStridedBatched",
        "transa transb m n k alpha a lda stride_a b ldb stride_b beta c ldc stride_c count",
    ),
    ("gemm", "grouped"): one_call(
        "cublas?gemmBatched",
        "transa transb m n k alpha list_a lda list_b ldb beta list_c ldc count",
    ),
    ("trsm", "strided"): one_call(
        "cublas?trsmBatched", "side uplo transa diag m n alpha list_a lda list_b ldb count"
    ),
    **dict.fromkeys(
        (("getrf", "strided"), ("getrf", "grouped")), in_turn("cublas getrfBatched", getrf_batch)
    ),
    **dict.fromkeys(
        (("getrs", "strided"), ("getrs", "grouped")), in_turn("cublas getrsBatched", getrs_batch)
    ),
    ("gesv", "strided"): in_turn("cublas getrfBatched and getrsBatched", getrf_batch, getrs_batch),
    ("getri", "strided"): getri_batch,
    ("potrf", "strided"): one_call("cusolverDn?potrfBatched", "uplo n list_a lda info count"),
    ("potrs", "strided"): potrs_batch,
    ("gtsv", "strided"): gtsv_batch,
    ("geqrf", "strided"): in_turn(
        "cublas geqrfBatched", lambda kit: batched(kit, "geqrf", "m n list_a lda list_tau")
    ),
}
