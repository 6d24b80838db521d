"""Writes the headers, the sources of the archive's members, and the list of them for CMake."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path

from binding import binding_of
from libm import libm_files
from spellings import Function, Scope, functions_of
from table import Routine, read_table

NOTICE = "Generated from frontends/routines.toml."


def source(includes: list[str], body: str, preamble: str = "") -> str:
    lines = "".join(f'#include "{name}"\n' for name in includes)
    return f"// {NOTICE}\n{preamble}{lines}\nnamespace mgpu {{\n\n{body}\n}} // namespace mgpu\n"


def names_source(routine: Routine, on_host: bool) -> str:
    functions = [f for f in functions_of(routine) if on_host or f.scope is not Scope.STREAM]
    definitions = "\n".join(function.definition(on_host) for function in functions)
    call = f"frontends/{routine.path}.hpp"
    if not on_host:
        return source(["frontends/kernel_caller.hpp", call], definitions)
    return source(
        ["frontends/host_caller.hpp", call, f"kernels/{routine.path}_vendor.hpp"],
        f"{binding_of(routine)}\n{definitions}",
    )


def group_source(routine: Routine, reference: bool = False) -> str:
    """The specialisations of `run`, or of `run_reference`."""
    return source(
        [f"kernels/{routine.path}_{'reference' if reference else 'group'}.hpp"],
        "".join(
            "template <> MGPU_WEAK MGPU_LINK_INLINE\n"
            f"Int run{'_reference' if reference else ''}(const {group} &group, "
            f"const {routine.template()} &op) {{\n"
            f"  return compute({f'Plain<{group}>{{group}}' if reference else 'group'}, op);\n}}\n"
            for group in ("Thread", "Wave", "Team")
        ),
    )


def kernels_preamble(routine: Routine, code: str) -> str:
    return (
        '#include "backends/scalar.hpp"\n'
        f"#define MGPU_ROUTINE mgpu_{code}\n"
        f"namespace mgpu {{\nusing Scalar = {routine.precision.element};\n}}\n"
    )


def embedding(images: list[str]) -> str:
    embedded = "".join(f"MGPU_EMBED({gpu})\n" for gpu in images)
    listed = ", ".join(f"MGPU_IMAGE({gpu})" for gpu in images)
    return (
        f'#include "backends/code.hpp"\n{embedded}'
        f"static constinit mgpu::RoutineCode routine_code = mgpu::RoutineCode::of({listed});\n"
    )


def native_sources(routine: Routine, images: list[str]) -> Iterator[tuple[str, str]]:
    includes = [f"kernels/{routine.path}_gpu.hpp"]
    preamble = ""
    if routine.group:
        yield "group.cpp", group_source(routine)
    if routine.kernels:
        preamble = kernels_preamble(routine, routine.name)
        yield "kernels.hip", source(includes, "", preamble)
        preamble += embedding(images)
    yield "plan.cpp", source(
        includes,
        "template <> MGPU_WEAK\n"
        f"void enqueue(Queue &queue, const {routine.template()} &op, Int *info) {{\n"
        "  plan(queue, op, info);\n}\n",
        preamble,
    )


def reference_sources(routine: Routine, images: list[str]) -> Iterator[tuple[str, str]]:
    includes = [f"kernels/{routine.path}_reference.hpp", "kernels/reference_gpu.hpp"]
    preamble = kernels_preamble(routine, f"{routine.name}_reference")
    kernel = f"MGPU_KERNEL(loops, ReferenceKernel<{routine.template()}>)\n"
    yield "reference_group.cpp", group_source(routine, reference=True)
    yield "reference_kernels.hip", source(includes, kernel, preamble)
    yield "reference_plan.cpp", source(
        includes,
        f"{kernel}\ntemplate <> MGPU_WEAK\n"
        f"void enqueue_reference(Queue &queue, const {routine.template()} &op, Int order, "
        "Int *info) {\n  plan_reference(queue, op, order, info);\n}\n",
        preamble + embedding(images),
    )


def inventory_source(public: list[Routine], images: list[str]) -> str:
    built = " || ".join(f"gpu == Gpu::{gpu}" for gpu in images) or "false"
    families = "".join(f'"{name}", ' for name in dict.fromkeys(r.family for r in public))
    return source(
        ["backends/code.hpp", "frontends/settings.hpp"],
        f"bool is_built([[maybe_unused]] Gpu gpu) {{ return {built}; }}\n"
        f"const char *const routine_families[] = {{{families}nullptr}};\n",
    )


def anchor_source(public: list[Routine]) -> str:
    """With -u mgpu_host_names, the link takes mgpu's names even after a shared BLAS's."""
    wanted = "".join(f'asm(".globl mgpu_stream_{routine.name}");\n' for routine in public)
    return source([], f'extern "C" const char mgpu_host_names = 0;\n{wanted}')


def declarations(functions: list[Function], marker: str) -> str:
    return "".join(
        textwrap.fill(f"{marker}{function.prototype()};", 100, subsequent_indent="    ") + "\n"
        for function in functions
    )


def header(name: str, summary: str, functions: list[Function]) -> str:
    anywhere = [function for function in functions if function.scope is not Scope.STREAM]
    on_host = [function for function in functions if function.scope is Scope.STREAM]
    guard = name.upper().replace(".", "_")
    return f"""/* {summary}
   {NOTICE} */
#ifndef {guard}
#define {guard}

#include "mgpu_types.h"

#ifdef __cplusplus
extern "C" {{
#endif

#ifdef _OPENMP
#pragma omp declare target
#endif
{declarations(anywhere, "MGPU_ANYWHERE ")}#ifdef _OPENMP
#pragma omp end declare target
#endif

{declarations(on_host, "")}
#ifdef __cplusplus
}}
#endif

#endif
"""


MGPU_H = """mgpu's own functions. Each takes the arguments of its routine's CBLAS or LAPACKE name;
   complex scalars and arrays are passed as pointers to pairs of reals.

   mgpu_wave_*, mgpu_team_*  All threads of the wave or team call with the same arguments.
   mgpu_stream_*             From the host. Queues the work on a hipStream_t or cudaStream_t, and
                             returns 0, minus the position of a bad argument, or MGPU_FAILURE.
"""
STANDARD_H = """Prototypes of the standard names, for programs that have none.
   Use this header or the system's cblas.h and lapacke.h, not both in one file.
"""


def files(routines: list[Routine], images: list[str]) -> Iterator[tuple[str, str]]:
    functions = [function for routine in routines for function in functions_of(routine)]
    own = [function for function in functions if function.name.startswith("mgpu_")]
    standard = [function for function in functions if function not in own]
    yield "include/mgpu.h", header("mgpu.h", MGPU_H, own)
    yield "include/mgpu_standard.h", header("mgpu_standard.h", STANDARD_H, standard)

    public = [routine for routine in routines if routine.style]
    yield "inventory.cpp", inventory_source(public, images)
    yield "host_names.cpp", anchor_source(public)

    calls = ""
    for routine in routines:
        flags = {
            "PUBLIC": routine.style,
            "TUNED": routine.tuned,
            "KERNELS": routine.kernels,
            "GROUP": routine.group,
        }
        calls += f"mgpu_add_routine({routine.name} {' '.join(f for f in flags if flags[f])})\n"
        sources = list(native_sources(routine, images))
        if routine.style:
            sources += reference_sources(routine, images)
            sources.append(("names.cpp", names_source(routine, on_host=True)))
            sources.append(("device_names.cpp", names_source(routine, on_host=False)))
        yield from ((f"{routine.name}_{suffix}", text) for suffix, text in sources)
    yield "routines.cmake", f"# {NOTICE}\n{calls}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("libm_table", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("images", nargs="*", help="the GPUs that get whole-GPU code")
    options = parser.parse_args()
    routine_files = files(read_table(options.table), options.images)
    for name, text in (*routine_files, *libm_files(options.libm_table)):
        path = options.folder / name
        if not path.exists() or path.read_text() != text:  # an untouched file is not rebuilt
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    main()
