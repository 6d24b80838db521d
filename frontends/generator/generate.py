"""Writes the headers, the sources of the archive's members, and the lists of them for CMake."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from batches import batch_functions
from binding import binding_of
from calls import call_struct, warnings_struct
from cpp_names import cpp_name_files
from fortran import array_table, module_source
from headers import header_files
from libm import libm_files
from matmul import definitions as matmul
from operations import Header, header_of, needed_bodies, operation_files, read_operations
from sources import source, write_files
from sparse_blas import FUNCTIONS, sparse_blas_files
from spellings import device_functions, functions_of, grid_functions, grid_source
from table import Routine, Row, read_table
from vendor import read_entries, vendor_files


def host_names(routine: Routine, header: Header, has_vendor_row: bool) -> str:
    caller = "batch/batch_caller" if routine.row.batches else "host_caller"
    includes = [f"frontends/host/{caller}.hpp", "frontends/in_kernel/kernel_caller.hpp"]
    includes += [f"{'vendor' if has_vendor_row else 'calls'}/{routine.row.key}.hpp"]
    includes += [header.file("_vendor")] if header.vendor else []
    functions = functions_of(routine) + batch_functions(routine)
    definitions = [each.alias or each.definition(on_host=True) for each in functions]
    return source(includes, "\n".join([binding_of(routine), *definitions]))


def device_names(routine: Routine) -> str:
    definitions = [function.definition(on_host=False) for function in device_functions(routine)]
    return source(
        ["frontends/in_kernel/kernel_caller.hpp", f"calls/{routine.row.key}.hpp"],
        "\n".join([warnings_struct(routine.row, routine.name), *definitions]),
    )


def inventory_source(routines: list[tuple[str, str]], images: list[str]) -> str:
    built = "".join(f'"{name}", ' for name in images)
    names = "".join(f'{{"{name}", "{family}"}},\n' for name, family in routines)
    return source(
        ["backends/runtime/gpu_targets.hpp", "frontends/host/settings.hpp"],
        f"const char *const built_gpu_targets[] = {{{built}nullptr}};\n"
        f"const RoutineNames all_routines[] = {{\n{names}{{}}}};\n",
    )


def anchor_source(names: list[str]) -> str:
    """With -u mgpu_host_names, the link takes mgpu's names even after a shared BLAS's."""
    wanted = "".join(f'asm(".globl mgpu_stream_{name}");\n' for name in names)
    return source([], f'extern "C" const char mgpu_host_names = 0;\n{wanted}')


def call_files(rows: list[Row], headers: list[Header]) -> Iterator[tuple[str, str]]:
    for row in rows:
        own = header_of(row, headers).file()
        includes = ["frontends/call/arguments.hpp", "frontends/call/lwork.hpp", own]
        includes += ["frontends/call/batch_call.hpp"] if row.batches else []
        yield f"calls/{row.key}.hpp", source(includes, call_struct(row), "#pragma once\n")


def routine_files(
    routines: list[Routine], headers: list[Header], images: list[str], delegated: set[str],
    with_matmul: bool,
) -> Iterator[tuple[str, str]]:
    members = ""
    for routine in routines:
        header = header_of(routine.row, headers)
        yield f"{routine.name}_names.cpp", host_names(routine, header, routine.row.key in delegated)
        if device_functions(routine):
            yield f"{routine.name}_device_names.cpp", device_names(routine)
            members += f"mgpu_add_names({routine.name})\n"
        else:
            members += f"mgpu_add_names({routine.name} HOST_ONLY)\n"
    known = [(routine.name, routine.family) for routine in routines]
    names = [f.name for each in routines for f in functions_of(each) + batch_functions(each)]
    if with_matmul:
        yield from matmul.files()
        members += matmul.MEMBERS
        known += [(routine.name, matmul.FAMILY) for routine in matmul.ROUTINES]
        names += matmul.exported()
    yield "inventory.cpp", inventory_source(known, images)
    yield "host_names.cpp", anchor_source([name for name, _ in known])
    names += [function.name for function in FUNCTIONS]
    names += ["mgpu_set_failure_handler", "mgpu_stop_on_size_mismatch"]
    yield "exported.txt", "".join(f"{name}\n" for name in names)
    if grid_functions(routines):
        yield "grid_group.cpp", grid_source(routines)
        members += "mgpu_add_bodies(grid TUNED)\n"
    yield "routines.cmake", members


def choose(routines: list[Routine], words: list[str]) -> list[Routine]:
    known = {name for routine in routines for name in (routine.name, routine.family)}
    if unknown := [word for word in words if word not in known | {matmul.FAMILY}]:
        sys.exit(f"Unknown routine '{unknown[0]}' in MGPU_ROUTINES. A routine has its Fortran "
                 "name, such as dgetrf, or that without the precision, such as getrf.")
    return [r for r in routines if not words or r.name in words or r.family in words]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's folder")
    parser.add_argument("folder", type=Path)
    parser.add_argument("images", nargs="*", help="the GPUs that get whole-GPU code")
    parser.add_argument("--routines", nargs="*", default=[], help="those to build, if not all")
    options = parser.parse_args()
    root, folder, images = options.root, options.folder, options.images
    rows, headers = read_table(root), read_operations(root)
    routines = [routine for row in rows for routine in row.routines]
    built = choose(routines, options.routines)
    write_files(folder, header_files(routines))
    write_files(folder, cpp_name_files(routines))
    write_files(folder, [("include/mgpu.F90", module_source(routines))])
    write_files(folder, [("arrays.json", array_table(routines))])
    write_files(folder, call_files(rows, headers))
    entries = read_entries(root)
    write_files(folder, vendor_files(rows, entries))
    with_matmul = not options.routines or matmul.FAMILY in options.routines
    write_files(folder, routine_files(built, headers, images, set(entries), with_matmul))
    write_files(folder, sparse_blas_files())
    needs = needed_bodies(root, headers, built, set(entries))
    needs |= matmul.NEEDS if with_matmul else {}
    write_files(folder, operation_files(headers, needs, images))
    write_files(folder, libm_files(root / "frontends/libm/functions.toml"))


if __name__ == "__main__":
    main()
