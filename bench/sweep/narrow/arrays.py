"""Random matrices in low precision, which lie by columns, and the check of a product."""

from dataclasses import dataclass

import cupy
from narrow.cases import Case
from operands import Array
from racing import WrongResult


@dataclass(frozen=True)
class Format:
    in_mgpu: int
    in_cuda: int
    dtype: str
    rounding: float  # relative


FORMATS = {
    "float": Format(201, 0, "f4", 2**-24),
    "tf32": Format(202, 0, "f4", 2**-10),
    "half": Format(203, 2, "f2", 2**-11),
    "bf16": Format(204, 14, "u2", 2**-8),
    "e4m3": Format(205, 28, "u1", 2**-4),
    "int8": Format(209, 3, "i1", 0),
    "int32": Format(211, 10, "i4", 0),
}
E4M3 = [
    (code % 8 + (8 if code > 7 else 0)) * 2.0 ** (max(code // 8, 1) - 10) for code in range(127)
]


def encoded(name: str, x: Array) -> Array:
    if name == "bf16":
        return (x.view("u4") >> 16).astype("u2")
    if name == "e4m3":
        return (cupy.searchsorted(cupy.array(E4M3, "f4"), abs(x)) + 128 * (x < 0)).astype("u1")
    return ((40 * x).clip(-128, 127) if name == "int8" else x).astype(FORMATS[name].dtype)


def decoded(name: str, x: Array) -> Array:
    if name == "bf16":
        return (x.astype("u4") << 16).view("f4").astype("f8")
    if name == "e4m3":
        return cupy.array(E4M3)[x % 128] * cupy.where(x < 128, 1, -1)
    return x.astype("f8")


@dataclass
class Operands:
    """Each is indexed by problem, column and row."""

    a: Array
    b: Array
    c: Array

    @staticmethod
    def of(case: Case) -> "Operands":
        def normal(rows: int, cols: int, option: str) -> Array:
            shape = (case.count, cols, rows) if option == "N" else (case.count, rows, cols)
            return encoded(case.format, cupy.random.standard_normal(shape, "f4"))

        c = cupy.empty((case.count, case.n, case.m), FORMATS[case.output].dtype)
        return Operands(
            normal(case.m, case.k, case.options[0]), normal(case.k, case.n, case.options[1]), c
        )

    def copy(self) -> "Operands":
        return Operands(self.a.copy(), self.b.copy(), self.c.copy())

    def check(self, case: Case, who: str) -> None:
        """Beside a product in double, on a sample that has the first and last of each dimension."""

        def sample(size: int) -> Array:
            return cupy.linspace(0, size - 1, min(size, 200)).astype("i8")

        def lines(x: Array, axis: int, size: int) -> Array:
            own = x[sample(case.count)] if case.count > 1 else x
            return decoded(case.format, own.take(sample(size), axis).swapaxes(1, axis))

        a = lines(self.a, 2 if case.options[0] == "N" else 1, case.m)
        b = lines(self.b, 1 if case.options[1] == "N" else 2, case.n)
        exact = b @ a.swapaxes(1, 2)
        of_sums = {"int8": 0, "tf32": 2**-9, "e4m3": 2**-11}.get(case.format, 2**-17)
        if who != "mgpu":  # cuBLASLt may add the parts of split-K in the output's precision
            of_sums += FORMATS[case.output].rounding / 2
        error = of_sums * (abs(b) @ abs(a).swapaxes(1, 2))
        if case.routine == "grid":  # the peer rounds in between
            error = (error + 2**-8 * abs(exact)) * 2.1 * (abs(exact) + error)
            exact = exact.clip(0) ** 2
        got = decoded(case.output, self.c[cupy.ix_(*map(sample, self.c.shape))])
        if not (
            abs(got - exact) <= error + 1.01 * FORMATS[case.output].rounding * abs(exact)
        ).all():
            raise WrongResult(f"{who} is off by {float(abs(got - exact).max()):.3g}")
