"""What a user of NVIDIA's libraries would do for each routine. The fastest way is its peer."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from batch_peers import GROUPED, STRIDED
from extension_peers import EXTENSIONS
from qr_peers import QR_AND_LQ
from table import Row
from ways import Peer, Way, copy_of, diagonals, in_turn, one_call, solver

if TYPE_CHECKING:
    from libraries import Step, Toolkit


def same_routine(kit: Toolkit) -> list[Way]:
    routine = kit.case.routine
    words = [argument.name for argument in routine.row.arguments if argument.name != "layout"]
    name = "cublas" + {"dsdot": "Sdot", "sdsdot": "Sdot"}.get(
        routine.name, routine.name.capitalize()
    )
    on_gpu = bool(routine.row.result) or routine.row.key.endswith("g")
    if routine.row.key == "trmm":
        words += ["b", "ldb"]
    arguments: list[Any] = [" ".join(word for word in words if word != "sb")]
    if routine.row.key == "rotmg":
        y1 = kit.empty(1)
        y1[:] = kit.values["y1"]
        arguments = ["d1 d2 x1", y1, "param"]
    elif routine.row.result:
        arguments.append("result")
    if routine.name == "dsdot":
        arguments[-1] = single = kit.empty(1, "f4")

    def finish() -> None:
        if routine.name == "dsdot":
            kit.arrays["result"][:] = single
        elif routine.row.result:
            kit.arrays["result"] += -1 if routine.row.key == "iamax" else kit.values.get("sb", 0)

    return [Way(name, [kit.call(f"{name}_v2", *arguments, with_results_on_gpu=on_gpu)], finish)]


def gemmtr(kit: Toolkit) -> list[Way]:
    rest = "n k alpha a lda b ldb beta c ldc"
    ways = [Way("cublas gemm", [kit.call("cublas?gemm_v2", "transa transb n", rest)])]
    if {kit.values["transa"], kit.values["transb"]} == {"N", "T"}:
        ways.append(Way("cublas syrkx", [kit.call("cublas?syrkx", "uplo transa", rest)]))
    return ways


def getrf(kit: Toolkit) -> Step:
    arguments = f"{'m' if 'm' in kit.values else 'n'} n a lda"
    work, _ = kit.workspace("cusolverDn?getrf_bufferSize", arguments)
    return kit.call("cusolverDn?getrf", arguments, work, "ipiv info")


def getrs(kit: Toolkit) -> Step:
    trans = "trans" if "trans" in kit.values else "Transpose.N"
    return kit.call("cusolverDn?getrs", trans, "n nrhs a lda ipiv b ldb info")


def potrf(kit: Toolkit) -> Step:
    return solver(kit, "potrf", "uplo n a lda")


def potrs(kit: Toolkit) -> Step:
    return kit.call("cusolverDn?potrs", "uplo n nrhs a lda b ldb info")


def on_identity(kit: Toolkit, name: str, solve: Callable[[Any], Step]) -> Way:
    """The time includes that to make the identity, and to copy the inverse back."""
    x, lda = kit.empty(kit.arrays["a"].size), kit.values["lda"]
    diagonal = x[:: lda + 1][: kit.values["n"]]
    return Way(
        f"{name} on the identity",
        [
            lambda: x.data.memset_async(0, x.nbytes),
            lambda: diagonal.fill(1),
            solve(x),
            kit.copy(kit.arrays["a"], x),
        ],
    )


def getri(kit: Toolkit) -> list[Way]:
    return [
        on_identity(
            kit,
            "cusolver getrs",
            lambda x: kit.call("cusolverDn?getrs", "Transpose.N n n a lda ipiv", x, "lda info"),
        )
    ]


def potri(kit: Toolkit) -> list[Way]:
    return [
        Way("cusolver potri", [solver(kit, "potri", "uplo n a lda")]),
        on_identity(
            kit,
            "cusolver potrs",
            lambda x: kit.call("cusolverDn?potrs", "uplo n n a lda", x, "lda info"),
        ),
    ]


def trtri(kit: Toolkit) -> list[Way]:
    wide = ctypes.c_int64
    data_type = {"f4": 0, "f8": 1, "c8": 4, "c16": 5}[kit.dtype]
    matrix = ["uplo diag", wide(kit.values["n"]), data_type, "a", wide(kit.values["lda"])]
    on_gpu, on_host = ctypes.c_size_t(), ctypes.c_size_t()
    kit.call("cusolverDnXtrtri_bufferSize", *matrix, ctypes.byref(on_gpu), ctypes.byref(on_host))()
    direct = kit.call(
        "cusolverDnXtrtri",
        *matrix,
        kit.empty(on_gpu.value, "u1"),
        on_gpu,
        ctypes.create_string_buffer(on_host.value + 1),
        on_host,
        "info",
    )
    return [
        Way("cusolver trtri", [direct]),
        on_identity(
            kit,
            "cublas trsm",
            lambda x: kit.call(
                "cublas?trsm_v2", "Side.L uplo Transpose.N diag n n 1 a lda", x, "lda"
            ),
        ),
    ]


def trtrs(kit: Toolkit) -> list[Way]:
    ways = [
        Way(
            "cublas trsm",
            [kit.call("cublas?trsm_v2", "Side.L uplo trans diag n nrhs 1 a lda b ldb")],
        )
    ]
    if kit.values["nrhs"] == 1:
        ways.append(
            Way("cublas trsv", [kit.call("cublas?trsv_v2", "uplo trans diag n a lda b", 1)])
        )
    return ways


def netlib(kit: Toolkit) -> list[Way]:
    return [Way("Netlib with the copies", kit.by_netlib())]


def pbtrs(kit: Toolkit) -> list[Way]:
    order = ("Transpose.N", "Transpose.H")[:: 1 if kit.values["uplo"] == "L" else -1]
    steps = [
        kit.call("cublas?tbsv_v2", f"uplo {trans} Diagonal.N n kd ab ldab", column, 1)
        for column in kit.arrays["b"].reshape(kit.values["nrhs"], -1)
        for trans in order
    ]
    return [Way("cublas tbsv", steps), *netlib(kit)]


def gtsv(kit: Toolkit) -> list[Way]:
    arguments = ["n nrhs", *diagonals(kit), "b ldb"]

    def way(name: str) -> Way:
        work, _ = kit.workspace(f"cusparse?{name}_bufferSizeExt", *arguments)
        return Way(f"cusparse {name}", [kit.call(f"cusparse?{name}", *arguments, work)])

    if "e" in kit.arrays:
        return [way("gtsv2"), way("gtsv2_nopivot")]
    # With row swaps, CUDA 13.0's gtsv2 is wrong at some orders, such as 1536. So Netlib checks.
    spare = type(kit)(kit.case, {name: array.copy() for name, array in kit.arrays.items()})
    for step in spare.by_netlib():
        step()
    return [replace(way("gtsv2"), finish=kit.copy(kit.arrays["b"], spare.arrays["b"]))]


def copy_of_bytes(kit: Toolkit) -> list[Way]:
    key, values = kit.case.routine.row.key, kit.values
    moved = kit.case.element_bytes * kit.case.layout("a").elements // (1 if key == "lacpy" else 2)

    def matrix(name: str) -> Any:
        return kit.arrays[name].reshape(values["n"], -1)[:, : values["m"]].T

    def finish() -> None:
        a = matrix("a")
        if key == "lange":
            sizes = abs(a).astype("f8")
            kit.arrays["result"][:] = {
                "M": sizes.max,
                "1": sizes.sum(axis=0).max,
                "I": sizes.sum(axis=1).max,
                "F": lambda: (sizes**2).sum() ** 0.5,
            }[values["norm"]]()
            return
        i, j = (kit.empty(size, "i4") for size in a.shape)
        i.fill(1)
        j.fill(1)
        below = i.cumsum()[:, None] - j.cumsum()
        part = {"U": below <= 0, "L": below >= 0, "A": below == below}[values["uplo"]]
        if key == "lacpy":
            matrix("b")[part] = a[part]
        else:
            a[part] = values["alpha"]
            a[below == 0] = values["beta"]

    return [copy_of(kit, moved, finish)]


SINGLE: dict[str, Peer] = {
    **EXTENSIONS,
    **QR_AND_LQ,
    "gemmtr": gemmtr,
    "getrf": in_turn("cusolver getrf", getrf),
    "getrs": in_turn("cusolver getrs", getrs),
    "gesv": in_turn("cusolver getrf and getrs", getrf, getrs),
    "potrf": in_turn("cusolver potrf", potrf),
    "potrs": in_turn("cusolver potrs", potrs),
    "posv": in_turn("cusolver potrf and potrs", potrf, potrs),
    "getri": getri,
    "potri": potri,
    "trtri": trtri,
    "trtrs": trtrs,
    "pbtrs": pbtrs,
    "gtsv": gtsv,
    "ptsv": gtsv,
    "laswp": one_call("cusolverDn?laswp", "n a lda k1 k2 ipiv incx"),
    **dict.fromkeys(("lacpy", "laset", "lange"), copy_of_bytes),
    **dict.fromkeys(
        (
            "gbtrf",
            "gbtrs",
            "gbsv",
            "pbtrf",
            "pbsv",
            "gttrf",
            "gttrs",
            "pttrf",
            "pttrs",
            "pttrs_of_half",
        ),
        netlib,
    ),
}

# cuBLAS has these under the same names, with the same arguments.
IN_CUBLAS = """axpy scal scal_by_real copy swap rot rotm rotg rotmg
    dot dotc dsdot sdsdot nrm2 asum iamax
    gemv gbmv symv sbmv spmv trmv tbmv tpmv trsv tbsv tpsv ger gerc syr spr syr2 spr2
    gemm symm hemm syrk herk syr2k her2k trmm trsm""".split()


def peer_of(row: Row, batch: str) -> Peer | None:
    if batch:
        return GROUPED.get(row.key) if batch == "grouped" else STRIDED.get(row.key)
    return same_routine if row.key in IN_CUBLAS else SINGLE.get(row.key)
