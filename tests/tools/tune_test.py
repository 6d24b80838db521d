"""mgpu-tune and its table as a user meets them: TUNE, INFO, and a folder with a stand-in driver."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TUNE, INFO, DRIVER = sys.argv[1:4]
TABLE = "mgpu-tuning 1\ngpu sm_90 with 1 processors\nd split_depth 256\nend\n"


class Tune(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.table = self.home / ".config/mgpu/sm_90-1.tuning"
        for version in (11, 12, 13):  # these hide a real cuBLAS, which needs a real driver
            (self.home / f"libcublas.so.{version}").touch()
        (self.home / "libcublas.so").touch()
        self.environment = {"HOME": str(self.home), "LD_LIBRARY_PATH": f"{DRIVER}:{self.home}",
                            "ROCR_VISIBLE_DEVICES": ""}

    def run_tool(self, *command, **settings):
        return subprocess.run(command, env=self.environment | settings, capture_output=True,
                              text=True)

    def save(self, content):
        self.table.parent.mkdir(parents=True, exist_ok=True)
        self.table.write_bytes(content if isinstance(content, bytes) else content.encode())

    def verdict(self, **settings):
        return json.loads(self.run_tool(INFO, "--json", **settings).stdout)["gpus"][0]["tuning"]

    def test_it_replaces_a_damaged_table_by_one_that_opens_and_keeps_the_old(self):
        self.assertIsNone(self.verdict())
        self.save(TABLE[:-4])
        result = self.run_tool(TUNE)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(self.table.read_text(), result.stdout)
        self.assertEqual(self.verdict(), str(self.table))
        self.assertIsNone(self.verdict(MGPU_TUNING="none"))
        self.assertEqual(Path(f"{self.table}.damaged").read_text(), TABLE[:-4])

    def test_an_interrupted_run_shows_progress_and_leaves_the_old_table(self):
        self.save(TABLE)
        screen, terminal = pty.openpty()
        with subprocess.Popen([TUNE], env=self.environment, stderr=terminal,
                              stdout=subprocess.DEVNULL) as tune:
            self.assertRegex(os.read(screen, 200).decode(), r"\[#* +\] +\d+% s ")
            tune.send_signal(signal.SIGTERM)
        self.assertEqual(tune.returncode, -signal.SIGTERM)
        self.assertEqual([path.read_text() for path in self.table.parent.iterdir()], [TABLE])

    def test_a_table_as_editors_save_it_reads_like_a_clean_one(self):
        loose = "# tuned in June\n\n" + TABLE.replace(" ", " \t").replace("\n", "  # why\n\n")
        for content in [TABLE.replace("\n", "\r\n"), TABLE.replace("\n", "\r"), TABLE.rstrip(),
                        loose, TABLE.encode("utf-8-sig"), TABLE.encode("utf-16")]:
            self.save(content)
            self.assertEqual(self.verdict(), str(self.table), content)

    def test_a_table_of_format_1_opens(self):
        self.save("mgpu-tuning 1\ngpu sm_90 with 1 processors # NVIDIA H100 80GB HBM3\n"
                  "s gemm_thread_order 24\nd gemm_thread_order 12\nc small_tile_speed 60\n"
                  "c gemm_thread_order 24\nc gemm_wave_order 8\nc batch_thread_order 4\n"
                  "z gemm_wave_order 48\nend\n")
        self.assertEqual(self.verdict(), str(self.table))

    def test_each_fault_is_named(self):
        for content, fault in {
            "": "is cut short",
            TABLE[:25]: "is damaged",
            TABLE[:-6]: "line 3, 'd split_depth 25', has a value outside its range",
            TABLE[:-4]: "is cut short",
            TABLE.replace("split", "spilt"): "line 3, 'd spilt_depth 256', is no setting",
            TABLE.replace("256", "256x"): "has a value outside its range",
            TABLE.replace("end", "d split_depth 512\nend"): "line 4, 'd split_depth 512', repeats",
            TABLE.replace("end", "dgemm vendor 9 8\nend"): "'dgemm vendor 9 8', has a value",
            TABLE.replace("end", "dgemm vendor 9\nend"): "'dgemm vendor 9', is no setting",
            TABLE + "more": "comes after the end",
        }.items():
            self.save(content)
            self.assertIn(fault, self.verdict())

    def test_a_foreign_or_newer_file_is_named_and_not_overwritten(self):
        for content, fault in {
            "case,mgpu_ms\n": "is not a tuning table",
            "\x7fELF\0\1\2": "is not a tuning table",
            TABLE.replace("sm_90", "gfx942"): "is for another GPU: gfx942 with 1 processors",
            TABLE.replace("tuning 1", "tuning 3"): "is from a newer mgpu: it has format 3",
        }.items():
            self.save(content)
            self.assertIn(fault, self.verdict())
            result = self.run_tool(TUNE)
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"{self.table} {fault}", result.stderr)
            self.assertEqual(self.table.read_text(), content)

    def test_a_place_that_takes_no_table_fails_before_the_trials(self):
        for place in ["none", str(self.home), "/dev/null", "/dev/null/table"]:
            result = self.run_tool(TUNE, MGPU_TUNING=place)
            self.assertEqual((result.returncode, result.stdout), (1, ""), place)

    def test_a_report_has_each_step_and_its_failure_and_overwrites_nothing(self):
        report, tool = self.home / "report", self.home / "mgpu-report"
        shutil.copy(Path(TUNE).with_name("mgpu-report"), tool)
        (self.home / "mgpu-info").symlink_to(INFO)
        # The benchmark's calls would run on the CPU, since the stand-in's memory is the host's.
        tuner = self.home / "mgpu-tune"
        tuner.write_text(f'#!/bin/sh\n[ $# = 0 ] && exec "{TUNE}"\necho "timed with $*"; exit 1')
        tuner.chmod(0o755)
        path = os.environ["PATH"]
        self.assertEqual(self.run_tool(tool, report, PATH=path).returncode, 1)
        text = report.read_text()
        self.assertIn("FAILED: mgpu-tune --benchmark", text)
        self.assertIn("check: passed", text)
        self.assertIn(self.table.read_text(), text)
        self.assertIn("timed with --benchmark", text)
        self.assertEqual(self.run_tool(tool, report, PATH=path).returncode, 2)
        self.assertEqual(report.read_text(), text)

    def test_an_unknown_option_is_refused(self):
        self.assertEqual(self.run_tool(TUNE, "--fast").returncode, 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
