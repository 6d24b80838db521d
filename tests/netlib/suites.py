"""Netlib's testers: their programs, their input, and the routines that each must reach."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    blas: tuple  # at most 9 values, up to 65
    linear: tuple  # up to 132
    spectral: tuple
    is_thorough: bool


# Past the blocks of 16 and 32, the waves of 32 and 64, and the 128 rows that LU holds in registers.
SIZES = {
    "full": Sizes((0, 1, 2, 3, 9, 17, 33, 65), (0, 1, 2, 3, 9, 33, 70, 130),
                  (0, 1, 2, 3, 9, 33, 66), True),
    "medium": Sizes((0, 1, 4, 17, 35), (0, 1, 4, 9, 35, 66), (0, 1, 2, 9, 34), False),
    "large": Sizes((65,), (70,), (66,), False),
    "largest": Sizes((65,), (130,), (66, 130), False),
    "quick": Sizes((0, 2, 35), (0, 3, 35), (1, 9), False),
}


@dataclass(frozen=True)
class Suite:
    program: str  # under the multiarch library folder
    routines: list
    text: str
    passes: int  # the least number of lines that report one


def listed(values):
    return f"{len(values)}\n{' '.join(str(value) for value in values)}\n"


def names(precision, common, real, complex_):
    own = complex_ if precision in "cz" else real
    return [precision + name for name in f"{common} {own}".split()]


def level1(precision, is_c):
    routines = names(precision, "axpy copy swap scal", "dot nrm2 asum rot rotg", "dotc dotu")
    routines += {"c": ["scnrm2", "scasum", "csscal"], "z": ["dznrm2", "dzasum", "zdscal"]}.get(
        precision, [] if is_c else [precision + "rotm", precision + "rotmg"])
    routines.append(f"i{precision}amax")
    program = f"blas/x{precision}cblat1" if is_c else f"blas/xblat1{precision}"
    return Suite(program, routines, "", 10)


def level2_or_3(level, precision, is_c, sizes):
    if level == 2:
        routines = names(precision, "gemv gbmv trmv tbmv tpmv trsv tbsv tpsv",
                         "symv sbmv spmv ger syr spr syr2 spr2",
                         "hemv hbmv hpmv gerc geru her hpr her2 hpr2")
    else:
        routines = names(precision, "gemm symm trmm trsm syrk syr2k", "", "hemm herk her2k")
    scalars = ["(0.0,0.0)", "(0.7,-0.9)", "(1.0,0.0)"] if precision in "cz" else [0.0, 0.7, 1.0]
    text = "" if is_c else "'summary'\n6\n"
    text += "'snapshot'\n-1\nF\nF\nT\n" + ("2\n" if is_c else "") + "16.0\n" + listed(sizes.blas)
    if level == 2:
        text += listed((0, 1, 4, 20) if sizes.is_thorough else (0, 20))
        text += listed((1, 2, -1, -2) if sizes.is_thorough else (1, -2))
    text += listed(scalars if sizes.is_thorough else scalars[1:2])
    text += listed(scalars if sizes.is_thorough else scalars[:2])
    for name in routines:
        text += f"cblas_{name:6} T\n" if is_c else f"{name.upper():6} T\n"
    program = f"blas/x{precision}cblat{level}" if is_c else f"blas/xblat{level}{precision}"
    return Suite(program, routines, text, 2 * len(routines))


# Each path with its number of matrix types, and its routines.
LINEAR_PATHS = {
    "GE": (11, "getrf getrs gesv getri gecon"),
    "GB": (8, "gbtrf gbtrs gbsv"),
    "GT": (12, "gttrf gttrs gtsv"),
    "PO": (9, "potrf potrs posv potri pocon"),
    "PB": (8, "pbtrf pbtrs pbsv"),
    "PT": (12, "pttrf pttrs ptsv"),
    "TR": (18, "trtri trtrs trcon"),
    "SY": (10, "sytrf sytrs sysv"),
    "HE": (10, "hetrf hetrs hesv"),
    "QP": (6, "geqp3"),
    "QR": (8, "geqrf"),
    "LQ": (8, "gelqf"),
    "LS": (6, "gels gelsd"),
}


def linear(path, precision, sizes):
    types, common = LINEAR_PATHS[path]
    types += path == "SY" and precision in "cz"
    routines = names(precision, common, "", "")
    if path in ("QR", "LQ"):
        kind = path.lower()
        routines += names(precision, "", f"org{kind} orm{kind}", f"ung{kind} unm{kind}")
    # These two try every shape with many bandwidths, or with four other drivers.
    orders = [n for n in sizes.linear if n <= 70 or path not in ("GB", "LS")]
    text = "mgpu\n" + listed(orders) * 2 + listed((1, 2, 15) if sizes.is_thorough else (1, 5))
    text += "1\n20\n1\n" + listed((50,)) + f"30.0\nT\nT\nT\n{precision.upper()}{path} {types}\n"
    return Suite(f"lapack/xlintst{precision}", routines, text, 1 if path == "QP" else 2)


def spectral(path, precision, sizes):
    # Some thresholds do not grow with the order, and Netlib alone misses them past these. It also
    # fails on SEP's matrices of type 9, which its own input leaves out.
    highest = {"SEP": 66, "SG": 40 if precision in "cz" else 66}.get(path, 130)
    orders = [n for n in sizes.spectral if n <= highest] or [highest]
    blocks = "1\n3\n2\n1\n"
    if path == "SVD":
        shapes = [*zip(orders, orders), *zip(orders, orders[1:]), *zip(orders[1:], orders)]
        text = f"SVD\n{listed([m for m, _ in shapes])}{' '.join(str(n) for _, n in shapes)}\n"
        text += f"{blocks}2\n50.0\nF\nT\nT\n1\nSVD 16\n"
        routines = names(precision, "gesvd gesdd", "", "")
    elif path == "EV":
        name = precision.upper() + path
        text = f"{name}\n{listed(orders)}3 3 1 11 4 8 2 0\n20.0\nT\n2\n"
        text += f"2518 3899 995 397\n{name} 21\n"
        routines = [precision + "geev"]
    elif path == "SEP":
        text = f"SEP\n{listed(orders)}{blocks}50.0\nT\nT\nT\n1\nSEP "
        text += listed([kind for kind in range(1, 22) if kind != 9])
        routines = names(precision, "steqr stedc", "syev syevd syevx syevr stev sytrd orgtr",
                         "heev heevd heevx heevr hetrd ungtr")
    else:
        name = precision.upper() + path
        text = f"{name}\n{listed(orders)}{blocks}20.0\nT\nT\nT\n1\n{name} 21\n"
        routines = names(precision, "", "sygv sygvd sygvx sygst", "hegv hegvd hegvx hegst")
    return Suite(f"lapack/xeigtst{precision}", routines, text, 1)


def suite_of(name, precision, sizes):
    if name[:-1] in ("blas", "cblas"):
        level, is_c = int(name[-1]), name[0] == "c"
        return level1(precision, is_c) if level == 1 else level2_or_3(level, precision, is_c, sizes)
    return (linear if name in LINEAR_PATHS else spectral)(name, precision, sizes)
