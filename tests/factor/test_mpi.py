"""Several ranks on this machine."""

import itertools
import json
import shutil
import subprocess

from factor_harness import DEVICE, HARD, PLANTED, FactorTest, line, prime_after
from harness import PATIENCE, PROGRAM

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"]
COMMAND = [PROGRAM, "factor", *DEVICE, "--threads", "1"]


class MpiTest(FactorTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("mpirun"):
            self.skip("Open MPI is not installed")
        # Open MPI does not free all that it allocates.
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"

    def mpirun(self, *words, text=b""):
        """It returns only once every rank has stopped."""
        return subprocess.run(
            [*MPIRUN, *map(str, words)],
            input=text,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            timeout=PATIENCE,
        )

    def test_rank_0_answers_once_and_all_stop(self):
        factors = PLANTED, prime_after(7**100)
        done = self.mpirun("-n", 3, *COMMAND, text=b"%d*%d\n91\n" % factors)
        self.assertEqual((done.returncode, done.stdout), (0, line(*factors) + line(7, 13)))

    def test_every_rank_runs_curves_of_its_own_and_rank_0_saves_them(self):
        options = ["--json", "--checkpoint", "file", HARD]
        done = self.mpirun("-n", 3, *COMMAND, "--timeout", 2 if DEVICE else 0.5, *options)
        self.assertEqual(done.returncode, 1, done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual({run["rank"] for run in result["curves"]}, {0, 1, 2})
        ranges = sorted((int(run["first"]), run["count"]) for run in result["curves"])
        for (first, count), (following, _) in itertools.pairwise(ranges):
            self.assertLessEqual(first + count, following)

        alone = self.result(f"--digits 1 --checkpoint file {HARD}", status=1)
        self.assertEqual(alone["curves"], result["curves"])

    def test_a_rank_that_cannot_start_ends_the_job(self):
        broken = [PROGRAM, "factor", "--device", "gpu:99"]
        done = self.mpirun("-n", 1, *COMMAND, HARD, ":", "-n", 1, *broken, HARD)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(b"gpu:99 is not available", done.stderr)

    def test_ranks_with_different_numbers_need_no_mpi(self):
        done = self.mpirun("-n", 1, *COMMAND, 6, ":", "-n", 1, *COMMAND, 10)
        self.assertEqual((done.returncode, done.stdout), (2, b""))
        self.assertIn(b"different numbers", done.stderr)
        done = self.mpirun("-n", 1, *COMMAND, "--no-mpi", 6, ":", "-n", 1, *COMMAND, "--no-mpi", 10)
        self.assertCountEqual(done.stdout.splitlines(keepends=True), [line(2, 3), line(2, 5)])
