"""Writes the headers, the sources of the archive's members, and the lists of them for CMake."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from binding import binding_of
from calls import call_struct, warnings_struct
from headers import header_files
from libm import libm_files
from operations import Header, header_of, operation_files, read_operations
from sources import source, write_files
from spellings import Scope, functions_of
from table import Routine, Row, read_table


def host_names(routine: Routine, header: Header) -> str:
    includes = ["frontends/host_caller.hpp", f"calls/{routine.row.key}.hpp"]
    includes += [header.file("_vendor")] if header.vendor else []
    definitions = [function.definition(on_host=True) for function in functions_of(routine)]
    return source(includes, "\n".join([binding_of(routine), *definitions]))


def device_names(routine: Routine) -> str:
    functions = [f for f in functions_of(routine) if f.scope is not Scope.STREAM]
    definitions = [function.definition(on_host=False) for function in functions]
    return source(
        ["frontends/kernel_caller.hpp", f"calls/{routine.row.key}.hpp"],
        "\n".join([warnings_struct(routine.row, routine.name), *definitions]),
    )


def inventory_source(routines: list[Routine], images: list[str]) -> str:
    built = " || ".join(f"gpu == Gpu::{gpu}" for gpu in images) or "false"
    names = "".join(f'{{"{routine.name}", "{routine.family}"}},\n' for routine in routines)
    return source(
        ["backends/code.hpp", "frontends/settings.hpp"],
        f"bool is_built([[maybe_unused]] Gpu gpu) {{ return {built}; }}\n"
        f"const RoutineNames all_routines[] = {{\n{names}{{}}}};\n",
    )


def anchor_source(routines: list[Routine]) -> str:
    """With -u mgpu_host_names, the link takes mgpu's names even after a shared BLAS's."""
    wanted = "".join(f'asm(".globl mgpu_stream_{routine.name}");\n' for routine in routines)
    return source([], f'extern "C" const char mgpu_host_names = 0;\n{wanted}')


def routine_files(
    rows: list[Row], headers: list[Header], images: list[str]
) -> Iterator[tuple[str, str]]:
    for row in rows:
        header = header_of(row, headers)
        includes = ["frontends/arguments.hpp", "frontends/workspace.hpp", header.file()]
        yield f"calls/{row.key}.hpp", source(includes, call_struct(row), "#pragma once\n")
        for routine in row.routines:
            yield f"{routine.name}_names.cpp", host_names(routine, header)
            yield f"{routine.name}_device_names.cpp", device_names(routine)
    routines = [routine for row in rows for routine in row.routines]
    yield from header_files(routines)
    yield "inventory.cpp", inventory_source(routines, images)
    yield "host_names.cpp", anchor_source(routines)
    yield "routines.cmake", "".join(f"mgpu_add_names({routine.name})\n" for routine in routines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    parser.add_argument("folder", type=Path)
    parser.add_argument("images", nargs="*", help="the GPUs that get whole-GPU code")
    options = parser.parse_args()
    headers = read_operations(options.root)
    write_files(options.folder, routine_files(read_table(options.root), headers, options.images))
    write_files(options.folder, operation_files(headers, options.images))
    write_files(options.folder, libm_files(options.root / "frontends/libm/functions.toml"))


if __name__ == "__main__":
    main()
