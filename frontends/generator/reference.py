"""Writes docs/reference from the rows of frontends/routines, or checks that it is up to date."""

import argparse
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from batches import batch_functions
from coverage import anchor_of, documented_rows, is_delegated, method_of, page_of, title_of
from headers import declaration
from operations import Header, header_of, read_operations
from sources import write_files
from spellings import Function, Scope, functions_of, grid_functions, standard_functions
from table import Argument, Kind, Routine, Row, Site, Use

COMMAND = "python3 frontends/generator/reference.py ."
OPENING = """# Reference: {title}

<!-- {command} -->

[Reading the reference](../conventions.md) explains the options, the storage and the other
precisions. [Coverage](../coverage.md) lists all routines on one page.

{index}
"""

# The shapes of frontends/call/shapes.hpp, by their arguments.
TRIANGLE = "the `{0}` triangle of {1} by {1}"
BAND = "a band of {0} by {1}, with {2} diagonals below the main one and {3} above"
HALF_BAND = "the `{0}` half of a band of {1} by {1}, with {2} diagonals beside the main one"
SHAPES = {
    "List": "{0} elements", "Strided": "{0} elements", "Ascending": "{0} elements",
    "General": "{0} by {1}", "Trapezoid": "{1} by {2}",
    "Triangular": TRIANGLE, "Packed": TRIANGLE + ", packed",
    "Banded": BAND, "LapackBanded": BAND, "HalfBanded": HALF_BAND, "LapackHalfBanded": HALF_BAND,
}
CHOICE = re.compile(r"is_(plain|left)\((\w+)\) \? (\w+) : (\w+)")
ON_WHOLE_GPU = {
    "kernels": "has kernels of its own",
    "steps": "is a sequence of other operations",
    "grid": "runs the team's code on all threads",
    "thread": "needs one thread",
}


def formula(text: str) -> str:
    """A size in C++, as the reader would write it."""
    text = re.sub(r"Offset\((\w+|min\(\w+, \w+\))\)", r"\1", text)
    text = re.sub(r"^at_most_int\((.*)\)$", r"\1", text)
    if not re.fullmatch(r"[-+*(), \w]+", text) or re.search(r"\b(?!min\(|max\()\w+\(", text):
        raise ValueError(text)
    return f"`{text}`"


def plain_shape(shape: str) -> str:
    name, inside = shape.removesuffix(")").split("(", 1)
    fields = re.split(r", (?![^()]*\))", inside)
    words = [field if field == "uplo" else formula(field) for field in fields]
    text = SHAPES[name].format(*words).replace("`1` elements", "one element")
    if name == "General" and len(fields) == 3:
        text += f", or {words[1]} by {words[0]} if {words[2]} transposes"
    return text


def in_words(row: Row, name: str, text: str) -> str:
    """An array's shape, or the least size of a workspace."""
    if name in row.in_words:
        return " ".join(row.in_words[name].split())
    say = formula if name in row.least else plain_shape
    try:
        if not (choice := CHOICE.search(text)):
            return say(text)
        usual, other = (re.sub(r"\* \((\w+)\)", r"* \1", CHOICE.sub(side, text))
                        for side in (r"\3", r"\4"))
        when = "transposes" if choice[1] == "plain" else "is right"
        return f"{say(usual)}, or {say(other)} if `{choice[2]}` {when}"
    except (KeyError, ValueError):
        sys.exit(f"The reference cannot read '{text}'. Give the row {row.key} an in_words.{name}.")


def explanation(row: Row, name: str) -> str:
    return " ".join(row.explains.get(name, "").split())


def shape_sentence(row: Row, array: Argument) -> str:
    text = in_words(row, array.name, array.shape)
    if spacing := row.spacing_of(array):
        is_matrix = spacing.name.startswith("ld")
        text += f"; {'leading dimension' if is_matrix else 'increment'} `{spacing.name}`"
        if array.shape.startswith("Ascending"):
            text += ", and empty unless that is positive"
    return f"{text[0].upper()}{text[1:]}."


def argument_table(row: Row) -> Iterator[str]:
    yield "| Argument | Shape | Meaning |"
    yield "|---|---|---|"
    for argument in (each for each in row.arguments if each.use is not Use.WITH_WORKSPACE):
        meaning = explanation(row, argument.name)
        if argument.kind is Kind.ARRAY:
            use = "read" if argument.is_input else "written"
            yield f"| `{argument.name}`, {use} | {shape_sentence(row, argument)} | {meaning} |"
        elif meaning:
            yield f"| `{argument.name}` | | {meaning} |"


def shown_routines(row: Row) -> list[Routine]:
    """A real and a complex one, in double precision where there is one."""
    return list({routine.precision.is_complex: routine for routine in row.routines}.values())


def shown_functions(row: Row) -> list[Function]:
    """The standard names of the shown routines, and the other forms of the first."""
    first, functions = shown_routines(row)[0], []
    for routine in shown_routines(row):
        functions += [
            function for function in standard_functions(routine)
            if function.name != routine.name
            and (row.has_workspace or not function.name.endswith("_work"))
        ]
    functions += [f for f in functions_of(first) if f.scope in (Scope.TEAM, Scope.STREAM)]
    batches = [f for f in batch_functions(first) if f.scope is Scope.STANDARD and not f.fortran]
    return functions + grid_functions([first]) + batches


def info_of(row: Row) -> str:
    if row.has_info:
        positive = explanation(row, "info")
        return "0, or -i if argument i is illegal. " + (
            f"For i above 0: {positive}" if positive else "It is never above 0.")
    if not row.is_checked:
        return "None. Sizes are not checked."
    return ("None. An illegal argument [stops the program](../errors.md), except in a stream form, "
            "which returns a status.")


def workspace_of(row: Row) -> str:
    notes = [explanation(row, "work"), explanation(row, "rwork")]
    sizes = [f"The least `{name}` is {in_words(row, name, size)}."
             for name, size in row.least.items()]
    if sizes:
        notes = [*sizes, "None is below 1." if sizes[1:] else "It is never below 1.", *notes]
    return " ".join(filter(None, notes)) or "None to pass."


def call_sites_of(row: Row, header: Header) -> str:
    words = {Site.KERNEL: "thread", Site.WAVE: "wave", Site.TEAM: "team"}
    sites = [word for site, word in words.items() if site in row.sites]
    if grid_functions(row.routines):
        sites.append("[grid](../epilogues.md)")
    text = ", ".join([*sites, "whole GPU and CPU. "])
    text = text[0].upper() + text[1:]
    text += f"On the whole GPU it {ON_WHOLE_GPU[method_of(row, header)]}."
    if is_delegated(row, header):
        text += " The [vendor backend](../backends.md#the-vendor-backend) has it."
    return text


def batches_of(row: Row) -> str:
    links = " and ".join(f"[{kind}](../batches.md#{kind})" for kind in row.batches)
    return f"In host calls, {links}." if links else "None."


def entry(row: Row, header: Header) -> str:
    result = explanation(row, "result")
    twins = ", and each [with `_64`](../sparse.md#forms)" if row.domain == "sparse" else ""
    return "\n".join([
        f"## {title_of(row)}\n",
        f"{row.does}.{' ' + result if result else ''}\n",
        f"Names: {', '.join(f'`{routine.name}`' for routine in row.routines)}{twins}.\n",
        f"```c\n{''.join(declaration(f.prototype()) for f in shown_functions(row))}```\n",
        *argument_table(row),
        "",
        f"- **Info:** {info_of(row)}",
        f"- **Workspace:** {workspace_of(row)}",
        f"- **Call sites:** {call_sites_of(row, header)}",
        f"- **Batches:** {batches_of(row)}\n",
    ])


def pages(root: Path) -> Iterator[tuple[str, str]]:
    headers = read_operations(root)
    for title, group in groupby(documented_rows(root), lambda row: row.title):
        rows = list(group)
        index = " ·\n".join(f"[{title_of(row)}](#{anchor_of(row)})" for row in rows)
        opening = OPENING.format(title=title, command=COMMAND, index=index)
        entries = (entry(row, header_of(row, headers)) for row in rows)
        yield page_of(rows[0]), "\n".join([opening, *entries])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    options = parser.parse_args()
    folder, wanted = options.root / "docs/reference", dict(pages(options.root))
    found = {path.name: path.read_text() for path in folder.glob("*.md")}
    if not options.check:
        write_files(folder, wanted.items())
        for name in found.keys() - wanted.keys():
            (folder / name).unlink()
    elif stale := sorted(name for name in found | wanted if found.get(name) != wanted.get(name)):
        sys.exit(f"Stale in docs/reference: {', '.join(stale)}. Run {COMMAND}")


if __name__ == "__main__":
    main()
