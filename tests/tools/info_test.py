"""mgpu-info as a user runs it: PROGRAM, and a folder of stand-ins for each vendor's runtime."""

import json
import os
import subprocess
import sys
import unittest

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
        self.assertRegex(result.stdout, r"targets: .* gfx90a .*\nbackends: native reference vendor")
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
        self.assertEqual(checks[0]["failure"], "rocBLAS has no rocblas_sgemm")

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


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
