"""The sweep's cases, programs and record: COMPILER GENERATED. Running it needs a GPU."""

import subprocess
import sys
import tempfile
import unittest
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / "bench/sweep"), str(ROOT / "frontends/generator")]
drawing, peers, programs, results, spectral_peers, sweep, table = map(
    import_module, ("drawing", "peers", "programs", "results", "spectral_peers", "sweep", "table")
)
narrow_cases = import_module("narrow.cases")
COMPILER, GENERATED = sys.argv[1:]

ROWS = [row for row in table.read_table(ROOT) if drawing.is_swept(row)]


class Cases(unittest.TestCase):
    cases = sweep.chosen_cases([], 1, 3)

    def test_every_dense_row_and_batch_has_a_peer(self):
        lacking = [
            (row.key, batch)
            for row in ROWS
            for batch in ("", *row.batches)
            if not peers.peer_of(row, batch)
        ]
        self.assertEqual(lacking, [], "add them in bench/sweep/peers.py")

    def test_every_spectral_case_has_a_peer_and_arrays(self):
        for case in sweep.chosen_cases([], 1, 3, are_spectral=True):
            self.assertTrue(spectral_peers.peer_of(case.routine.row, case.batch), case.name)
            self.assertGreater(case.bytes_touched(), 0, case.name)

    def test_the_records_have_each_routine_and_batch(self):
        for name, are_spectral in (("sweep", False), ("spectra", True)):
            timings = results.read_timings(ROOT / f"bench/results/h100-{name}.csv")
            cases = sweep.chosen_cases([], 1, 3, are_spectral)
            self.assertEqual({each.routine for each in timings}, {case.name for case in cases})

    def test_the_sparse_record_has_each_routine(self):
        timings = results.read_timings(ROOT / "bench/results/h100-sparse.csv")
        cases = sweep.chosen_sparse_cases([], 1, 1)
        self.assertEqual({each.routine[1:] for each in timings}, {case.routine for case in cases})

    def test_the_low_precision_record_has_each_routine(self):
        timings = results.read_timings(ROOT / "bench/results/h100-low-precision.csv")
        names = {case.name for case in narrow_cases.cases_of(2315, 3)}
        self.assertEqual({each.routine for each in timings}, names)

    def test_a_seed_decides_the_shapes(self):
        def shapes(seed):
            return [case.description for case in sweep.chosen_cases(["dgemm"], seed, 3)]

        self.assertEqual(shapes(5), shapes(5))
        self.assertFalse(set(shapes(5)) & set(shapes(6)))

    def test_the_last_element_of_each_array_lies_within_it(self):
        for case in self.cases:
            for layout in map(case.layout, case.arrays):
                if not layout.is_vector:
                    last = min(layout.cols, layout.rows + layout.above) - 1
                    index = layout.index(min(layout.rows - 1, last + layout.below), last)
                    self.assertLess(index, layout.length, f"{case.name} {case.description}")


class Programs(unittest.TestCase):
    def test_every_row_has_one_that_compiles_with_its_loops(self):
        sources = (
            programs.source_of(next(programs.programs_of(row.routines[-1], 1, 1)))
            .replace("Problem", f"Problem_{row.key}")
            .replace("run_sweep", f"run_{row.key}")
            for row in ROWS
        )
        folders = (ROOT, ROOT / "frontends/include", GENERATED, f"{GENERATED}/include")
        command = [COMPILER, "-std=c++20", "-fopenmp", "-fsyntax-only", "-w", "-xc++", "-"]
        command += [f"-I{folder}" for folder in folders]
        subprocess.run(command, input="".join(sources), text=True, check=True)


class Record(unittest.TestCase):
    timings = [
        results.Timing("Fast", "daxpy", "n=1", 1, "peer", 4),
        results.Timing("Slow", "dgemm", "n=2", 1, "peer", 2),
        results.Timing("Slow", "dgemm", "n=3", 8, "peer", 1),
    ]

    def test_the_summary_starts_with_the_worst(self):
        lines = list(results.summary(self.timings))
        self.assertEqual(lines[1].strip(), "Slow: 2 cases, geometric mean 0.50")
        self.assertIn("n=3", lines[2])

    def test_it_is_read_back_as_a_spreadsheet_saves_it(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "record.csv")
            results.write_timings(path, self.timings)
            path.write_bytes(
                b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b",,,,,\r\n"
            )
            self.assertEqual(results.read_timings(path), self.timings)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
