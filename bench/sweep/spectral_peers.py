"""The peers of the cases in spectra.py."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

from spectra import GEEV, HERMITIAN, SELECTING, SVD, TRIDIAGONAL
from table import Row
from ways import Peer, Way, solver

if TYPE_CHECKING:
    from libraries import Step, Toolkit

Wide = ctypes.c_int64
DATA_TYPES = {"f4": 0, "f8": 1, "c8": 4, "c16": 5}
LOOPED = 4  # problems of a batch, where the peer is a loop of calls


def typed(array: Any) -> list[Any]:
    return [DATA_TYPES[array.dtype.str[1:]], array]


def wants_vectors(kit: Toolkit) -> int:
    return int(any(kit.values.get(job, "N") != "N" for job in ("jobz", "jobu", "jobvr", "compz")))


def twin(kit: Toolkit, real: str, of_complex: str) -> str:
    return of_complex if kit.is_complex else real


def generic(kit: Toolkit, name: str, arguments: list[Any], last: tuple[Any, ...] = ()) -> Step:
    """One of cuSOLVER's 64-bit routines, with workspace on both sides."""
    params, on_gpu, on_host = ctypes.c_void_p(), ctypes.c_size_t(), ctypes.c_size_t()
    kit.cusolver.cusolverDnCreateParams(ctypes.byref(params))
    start = [params, *arguments, DATA_TYPES[kit.dtype]]
    sizes = ctypes.byref(on_gpu), ctypes.byref(on_host)
    is_batch = name.endswith("Batched")
    kit.call(f"cusolverDnX{name}_bufferSize", *start, *sizes, *(last if is_batch else ()))()
    work = kit.empty(on_gpu.value, "u1"), on_gpu, ctypes.create_string_buffer(on_host.value + 1)
    return kit.call(f"cusolverDnX{name}", *start, *work, on_host, "info", *last)


def syevd(kit: Toolkit, a: Any, w: Any, uplo: Any = "uplo") -> Step:
    n = Wide(kit.values["n"])
    return generic(kit, "syevd", [wants_vectors(kit), uplo, n, *typed(a), n, *typed(w)])


def hermitian(kit: Toolkit) -> list[Way]:
    if "itype" in kit.values:
        name, job = twin(kit, "sygvd", "hegvd"), wants_vectors(kit)
        return [Way("cusolver sygvd", [solver(kit, name, "itype", job, "uplo n a lda b ldb w")])]
    return [Way("cusolver syevd", [syevd(kit, kit.arrays["a"], kit.arrays["w"])])]


def selecting(kit: Toolkit) -> list[Way]:
    by_index, found = 1002, ctypes.byref(ctypes.c_int())
    real = ctypes.c_float if kit.case.routine.precision.real == "float" else ctypes.c_double
    rest = [real(0), real(0), "il iu", found, "w"]
    if "itype" in kit.values:
        name = twin(kit, "sygvdx", "hegvdx")
        step = solver(kit, name, "itype", wants_vectors(kit), by_index, "uplo n a lda b ldb", *rest)
    else:
        name = twin(kit, "syevdx", "heevdx")
        step = solver(kit, name, "", wants_vectors(kit), by_index, "uplo n a lda", *rest)
    return [Way(f"cusolver {name}", [step]), *hermitian(kit)]


def tridiagonal(kit: Toolkit) -> list[Way]:
    """cuSOLVER takes only a full matrix."""
    n, d = kit.values["n"], kit.arrays["d"]
    a = kit.empty(n * n)

    def fill() -> None:
        a.fill(0)
        step = n + 1
        a[::step], a[1::step] = d[0], kit.arrays["e"][0]

    return [Way("cusolver syevd", [fill, syevd(kit, a, d, "Triangle.L")])]


def svd_ways(kit: Toolkit, with_vectors: int) -> list[Way]:
    m, n = kit.values["m"], kit.values["n"]
    u, v = kit.empty(m * n), kit.empty(n * n)
    arrays = [Wide(m), Wide(n), *typed(kit.arrays["a"]), Wide(m), *typed(kit.arrays["s"])]
    arrays += [*typed(u), Wide(m), *typed(v), Wide(n)]
    job = ord("S" if with_vectors else "N")
    error = ctypes.byref(ctypes.c_double())
    ways = [Way("cusolver gesvdp", [generic(kit, "gesvdp", [with_vectors, 1, *arrays], (error,))])]
    if n <= 1000 or not with_vectors:  # beyond that it is several times slower, and takes seconds
        ways.append(Way("cusolver gesvd", [generic(kit, "gesvd", [job, job, *arrays])]))
    return ways


def geev(kit: Toolkit) -> list[Way]:
    n = kit.values["n"]
    w, vr = kit.empty(2 * n), kit.empty(n * n)
    arrays = [*typed(kit.arrays["a"]), Wide(n), *typed(w), *typed(vr), Wide(n), *typed(vr), Wide(n)]
    return [Way("cusolver geev", [generic(kit, "geev", [0, wants_vectors(kit), Wide(n), *arrays])])]


def sytrf(kit: Toolkit) -> Step:
    """It stands in for hetrf too, which cuSOLVER lacks."""
    return solver(kit, "sytrf", "uplo n a lda ipiv", query="n a lda")


def sytrs(kit: Toolkit) -> list[Way]:
    """The case's pivots leave the rows alone, so two solves and a scaling do it."""
    n, a = kit.values["n"], kit.arrays["a"]
    mirror = "Transpose.H" if kit.case.routine.row.key == "hetrs" else "Transpose.T"
    first, second = (
        kit.call("cublas?trsm_v2", f"Side.L uplo {trans} Diagonal.U n nrhs 1 a lda b ldb")
        for trans in ("Transpose.N", mirror)
    )
    inverse = 1 / a[0, :: n + 1]
    scale = kit.call("cublas?dgmm", "Side.L n nrhs b ldb", inverse, 1, "b ldb")
    return [Way("cublas trsm", [first, scale, second])]


def sysv(kit: Toolkit) -> list[Way]:
    arguments = "n n a lda"
    work, _ = kit.workspace("cusolverDn?getrf_bufferSize", arguments)
    steps = [
        kit.call("cusolverDn?getrf", arguments, work, "ipiv info"),
        kit.call("cusolverDn?getrs", "Transpose.N n nrhs a lda ipiv b ldb info"),
    ]
    return [Way("cusolver getrf and getrs", steps)]


def condition(kit: Toolkit) -> list[Way]:
    """The five solves of a typical estimate, without its other work."""
    x = kit.empty(kit.values["n"])
    x.fill(1)
    turns = 5 if kit.case.routine.row.key == "trcon" else 10
    uplo = "uplo" if "uplo" in kit.values else "Triangle.U"
    solve = kit.call("cublas?trsv_v2", uplo, "Transpose.N Diagonal.N n a lda", x, 1)
    return [Way("cublas trsv", [solve] * turns)]


def sygst(kit: Toolkit) -> list[Way]:
    name, last = ("trsm", "") if kit.values["itype"] == 1 else ("trmm", " a lda")
    steps = [
        kit.call(
            f"cublas?{name}_v2", f"Side.{side} uplo {trans} Diagonal.N n n 1 b ldb a lda{last}"
        )
        for side, trans in (("L", "Transpose.N"), ("R", "Transpose.H"))
    ]
    return [Way(f"cublas {name}", steps)]


def one_solver(real: str, of_complex: str, arguments: str) -> Peer:
    return lambda kit: [
        Way(f"cusolver {real}", [solver(kit, twin(kit, real, of_complex), arguments)])
    ]


def looped(single: Peer) -> Peer:
    """Times the first few problems, which stand for all."""

    def peer(kit: Toolkit) -> list[Way]:
        each = [single(kit.of_problem(problem)) for problem in range(LOOPED)]
        return [
            Way(
                f"a loop of {ways[0].name}",
                [step for way in ways for step in way.steps],
                problems=LOOPED,
            )
            for ways in zip(*each)
        ]

    return peer


def hermitian_batch(kit: Toolkit) -> list[Way]:
    n = Wide(kit.values["n"])
    arguments = [wants_vectors(kit), "uplo", n, *typed(kit.arrays["a"]), n, *typed(kit.arrays["w"])]
    step = generic(kit, "syevBatched", arguments, (Wide(kit.case.count),))
    if "itype" not in kit.values:
        return [Way("cusolver syevBatched", [step])]

    def solve(side: str, trans: str) -> Step:
        rest = "Diagonal.N n n 1 list_b ldb list_a lda count"
        return kit.call("cublas?trsmBatched", f"Side.{side} uplo Transpose.{trans}", rest)

    first, second = ("N", "H") if kit.values["uplo"] == "L" else ("H", "N")
    factor = kit.call("cusolverDn?potrfBatched", "uplo n list_b ldb info count")
    steps = [factor, solve("L", first), solve("R", second), step]
    return [
        Way("cusolver potrf and syev batches", steps + [solve("L", second)] * wants_vectors(kit))
    ]


def svd_batch(kit: Toolkit) -> list[Way]:
    m, n, count = kit.values["m"], kit.values["n"], kit.case.count
    if m > 32:
        return looped(lambda one: svd_ways(one, wants_vectors(one)))(kit)
    params = ctypes.c_void_p()
    kit.cusolver.cusolverDnCreateGesvdjInfo(ctypes.byref(params))
    u, v, size = kit.empty(m * m * count), kit.empty(n * n * count), ctypes.c_int()
    arguments = [wants_vectors(kit), "m n a lda s", u, m, v, n]
    kit.call("cusolverDn?gesvdjBatched_bufferSize", *arguments, ctypes.byref(size), params, count)()
    work = kit.empty(size.value), size
    step = kit.call("cusolverDn?gesvdjBatched", *arguments, *work, "info", params, count)
    return [Way("cusolver gesvdjBatched", [step])]


SINGLE: dict[str, Peer] = {
    **dict.fromkeys(HERMITIAN, hermitian),
    **dict.fromkeys(SELECTING, selecting),
    **dict.fromkeys(TRIDIAGONAL, tridiagonal),
    **dict.fromkeys(SVD, lambda kit: svd_ways(kit, wants_vectors(kit))),
    **dict.fromkeys(GEEV, geev),
    **dict.fromkeys(("sytrf", "hetrf"), lambda kit: [Way("cusolver sytrf", [sytrf(kit)])]),
    **dict.fromkeys(("sytrs", "hetrs"), sytrs),
    **dict.fromkeys(("sysv", "hesv"), sysv),
    **dict.fromkeys(("gecon", "pocon", "trcon"), condition),
    "gelsd": lambda kit: svd_ways(kit, 1),
    "geqp3": lambda kit: [
        Way(
            "cusolver geqrf, without pivoting",
            [solver(kit, "geqrf", "m n a lda tau", query="m n a lda")],
        )
    ],
    "sygst": sygst,
    "sytrd": one_solver("sytrd", "hetrd", "uplo n a lda d e tau"),
    "orgtr": one_solver("orgtr", "ungtr", "uplo n a lda tau"),
    "ormtr": one_solver("ormtr", "unmtr", "side uplo trans m n a lda tau c ldc"),
}
STRIDED: dict[str, Peer] = {
    **dict.fromkeys(HERMITIAN, hermitian_batch),
    **dict.fromkeys(SVD, svd_batch),
    **dict.fromkeys(GEEV, looped(geev)),
}


def peer_of(row: Row, batch: str) -> Peer | None:
    return (STRIDED if batch else SINGLE).get(row.key)
