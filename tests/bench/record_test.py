"""bench/record.py, with a stand-in for the benchmark program."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RECORD = Path(__file__).parents[2] / "bench" / "record.py"
HEADER = "case,mgpu_ms,peer,peer_ms\n"


class RecordTest(unittest.TestCase):
    def record(self, old, script="echo b,2,peer,3"):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        program, output = folder / "program", folder / "results.csv"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        output.write_bytes(old.encode())
        command = [sys.executable, RECORD, program, "--output", output]
        return subprocess.run(command, capture_output=True, text=True), output.read_text()

    def test_replaces_measured_rows_and_keeps_the_others(self):
        run, text = self.record(HEADER + "b,9,peer,9\na,1,peer,1\n")
        self.assertEqual(text, HEADER + "b,2,peer,3\na,1,peer,1\n")
        self.assertIn("ratio   1.50", run.stdout)

    def test_reads_a_spreadsheets_file(self):
        _, text = self.record("\ufeff" + HEADER.replace("\n", "\r\n") + '\r\n"a",1,peer,1\r\n')
        self.assertEqual(text, HEADER + "a,1,peer,1\nb,2,peer,3\n")

    def test_leaves_a_foreign_file_alone(self):
        run, text = self.record("my notes\n")
        self.assertEqual(text, "my notes\n")
        self.assertIn("does not start with", run.stderr)

    def test_a_failing_case_fails_the_run_and_keeps_earlier_results(self):
        run, text = self.record("", "echo b,2,peer,3; exit 1")
        self.assertEqual((run.returncode, text), (1, HEADER + "b,2,peer,3\n"))


if __name__ == "__main__":
    unittest.main()
