"""Compares each vendor's function in functions.toml with its real header: VENDOR, and folders to
search. Needs frontends/generator on PYTHONPATH. Exits with 77 if the headers are not there."""

import re
import sys
from pathlib import Path

from table import read_table
from vendor import NUMBERING, arguments_of, read_entries, ways_of

ROOT = Path(__file__).parents[2]
VENDOR, *FOLDERS = sys.argv[1:]
HEADERS = {
    "amd": "rocblas-functions.h rocblas-types.h rocsolver-functions.h rocsolver-extra-types.h",
    "nvidia": "cublas_api.h cusolverDn.h cusolver_common.h",
}[VENDOR].split()
# By option: its type in the headers, and the enumerators of its letters.
ENUMERATORS = {
    "amd": {
        "Transpose": "operation: none transpose conjugate_transpose",
        "Triangle": "fill: upper lower",
        "Diagonal": "diagonal: non_unit unit",
        "Side": "side: left right",
        "svect": "svect: all singular overwrite none",
        "Job": "evect: original tridiagonal none",
        "Range": "erange: all value index",
    },
    "nvidia": {
        "Transpose": "Operation: OP_N OP_T OP_C",
        "Triangle": "FillMode: MODE_LOWER MODE_UPPER",
        "Diagonal": "DiagType: DIAG_NON_UNIT DIAG_UNIT",
        "Side": "SideMode: SIDE_LEFT SIDE_RIGHT",
        "Job": "EigMode: MODE_NOVECTOR MODE_VECTOR",
    },
}[VENDOR]
ELEMENTS = {
    "float": "float",
    "double": "double",
    "Complex<float>": "float_complex|cuComplex",
    "Complex<double>": "double_complex|cuDoubleComplex",
    "Int": "int",
}
# The vendors' other names for mgpu's arguments.
SYNONYMS = """a:ap,aarray b:barray,carray,c c:carray x:xarray y:yarray trans:transa,transb
    transa:trans
    side:mode ipiv:devipiv,p tau:ipiv,tauarray w:d jobz:evect,left_svect,right_svect,jobu,jobvt
    compz:evect jobu:left_svect jobvt:right_svect vt:v ldvt:ldv z:c ldz:ldc range:erange found:nev
    ldb:ldc a:b lda:ldb m:n n:m"""


def names_for(argument):
    pairs = (each.split(":") for each in SYNONYMS.split())
    return {
        argument,
        *(name for ours, theirs in pairs if ours == argument for name in theirs.split(",")),
    }


def expected_type(routine, word):
    if word.kind == "option":
        option = next(o for o in ENUMERATORS if NUMBERING[VENDOR][o] == (word.text, word.number))
        return rf"[^*]*{ENUMERATORS[option].split(':')[0]}[^*]*"
    if word.kind in ("array", "packed", "list", "scalar", "real"):
        generic = arguments_of(routine.row)[word.argument].type
        own = routine.precision.element if generic == "T" else routine.precision.real
        stars = {"list": r"\*[^*]*\*", "real": ""}.get(word.kind, r"\*")
        return rf"[^*]*({ELEMENTS['Int' if generic == 'Int' else own]}|void) ?{stars}[^*]*"
    return {
        "integer": "[^*]*(int|int64_t|eform|EigType_t)",
        "number": "[^*]*",
        "letter": "signed char",
        "stride": "[^*]*(stride|long long int)",
        "stride_reals": "[^*]*stride",
        "count": "[^*]*(int|int64_t)",
        "lwork": "int",
        "bytes": "size_t",
        "host_bytes": "size_t",
        "bytes_query": r"size_t ?\*",
        "host_bytes_query": r"size_t ?\*",
    }.get(word.kind, r".*int ?\*" if re.search("info|index|query", word.kind) else r".*\*")


def faults_of(routine, step, parameters):
    if len(parameters) != len(step.words):
        yield f"takes {len(parameters)} arguments, and gets {len(step.words)}"
    for word, (declared, name) in zip(step.words, parameters):
        if not re.fullmatch(expected_type(routine, word), declared):
            yield f"takes {declared} {name}, and gets {word}"
        elif word.argument and word.kind != "stride" and name not in names_for(word.argument):
            yield f"takes {name}, and gets {word.argument}"


def main():
    paths = [next((p for f in FOLDERS for p in Path(f).rglob(name)), None) for name in HEADERS]
    if None in paths:
        print(f"{HEADERS[paths.index(None)]} is not in {FOLDERS}")
        return 77
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", "".join(p.read_text() for p in paths), flags=re.S)
    prototypes = {
        name: [
            (declared.strip() + "*" * bool(brackets), parameter.lower())
            for declared, parameter, brackets in re.findall(
                r"([^,]*?)(\w+)(\[\])?\s*(?:,|$)", " ".join(listed.split())
            )[1:]
        ]
        for name, listed in re.findall(r"\b((?:roc|cu)\w+)\s*\(([^;{}()]*)\)\s*;", text)
    }
    faults, functions, entries = [], set(), read_entries(ROOT)
    for option, spelled in ENUMERATORS.items():
        kind, *members = spelled.replace(":", "").split()
        for number, member in enumerate(members, NUMBERING[VENDOR][option][1]):
            if not re.search(
                rf"{kind + '_' if VENDOR == 'amd' else ''}{member}\s*=\s*{number}\b", text
            ):
                faults.append(f"{kind} {member} is not {number}")
    for routine in (r for row in read_table(ROOT) if row.key in entries for r in row.routines):
        for step in (
            step
            for is_batch in (False, True)
            for way in ways_of(routine, entries[routine.row.key], VENDOR, is_batch)
            for step in way.steps
        ):
            functions.add(step.function)
            found = (
                faults_of(routine, step, prototypes[step.function])
                if step.function in prototypes
                else ["is not declared"]
            )
            faults += [f"{step.function} {fault}" for fault in found]
    print("\n".join([*faults, f"{len(faults)} faults in {len(functions)} functions"]))
    return 1 if faults or not functions else 0


if __name__ == "__main__":
    sys.exit(main())
