"""Times a program's calls in kernels beside plain loops, and beside mgpu's own batch."""

import ctypes
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from libraries import Step, bound, library, mgpu_call
from operands import Arrays
from programs import SITES, Program
from racing import Race
from spectral_races import race_of
from ways import Way

LARGEST_FOR_ONE_WAVE = 48


class Batch(ctypes.Structure):
    """As in kernels/sites.hpp."""

    _fields_ = [
        ("count", ctypes.c_int64),
        ("is_one_wave", ctypes.c_int64),
        ("sizes", ctypes.c_int64 * 12),
        ("arrays", ctypes.c_void_p * 8),
        ("bytes_apart", ctypes.c_int64 * 8),
        ("results", ctypes.c_void_p),
    ]


def kernel(
    file: Path, program: Program, site: str, by_loops: bool, arrays: Arrays, one_wave: bool = False
) -> Step:
    case = program.case_at(site)
    own = [arrays[array.name] for array in case.arrays]
    batch = Batch(
        case.count,
        one_wave,
        tuple(case.values[name] for name in program.run_time_sizes),
        tuple(array.data.ptr for array in own),
        tuple(array.strides[0] for array in own),
        arrays.get("result", arrays["info"]).data.ptr,
    )
    return bound(library(str(file)).run_sweep, [SITES.index(site), by_loops, ctypes.byref(batch)])


def races_of(host_library: str, folder: Path, program: Program) -> Iterator[Race]:
    file = folder / f"{program.name}.so"

    def beside_loops(site: str, arrays: Arrays) -> list[Way]:
        peer = file if program.has_loops else folder / f"{program.name}_reference.so"
        name = "plain loops" if program.has_loops else "the reference backend"
        return [
            Way("mgpu", [kernel(file, program, site, False, arrays)]),
            Way(name, [kernel(peer, program, site, True, arrays)]),
        ]

    def beside_batch(site: str, arrays: Arrays) -> list[Way]:
        case = program.case_at(site)
        is_one_wave = case.values["n"] <= LARGEST_FOR_ONE_WAVE
        return [
            Way("mgpu", [kernel(file, program, site, False, arrays, is_one_wave)]),
            Way("mgpu's batch", [mgpu_call(host_library, case, arrays)]),
        ]

    for site in program.sites:
        case = program.case_at(site)
        race = Race(f"A {site}", case.routine.name, case, partial(beside_loops, site))
        if program.is_spectral:
            race = replace(race_of(host_library, case), name=race.name, family=f"Spectra: a {site}")
        else:
            yield race
        if site != "team" and "strided" in case.routine.row.batches:
            family = f"{race.family}, beside the batch"
            yield replace(race, family=family, ways=partial(beside_batch, site))
