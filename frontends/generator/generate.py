"""Writes the headers, the sources of the archive's members, and the list of them for CMake."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path

from spellings import Function, Scope, functions_of
from table import Routine, read_table

NOTICE = "Generated from frontends/routines.toml."


def source(includes: list[str], body: str, preamble: str = "") -> str:
    lines = "".join(f'#include "{name}"\n' for name in includes)
    return f"// {NOTICE}\n{preamble}{lines}\nnamespace mgpu {{\n\n{body}\n}} // namespace mgpu\n"


def names_source(routine: Routine, on_host: bool) -> str:
    functions = [f for f in functions_of(routine) if on_host or f.scope is not Scope.STREAM]
    caller = "host" if on_host else "kernel"
    return source(
        [f"frontends/{caller}_caller.hpp", f"frontends/{routine.path}.hpp"],
        "\n".join(function.definition(on_host) for function in functions),
    )


def group_source(routine: Routine) -> str:
    return source(
        [f"kernels/{routine.path}_group.hpp"],
        "".join(
            "template <> MGPU_WEAK MGPU_LINK_INLINE\n"
            f"Int run(const {group} &group, const {routine.template()} &op) {{\n"
            "  return compute(group, op);\n}\n"
            for group in ("Thread", "Wave", "Team")
        ),
    )


def kernels_preamble(routine: Routine) -> str:
    return (
        '#include "backends/scalar.hpp"\n'
        f"#define MGPU_ROUTINE mgpu_{routine.name}\n"
        f"namespace mgpu {{\nusing Scalar = {routine.precision.element};\n}}\n"
    )


def kernels_source(routine: Routine) -> str:
    return f'// {NOTICE}\n{kernels_preamble(routine)}#include "kernels/{routine.path}_gpu.hpp"\n'


def plan_source(routine: Routine, images: list[str]) -> str:
    preamble = ""
    if routine.kernels:
        embedded = "".join(f"MGPU_EMBED({gpu})\n" for gpu in images)
        listed = ", ".join(f"MGPU_IMAGE({gpu})" for gpu in images)
        preamble = (
            f'{kernels_preamble(routine)}#include "backends/code.hpp"\n{embedded}'
            "static constinit mgpu::RoutineCode routine_code = "
            f"mgpu::RoutineCode::of({listed});\n"
        )
    return source(
        [f"kernels/{routine.path}_gpu.hpp"],
        "template <> MGPU_WEAK\n"
        f"void enqueue(Queue &queue, const {routine.template()} &op, Int *info) {{\n"
        "  plan(queue, op, info);\n}\n",
        preamble,
    )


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
   mgpu_stream_*             From the host. Queues the work on a CUDA stream and returns 0, minus
                             the position of a bad argument, or MGPU_FAILURE.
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

    built = " || ".join(f"gpu == Gpu::{gpu}" for gpu in images) or "false"
    yield "built_gpus.cpp", source(
        ["backends/code.hpp"], f"bool is_built([[maybe_unused]] Gpu gpu) {{ return {built}; }}\n"
    )

    calls = ""
    for routine in routines:
        flags = {"PUBLIC": routine.style, "TUNED": routine.tuned, "KERNELS": routine.kernels}
        calls += f"mgpu_add_routine({routine.name} {' '.join(f for f in flags if flags[f])})\n"
        yield f"{routine.name}_group.cpp", group_source(routine)
        yield f"{routine.name}_plan.cpp", plan_source(routine, images)
        if routine.kernels:
            yield f"{routine.name}_kernels.hip", kernels_source(routine)
        if routine.style:
            yield f"{routine.name}_names.cpp", names_source(routine, on_host=True)
            yield f"{routine.name}_device_names.cpp", names_source(routine, on_host=False)
    yield "routines.cmake", f"# {NOTICE}\n{calls}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("images", nargs="*", help="the GPUs that get whole-GPU code")
    options = parser.parse_args()
    for name, text in files(read_table(options.table), options.images):
        path = options.folder / name
        if not path.exists() or path.read_text() != text:  # an untouched file is not rebuilt
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    main()
