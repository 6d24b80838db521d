"""Reads the table of routines. docs/extending.md explains the keys of a row."""

import re
import sys
import tomllib
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any


class Kind(Enum):
    OPTION = "option"
    SIZE = "size"
    INTEGER = "integer"
    SCALAR = "scalar"
    ARRAY = "array"


class Use(Enum):
    """Which spellings have the argument."""

    ALWAYS = "arguments"
    WITH_WORKSPACE = "workspace"
    WITHOUT_WORKSPACE = "without_workspace"


ARGUMENT_LISTS = (*((use.value, use) for use in Use), ("after_workspace", Use.ALWAYS))


class Site(Enum):
    """Where a routine can be called. Each site adds to the build's time and the archive's size."""

    HOST = "host"  # the standard and stream names on the host, for the CPU and the whole GPU
    KERNEL = "kernel"  # the standard names inside a kernel, for a thread or the team that it leads
    WAVE = "wave"  # mgpu_wave_NAME
    TEAM = "team"  # mgpu_team_NAME


OPTIONS = {
    "layout": "Layout", "trans": "Transpose", "transa": "Transpose", "transb": "Transpose",
    "uplo": "Triangle", "part": "Part", "diag": "Diagonal", "side": "Side", "norm": "Norm",
    "jobz": "Job", "jobu": "Job", "jobvt": "Job", "op": "MatrixOp", "compz": "Basis",
    "jobvl": "Job", "jobvr": "Job", "range": "Range",
}
SIZES = ("m", "n", "k", "nrhs", "kl", "ku", "kd", "nnz", "batch_size")
WORK_SIZES = ("lwork", "lrwork", "liwork")
INTS = re.compile(r"ld.*|inc.|k[12]|i[lu]|itype|base|l[ri]?work|stride_.*|block_size|plan_length")
TYPES = {
    "real": "Real<T>", "rwork": "Real<T>", "int": "Int", "ipiv": "Int", "iwork": "Int",
    "float": "float",
    "rotation": "ModifiedRotation<T>", "index": "Int", "int64": "int64_t",
}
RESULTS = {"element": "T", "real": "Real<T>", "index": "Int"}


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    type: str  # in C++; for an array, that of an element
    use: Use
    shape: str = ""  # of an array that the operation gets
    is_input: bool = False

    @property
    def declaration(self) -> str:
        if self.kind is not Kind.ARRAY:
            return f"{self.type} {self.name}"
        return f"{'const ' if self.is_input else ''}{self.type} *{self.name}"


@dataclass(frozen=True)
class Precision:
    letter: str
    real: str
    is_complex: bool

    @property
    def element(self) -> str:
        return f"Complex<{self.real}>" if self.is_complex else self.real


PRECISIONS = (
    Precision("s", "float", False),
    Precision("d", "double", False),
    Precision("c", "float", True),
    Precision("z", "double", True),
)


@dataclass(frozen=True)
class Row:
    key: str
    title: str
    domain: str
    does: str
    explains: dict[str, str]  # for the reference: arguments, "info" and "result"
    in_words: dict[str, str]  # for the reference: shapes and an lwork that it cannot read
    names: tuple[str, ...]  # by precision; "-" where there is none
    family: str | None
    arguments: tuple[Argument, ...]
    is_checked: bool
    checks: dict[str, str]
    operation: str
    cost: str
    least: dict[str, str]  # for each of WORK_SIZES that it has
    result: str | None  # its C++ type
    whole_gpu: str | None  # for the coverage page, where its header does not tell
    batches: tuple[str, ...]  # strided, grouped
    has_info: bool
    pattern: str  # of a sparse matrix
    checks_indices: bool
    touches: dict[str, str]  # shapes of arrays of which the work touches more than its view
    independent: str  # the size along which a call can be cut
    worth_copying: bool
    can_be_copied: bool
    is_extension: bool  # which Netlib lacks
    has_mkl_names: bool
    forwards_as: str  # the family whose names a CPU library is asked for, if not its own
    forwards_if: str  # the calls that a CPU library gets, if not all
    factors: dict[str, str]  # by input: the scalar whose zero leaves it unread
    sites: frozenset[Site]
    scalar_output: str  # an array of one element that need not lie with the others
    only_real: str  # an argument that the complex routines lack
    is_twin: bool  # of the row before, with 8-byte indices

    @property
    def struct(self) -> str:
        return self.key.title().replace("_", "") + "Call"

    @property
    def has_workspace(self) -> bool:
        return any(argument.use is Use.WITH_WORKSPACE for argument in self.arguments)

    @property
    def layout(self) -> str:
        """The argument for it. The Fortran names have `ordering`, but no `layout`."""
        return next((a.name for a in self.arguments if a.type == "Layout"), "layout")

    @property
    def routines(self) -> list["Routine"]:
        return [Routine(self, p, name) for p, name in zip(PRECISIONS, self.names) if name != "-"]

    def spacing_of(self, array: Argument) -> Argument | None:
        """The array's leading dimension or increment."""
        names = (f"ld{array.name}", f"inc{array.name}")
        return next((argument for argument in self.arguments if argument.name in names), None)

    def position(self, argument: Argument) -> int:
        """In the longest C spelling, counted from 1."""
        return [a for a in self.arguments if a.use is not Use.WITHOUT_WORKSPACE].index(argument) + 1


@dataclass(frozen=True)
class Routine:
    row: Row
    precision: Precision
    name: str

    @property
    def family(self) -> str:
        return self.row.family or self.name[1:]

    @property
    def call(self) -> str:
        return f"{self.row.struct}<{self.precision.element}>"


def parse_argument(text: str, use: Use, row: dict[str, Any]) -> Argument:
    name, _, tag = text.partition(":")
    tag = tag or name
    reads, writes = row.get("reads", {}), row.get("writes", {})
    if name in reads or name in writes or name.endswith("work") and name not in WORK_SIZES:
        shape = writes.get(name) or reads.get(name, "")
        is_input = name in reads and not writes.get(name)
        return Argument(name, Kind.ARRAY, TYPES.get(tag, "T"), use, shape, is_input)
    if tag == "int64":
        return Argument(name, Kind.SIZE, TYPES[tag], use)
    if tag in OPTIONS:
        return Argument(name, Kind.OPTION, OPTIONS[tag], use)
    if tag in SIZES or INTS.fullmatch(tag):
        return Argument(name, Kind.SIZE if tag in SIZES else Kind.INTEGER, "Int", use)
    return Argument(name, Kind.SCALAR, TYPES.get(tag, "T"), use)


def inherit(row: dict[str, Any], model: dict[str, Any]) -> dict[str, Any]:
    merged = {key: value for key, value in model.items() if key not in ("names", "batches")}
    for key, value in row.items():
        merged[key] = model.get(key, {}) | value if isinstance(value, dict) else value
    return merged


def widened(row: dict[str, Any]) -> dict[str, Any]:
    """The twin of a sparse row, with 8 bytes for its indices and numbers of entries."""
    arguments = re.sub(r":(index|nnz)\b", ":int64", row["arguments"])
    twin = {"arguments": re.sub(r"(?<!\S)nnz(?!\S)", "nnz:int64", arguments), "is_twin": True}
    for key in {"names", "family"} & row.keys():
        twin[key] = re.sub(r"(\w+)", r"\1_64", row[key])
    return row | twin


def is_row(value: Any) -> bool:
    return isinstance(value, dict) and ("does" in value or "like" in value)


def parse_sites(key: str, row: dict[str, Any]) -> frozenset[Site]:
    known = [site.value for site in Site]
    words = row["sites"].split() if "sites" in row else known
    if Site.HOST.value not in words or not set(words) <= set(known):
        sys.exit(f"The sites of {key} are '{row['sites']}'. They must be host, and any of "
                 f"{', '.join(known[1:])}.")
    return frozenset(map(Site, words))


def read_file(path: Path) -> list[Row]:
    table = tomllib.loads(path.read_text())
    common = {key: value for key, value in table.items() if not is_row(value)}
    rows: dict[str, dict[str, Any]] = {}
    for key in [key for key in table if key not in common]:
        own = table[key]
        rows[key] = inherit(own, rows[own["like"]] if "like" in own else common)
        if rows[key].get("wide"):
            rows[f"{key}_64"] = widened(rows[key])
    return [
        Row(
            key=key,
            title=row["title"],
            domain=row["domain"],
            does=row["does"],
            explains=row.get("explains", {}),
            in_words=row.get("in_words", {}),
            names=tuple(row.get("names", "").split() or (p.letter + key for p in PRECISIONS)),
            family=row.get("family"),
            arguments=tuple(
                parse_argument(text, use, row)
                for words, use in ARGUMENT_LISTS
                for text in row.get(words, "").split()
            ),
            is_checked=row.get("checked", True),
            checks=row.get("checks", {}),
            operation=" ".join(row["operation"].split()),
            cost=row["cost"],
            least={name: row[name] for name in WORK_SIZES if name in row},
            whole_gpu=row.get("whole_gpu"),
            batches=tuple(row.get("batches", "").split()),
            has_info=row.get("info", row["domain"] == "lapack" and row.get("checked", True)),
            pattern=row.get("pattern", ""),
            checks_indices=row.get("checks_indices", False),
            touches=row.get("touches", {}),
            independent=row.get("independent", ""),
            worth_copying=row.get("worth_copying", False),
            can_be_copied=row.get("can_be_copied", True),
            is_extension=row.get("extension", False),
            has_mkl_names=row.get("mkl_names", False),
            forwards_as=row.get("forwards_as", ""),
            forwards_if=row.get("forwards_if", ""),
            factors=row.get("factors", {}),
            sites=parse_sites(key, row),
            scalar_output=row.get("scalar_output", ""),
            is_twin=row.get("is_twin", False),
            only_real=row.get("only_real", ""),
            result=RESULTS[row["returns"]] if "returns" in row else None,
        )
        for key, row in rows.items()
    ]


def read_table(root: Path) -> list[Row]:
    paths = sorted((root / "frontends/routines").glob("*.toml"))
    return [row for path in paths for row in read_file(path)]
