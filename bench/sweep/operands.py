"""A case's arrays on the GPU: random, and well conditioned where the routine solves."""

import math
from typing import Any

import cupy
from drawing import Case
from table import Argument

Array = Any  # CuPy's. It has a row for each problem of a batch.
Arrays = dict[str, Array]

TAKE_REFLECTORS = ("orgqr", "ormqr", "orglq", "ormlq")


def dtype_of(case: Case, cpp_type: str) -> str:
    real = "f8" if case.routine.precision.real == "double" else "f4"
    element = {"f4": "c8", "f8": "c16"}[real] if case.routine.precision.is_complex else real
    return {"T": element, "Int": "i4", "float": "f4"}.get(cpp_type, real)


def matrices(case: Case, arrays: Arrays, name: str) -> Array:
    """A view of arrays in full storage, indexed by problem, row and column."""
    layout = case.layout(name)
    columns = arrays[name].reshape(case.count, layout.cols, layout.spacing)
    return columns[:, :, : layout.rows].transpose(0, 2, 1)


def uniform(shape: tuple[int, int], dtype: str) -> Array:
    parts = 2 if dtype.startswith("c") else 1
    real = f"f{int(dtype[1:]) // parts}"
    numbers = cupy.random.random((shape[0], shape[1] * parts), dtype=real)
    numbers *= 2
    numbers -= 1
    return numbers.view(dtype)


def pivots(case: Case, length: int) -> Array:
    reach = case.values.get("kl", 1 if case.routine.row.key.startswith("gt") else length)
    rows = cupy.arange(length)
    choices = cupy.minimum(reach + 1, length - rows)
    return (rows + 1 + cupy.random.randint(0, 1 << 30, (case.count, length)) % choices).astype("i4")


def make_dominant(case: Case, array: Argument, values: Array) -> None:
    """One element of each column outweighs the rest, so that all libraries pivot alike."""
    layout, key = case.layout(array), case.routine.row.key
    values *= 0.5 / math.sqrt(min(max(layout.rows, layout.cols), layout.below + layout.above + 1))
    cols = rows = cupy.arange(min(layout.rows, layout.cols))
    if key in ("getrf", "gesv"):
        rows = cupy.random.permutation(layout.rows)[: len(cols)]
    elif key in ("gbtrf", "gbsv"):
        rows = cupy.where((cols | 1) < len(cols), cols ^ 1, cols)
    values[:, layout.index(rows, cols)] = 2


def make_tridiagonal(case: Case, name: str, values: Array) -> None:
    """For LU, some pairs of neighbouring rows trade their large elements."""
    values *= 0.25
    rows = cupy.arange(values.shape[1])
    trades = (rows % 6 < 2) & ((rows | 1) < case.values["n"])
    trades &= case.routine.row.key in ("gttrf", "gtsv") and not case.batch
    values += 2 * (~trades if name == "d" else trades & (rows % 2 == 0))


def make_reflectors(case: Case, arrays: Arrays) -> None:
    a = matrices(case, arrays, "a")
    if case.routine.row.key.endswith("lq"):
        a = a.transpose(0, 2, 1)
    a *= 1 / math.sqrt(a.shape[1])
    arrays["tau"][:] = 2 / (1 + (abs(cupy.tril(a, -1)) ** 2).sum(axis=1))


def arrays_for(case: Case) -> Arrays:
    row, arrays = case.routine.row, {}
    is_solver = row.has_info or row.key in ("trsv", "tbsv", "tpsv", "trsm")
    for array in case.arrays:
        name, length = array.name, case.layout(array).length
        if name == "ipiv":
            arrays[name] = pivots(case, length)
            continue
        arrays[name] = values = uniform((case.count, length), dtype_of(case, array.type))
        if name in ("a", "ab") and is_solver and row.key not in TAKE_REFLECTORS:
            make_dominant(case, array, values)
        elif name in ("d", "dl", "du", "du2", "e"):
            make_tridiagonal(case, name, values)
        elif name in ("d1", "d2"):
            values[:] = abs(values)
    if row.key in TAKE_REFLECTORS:
        make_reflectors(case, arrays)
    arrays["info"] = cupy.zeros((case.count, 1), "i4")
    if row.result:
        arrays["result"] = cupy.zeros((case.count, 1), dtype_of(case, row.result))
    return arrays


def defined_part(case: Case, arrays: Arrays, name: str) -> Array:
    """What the routine's definition fixes of an output. Peers use the rest as workspace."""
    key, values = case.routine.row.key, case.values
    if name in ("info", "result"):
        return arrays[name]
    if key == "gels":
        unknowns = values["n" if values["trans"] == "N" else "m"]
        return matrices(case, arrays, name)[:, : unknowns if name == "b" else 0]
    if key in ("gtsv", "ptsv") and name != "b":
        return arrays[name][:, :0]
    layout = case.layout(name)
    if layout.kind == "Triangular":
        half = cupy.triu if layout.below == 0 else cupy.tril
        skipped = int(values.get("diag") == "U")
        return half(matrices(case, arrays, name), skipped if layout.below == 0 else -skipped)
    return matrices(case, arrays, name) if layout.kind == "General" else arrays[name]


def error_of(case: Case, ours: Arrays, theirs: Arrays) -> tuple[float, str]:
    """The largest difference, over what the sizes allow for rounding, and the array that has it."""
    is_single = case.routine.precision.real == "float" or case.routine.name == "dsdot"
    longest = max(case.values.get(name, 1) for name in ("m", "n", "k"))
    allowed = (2.0**-23 if is_single else 2.0**-52) * 16 * (4 + math.sqrt(longest))
    worst = (0.0, "")
    for name in [a.name for a in case.arrays if not a.is_input] + ["info", "result"]:
        if name not in ours or not (mine := defined_part(case, ours, name)).size:
            continue
        expected = defined_part(case, theirs, name)
        difference = float(abs(mine - expected).max())
        scale = max(1.0, float(abs(expected).max())) * allowed if mine.dtype.kind != "i" else 0.5
        worst = max(worst, (difference / scale if math.isfinite(difference) else math.inf, name))
    return worst
