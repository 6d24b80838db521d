"""The metadata of the linked AMD code objects: BUILD, and the targets."""

import re
import runpy
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[3]
BUILD, *TARGETS = sys.argv[1:]
SCRIPT = ROOT / "scripts/resources"
resources = runpy.run_path(str(SCRIPT))


def all_kernels():
    for target in TARGETS:
        for path in Path(BUILD, "images").glob(f"mgpu_*.{target}.elf"):
            for name, kernel in resources["kernels_in"](path).items():
                yield target, name, kernel


def is_tuned(name):
    """Not a group's body on a grid. Those keep some scalars in lanes of a vector register."""
    own = "gemm|gemv|getrf|cholesky|csrmv|lacpy|laswp|find_extremes|trsv|updates"
    is_own_kernel = re.match(f"[sdcz]({own})_", name)
    return is_own_kernel and not name.endswith(("_reference", "_any", "_tall_panel"))


class Resources(unittest.TestCase):
    kernels = list(all_kernels())

    def test_no_kernel_spills(self):
        self.assertGreater(len(self.kernels), 60 * len(TARGETS))
        for target, name, kernel in self.kernels:
            with self.subTest(target=target, kernel=name):
                self.assertEqual(kernel["private_segment_fixed_size"], 0)
                self.assertEqual(kernel["vgpr_spill_count"], 0)
                if is_tuned(name):
                    self.assertEqual(kernel["sgpr_spill_count"], 0)

    def test_gemm_gives_each_simd_two_waves(self):
        for target, name, kernel in self.kernels:
            if "gemm" in name and is_tuned(name):
                with self.subTest(target=target, kernel=name):
                    waves = resources["waves_per_simd"](kernel, resources["TARGETS"][target])
                    self.assertGreaterEqual(waves, 2)

    @unittest.skipUnless(set(TARGETS) & set(resources["SHOWN"]), "it shows none of these targets")
    def test_the_manual_has_the_current_table(self):
        manual = (ROOT / "docs/targets.md").read_text()
        for row in subprocess.check_output([SCRIPT, BUILD], text=True).splitlines():
            self.assertIn(row, manual, "paste the output of scripts/resources")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
