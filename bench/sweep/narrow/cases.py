"""The low-precision products of the sweep: fixed large ones, and shapes drawn from a seed."""

import random
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    family: str
    routine: str  # dense, batch, sparse24, sparse24_beside_cusparselt or grid
    format: str
    m: int
    n: int
    k: int
    options: str = "TN"  # the only ones that cuBLASLt has for fp8, and its fastest for int8
    count: int = 1

    @property
    def name(self) -> str:
        return f"{self.routine}_{self.format}"

    @property
    def output(self) -> str:
        return {"int8": "int32", "e4m3": "bf16", "tf32": "float"}.get(self.format, self.format)

    @property
    def description(self) -> str:
        batch = f" count={self.count}" if self.count > 1 else ""
        return f"{self.options} m={self.m} n={self.n} k={self.k}{batch}"


def fixed_cases() -> Iterator[Case]:
    for order in (4096, 8192):
        sizes = order, order, order
        for each in ("bf16", "half"):
            yield from (Case("Large, 16 bits", "dense", each, *sizes, op) for op in ("NN", "TN"))
        yield from (Case("Large, 8 bits", "dense", each, *sizes) for each in ("e4m3", "int8"))
        yield Case("Large, TF32", "dense", "tf32", *sizes)
    for each in ("bf16", "half", "e4m3", "int8"):
        yield Case("2:4 beside the dense product", "sparse24", each, 8192, 8192, 8192)
    for each in ("bf16", "half"):
        yield Case("2:4 beside cuSPARSELt", "sparse24_beside_cusparselt", each, 8192, 8192, 8192)
    for options in ("NN", "TN"):
        yield Case("Grid form", "grid", "bf16", 1 << 20, 128, 128, options)


def drawn_product(draw: random.Random) -> Case:
    each = draw.choice(["bf16", "bf16", "half", "half", "e4m3", "int8", "tf32"])
    has_8_bits = each in ("e4m3", "int8")
    unit = 16 if has_8_bits else draw.choice([1, 8, 64])
    is_thin = draw.random() < 1 / 3
    least, most = (10, 14) if is_thin else (8, 13)
    m, n, k = (round(2 ** draw.uniform(least, most) / unit) * unit for _ in range(3))
    if is_thin:
        few = round(2 ** draw.uniform(0, 6))
        m, n = (m, few) if has_8_bits or draw.random() < 0.5 else (few, n)
    options = "TN" if has_8_bits else draw.choice(["NN", "NT", "TN", "TT"])
    return Case("Shapes from a seed", "dense", each, m, n, k, options)


def drawn_batch(draw: random.Random, order: int) -> Case:
    count = min(draw.randint(20, 60) * 10**6 // order**2, 500_000)
    return Case("Batches", "batch", draw.choice(["bf16", "half"]), order, order, order,
                draw.choice(["NN", "NT", "TN", "TT"]), count)


def cases_of(seed: int, draws: int) -> list[Case]:
    draw = random.Random(seed)
    orders = [8, 16, 32, 64, *(draw.randint(8, 64) for _ in range(4 * draws))]
    products = [drawn_product(draw) for _ in range(30 * draws)]
    return [*fixed_cases(), *products, *(drawn_batch(draw, order) for order in orders)]
