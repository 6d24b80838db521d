"""Prints docs/coverage.md. A test keeps the two the same."""

import re
import sys
from itertools import groupby
from pathlib import Path

from matmul.signatures import ROUTINES
from operations import Header, header_of, read_operations
from table import Row, read_table
from vendor import read_entries

INTRODUCTION = """# Coverage

<!-- python3 frontends/generator/coverage.py . > docs/coverage.md -->

mgpu has all of Netlib's BLAS 3.12.1, some of oneMKL's extensions, these parts of LAPACK, and
[sparse routines](sparse.md).
A description leads to the routine's entry in the reference. Every routine below exists in
[each spelling](calling.md#names), at each [call site](calling.md#who-computes), on every target:

| Call site | Names |
|---|---|
| Thread | Fortran and C names inside `parallel`, or in a HIP or CUDA kernel |
| Wave | `mgpu_wave_*` |
| Team | Fortran and C names outside `parallel`, and `mgpu_team_*` |
| Whole GPU | Fortran and C names on the host with device pointers, and `mgpu_stream_*` |
| CPU | All of them, on the host with host pointers |

The last column tells how a call on the whole GPU runs. *Kernels* are written for it. *Steps* are
a sequence of other operations, in blocks where gemm can do the bulk. *Grid* is the team's code on
all of the GPU's threads, which is not tuned. *Thread* is work for one.
*Vendor* marks what the [vendor backend](backends.md#the-vendor-backend) hands over.
*Strided* and *grouped* are the [batches](batches.md) that a host call has.
"""
HELPERS = """
## Helpers

They run in the calling thread, in kernels and on the host.

| Names | Does |
|---|---|
| `lsame_`, `LAPACKE_lsame` | Compares two letters, whatever their case |
| `slamch_`, `dlamch_`, `LAPACKE_dlamch`, `LAPACKE_dlamch_work` | Machine parameters |
| `scabs1_`, `dcabs1_`, `cblas_dcabs1` | The sum of a complex number's two magnitudes |
| `xerbla_`, `xerbla_array_` | [Reports a bad argument](errors.md#bad-arguments) |"""


def documented_rows(root: Path) -> list[Row]:
    """docs/sparse.md explains the twins with 8-byte indices once."""
    return [row for row in read_table(root) if not row.is_twin]


def page_of(row: Row) -> str:
    """The file in docs/reference that has the row's entry."""
    return re.sub(r"\W|level", "", row.title.lower()) + ".md"


def title_of(row: Row) -> str:
    """The heading of the row's entry: its names without their precision, as in "syev, heev"."""
    is_variant = all(routine.family != row.key for routine in row.routines)
    names = (routine.name if is_variant else routine.family for routine in row.routines)
    return ", ".join(dict.fromkeys(names))


def anchor_of(row: Row) -> str:
    return title_of(row).replace(", ", "-")


def method_of(row: Row, header: Header) -> str:
    is_steps = row.operation.startswith(tuple(f"{name}<" for name in header.steps))
    return row.whole_gpu or ("steps" if is_steps else "kernels" if header.kernels else "grid")


def is_delegated(row: Row, header: Header) -> bool:
    return header.vendor or row.key in read_entries(Path(__file__).parents[2])


def whole_gpu(row: Row, header: Header) -> str:
    vendor = ["vendor"] if is_delegated(row, header) else []
    return ", ".join([method_of(row, header), *vendor, *row.batches])


def low_precision() -> str:
    rows = "".join(f"| {each.name} | {each.does} |\n" for each in ROUTINES)
    return f"\n## [Low precision](low-precision.md)\n\n| Routine | Does |\n|---|---|\n{rows}"


def page(root: Path) -> str:
    headers, text = read_operations(root), INTRODUCTION
    for title, rows in groupby(documented_rows(root), lambda row: row.title):
        text += f"\n## {title}\n\n| s | d | c | z | Does | Whole GPU |\n|---|---|---|---|---|---|\n"
        for row in rows:
            names = " | ".join("" if name == "-" else name for name in row.names)
            does = f"[{row.does}](reference/{page_of(row)}#{anchor_of(row)})"
            text += f"| {names} | {does} | {whole_gpu(row, header_of(row, headers))} |\n"
    return text + low_precision() + HELPERS


if __name__ == "__main__":
    print(page(Path(sys.argv[1])))
