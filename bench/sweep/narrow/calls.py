"""The calls of mgpu and its peers for a case, each as steps on the default stream."""

from collections.abc import Iterator
from ctypes import byref, c_float, c_int, c_int64, c_size_t, c_void_p, create_string_buffer
from functools import cache
from pathlib import Path
from typing import Any

import cupy
import numpy
from libraries import CBLAS, COLUMN_MAJOR, Step, Unsupported, bound, handle, library
from narrow.arrays import FORMATS, Operands
from narrow.cases import Case
from operands import Array

WORKSPACE_BYTES, BEST_ALGORITHMS, HEURISTIC_BYTES = 32 << 20, 3, 96
SQUARED_RELU = r"""
extern "C" __global__ void squared_relu(uint4 *c) {
  uint4 eight = c[blockIdx.x * 256L + threadIdx.x];
  for (unsigned *pair = &eight.x; pair <= &eight.w; ++pair) {
    const float x = fmaxf(__uint_as_float(*pair << 16), 0);
    const float y = fmaxf(__uint_as_float(*pair & ~65535), 0);
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(*pair) : "f"(y * y), "f"(x * x));
  }
  c[blockIdx.x * 256L + threadIdx.x] = eight;
}"""


@cache
def workspace() -> Array:
    return cupy.empty(WORKSPACE_BYTES, "u1")


def ld(x: Array) -> int:
    return int(x.shape[2])


def by_mgpu(build: Path, case: Case, x: Operands) -> list[Step]:
    mgpu = library(f"{build}/lib/libmgpu_host.so")
    transa, transb = (CBLAS["Transpose"][each] for each in case.options)
    kind, sizes = FORMATS[case.format].in_mgpu, [case.m, case.n, case.k, c_float(1)]
    a, b = [x.a, kind, ld(x.a)], [x.b, kind, ld(x.b)]
    c = [c_float(0), x.c, FORMATS[case.output].in_mgpu, ld(x.c)]
    if case.routine == "grid":
        layer = library(f"{build}/lib/libsquared_relu_layer.so").launch_layer
        return [bound(layer, [transa, case.m, x.a, x.b, x.c])]
    if case.routine == "dense":
        return [
            bound(
                mgpu.mgpu_stream_matmul,
                [None, COLUMN_MAJOR, transa, transb, *sizes, *a, *b, *c, None],
            )
        ]
    if case.routine == "batch":
        arrays = [*a, x.a[0].size, *b, x.b[0].size, *c, x.c[0].size]
        return [
            bound(
                mgpu.mgpu_stream_matmul_batch_strided,
                [None, COLUMN_MAJOR, transa, transb, *sizes, *arrays, case.count, None],
            )
        ]
    mgpu.mgpu_sparse24_bytes.restype = c_size_t
    compressed = cupy.empty(mgpu.mgpu_sparse24_bytes(case.m, case.k, kind), "u1")
    dense = [COLUMN_MAJOR, transa, case.m, case.k, *a]
    bound(mgpu.mgpu_sparse24_prune, dense)()
    bound(mgpu.mgpu_sparse24_compress, [*dense, compressed])()
    return [
        bound(
            mgpu.mgpu_stream_sparse24_matmul,
            [None, COLUMN_MAJOR, transb, *sizes, compressed, kind, *b, *c, None],
        )
    ]


def scalars(case: Case) -> list[Any]:
    return [numpy.array([value], "i4" if case.format == "int8" else "f4") for value in (1, 0)]


def by_cublaslt(case: Case, x: Operands) -> Iterator[list[Step]]:
    """The first algorithms that its heuristic offers."""
    lt = library("libcublasLt.so")

    def created(what: str, *arguments: Any) -> c_void_p:
        made = c_void_p()
        bound(getattr(lt, f"cublasLt{what}Create"), [byref(made), *arguments])()
        return made

    compute = {"int8": (72, 10), "tf32": (77, 0)}.get(case.format, (68, 0))
    product, wishes = created("MatmulDesc", *compute), created("MatmulPreference")
    for attribute, option in enumerate(case.options, 3):
        lt.cublasLtMatmulDescSetAttribute(
            product, attribute, byref(c_int(option == "T")), c_size_t(4)
        )
    lt.cublasLtMatmulPreferenceSetAttribute(
        wishes, 1, byref(c_size_t(WORKSPACE_BYTES)), c_size_t(8)
    )
    a, b, c = (
        created(
            "MatrixLayout",
            FORMATS[name].in_cuda,
            c_int64(ld(each)),
            c_int64(each.shape[1]),
            c_int64(ld(each)),
        )
        for each, name in ((x.a, case.format), (x.b, case.format), (x.c, case.output))
    )
    own, found = handle("cublasLt", False), c_int()
    algorithms = create_string_buffer(BEST_ALGORITHMS * HEURISTIC_BYTES)
    bound(
        lt.cublasLtMatmulAlgoGetHeuristic,
        [own, product, a, b, c, c, wishes, BEST_ALGORITHMS, algorithms, byref(found)],
    )()
    one, zero = scalars(case)
    kernel = squared_relu()
    after = [lambda: kernel((x.c.size // 2048,), (256,), (x.c,))] if case.routine == "grid" else []
    for each in range(found.value):
        yield [
            bound(
                lt.cublasLtMatmul,
                [
                    own,
                    product,
                    one,
                    x.a,
                    a,
                    x.b,
                    b,
                    zero,
                    x.c,
                    c,
                    x.c,
                    c,
                    byref(algorithms, each * HEURISTIC_BYTES),
                    workspace(),
                    c_size_t(WORKSPACE_BYTES),
                    None,
                ],
            ),
            *after,
        ]


@cache
def squared_relu() -> Any:
    return cupy.RawKernel(SQUARED_RELU, "squared_relu")


def by_cublas(case: Case, x: Operands) -> Iterator[list[Step]]:
    one, zero = scalars(case)
    a, b, c = (
        [each, FORMATS[case.format].in_cuda, ld(each), c_int64(each[0].size)]
        for each in (x.a, x.b, x.c)
    )
    yield [
        bound(
            library("libcublas.so").cublasGemmStridedBatchedEx,
            [
                handle("cublas", False),
                *(int(each == "T") for each in case.options),
                case.m,
                case.n,
                case.k,
                one,
                *a,
                *b,
                zero,
                *c,
                case.count,
                68,
                -1,
            ],
        )
    ]


def by_cusparselt(case: Case, x: Operands) -> Iterator[list[Step]]:
    """After its own search for the best algorithm."""
    try:
        lt = library("libcusparseLt.so.0")
    except OSError as error:
        raise Unsupported(f"{error}; pip install nvidia-cusparselt-cu13 has it") from error

    def call(name: str, *arguments: Any) -> Step:
        return bound(getattr(lt, f"cusparseLt{name}"), list(arguments))

    own, a, b, c, product, choice, plan = structs = [numpy.zeros(16384, "u1") for _ in range(7)]
    kind = FORMATS[case.format].in_cuda
    a_shape, b_shape, c_shape = (
        [c_int64(ld(each)), c_int64(each.shape[1]), c_int64(ld(each)), 16, kind, 1]
        for each in (x.a, x.b, x.c)
    )
    sizes = [c_size_t(), c_size_t(), c_size_t()]
    for step in (
        call("Init", own),
        call("StructuredDescriptorInit", own, a, *a_shape, 0),
        call("DenseDescriptorInit", own, b, *b_shape),
        call("DenseDescriptorInit", own, c, *c_shape),
        call(
            "MatmulDescriptorInit",
            own,
            product,
            *(int(each == "T") for each in case.options),
            a,
            b,
            c,
            c,
            2,
        ),
        call("MatmulAlgSelectionInit", own, choice, product, 0),
        call("MatmulPlanInit", own, plan, product, choice),
        call("SpMMACompressedSize", own, plan, byref(sizes[0]), byref(sizes[1])),
        call("MatmulGetWorkspace", own, plan, byref(sizes[2])),
    ):
        step()
    compressed, buffer, work = (cupy.empty(size.value + 1, "u1") for size in sizes)
    call("SpMMACompress", own, plan, x.a, compressed, buffer, None)()
    one, zero = scalars(case)
    arguments = [own, plan, one, compressed, x.b, zero, x.c, x.c, work, None, 0]
    call("MatmulSearch", *arguments)()
    multiply = call("Matmul", *arguments)
    yield [lambda: (multiply(), structs)]  # the plan points into the others


def peer_of(case: Case, x: Operands) -> tuple[str, list[list[Step]]]:
    if case.routine == "batch":
        return "cublasGemmStridedBatchedEx", list(by_cublas(case, x))
    if case.routine == "sparse24_beside_cusparselt":
        return "cusparseLtMatmul", list(by_cusparselt(case, x))
    return "cublasLtMatmul" + " and a kernel" * (case.routine == "grid"), list(by_cublaslt(case, x))
