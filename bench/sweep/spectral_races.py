"""The data of the cases in spectra.py, and the checks of their results.

Vectors are only defined up to signs, so they are judged by their residuals.
"""

import math

import cupy
from drawing import Case
from libraries import Toolkit, mgpu_call
from operands import Array, Arrays, dtype_of, make_dominant, matrices, uniform
from racing import Race
from spectra import GEEV, HERMITIAN, SELECTING, SVD, TRIDIAGONAL, family_of
from spectral_peers import peer_of
from ways import Way


def adjoint(a: Array) -> Array:
    return a.conj().transpose(0, 2, 1)


def clustered(a: Array, is_hermitian: bool) -> Array:
    """Four tight clusters of values, turned by a reflector on each side."""
    n = a.shape[2]
    values = 1 + cupy.arange(n) % 4 + cupy.random.random(n) * 1e3 * cupy.finfo(a.dtype).eps
    x = a * 0
    x[:, cupy.arange(n), cupy.arange(n)] = values
    for turn in range(2):
        v = (a[:, :, :1] if turn == 0 or is_hermitian else adjoint(a[:, -1:])).copy()
        v /= cupy.linalg.norm(v, axis=1, keepdims=True)
        x = adjoint(x - 2 * v @ (adjoint(v) @ x))
    return x


def arrays_for(case: Case) -> Arrays:
    key, n, arrays = case.routine.row.key, case.values["n"], {}
    for array in case.arrays:
        shape = case.count, case.layout(array).length
        is_integer = array.type == "Int"
        dtype = dtype_of(case, array.type)
        arrays[array.name] = cupy.zeros(shape, dtype) if is_integer else uniform(shape, dtype)
        is_factored = array.name == "a" and key.endswith(("con", "trs", "gelsd"))
        if is_factored or array.name == "b" and "itype" in case.values:
            make_dominant(case, array, arrays[array.name])
    arrays["info"] = cupy.zeros((case.count, 1), "i4")
    if key.endswith("trs"):
        arrays["ipiv"][:] = cupy.arange(1, n + 1)
    if "a" not in arrays:
        return arrays
    a = matrices(case, arrays, "a")
    if key in ("orgtr", "ormtr"):
        a *= 1 / math.sqrt(n)
        is_lower = case.values["uplo"] == "L"
        tails = cupy.tril(a, -2)[:, :, :-1] if is_lower else cupy.triu(a, 2)[:, :, 1:]
        arrays["tau"][:] = 2 / (1 + (abs(tails) ** 2).sum(axis=1))
    elif case.values.get("spectrum") == "clustered":
        a[:] = clustered(a, key not in SVD)
    if key in (*HERMITIAN, *SELECTING, "sygst", "sytrd", "hetrf", "hesv"):
        for each in [a, *([matrices(case, arrays, "b")] if "itype" in case.values else [])]:
            each[:] = (each + adjoint(each)) / 2
    elif key in ("sytrf", "sysv"):
        a[:] = a + a.transpose(0, 2, 1)
    return arrays


def tridiagonal_times(d: Array, e: Array, z: Array) -> Array:
    product = d[:, :, None] * z
    product[:, 1:] += e[:, :, None] * z[:, :-1]
    product[:, :-1] += e[:, :, None] * z[:, 1:]
    return product


def eigen_residuals(case: Case, given: Arrays, ours: Arrays) -> list[Array]:
    key, values = case.routine.row.key, case.values
    z = in_double(matrices(case, ours, "z" if "z" in ours else "a"))
    w = ours["d" if key in TRIDIAGONAL else "w"][:, None, : z.shape[2]]
    identity = cupy.eye(z.shape[2], dtype=z.dtype)
    if key in TRIDIAGONAL:
        return [tridiagonal_times(given["d"], given["e"], z) - z * w, adjoint(z) @ z - identity]
    a, size = matrices(case, given, "a"), abs(ours["w"]).max()
    if "itype" not in values:
        return [(a @ z - z * w) / size, adjoint(z) @ z - identity]
    b = matrices(case, given, "b")
    left = [a @ z - b @ z * w, a @ (b @ z) - z * w, b @ (a @ z) - z * w][values["itype"] - 1]
    return [left / size]


def in_double(array: Array) -> Array:
    """In single precision, a check's own long sums lose more than mgpu does."""
    return array.astype(cupy.result_type(array.dtype, "f8"), copy=False)


def residuals(case: Case, given: Arrays, ours: Arrays) -> list[Array]:
    """Each should be a rounding error."""
    key, values = case.routine.row.key, case.values
    wants_vectors = any(values.get(job, "N") != "N" for job in ("jobz", "jobu", "jobvr", "compz"))
    if key in SVD and wants_vectors:
        u, vt = (in_double(matrices(case, ours, name)) for name in ("u", "vt"))
        s, identity = ours["s"][:, None], cupy.eye(values["n"], dtype=u.dtype)
        product = (u * s @ vt - matrices(case, given, "a")) / s.max()
        return [product, adjoint(u) @ u - identity, vt @ adjoint(vt) - identity]
    if key in GEEV:
        a = matrices(case, given, "a")
        w = ours["w"] if "w" in ours else ours["wr"] + 1j * ours["wi"]
        found = [(w.sum(axis=1) - cupy.trace(a, axis1=1, axis2=2)) / values["n"]]
        if wants_vectors:
            z = matrices(case, ours, "vr")
            if "wi" in ours:
                side, before, after = ours["wi"][:, None], cupy.roll(z, 1, 2), cupy.roll(z, -1, 2)
                z = cupy.where(side > 0, z + 1j * after, cupy.where(side < 0, before - 1j * z, z))
            found.append((a @ z - z * w[:, None]) / abs(w).max())
        return found
    if key in ("sysv", "hesv"):
        x = matrices(case, ours, "b")
        error = matrices(case, given, "a") @ x - matrices(case, given, "b")
        return [error / abs(x).max() / values["n"]]
    if key == "sytrd":  # which keeps the Frobenius norm
        squares = (ours["d"] ** 2).sum() + 2 * (ours["e"] ** 2).sum()
        return [squares / (abs(given["a"]) ** 2).sum() - 1]
    if key == "geqp3":
        r = cupy.triu(matrices(case, ours, "a"))
        a = matrices(case, given, "a")[:, :, ours["jpvt"][0] - 1]
        return [(adjoint(r) @ r - adjoint(a) @ a) / values["m"]]
    is_eigen = key in (*HERMITIAN, *SELECTING, *TRIDIAGONAL)
    return eigen_residuals(case, given, ours) if is_eigen and wants_vectors else []


def change_of_norm(case: Case, given: Arrays, found: Arrays) -> float:
    """Singular values have their matrix's Frobenius norm."""
    of_values = cupy.linalg.norm(in_double(found["s"]), axis=1)
    norms = cupy.linalg.norm(in_double(matrices(case, given, "a")[: len(of_values)]), axis=(1, 2))
    return float(abs(of_values / norms - 1).max())


def compared(case: Case, arrays: Arrays) -> list[Array]:
    """What a peer must agree on."""
    key, values = case.routine.row.key, case.values
    if key in (*HERMITIAN, *SELECTING):
        return [arrays["w"][:, : values.get("iu")]]
    if key in (*SVD, "gelsd", *TRIDIAGONAL):
        return [arrays["d" if key in TRIDIAGONAL else "s"]]
    if key in ("orgtr", "ormtr", "sytrs", "hetrs"):
        return [arrays[{"orgtr": "a", "ormtr": "c"}.get(key, "b")]]
    return []


def race_of(library: str, case: Case) -> Race:
    given: Arrays = {}

    def make_arrays(_case: Case) -> Arrays:
        arrays = arrays_for(case)
        given.update({name: array.copy() for name, array in arrays.items()})
        return arrays

    def ways(arrays: Arrays) -> list[Way]:
        peer = peer_of(case.routine.row, case.batch)
        assert peer, "tests/bench/sweep_test.py sees to that"
        return [Way("mgpu", [mgpu_call(library, case, arrays)]), *peer(Toolkit(case, arrays))]

    def error_of(_case: Case, ours: Arrays, theirs: Arrays) -> tuple[float, str]:
        """The peers' iterations stop sooner than mgpu's, and so are given more room."""
        epsilon = 2.0**-23 if case.routine.precision.real == "float" else 2.0**-52
        allowed = epsilon * 16 * (4 + math.sqrt(case.values["n"]))
        errors = [(float(abs(ours["info"]).max()) * 2, "info")]
        errors += [
            (float(abs(r).max()) / allowed, "a residual") for r in residuals(case, given, ours)
        ]
        pairs = list(zip(compared(case, ours), compared(case, theirs)))
        if case.routine.row.key in SVD:
            errors.append((change_of_norm(case, given, ours) / allowed, "the norm of the values"))
            # gesvdp can shift the values of a nearly singular matrix by many times its norm.
            pairs = [] if change_of_norm(case, given, theirs) > 0.5 else pairs
        for mine, other in pairs:
            difference = abs(mine[: len(other)] - other).max() / abs(other).max()
            errors.append((float(difference) / (8 * allowed), "a value"))
        return max((error if math.isfinite(error) else math.inf, name) for error, name in errors)

    return Race(family_of(case), case.name, case, ways, make_arrays, error_of)
