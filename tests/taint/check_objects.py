"""Checks the library's machine code for what the taint checkers do not see.

Usage: check_objects.py OBJDUMP LIBRARY CONTROL, where CONTROL is an object that breaks the rules.
"""

import re
import subprocess
import sys
import unittest
from collections import defaultdict

OBJDUMP, LIBRARY, CONTROL = sys.argv[1:4]

# The sources that compute with secrets. A division takes a time that depends on its operands.
# Key preparation and the formulas divide lengths, and leave their secrets to these files.
SECRET_SOURCES = {
    "divisor.cpp",
    "natural.cpp",
    "gcd.cpp",
    "record.cpp",
    "portable.cpp",
    "ifma_lanes.cpp",
    "ifma_curves.cpp",
    "curve_tasks.cpp",
    "rns.cpp",
    "routines.cpp",
    "short_power.cpp",
    "split.cpp",
    "word_prime.cpp",
    "prime_tests.cpp",
    "key_data.cpp",
    "key_derivation.cpp",
    "key_writer.cpp",
    "writer.cpp",
    "encryption.cpp",
}
DIVISION = re.compile(r"\t[isu]?div[bwlq]?\s|__u?(div|mod|divmod)ti[34]")

AVX512_SOURCES = {"ifma_lanes.cpp", "ifma_curves.cpp"}
AVX = re.compile(r"%[yz]mm|\tv[a-z0-9]+\s.*%xmm")
# In the namespace, or a template on one of its fields.
IFMA_NAMESPACE = re.compile(r"_ZZ?NK?7residua5arith(4ifma|.*4ifma1[12](VectorField|FieldElement))")


def listing(path, *options):
    """Yields (source file, line) for objdump's output."""
    source = None
    for line in subprocess.check_output([OBJDUMP, *options, path], text=True).splitlines():
        if member := re.match(r"(?:.*/)?(\S+)\.o: +file format", line):
            source = member[1]
        elif source:
            yield source, line


def functions_with(pattern, path):
    """For each source file, the functions with an instruction that matches."""
    found = defaultdict(set)
    function = None
    for source, line in listing(
        path, "--disassemble", "--reloc", "--demangle", "--no-show-raw-insn"
    ):
        if label := re.match(r"[0-9a-f]+ <(.*)>:", line):
            function = label[1]
        elif pattern.search(line):
            found[source].add(function)
    return found


def shared_functions(path, wanted):
    """The functions that the linker may merge with another file's, outside the IFMA namespace."""
    weak = re.compile(r"[0-9a-f]+  w +F .* (\S+)$")
    symbols = (weak.match(line) for source, line in listing(path, "--syms") if source == wanted)
    return {symbol[1] for symbol in symbols if symbol and not IFMA_NAMESPACE.match(symbol[1])}


class ObjectCode(unittest.TestCase):
    def test_secrets_are_not_divided(self):
        self.assertLessEqual(SECRET_SOURCES, {source for source, _ in listing(LIBRARY, "--syms")})
        divisions = functions_with(DIVISION, LIBRARY)
        self.assertEqual({s: divisions[s] for s in SECRET_SOURCES if s in divisions}, {})

    def test_only_the_ifma_ring_needs_avx(self):
        self.assertEqual(set(functions_with(AVX, LIBRARY)), AVX512_SOURCES)

    def test_the_ifma_ring_shares_no_function(self):
        for source in AVX512_SOURCES:
            self.assertEqual(shared_functions(LIBRARY, source), set())

    def test_the_control_is_caught(self):
        self.assertEqual(len(functions_with(DIVISION, CONTROL)["object_control.cpp"]), 2)
        self.assertTrue(shared_functions(CONTROL, "object_control.cpp"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
