"""The archive's members for kernels/operations.toml: bodies for groups, and whole-GPU plans."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sources import source
from table import PRECISIONS, Precision, Routine, Row, Site

# The headers to build, by name and precision, and the call sites that reach each. NAME_batch is for
# a header's batches.
Needs = dict[tuple[str, Precision], set[Site]]


@dataclass(frozen=True)
class Header:
    path: str
    bodies: tuple[str, ...]
    steps: tuple[str, ...]
    thread: tuple[str, ...]
    gpu: tuple[str, ...]
    real: tuple[str, ...]
    held: bool
    kernels: bool
    tuned: bool
    tight: bool
    vendor: bool
    batches: tuple[str, ...]
    mixed: tuple[str, ...]
    batch_kernels: bool
    untyped: bool
    primitives: bool
    cores: str

    @property
    def name(self) -> str:
        return self.path.split("/")[-1]

    @property
    def computes(self) -> bool:
        """Or else its plans only choose among other operations, and it has no kernels."""
        return bool(self.bodies + self.gpu)

    def file(self, suffix: str = "") -> str:
        return f"kernels/{self.path}{suffix}.hpp"

    def instances(self, names: tuple[str, ...], precision: Precision) -> list[str]:
        exists = [name for name in names if not (precision.is_complex and name in self.real)]
        return [name if self.untyped else f"{name}<{precision.element}>" for name in exists]

    @property
    def group_files(self) -> list[str]:
        own = self.file("_group" if self.bodies or self.held else "")
        return [own, *(["kernels/operation/steps.hpp"] if self.steps else [])]

    @property
    def gpu_files(self) -> list[str]:
        if self.kernels:
            return [self.file("_gpu")]
        return [*self.group_files, *(["kernels/operation/grid_kernel.hpp"] if self.bodies else [])]

    @property
    def batch_files(self) -> list[str]:
        if self.batch_kernels:
            return [self.file("_batch")]
        return [*self.group_files, "kernels/operation/batch_kernel.hpp"] if self.batches else []

    @property
    def files(self) -> list[str]:
        files = self.group_files + self.gpu_files + self.batch_files
        return files + [self.file("_vendor")] if self.vendor else files

    def single_plans(self, precisions: tuple[Precision, ...]) -> "Plans":
        planned = self.bodies + self.gpu + self.steps
        operations = [each for p in precisions for each in self.instances(planned, p)]
        kernels = [f"GridKernel<{o}>" for p in precisions for o in self.instances(self.bodies, p)]
        has_own = self.kernels and self.computes
        return Plans(self.gpu_files, operations, None if has_own else kernels)

    def batch_plans(self, precisions: tuple[Precision, ...]) -> "Plans":
        operations = [
            f"{kind}<{operation}>"
            for kind, names in (("Batch", self.batches), ("MixedBatch", self.mixed))
            for precision in precisions
            for operation in self.instances(names, precision)
        ]
        bodies = tuple(name for name in self.batches if name in self.bodies)
        instances = [each for p in precisions for each in self.instances(bodies, p)]
        kernels = [f"ProblemGroupKernel<{each}>" for each in instances]
        has_own = self.batch_kernels and self.computes
        return Plans(self.batch_files, operations, None if has_own else kernels)


@dataclass(frozen=True)
class Plans:
    """One member of the archive."""

    files: list[str]
    operations: list[str]
    kernels: list[str] | None  # None if the files have their own, for one precision at a time


def read_operations(root: Path) -> list[Header]:
    return [
        Header(
            path,
            bodies=tuple(row.get("bodies", "").split()),
            steps=tuple(row.get("steps", "").split()),
            thread=tuple(row.get("thread", "").split()),
            gpu=tuple(row.get("gpu", "").split()),
            real=tuple(row.get("real", "").split()),
            held=row.get("held", False),
            kernels=row.get("kernels", False),
            tuned=row.get("tuned", False),
            tight=row.get("tight", False),
            vendor=row.get("vendor", False),
            batches=tuple(row.get("batches", "").split()),
            mixed=tuple(row.get("mixed", "").split()),
            batch_kernels=row.get("batch_kernels", False),
            untyped=row.get("untyped", False),
            primitives=row.get("primitives", False),
            cores=row.get("cores", ""),
        )
        for path, row in tomllib.loads((root / "kernels/operations.toml").read_text()).items()
    ]


def header_of(row: Row, headers: list[Header]) -> Header:
    name = re.split(r"\W", row.operation)[0]
    return next(header for header in headers if name in header.bodies + header.steps)


def group_source(header: Header, precision: Precision, sites: set[Site]) -> str:
    def bodies(group: str, names: tuple[str, ...] = header.bodies + header.steps) -> str:
        return "".join(
            'template <> MGPU_ROLE("body") MGPU_WEAK MGPU_LINK_INLINE\n'
            f"ResultOf<{operation}> run(const {group} &group, const {operation} &op) {{\n"
            "  return compute(group, op);\n}\n"
            for operation in header.instances(names, precision)
        )

    text = bodies("Thread") + bodies("Thread", header.thread)  # which the CPU runs too
    if Site.WAVE in sites:  # see CallingWave
        text += f"#if defined(__AMDGCN__) || defined(__NVPTX__)\n{bodies('Wave')}#endif\n"
    if sites & {Site.KERNEL, Site.TEAM}:
        text += bodies("Team")
    return source(header.group_files, text)


def embedding(images: list[str]) -> str:
    vendors = dict.fromkeys("amdgpu" if name.startswith("gfx") else "nvptx" for name in images)
    embedded = "".join(f"MGPU_EMBED({vendor})\n" for vendor in vendors)
    fields = "".join(f"{f'mgpu_image_{vendor}' if vendor in vendors else 'nullptr'}, "
                     for vendor in ("amdgpu", "nvptx"))
    return (
        f'#include "backends/launch/images.hpp"\n{embedded}'
        f"static constinit mgpu::RoutineCode routine_code{{{fields}{{}}}};\n"
    )


def plan_sources(
    plans: Plans, name: str, precision: Precision, images: list[str]
) -> Iterator[tuple[str, str]]:
    preamble = f'#include "backends/core/scalar.hpp"\n#define MGPU_ROUTINE mgpu_{name}\n'
    if plans.kernels is None:
        preamble += f"namespace mgpu {{\nusing Scalar = {precision.element};\n}}\n"
    kernels = "".join(
        f"MGPU_KERNEL({'_'.join(re.findall(r'[a-z0-9]+', kernel.lower())[1:])}, {kernel})\n"
        for kernel in plans.kernels or []
    )
    definitions = "".join(
        "template <> MGPU_WEAK\n"
        f"void enqueue(Queue &queue, const {operation} &op, ResultOf<{operation}> *result) {{\n"
        "  plan(queue, op, result);\n}\n"
        for operation in plans.operations
    )
    if plans.kernels != []:
        yield f"{name}_kernels.hip", source(plans.files, kernels, preamble)
        preamble += embedding(images)
    yield f"{name}_plan.cpp", source(plans.files, kernels + definitions, preamble)


def included_by(root: Path, files: list[str]) -> set[str]:
    """Those, and all that they include from kernels/."""
    found: set[str] = set()
    waiting = list(files)
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += re.findall(r'#include "(kernels/.*)"', (root / file).read_text())
    return found


def needed_bodies(
    root: Path, headers: list[Header], routines: list[Routine], delegated: set[str]
) -> Needs:
    """An operation may run any that it includes, in its own precision or the real one."""
    needs: Needs = defaultdict(set)
    needs["lacpy", PRECISIONS[0]].add(Site.HOST)  # by which host calls copy their results
    for routine in routines:
        used: list[Header] = []
        more = [header_of(routine.row, headers)]
        while more:
            used += more
            files = included_by(root, [file for header in used for file in header.files])
            more = [header for header in headers if header.file() in files and header not in used]
        own = routine.precision
        real = next(precision for precision in PRECISIONS if precision.element == own.real)
        for name in ("lacpy", "find_extremes") if routine.row.key in delegated else ():
            for precision in (own, real):
                needs[name, precision].add(Site.HOST)
        for header in used:
            for precision in (PRECISIONS[1],) if header.untyped else (own, real):
                needs[header.name, precision] |= routine.row.sites
            if routine.row.batches and header.batches:
                needs["updates_batch", PRECISIONS[0]].add(Site.HOST)  # which sorts their lists
                needs[f"{header.name}_batch", own].add(Site.HOST)
    return dict(needs)


def operation_files(
    headers: list[Header], needs: Needs, images: list[str]
) -> Iterator[tuple[str, str]]:
    calls = ""
    for header in headers:
        tuned = " TUNED" if header.tuned else ""
        of_bodies = {"bodies": " BY_CORES"}.get(header.cores, tuned)
        of_kernels = {"kernels": " BY_CORES", "hopper": " HOPPER"}.get(header.cores, tuned)
        own_images = [each for each in images if header.cores != "hopper" or each == "nvptx"]
        needed = tuple(p for p in PRECISIONS if (header.name, p) in needs)
        for precision in needed if header.bodies + header.steps else ():
            name = precision.letter + header.name
            sites = needs[header.name, precision]
            kind = " HOST_ONLY" if sites == {Site.HOST} else of_bodies
            calls += f"mgpu_add_bodies({name}{kind})\n"
            yield f"{name}_group.cpp", group_source(header, precision, sites)
        kinds = {header.name: header.single_plans, f"{header.name}_batch": header.batch_plans}
        for stem, plans_of in kinds.items():
            needed = tuple(p for p in PRECISIONS if (stem, p) in needs)
            members = {stem: needed} if needed else {}
            # Kernels of its own are large, so a program loads one precision of them at a time.
            if plans_of(needed).kernels is None:
                members = {p.letter + stem: (p,) for p in needed if plans_of((p,)).operations}
            for name, precisions in members.items():
                plans = plans_of(precisions)
                kind = "OWN" if plans.kernels is None else "GRID" if plans.kernels else "NO"
                flags = " PRIMITIVES" * header.primitives + " TIGHT" * header.tight + of_kernels
                calls += f"mgpu_add_plan({name} {kind}_KERNELS{flags})\n"
                yield from plan_sources(plans, name, precisions[0], own_images)
    yield "operations.cmake", calls
