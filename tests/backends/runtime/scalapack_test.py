"""Runs an unchanged ScaLAPACK program on four ranks, with libmgpu_host.so preloaded.

The stand-in driver shows three GPUs and loads no code, so each call names its GPU as it fails, and
the CPU must then give the right results.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED, RANKS, STAND_IN_GPUS = 77, 4, 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("mpirun", "program", "library"):
        parser.add_argument(name)
    parser.add_argument("--stand-in", help="the folder of that driver, in place of a real GPU")
    options = parser.parse_args()
    environment = os.environ | {"MGPU_HOST_CALLS": "copy-all", "MGPU_VERBOSE": "1"}
    if options.stand_in:
        environment |= {"LD_LIBRARY_PATH": options.stand_in, "STAND_IN_GPUS": str(STAND_IN_GPUS),
                        "STAND_IN_FAILING": "cuLibraryLoadData"}
    with tempfile.TemporaryDirectory() as folder:
        each_rank = 'LD_PRELOAD=$0 exec "$1" 2>"$2/$OMPI_COMM_WORLD_LOCAL_RANK"'
        run = subprocess.run(
            [options.mpirun, "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1",
             "--mca", "btl", "self,vader", "-n", str(RANKS),
             "sh", "-c", each_rank, options.library, options.program, folder],
            env=environment, check=False)
        logs = [path.read_text() for path in sorted(Path(folder).iterdir())]
    if run.returncode != 0:
        print(*(log[-1000:] for log in logs), sep="\n")
        return 1
    if not options.stand_in and "stay on the CPU" in logs[0]:
        print("no GPU")
        return SKIPPED
    if not any(re.search(r"DGEMM m=\d+ n=\d+ k=150 ", log) for log in logs):
        print("pdgemm cut its products into shallow ones")
        return 1
    place = r"on GPU (\d+)," if options.stand_in else r"GPU (\d+) \(\w+\) on copies"
    gpus = [sorted({int(gpu) for gpu in re.findall(rf"DGEMM[^:]*: {place}", log)}) for log in logs]
    print("GPUs by rank:", gpus)
    count = STAND_IN_GPUS if options.stand_in else len({tuple(own) for own in gpus})
    has_failed = not options.stand_in and any("The CPU computes" in log for log in logs)
    return int(has_failed or gpus != [[rank % count] for rank in range(RANKS)])


if __name__ == "__main__":
    sys.exit(main())
