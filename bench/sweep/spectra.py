"""Draws the cases of the spectral routines, the indefinite solvers and the condition estimates."""

import random
from collections.abc import Iterator

from drawing import Case, log_uniform
from layouts import Values
from table import Routine, Row

HERMITIAN = ("syev", "syevd", "heevd", "sygv", "sygvd", "hegvd")
SELECTING = ("syevx", "syevr", "heevr", "sygvx")
TRIDIAGONAL = ("steqr", "stedc", "stedc_complex", "stev")
SVD = ("gesvd", "gesdd")
GEEV = ("geev", "geev_complex")
ORDERS = (64, 1000), (1000, 2500), (2500, 6000)
BATCH_ORDERS = (3, 8), (9, 32), (33, 128)
LARGEST_HERMITIAN_BATCH, ORDER_FOR_VALUES_ALONE = 256, 8192


def family_of(case: Case) -> str:
    key, n = case.routine.row.key, case.values["n"]
    if case.batch:
        kind = "geev" if key in GEEV else "SVD" if key in SVD else "Hermitian"
        return f"{kind} batches {'to' if n <= 32 else 'above'} 32"
    if n == ORDER_FOR_VALUES_ALONE:
        return f"Hermitian values alone at {n}"
    if key in HERMITIAN:
        return f"Hermitian {'to' if n <= 1000 else 'above'} 1000"
    if key in SELECTING:
        return "A tenth of a spectrum"
    if key in (*SVD, "gelsd"):
        return "SVD"
    if key in GEEV or key == "geqp3":
        return key[:5].rstrip("_")
    if case.routine.row.title != "Spectra":
        return "Condition estimates" if key.endswith("con") else "Indefinite systems"
    return "Steps of the Hermitian problem"


def values_of(row: Row, n: int, draw: random.Random, is_batch: bool) -> Values:
    """`spectrum` is no argument: it tells operands.py which matrix to make."""
    vectors = draw.choice("VVVN")
    m = n * draw.choice([1, 1, 2 if is_batch or n > 2000 else 6]) if row.key != "ormtr" else n
    every: Values = {
        **dict.fromkeys(("jobz", "jobvr"), vectors),
        **dict.fromkeys(("jobu", "jobvt"), vectors.replace("V", "S")),
        "compz": vectors.replace("V", "I"),
        "jobvl": "N", "range": "I", "side": "L", "trans": "N", "diag": "N", "norm": "1",
        "uplo": draw.choice("UL"), "itype": 1 if is_batch else draw.choice([1, 1, 2, 3]),
        "m": m, "n": n, "nrhs": draw.choice([1, 16]), "il": 1, "iu": max(1, n // 10),
        "vl": 0.0, "vu": 0.0, "abstol": 0.0, "anorm": 3.0, "rcond": -1.0,
    }
    if is_batch and n <= 32:  # which is all that the peer takes
        every["m"] = min(m, 32)
    if row.key == "gesdd":
        every["jobz"] = every["jobu"]
    names = [argument.name for argument in row.arguments if not argument.shape]
    values = {name: every[name] for name in names if name in every}
    rows = {"lda": "m", "ldb": "m", "ldu": "m", "ldc": "m"}
    values |= {name: values.get(rows.get(name, "n"), n) for name in names if name[:2] == "ld"}
    if row.key in (*HERMITIAN, *SELECTING, *SVD) and "itype" not in values:
        values["spectrum"] = draw.choice(["random", "clustered"])
    return values


def batch_of(routine: Routine, n: int, draw: random.Random, batch: str = "strided") -> Case:
    count = min(20000, (1 << 22) // (n * n))
    return Case(routine, batch, count, values_of(routine.row, n, draw, True))


def cases_of(routine: Routine, seed: int, draws: int) -> Iterator[Case]:
    row = routine.row
    for batch in ("", *row.batches):
        for place in range(draws):
            draw = random.Random(f"{seed} {routine.name} {batch} {place}")
            least, most = (BATCH_ORDERS if batch else ORDERS)[place % 3]
            if batch and row.key in HERMITIAN and least > 32:
                most = LARGEST_HERMITIAN_BATCH
            n = round(log_uniform(draw, least, most))
            if not batch and row.key in (*GEEV, "geqp3", "gelsd"):  # whose peers take seconds
                n = max(64, n // 3)
            if batch:
                yield batch_of(routine, n, draw, batch)
            else:
                yield Case(routine, "", 1, values_of(row, n, draw, False))
    if row.key in ("syevd", "heevd"):
        draw = random.Random(f"{seed} {routine.name}")
        values = values_of(row, ORDER_FOR_VALUES_ALONE, draw, False)
        yield Case(routine, "", 1, values | {"jobz": "N"})
