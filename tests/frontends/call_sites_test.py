"""A row's `sites` decides which names and bodies the generator writes."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


class CallSites(unittest.TestCase):
    def generate(self, sites: str, *routines: str) -> subprocess.CompletedProcess[str]:
        """With those sites in gesv's row."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ("frontends", "kernels"):
            shutil.copytree(ROOT / name, folder / name)
        table = folder / "frontends/routines/lapack.toml"
        table.write_text(table.read_text().replace("[gesv]\n", f'[gesv]\nsites = "{sites}"\n'))
        self.generated = folder / "generated"
        script = ROOT / "frontends/generator/generate.py"
        command = [sys.executable, "-B", script, folder, self.generated, "--routines", *routines]
        return subprocess.run(command, capture_output=True, text=True)

    def found(self, file: str, *words: str) -> list[str]:
        text = (self.generated / file).read_text()
        return [word for word in words if re.search(re.escape(word) + r"(?![a-z])", text)]

    def groups_of(self, body: str) -> list[str]:
        found = self.found(f"{body}_group.cpp", "const Thread", "const Wave", "const Team")
        return [parameter.split()[1] for parameter in found]

    def test_a_site_that_is_left_out_has_no_name_and_no_body(self) -> None:
        self.assertEqual(self.generate("host team", "dgesv").stderr, "")
        names = (" dgesv_", "mgpu_wave_dgesv", "mgpu_team_dgesv")
        self.assertEqual(self.found("dgesv_device_names.cpp", *names), ["mgpu_team_dgesv"])
        self.assertEqual(self.found("dgesv_names.cpp", *names), [" dgesv_", "mgpu_team_dgesv"])
        for header in ("mgpu.h", "mgpu.F90", "mgpu/c_names.hpp"):
            self.assertEqual(self.found(f"include/{header}", *names[1:]), ["mgpu_team_dgesv"])
        self.assertEqual(self.groups_of("dgetrf"), ["Thread", "Team"])

    def test_a_body_has_the_sites_of_all_routines_that_reach_it(self) -> None:
        self.assertEqual(self.generate("host", "dgesv", "dgetrf").stderr, "")
        self.assertEqual(self.groups_of("dgesv"), ["Thread"])
        self.assertEqual(self.groups_of("dgetrf"), ["Thread", "Wave", "Team"])
        host_only = ("(dgesv HOST_ONLY)", "(dgetrf HOST_ONLY)")
        for file in ("routines.cmake", "operations.cmake"):
            self.assertEqual(self.found(file, *host_only), ["(dgesv HOST_ONLY)"])

    def test_unknown_sites_and_a_row_without_the_host_are_refused(self) -> None:
        for sites in ("host block", "team"):
            outcome = self.generate(sites, "dgesv")
            self.assertNotEqual(outcome.returncode, 0)
            self.assertIn("must be host, and any of kernel, wave, team", outcome.stderr)


if __name__ == "__main__":
    unittest.main()
