"""The examples that read Matrix Market files: PROGRAM SOLVER."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM, SOLVER = sys.argv[1:]
BANNER = "%%MatrixMarket matrix coordinate "
GENERAL = BANNER + "real general\n% a comment\n2 3 3\n1 3 2.5\n2 1 -1e1\n1 3 1\n"
GENERAL_ROWS = [[0, 0, 3.5], [-10, 0, 0]]


def run(text, program=PROGRAM):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.mtx")
        if text is not None:
            path.write_bytes(text.encode())
        return subprocess.run([program, path], capture_output=True, text=True, check=False)


class MatrixMarket(unittest.TestCase):
    def expect(self, text, rows):
        outcome = run(text)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        parts = re.search(r"checksum \((.*), (.*)\), .* GB/s", outcome.stdout).groups()
        expected = sum(i * j * value for i, row in enumerate(rows, 1)
                       for j, value in enumerate(row, 1))
        self.assertEqual(complex(*map(float, parts)), expected)

    def test_each_kind_of_file(self):
        kinds = {
            "real symmetric\n2 2 2\n1 1 3\n2 1 5": [[3, 5], [5, 0]],
            "integer skew-symmetric\n2 2 1\n2 1 4": [[0, -4], [4, 0]],
            "pattern symmetric\n3 3 2\n2 2\n3 1": [[0, 0, 1], [0, 1, 0], [1, 0, 0]],
            "pattern general\n3 1 2\n2 1\n3 1": [[0], [1], [1]],
            "complex hermitian\n2 2 2\n2 1 1 2\n2 2 7 0": [[0, 1 - 2j], [1 + 2j, 7]],
            "complex symmetric\n2 2 1\n2 1 1 2": [[0, 1 + 2j], [1 + 2j, 0]],
            "real general\n2 2 1\n2 1 6": [[0, 0], [6, 0]],
            "real general\n2 2 0": [],
            "real general\n0 0 0": [],
        }
        for text, rows in kinds.items():
            with self.subTest(text):
                self.expect(BANNER + text, rows)

    def test_files_as_people_save_them(self):
        for text in (GENERAL, GENERAL.replace("\n", "\r\n"), GENERAL.replace("\n", "\n\n \n"),
                     "\ufeff" + GENERAL, GENERAL.upper(), GENERAL.replace(" ", " \t"),
                     GENERAL.replace("comment", "long " * 999)):
            with self.subTest(text):
                self.expect(text, GENERAL_ROWS)

    def test_damage_is_named(self):
        causes = {
            None: "No such file",
            "": "empty",
            GENERAL.replace("coordinate", "array"): "line 1",
            BANNER + "real general\n": "ends before its sizes",
            GENERAL.replace("2 3 3", "2 3"): "line 3 does not have the numbers of rows",
            GENERAL.replace("2 3 3", "2 3 4"): "has 3 entries, and announces 4",
            GENERAL.replace("2 3 3", "2 3 2"): "has 3 entries, and announces 2",
            GENERAL.replace("2 1 -", "3 1 -"): "line 5 has an index out of range",
            GENERAL.replace("2 1 -", "0 1 -"): "line 5 has an index out of range",
            GENERAL.replace("2.5", "two"): "line 4 does not have two indices",
            GENERAL.replace("2.5", "2,5"): "line 4 goes on with ',5'",
            GENERAL.replace("general", "symmetric"): "not square",
        }
        for text, cause in causes.items():
            with self.subTest(text):
                outcome = run(text)
                self.assertEqual((outcome.returncode, outcome.stdout), (1, ""))
                self.assertIn(cause, outcome.stderr)


class PreconditionedCg(unittest.TestCase):
    def steps(self, text):
        outcome = run(BANNER + text, SOLVER)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return int(re.findall(r"step +(\d+)", outcome.stdout)[-1]), outcome.stdout

    def test_an_exact_factor_takes_one_step(self):
        text = "complex hermitian\n2 2 4\n1 1 4 0\n2 1 1 2\n2 2 3 0\n2 2 4 0"
        self.assertEqual(self.steps(text)[0], 1)

    def test_a_breakdown_gets_a_shift(self):
        kershaw = "1 1 3\n2 1 -2\n2 2 3\n3 2 -2\n3 3 3\n4 1 2\n4 3 -2\n4 4 3"
        steps, output = self.steps("real symmetric\n4 4 8\n" + kershaw)
        self.assertLessEqual(steps, 5)
        self.assertRegex(output, r"shift of 0\.\d")

    def test_an_unsuitable_matrix_is_named(self):
        causes = {
            "real general\n2 3 1\n1 1 1": "not square",
            "real symmetric\n2 2 2\n1 1 1\n2 1 1": "diagonal entry is missing",
            "real symmetric\n2 2 2\n1 1 1\n2 2 -1": "as row 2 shows",
        }
        for text, cause in causes.items():
            outcome = run(BANNER + text, SOLVER)
            self.assertEqual(outcome.returncode, 1)
            self.assertIn(cause, outcome.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
