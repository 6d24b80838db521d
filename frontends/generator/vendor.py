"""Turns frontends/host/vendor/functions.toml into a VendorRoutine for each routine."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from calls import shape_of
from sources import source
from table import Argument, Kind, Routine, Row, Use

Entry = dict[str, Any]
VENDORS = ("amd", "nvidia")

# Each vendor numbers an option's letters in this order, from this number on.
NUMBERING = {
    "amd": {
        "Transpose": ("NTC", 111), "MatrixOp": ("NTC", 111), "Triangle": ("UL", 121),
        "Diagonal": ("NU", 131), "Side": ("LR", 141), "svect": ("ASON", 191),
        "Job": ("VIN", 211), "Basis": ("VIN", 211), "Range": ("AVI", 231),
    },
    "nvidia": {
        "Transpose": ("NTC", 0), "MatrixOp": ("NTC", 0), "Triangle": ("LU", 0),
        "Diagonal": ("NU", 0), "Side": ("LR", 0), "Job": ("NV", 0),
    },
}
BEFORE_FIRST_EFORM = 220  # rocSOLVER's number for LAPACK's itype, less that
CUDA_TYPES = {"float": 0, "double": 1, "Complex<float>": 4, "Complex<double>": 5}
BUFFERS = ["buffer", "bytes", "host_buffer", "host_bytes"]  # of cuSOLVER's 64-bit functions


@dataclass(frozen=True)
class Word:
    """As VendorWord in frontends/host/vendor/vendor_routine.hpp."""

    kind: str
    argument: str = ""
    number: int = 0
    text: str = ""
    other: str = ""  # a second argument


@dataclass(frozen=True)
class Step:
    function: str
    words: list[Word]


@dataclass(frozen=True)
class Way:
    conditions: list[Word]
    steps: list[Step]


@cache
def read_entries(root: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    table = tomllib.loads((root / "frontends/host/vendor/functions.toml").read_text())
    for key, entry in table.items():
        entries[key] = entries.get(entry.get("like"), {}) | entry
    return entries


def arguments_of(row: Row) -> dict[str, Argument]:
    return {a.name: a for a in row.arguments if a.use is Use.ALWAYS}


def own_names(row: Row) -> list[str]:
    return [name for name in arguments_of(row) if name != row.layout]


def in_batch(row: Row, names: list[str], by_lists: bool) -> list[str]:
    """A stride follows its array, and that array's ld or inc. rocSOLVER lists only a and b."""
    arrays = [a for a in arguments_of(row).values() if a.kind is Kind.ARRAY]
    listed = [a.name for a in arrays if by_lists and (row.domain == "blas" or a.name in "ab")]
    strides = {(row.spacing_of(a) or a).name: a.name for a in arrays if a.name not in listed}
    strides["reals"] = "reals"
    words = []
    for name in names:
        words.append(f"list_{name}" if name in listed else name)
        words += [f"stride_{strides[name]}"] if name in strides else []
    return [*words[:-1], "count", "result"] if words[-1] == "result" else [*words, "count"]


def word_of(routine: Routine, vendor: str, text: str) -> Word:
    name, _, numbering = text.partition(":")
    prefix, _, array = name.partition("_")
    precision, arguments = routine.precision, arguments_of(routine.row)
    if name.isdigit():
        return Word("number", number=int(name))
    if name in ("type", "real_type"):
        return Word("number", number=CUDA_TYPES[precision.element if name == "type"
                                                else precision.real])
    if prefix in ("stride", "list", "packed") and array in arguments:
        return Word(prefix, array)
    if name not in arguments:
        return Word(name)
    argument = arguments[name]
    if numbering == "letter":
        return Word("letter", name)
    if argument.kind is Kind.OPTION:
        letters, first = NUMBERING[vendor][numbering or argument.type]
        return Word("option", name, first, letters)
    if argument.kind is Kind.SCALAR:
        return Word("real" if routine.row.domain == "lapack" else "scalar", name)
    if argument.kind is Kind.ARRAY:
        return Word("array", name)
    return Word("integer", name, BEFORE_FIRST_EFORM if (vendor, name) == ("amd", "itype") else 0)


def condition_of(left: str, relation: str, right: str) -> Word:
    if relation == "in":
        return Word("one_of", left, text=right)
    if left.isdigit():
        return Word("at_most", right, int(left))
    return Word("not_above", right, other=left)


def calls_of(row: Row, function: str, names: list[str], is_batch: bool) -> list[list[str]]:
    """With the defaults filled in, and after the query for cuSOLVER's workspace if it needs one."""
    if function.endswith("_bufferSize"):
        return [[function, *names, "lwork_query"]]
    names = " ".join(names or ["..."]).replace("...", " ".join(own_names(row))).split()
    if is_batch and "count" not in names:
        names = in_batch(row, names, by_lists="strided" not in function.lower())
    if "buffers" in names:
        before, after = names[:names.index("buffers")], names[names.index("buffers") + 1:]
        query = [f"{function}_bufferSize", *before, "bytes_query", "host_bytes_query", *after[1:]]
        return [query, [function, *before, *BUFFERS, *after]]
    if "work" in names:
        query = [f"{function}_bufferSize", *names[:names.index("work")], "lwork_query"]
        return [query, [function, *names]]
    return [[function, *names]]


def way_of(routine: Routine, vendor: str, text: str, is_batch: bool) -> Way:
    spell = str.capitalize if vendor == "nvidia" else str.lower
    text = text.replace("*", spell(routine.name)).replace("?", spell(routine.precision.letter))
    conditions = []
    calls: dict[str, list[str]] = {}
    for function, *names in (part.split() for part in text.split(";")):
        if function == "if":
            conditions.append(condition_of(*names))
        else:
            for called, *words in calls_of(routine.row, function, names, is_batch):
                calls.setdefault(called, words)  # a query that the table gives comes first
    return Way(conditions, [Step(function, [word_of(routine, vendor, word) for word in words])
                            for function, words in calls.items()])


def ways_of(routine: Routine, entry: Entry, vendor: str, is_batch: bool) -> list[Way]:
    given = entry.get(f"{vendor}_batch" if is_batch else vendor, [])
    if given is True:
        given = [re.sub(r"(roc\S+)", rf"\1{suffix}", entry[vendor])
                 for suffix in ("_strided_batched", "_batched")]
    if is_batch and not routine.row.batches:
        return []
    texts = [given] if isinstance(given, str) else given
    return [way_of(routine, vendor, text, is_batch) for text in texts]


def initialisers(row: Row, ways: list[Way]) -> str:
    words = []
    for way in ways:
        words += way.conditions
        for step in way.steps:
            words += [*step.words, Word("call", text=step.function)]
        words.append(Word("end"))
    places = {name: place for place, name in enumerate(arguments_of(row))}
    return ", ".join(
        f"{{Does::{w.kind}, {places.get(w.argument, 0)}, {places.get(w.other, w.number)}, "
        + (f'"{w.text}"}}' if w.text else "nullptr}")
        for w in [*words, Word("end")]
    )


def description(row: Row, entry: Entry) -> str:
    """Statements that list a call's arguments, in the order of arguments_of."""
    screened = entry.get("screens", "a b" if row.domain == "lapack" else "").split()
    pairs = [pair.split(":") for pair in entry.get("by_rows", "").split()]
    lines = [f"to.suits_vendors &= !({entry['unless']});"] if "unless" in entry else []
    if pairs:
        exchanges = " ".join(f"std::swap({one}, {other});" for one, other in pairs)
        lines.append(f"if (layout == Layout::row_major) {{ {exchanges} }}")
        lines.append("layout = Layout::col_major;")
    for name, argument in arguments_of(row).items():
        if argument.kind is not Kind.ARRAY:
            lines.append(f"to.add({'Increment{' + name + '}' if name[:3] == 'inc' else name});")
            continue
        touched = row.touches.get(name, "") if row.key != "laswp" else ""  # which reads the GPU's
        shape = shape_of(row, argument, touched) if touched else f"shape_of_{name}()"
        screens = "true" if name in screened else "false"
        if not argument.is_input and row.domain == "blas" and "beta" in arguments_of(row):
            screens = "spoils_infinities(beta)"
        lines.append(f"to.add({name}, {shape}, {screens});")
    sizes = [name for name in ("m", "n", "k") if name in arguments_of(row)]
    return "".join(f"    {line}\n" for line in [*lines, f"to.set_sizes({{{', '.join(sizes)}}});"])


def definition(routine: Routine, entry: Entry) -> str:
    row, name = routine.row, routine.name
    tables = {
        f"{name}_{vendor}{'_batch' * is_batch}": ways_of(routine, entry, vendor, is_batch)
        for is_batch in (False, True) for vendor in VENDORS
    }
    on_copies = ", ".join(str(v in entry.get("on_copies", "")).lower() for v in VENDORS)
    return "".join(
        f"inline constexpr VendorWord {table}[] = {{{initialisers(row, ways)}}};\n"
        for table, ways in tables.items()
    ) + f"""struct Vendor_{name} : {routine.call} {{
  using T = {routine.precision.element};
  void describe(VendorCall &to) {{
{description(row, entry)}  }}
}};
template <> inline constexpr VendorRoutine vendor_routine<{routine.call}> =
    vendor_routine_of<Vendor_{name}, {routine.call}, {routine.precision.element}>(
        "{name}", {{{', '.join(tables)}}}, {{{on_copies}}});
"""


def vendor_files(rows: list[Row], entries: dict[str, Entry]) -> Iterator[tuple[str, str]]:
    for row in (row for row in rows if row.key in entries):
        includes = [f"calls/{row.key}.hpp", "frontends/host/vendor/vendor_routine.hpp"]
        body = "".join(definition(routine, entries[row.key]) for routine in row.routines)
        yield f"vendor/{row.key}.hpp", source(includes, body, "#pragma once\n")
