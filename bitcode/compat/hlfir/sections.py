"""flang copies a section with gaps before it calls a routine, as the language asks. A leading
dimension or an increment can describe most gaps, so this changes that argument instead. A host call
on a section of a device array needs that, since the CPU cannot make the copy."""

import json
import re
from pathlib import Path

from text import VALUE, Array, Builder, Module, indentation, split

# For each name, its number of arguments and its arrays. An array has a position, that of its
# spacing or -1, a rank, and whether it is written.
ARRAYS = json.loads(Path(__file__).with_name("arrays.json").read_text())
SHARED_COPY = "mgpu: a collective call cannot write to this section, which each thread would copy"
REPORT = "_FortranAReportFatalUserError"
REPORT_TYPE = "(!fir.ref<i8>, !fir.ref<i8>, i32) -> ()"


def way_from_copy(module: Module, call: int, value: str) -> list[int]:
    """The lines from hlfir.copy_in to the argument, or none."""
    way: list[int] = []
    while (made := module.definition(value, call)) is not None:
        if indentation(module.lines[made]) != indentation(module.lines[call]):
            break
        way.insert(0, made)
        if "= hlfir.copy_in " in module.lines[made]:
            return way if "handle_optional" not in module.lines[made] else []
        if not (step := re.search(rf"= fir\.(?:convert|box_addr) ({VALUE})", module.lines[made])):
            break
        value = step[1]
    return []


def spacing_in_place(new: Builder, section: Array, given: str, largest: int) -> tuple[str, str]:
    """Whether the routine can use the section where it lies, and the spacing to pass."""
    def test(relation: str, left: str, right: str) -> str:
        return new.value(f"arith.cmpi {relation}, {left}, {right} : index")

    element = new.value(f"fir.box_elesize {section.value} : ({section.type}) -> index")
    stride = new.dimension(section, len(section.extents) - 1)[1]
    spacing = step = new.value(f"arith.divsi {stride}, {element} : index")
    facts = [test("eq", new.value(f"arith.muli {step}, {element} : index"), stride),
             test("sgt", step, new.constant(0))]
    if len(section.extents) == 1:
        spacing = new.value(f"arith.muli {step}, {given} : index")
    else:
        rows, row_stride = new.dimension(section, 0)
        facts += [test("eq", row_stride, element), test("eq", given, rows), test("sge", step, rows)]
    facts += [test("sle", spacing, new.constant(largest)),
              test("sge", spacing, new.constant(-largest))]
    fits = facts[0]
    for fact in facts[1:]:
        fits = new.value(f"arith.andi {fits}, {fact} : i1")
    return fits, new.value(f"arith.select {fits}, {spacing}, {given} : index")


def copy_unless_it_fits(new: Builder, copy: re.Match[str], spacing: str, its_type: str) -> str:
    """Returns the new argument for the spacing."""
    name, operation, section = copy[1], copy[2], Array(copy[3], copy[4])
    integer = re.sub(r"!fir\.\w+<(.*)>", r"\1", its_type)
    if integer != its_type:
        spacing = new.value(f"fir.load {spacing} : {its_type}")
    given = new.convert(spacing, integer, "index")
    fits, spacing = spacing_in_place(new, section, given, 2 ** (int(integer[1:]) - 1) - 1)
    new.add(f"{name}:2 = fir.if {fits} -> ({section.type}, i1) {{")
    new.add(f"fir.result {section.value}, {new.constant(0, 'i1')} : {section.type}, i1", "} else {")
    copied = new.value(operation, 2)
    new.add(f"fir.result {copied}#0, {copied}#1 : {section.type}, i1", "}")
    spacing = new.convert(spacing, "index", integer)
    if integer == its_type:
        return spacing
    place = new.value(f"fir.alloca {integer}")
    new.add(f"fir.store {spacing} to {place} : {its_type}")
    return place


def stop_if_copied(module: Module, new: Builder, was_copied: str) -> None:
    text = f"!fir.char<1,{len(SHARED_COPY) + 1}>"
    module.declare(REPORT, f"func.func private @{REPORT}{REPORT_TYPE}")
    module.declare("message", f"""fir.global linkonce @mgpu_shared_copy constant : {text} {{
    %0 = fir.string_lit "{SHARED_COPY}\\00"({len(SHARED_COPY) + 1}) : {text}
    fir.has_value %0 : {text}
  }}""")
    new.add(f"fir.if {was_copied} {{")
    address = new.value(f"fir.address_of(@mgpu_shared_copy) : !fir.ref<{text}>")
    arguments = [new.convert(address, f"!fir.ref<{text}>", "!fir.ref<i8>"),
                 new.value("fir.zero_bits !fir.ref<i8>"), new.constant(0, "i32")]
    new.add(f"fir.call @{REPORT}({', '.join(arguments)}) : {REPORT_TYPE}", "}")


def pass_sections(module: Module) -> None:
    for number, call in module.find(
        rf"((?:{VALUE} = )?fir\.call @(?:_QP|_QM\w*?P|)(\w+?)_?)\((.*?)\)(.*? : \((.*)\) -> .*)"
    ):
        if call[2] not in ARRAYS:
            continue
        arguments, types = split(call[3]), split(call[5])
        count, arrays = ARRAYS[call[2]]
        if len(arguments) != count:  # the program's own procedure
            continue
        new = Builder(module.lines[number])
        moved: list[int] = []
        for position, spacing, rank, is_written in arrays:
            if not (way := way_from_copy(module, number, arguments[position])):
                continue
            copy = re.search(rf"({VALUE}):2 = (hlfir\.copy_in ({VALUE}) to \S+ : \((\S+), .*i1\))",
                             module.lines[way[0]])
            if not copy or "!fir.array<*" in copy[4]:
                continue
            is_integer = re.fullmatch(r"(!fir\.ref<)?i(32|64)>?", types[spacing])
            if spacing >= 0 and is_integer and len(Array(copy[3], copy[4]).extents) == rank:
                given = arguments[spacing]
                arguments[spacing] = copy_unless_it_fits(new, copy, given, types[spacing])
                new.lines += [module.lines[each] for each in way[1:]]
                moved += way
            if is_written and call[2].startswith(("mgpu_team_", "mgpu_wave_")):
                stop_if_copied(module, new, f"{copy[1]}#1")
        indent = " " * indentation(module.lines[number])
        module.lines[number:number + 1] = [
            *new.lines, f"{indent}{call[1]}({', '.join(arguments)}){call[4]}"]
        for each in moved:
            module.erase(each)
