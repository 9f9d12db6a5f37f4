"""Runs the tool, with this script's arguments, on the compiled kernels of controls.cu."""

import re
import subprocess
import sys
import unittest

ARCHITECTURES = ("sm_80", "sm_90a")

# What the tool must say of each leaky kernel.
LEAKS = {
    "leaky_table": r"secret address .* LDG",
    "leaky_store_address": r"secret address .* STG",
    "leaky_constant_table": r"secret operand .* LDC",
    "leaky_branch": r"secret branch .* BRA",
    "leaky_loop_count": r"secret branch .* BRA",
    "leaky_predicated_load": r"secret predicate .* LDG",
    "leaky_predicated_barrier": r"secret predicate .* BAR",
    "leaky_packed_predicates": r"secret address .* LDG",
    "leaky_selected_address": r"secret address .* LDG",
    "leaky_shuffle_lane": r"secret lane .* SHFL",
    "leaky_vote": r"secret address .* LDG",
    "leaky_spill": r"secret address .* LDG",
    "leaky_shared_memory": r"secret address .* LDG",
    "leaky_mma_accumulator": r"secret address .* LDG",
    "leaky_wgmma_accumulator": r"secret address .* LDG",
    "leaky_wgmma_descriptor": r"secret (descriptor .* IGMMA|address .* LD\.)",
    "leaky_call": r"secret address .* LDG",
    "leaky_unmarked_step": r"secret address .* LDG",
    "idle": "no secret reaches a store",
}
CLEAN = (
    "clean_masked_table",
    "clean_interpreter",
    "clean_spill",
    "clean_tensor_cores",
    "clean_calls",
)


def run_tool(*extra):
    command = [sys.executable, "-B", "-m", "sass_taint", *sys.argv[1:], *extra]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class ControlsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.result = run_tool()
        blocks = re.findall(r"^(ok|FAIL) +(\w+) +(\w+): (.*\n(?: .*\n)*)", cls.result.stdout, re.M)
        cls.reports = {(arch, name): (verdict, text) for verdict, arch, name, text in blocks}

    def each(self, names):
        return [(arch, name, *self.reports[arch, name]) for arch in ARCHITECTURES for name in names]

    def test_every_kernel_has_an_expectation(self):
        self.assertEqual({name for _, name in self.reports}, {*LEAKS, *CLEAN})

    def test_leaks_are_caught(self):
        self.assertEqual(self.result.returncode, 1, self.result.stderr)
        for arch, name, verdict, text in self.each(LEAKS):
            with self.subTest(arch=arch, kernel=name):
                self.assertEqual(verdict, "FAIL")
                self.assertRegex(text, LEAKS[name])

    def test_clean_kernels_pass(self):
        for arch, name, verdict, text in self.each(CLEAN):
            with self.subTest(arch=arch, kernel=name):
                self.assertEqual(verdict, "ok", text)

    def test_spill_controls_do_spill(self):
        for arch, name, _, text in self.each(["leaky_spill", "clean_spill"]):
            with self.subTest(arch=arch, kernel=name):
                self.assertRegex(text, r"[1-9]\d* secret spills")

    def test_missing_architecture_is_an_error(self):
        result = run_tool("--require", "sm_75")
        self.assertEqual(result.returncode, 2)
        self.assertIn("no kernel for sm_75", result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
