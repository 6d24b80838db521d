"""mgpu-info as a user runs it: PROGRAM, and a folder of stand-ins for each vendor's runtime."""

import glob
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, ROCM, CUDA = sys.argv[1:4]


def run(*options, libraries=ROCM, **settings):
    environment = {**os.environ, "LD_LIBRARY_PATH": libraries, **settings}
    return subprocess.run([PROGRAM, *options], env=environment, capture_output=True, text=True)


def of_vendor(result, vendor):
    return [gpu for gpu in json.loads(result.stdout)["gpus"] if gpu["vendor"] == vendor]


class Info(unittest.TestCase):
    def test_text_has_the_build_and_the_gpus(self):
        result = run()
        self.assertEqual(result.returncode, 0)
        self.assertRegex(result.stdout, r"^mgpu \d+\.\d+\.\d+ \(commit ([0-9a-f]{7}|unknown)")
        self.assertRegex(result.stdout,
                         r"targets: .* gfx90a\b.*\nbackends: native reference vendor")
        self.assertIn("HIP 6.2", result.stdout)
        self.assertIn('GPU 1: Stand-in "GPU" (gfx90a), 8 processors', result.stdout)

    def test_json_gives_each_gpus_images(self):
        result = run("--json", libraries=f"{ROCM}:{CUDA}")
        self.assertEqual(
            [(gpu["architecture"], gpu["host_call_image"]) for gpu in of_vendor(result, "amd")],
            [("gfx942", "gfx942"), ("gfx90a", "gfx90a")],
        )
        [nvidia] = of_vendor(result, "nvidia")
        targets = json.loads(result.stdout)["targets"]
        self.assertEqual(nvidia["kernel_image"] == "sm_90", "sm_90" in targets)

    def test_the_check_fails_where_kernels_do_not_run(self):
        result = run("--check")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"dgemm +125 .* FAILED")
        self.assertIn("check: FAILED", result.stdout)

    def test_the_check_passes_right_results_and_names_failures(self):
        # The stand-in libraries compute in double precision alone.
        checks = of_vendor(run("--json", "--check", MGPU_BACKEND="vendor"), "amd")[0]["checks"]
        passed = {check["routine"]: check for check in checks if check["passed"]}
        self.assertEqual(set(passed), {"dgemm", "dgesv", "dcsrmv"})
        self.assertGreater(passed["dgemm"]["gflops"], 0)
        self.assertEqual(checks[2]["failure"], "rocSPARSE has no rocsparse_scsrmv")

    def test_the_check_says_when_there_is_no_gpu(self):
        if json.loads(run("--json", libraries="").stdout)["gpus"]:
            self.skipTest("this machine has a GPU")
        result = run("--check", libraries="")
        self.assertEqual(result.returncode, 3)
        self.assertIn("check: no GPU", result.stdout)

    def test_a_bad_setting_or_option_is_an_error_with_the_choices(self):
        result = run(MGPU_BACKEND="fast")
        self.assertEqual(result.returncode, 1)
        self.assertIn("native, reference, vendor", result.stdout)
        result = run("--chekc")
        self.assertEqual(result.returncode, 2)
        self.assertIn("[--check] [--json]", result.stderr)


class Calls(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def object_calling(self, names):
        source = "".join(f"void {name}(void);\n" for name in names)
        source += "int main(void) {" + "".join(f"{name}();" for name in names) + "}\n"
        path = self.folder / "calls.o"
        subprocess.run(["gcc", "-xc", "-c", "-", "-o", path], input=source, text=True, check=True)
        return path

    def calls(self, path, status):
        result = run("--json", path)
        self.assertEqual(result.returncode, status, result.stderr)
        [file] = json.loads(result.stdout)["files"]
        return set(file["in_mgpu"]), set(file["missing"])

    def test_every_spelling_is_found_and_no_other_name(self):
        present = {"dgemm_", "dgemm", "cblas_zdotc_sub", "LAPACKE_sgesv_work", "lsame_", "dcsrmv_"}
        missing = {"dsbevd_", "dgees", "DGGEV", "dgemm_64_", "dsygv__", "LAPACKE_dgees"}
        others = {"stress_", "second", "dgemm_driver_", "zeros_", "Dgemm"}
        path = self.object_calling(present | missing | others)
        self.assertEqual(self.calls(path, 4), (present, missing))
        self.assertIn("MISSING  dsbevd_\n", run(path).stdout)

    def test_every_name_of_netlib_is_known(self):
        libraries = glob.glob("/usr/lib/*/blas/libblas.so.3")
        libraries += glob.glob("/usr/lib/*/lapack/liblapack.so.3")
        if len(libraries) < 2:
            self.skipTest("Netlib's libraries are not installed")
        table = subprocess.check_output(["nm", "-D", *libraries], text=True).splitlines()
        names = {line.split()[2] for line in table if " T " in line and " T _" not in line}
        self.assertGreater(len(names), 2000)
        present, missing = self.calls(self.object_calling(names), 4)
        self.assertEqual(present | missing, names)

    def test_archives_have_their_members_calls(self):
        self.object_calling(["dgesv_"])
        for options in ("rc", "rcT"):
            subprocess.run(["ar", options, f"{options}.a", "calls.o"], cwd=self.folder, check=True)
            self.assertEqual(self.calls(self.folder / f"{options}.a", 0), ({"dgesv_"}, set()))

    def test_a_bad_file_is_named_with_the_cause(self):
        (self.folder / "text").write_text("call dgemm")
        (self.folder / "short").write_bytes(self.object_calling(["dgesv_"]).read_bytes()[:200])
        causes = {"absent": "No such file", "text": "not an ELF", "short": "truncated"}
        for name, cause in causes.items():
            result = run(self.folder / name)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, f"{name}': .*{cause}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
