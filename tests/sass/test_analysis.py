"""Cases that a compiler cannot be made to emit on demand. They need no CUDA tools."""

import re
import unittest

from sass_taint.analysis import analyse
from sass_taint.listing import ListingError, parse

HEADING = """\t.target\tsm_80
\t.section\t.text.example,"ax",@progbits
 // |      GPR        | PRED  |  UGPR       |
 // |  # 012345678901 | # 012 |  # 01234567 |
"""


def chart(writes, reads):
    def cells(file, count):
        names = [f"{file}{number}" for number in range(count)]
        return "".join(" v^x"[(name in reads) + 2 * (name in writes)] for name in names)

    return f" |  1 {cells('R', 12)} | 1 {cells('P', 3)} |  1 {cells('UR', 8)} |"


def listing(program):
    """Each line is a label, or `instruction; written registers; read registers`."""
    text = HEADING
    for address, line in enumerate([*program.strip().splitlines(), "EXIT;;"]):
        if line.endswith(":"):
            text += line.strip() + "\n"
        else:
            code, writes, reads = line.split(";")
            text += f"/*{address:04x}*/ {code} ; //{chart(writes.split(), reads.split())}\n"
    return text


# R4 and P0 are secret, P1 and P2 public.
START = """LDG.E R4, [R2.64]; R4; R2 R3
ISETP.NE.AND P0, PT, R4, RZ, PT; P0; R4
"""


def report(program):
    return analyse(parse(listing(START + program.strip()))[0])


def use(register, guard=""):
    """Exposes a register as an address."""
    return f"\n{guard} LDS R11, [{register}]; R11; {register} {guard.lstrip('@!')}\n"


class AnalysisTest(unittest.TestCase):
    def check(self, program, *expected):
        reasons = report(re.sub(r"\n\s*\n", "\n", program)).findings.values()
        self.assertEqual(list(reasons), list(expected))

    def test_overwriting_clears_a_register(self):
        self.check(use("R4"), "secret address (R4)")
        self.check("MOV R4, RZ; R4;" + use("R4"))

    def test_high_half_of_an_address_counts(self):
        self.check("MOV R7, R4; R7; R4\nLDG.E R0, [R6.64]; R0; R6 R7", "secret address (R7)")

    def test_data_that_is_also_the_address_is_exposed(self):
        self.check("STS [R6], R4;; R6 R4")
        self.check("STS [R4], R4;; R4", "secret address (R4)")

    def test_carry_passes_secrecy(self):
        self.check("IADD3.X R5, RZ, RZ, RZ, P0, !PT; R5; P0" + use("R5"), "secret address (R5)")

    def test_packed_predicates_keep_their_secrecy(self):
        self.check("P2R R5, PR, RZ, 0x1; R5;" + use("R5"), "secret address (R5)")
        self.check("P2R R5, PR, RZ, 0x6; R5;" + use("R5"))
        self.check("R2P PR, R4, 0x2;; R4" + use("R2", "@P1"), "secret predicate (P1)")
        self.check("R2P PR, R2, 0x6;; R2" + use("R2", "@P0"), "secret predicate (P0)")

    def test_write_under_secret_predicate_is_secret(self):
        self.check("@P0 MOV R5, 0x1; R5; P0" + use("R5"), "secret address (R5)")

    def test_guarded_write_clears_only_under_its_guard(self):
        clear = "@P1 MOV R4, RZ; R4; P1"
        self.check(clear + use("R4", "@P1"))
        for guard in ("", "@!P1", "@P2"):
            self.check(clear + use("R4", guard), "secret address (R4)")

    def test_opposite_guards_clear_together(self):
        self.check("@P1 MOV R4, RZ; R4; P1\n@!P1 MOV R4, RZ; R4; P1" + use("R4"))

    def test_rewritten_predicate_is_another_guard(self):
        program = "@P1 MOV R4, RZ; R4; P1\nISETP.NE.AND P1, PT, R2, RZ, PT; P1; R2"
        self.check(program + use("R4", "@P1"), "secret address (R4)")

    def test_other_lanes_do_not_share_a_guard(self):
        program = "@P1 MOV R4, RZ; R4; P1\n@P1 SHFL.BFLY PT, R5, R4, 0x1, 0x1f; R5; R4 P1"
        self.check(program + use("R5", "@P1"), "secret address (R5)")

    def test_paths_join(self):
        program = "@P1 BRA `(.L_x_0);; P1\nMOV R4, RZ; R4;\n.L_x_0:"
        self.check(program + use("R4"), "secret address (R4)")

    def test_secret_arrives_on_the_third_turn_of_a_loop(self):
        tail = "MOV R6, R5; R6; R5\nMOV R5, R4; R5; R4\n@P1 BRA `(.L_x_0);; P1"
        self.check(".L_x_0:" + use("R6") + tail, "secret address (R6)")

    def test_spills_are_tracked_by_word(self):
        spill = "STL.64 [R1+0x8], R4;; R1 R4 R5\nLDL.64 R6, [R1+0x8]; R6 R7; R1"
        self.check(spill + use("R6"), "secret address (R6)")
        self.check(spill + use("R7"))

    def test_byte_store_does_not_clear_a_word(self):
        program = "STL [R1], R4;; R1 R4\n{} [R1], RZ;; R1\nLDL R6, [R1]; R6; R1" + use("R6")
        self.check(program.format("STL"))
        self.check(program.format("STL.U8"), "secret address (R6)")

    def test_computed_frame_addresses_reach_every_word(self):
        for program in (
            "STL [R5], R4;; R5 R4\nLDL R6, [R1+0x40]; R6; R1",
            "STL [R1+0x40], R4;; R1 R4\nLDL R6, [R5]; R6; R5",
            "MOV R8, R1; R8; R1\nST.E [R8.64], R4;; R8 R9 R4\nLDL R6, [R1]; R6; R1",
            "STL [R1], R4;; R1 R4\nIADD3 R1, R1, -0x8, RZ; R1; R1\nLDL R6, [R1+0x8]; R6; R1",
        ):
            with self.subTest(program):
                self.check(program + use("R6"), "secret address (R6)")

    def test_only_the_marked_load_is_public(self):
        load = "{} R6, [R2.64]; R6 R7; R2 R3" + use("R7")
        self.check(load.format("LDG.E.64.STRONG.SM"))
        for opcode in ("LDG.E.64", "LDG.E.64.CONSTANT", "LDG.E.64.STRONG.GPU", "LD.E.64.STRONG.SM"):
            self.check(load.format(opcode), "secret address (R7)")

    def test_only_the_descriptors_in_use_are_exposed(self):
        program = "R2UR {0}, R4; {0}; R4\nIGMMA.64x8x32.U8.U8 R8, {1}, RZ; R8; R4 UR4 UR5 UR6 UR7"
        self.check(program.format("UR5", "R4, gdesc[UR4]"))
        self.check(program.format("UR6", "R4, gdesc[UR4]"), "secret descriptor (UR6)")
        self.check(program.format("UR5", "gdesc[UR4]"), "secret descriptor (UR5)")

    def test_jump_table_is_followed(self):
        program = 'BRX {0} -0x30 (*"BRANCH_TARGETS .L_x_0,.L_x_1"*);; {0}\n.L_x_0:\nEXIT;;\n.L_x_1:'
        self.check(program.format("R2") + use("R4"), "secret address (R4)")
        self.check(program.format("R4"), "secret branch (R4)")

    def test_high_half_of_a_destination_counts(self):
        jump = 'BRX R6 -0x30 (*"BRANCH_TARGETS .L_x_0"*);; R6 R7\n.L_x_0:'
        self.check("MOV R7, R4; R7; R4\n" + jump, "secret branch (R7)")

    def test_branch_with_a_predicate_operand_may_fall_through(self):
        self.check("BRA P1, `(.L_x_0);; P1" + use("R4") + ".L_x_0:", "secret address (R4)")

    def test_what_is_not_modelled_fails(self):
        for program, reason in {
            "TEX R0, R2; R0; R2": "unknown opcode",
            "BRX R2 -0x30;; R2": "an indirect or external destination",
            "CALL.ABS.NOINC `(vprintf);;": "an indirect or external destination",
            "f:\nCALL.REL.NOINC `(f);;": "recursion",
            "RET.REL.NODEC R2 `(example);; R2 R3": "a return without a call",
            "MOV R5, R4; R5;": "the register chart leaves out an operand",
        }.items():
            with self.subTest(program):
                self.check(program, f"not modelled ({reason})")

    def test_counts_only_secret_work(self):
        result = report("""IMAD R5, R4, R4, RZ; R5; R4
            IMAD R6, R2, R2, RZ; R6; R2
            IMAD.MOV.U32 R7, RZ, RZ, R4; R7; R4
            STG.E [R2.64], R5;; R2 R3 R5
            STG.E [R2.64], R6;; R2 R3 R6""")
        self.assertEqual((len(result.secret_multiplies), len(result.secret_stores)), (1, 1))
        self.assertEqual(result.problems, [])

    def test_unfamiliar_listing_is_refused(self):
        good = listing("NOP;;")
        for bad in (
            good.replace("012345678901", "012356789012"),
            good.replace("PRED", "FLAG"),
            good + "/*0100*/ NOP ;\n",
        ):
            with self.subTest(bad), self.assertRaises(ListingError):
                parse(bad)
