"""Runs one of Netlib's testers as it is, with libmgpu_host.so preloaded and its calls copied."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from run import SKIPPED, faults_of
from suites import SIZES, suite_of

# Their scalar outputs, and sizes that depend on the data, keep them on the CPU.
NEVER_COPIED = ("con", "gelsd", "evx", "evr", "gvx")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("netlib", "library", "precision", "suite"):
        parser.add_argument(name)
    parser.add_argument("sizes", choices=SIZES)
    parser.add_argument("--all", action="store_true",
                        help="also copy the calls with which the tester makes and checks its data")
    options = parser.parse_args()
    suite = suite_of(options.suite, options.precision, SIZES[options.sizes])
    suite.routines[:] = [name for name in suite.routines if not name.endswith(NEVER_COPIED)]
    libraries = [f"{options.netlib}/blas", f"{options.netlib}/lapack", options.netlib]
    tested = ",".join(f"{name}=copy-all" for name in suite.routines)
    environment = os.environ | {
        "LD_LIBRARY_PATH": ":".join([*libraries, os.environ.get("LD_LIBRARY_PATH", "/lib")]),
        "MGPU_HOST_CALLS": "copy-all" if options.all else tested,
        "MGPU_HOST_BLAS": "none",
        "MGPU_VERBOSE": "1",
    }
    # The eigenvalue testers keep their matrices on the stack.
    command = ["sh", "-c", 'ulimit -s unlimited; LD_PRELOAD=$0 exec "$1" <input >output',
               options.library, f"{options.netlib}/{suite.program}"]
    counts, notes = Counter(), []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input").write_text(suite.text)
        with subprocess.Popen(command, env=environment, cwd=folder, text=True, errors="replace",
                              stderr=subprocess.PIPE) as tester:
            for line in tester.stderr:
                if "stay on the CPU" in line:
                    tester.kill()
                    print("no GPU:", line)
                    return SKIPPED
                if " on copies, " in line:
                    counts[re.split(r"[ :]+", line)[1].lower()] += 1
                elif "The CPU computes" in line:
                    notes.append(line)
        files = [*Path(folder).glob("output"), *Path(folder).glob("summary")]
        tester.stdout = "".join(path.read_text(errors="replace") for path in files)
    faults = faults_of(suite, tester, counts) + notes
    if faults:
        print(tester.stdout[-6000:], *faults[:30], sep="\n")
    print(counts.total(), "calls on copies")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
