"""Runs one of Netlib's testers at one site, through the forwarding library."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from suites import SIZES, suite_of

SKIPPED = 77
COMPLAINT = re.compile(r"fail|fatal|suspect|\*\*\*|not tested|abandon|illegal|error code", re.I)


def run_tester(options, suite, **variables):
    """Returns the finished process, and the number of calls that the site had of each routine."""
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        libraries = [f"{options.netlib}/blas", f"{options.netlib}/lapack", options.netlib]
        environment = os.environ | variables | {
            "LD_PRELOAD": ":".join([*options.preload, options.forwarder]),
            "LD_LIBRARY_PATH": ":".join([*libraries, os.environ.get("LD_LIBRARY_PATH", "/lib")]),
            "ASAN_OPTIONS": "detect_leaks=0",
            "MGPU_HOST_BLAS": "none",
            "SITE_LIBRARY": options.library,
            "SITE": options.site,
            "SITE_ROUTINES": " ".join(suite.routines),
            "HOST_LIBRARY": options.host_library,
            "CALL_COUNTS": str(counts),
        }
        # The eigenvalue testers keep their matrices on the stack.
        command = ["sh", "-c", 'ulimit -s unlimited; LD_PRELOAD=$0 exec "$1"',
                   environment.pop("LD_PRELOAD"), f"{options.netlib}/{suite.program}"]
        tester = subprocess.run(command, input=suite.text, env=environment, cwd=folder, text=True,
                                errors="replace", capture_output=True, check=False)
        tester.stdout += "".join(path.read_text() for path in Path(folder).glob("summary"))
        lines = counts.read_text().splitlines() if counts.exists() else []
    return tester, {name: int(count) for name, count in map(str.split, lines)}


def faults_of(suite, tester, counts):
    faults = [line for line in tester.stdout.splitlines() if COMPLAINT.search(line)]
    if tester.returncode != 0:
        faults.append(f"the tester ended with status {tester.returncode}")
    if len(re.findall("pass", tester.stdout, re.I)) < suite.passes:
        faults.append("the tester reported too few passes")
    return faults + [f"{name} was never called" for name in suite.routines if not counts.get(name)]


def doubts_about_the_path(options, suite):
    """Whether mgpu's own kernels compute, and whether the tester looks at their results."""
    tester, counts = run_tester(options, suite, MGPU_VERBOSE="1")
    log = re.findall(r"^mgpu: (\w+)[^:]*: CPU, (.*), [\d.]+ ms$", tester.stderr, re.M)
    doubts = [f"{name} ran on {backend}" for name, backend in set(log) if backend != "native"]
    doubts += [f"mgpu logged too few calls of {name}" for name in suite.routines
               if not 0 < counts[name] <= sum(name in spelled.lower() for spelled, _ in log)]
    if not faults_of(suite, *run_tester(options, suite, SPOIL="1")):
        doubts.append("the tester passes without the site's results")
    return doubts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("netlib", "forwarder", "host_library", "library", "site", "precision", "suite"):
        parser.add_argument(name)
    parser.add_argument("sizes", choices=SIZES)
    parser.add_argument("--preload", action="append", default=[], help="a sanitizer's runtime")
    parser.add_argument("--prove", action="store_true", help="check the path of host calls")
    options = parser.parse_args()
    suite = suite_of(options.suite, options.precision, SIZES[options.sizes])
    tester, counts = run_tester(options, suite)
    if tester.returncode == SKIPPED:
        print("no GPU")
        return SKIPPED
    faults = faults_of(suite, tester, counts)
    if options.prove:
        faults += doubts_about_the_path(options, suite)
    if faults:
        print(tester.stdout[-6000:], tester.stderr[-3000:], *faults[:30], sep="\n")
    print(sum(counts.values()), "calls at", options.site)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
