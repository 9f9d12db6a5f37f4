"""Cases that a compiler cannot be made to emit on demand. They need no CUDA tools."""

import unittest

from sass_taint.analysis import analyse
from sass_taint.listing import ListingError, parse

HEADING = '.target sm_80\n.section .text.example,"ax",@progbits\n'


def listing(program):
    """Each line of the program is a label or an instruction."""
    lines = [*filter(None, map(str.strip, program.splitlines())), "EXIT"]
    return HEADING + "".join(
        f"{line}\n" if line.endswith(":") else f"/*{address:04x}*/ {line} ;\n"
        for address, line in enumerate(lines)
    )


# R4 and P0 are secret, P1 and P2 public.
START = """LDG.E R4, [R2.64]
ISETP.NE.AND P0, PT, R4, RZ, PT
"""


def report(program):
    return analyse(parse(listing(START + program.strip()))[0])


def use(register, guard=""):
    """Exposes a register as an address."""
    return f"\n{guard} LDS R11, [{register}]\n"


class AnalysisTest(unittest.TestCase):
    def check(self, program, *expected):
        reasons = report(program).findings.values()
        self.assertEqual(list(reasons), list(expected))

    def test_overwriting_clears_a_register(self):
        self.check(use("R4"), "secret address (R4)")
        self.check("MOV R4, RZ" + use("R4"))

    def test_high_half_of_an_address_counts(self):
        self.check("MOV R7, R4\nLDG.E R0, [R6.64]", "secret address (R7)")

    def test_data_that_is_also_the_address_is_exposed(self):
        self.check("STS [R6], R4")
        self.check("STS [R4], R4", "secret address (R4)")

    def test_carry_passes_secrecy(self):
        self.check("IADD3.X R5, RZ, RZ, RZ, P0, !PT" + use("R5"), "secret address (R5)")

    def test_packed_predicates_keep_their_secrecy(self):
        self.check("P2R R5, PR, RZ, 0x1" + use("R5"), "secret address (R5)")
        self.check("P2R R5, PR, RZ, 0x6" + use("R5"))
        self.check("R2P PR, R4, 0x2" + use("R2", "@P1"), "secret predicate (P1)")
        self.check("R2P PR, R2, 0x6" + use("R2", "@P0"), "secret predicate (P0)")

    def test_flags_in_one_word_are_told_apart(self):
        pack = """LOP3.LUT R5, R4, 0xfffffff6, RZ, 0xc0, !PT
            @P0 LOP3.LUT R5, R5, 0x1, RZ, 0xfc, !PT
            @P1 LOP3.LUT R5, R5, 0x8, RZ, 0xfc, !PT
            STL [R1+0x4], R5
            LDL R7, [R1+0x4]
            MOV R6, R7
            LOP3.LUT P2, RZ, R6, {}, RZ, 0xc0, !PT"""
        self.check(pack.format("0x8") + use("R2", "@P2"))
        for secret_bits in ("0x1", "0x2", "0x9", "0x80000000"):
            self.check(pack.format(secret_bits) + use("R2", "@P2"), "secret predicate (P2)")
        self.check(pack.format("0x8") + use("R6"), "secret address (R6)")

    def test_write_under_secret_predicate_is_secret(self):
        self.check("@P0 MOV R5, 0x1" + use("R5"), "secret address (R5)")

    def test_guarded_write_clears_only_under_its_guard(self):
        clear = "@P1 MOV R4, RZ"
        self.check(clear + use("R4", "@P1"))
        for guard in ("", "@!P1", "@P2"):
            self.check(clear + use("R4", guard), "secret address (R4)")

    def test_opposite_guards_clear_together(self):
        self.check("@P1 MOV R4, RZ\n@!P1 MOV R4, RZ" + use("R4"))

    def test_rewritten_predicate_is_another_guard(self):
        program = "@P1 MOV R4, RZ\nISETP.NE.AND P1, PT, R2, RZ, PT"
        self.check(program + use("R4", "@P1"), "secret address (R4)")

    def test_other_lanes_do_not_share_a_guard(self):
        program = "@P1 MOV R4, RZ\n@P1 SHFL.BFLY PT, R5, R4, 0x1, 0x1f"
        self.check(program + use("R5", "@P1"), "secret address (R5)")

    def test_all_threads_share_a_uniform_register(self):
        self.check("@P1 R2UR UR4, R4\n@!P1 LDS R5, [UR4]", "secret address (UR4)")
        self.check("@P1 MOV R4, RZ\n@P1 R2UR UR4, R4\nLDS R5, [UR4]")

    def test_paths_join(self):
        program = "@P1 BRA `(.L_x_0)\nMOV R4, RZ\n.L_x_0:"
        self.check(program + use("R4"), "secret address (R4)")

    def test_secret_arrives_on_the_third_turn_of_a_loop(self):
        tail = "MOV R6, R5\nMOV R5, R4\n@P1 BRA `(.L_x_0)"
        self.check(".L_x_0:" + use("R6") + tail, "secret address (R6)")

    def test_spills_are_tracked_by_word(self):
        spill = "STL.64 [R1+0x8], R4\nLDL.64 R6, [R1+0x8]"
        self.check(spill + use("R6"), "secret address (R6)")
        self.check(spill + use("R7"))

    def test_byte_store_does_not_clear_a_word(self):
        program = "STL [R1], R4\n{} [R1], RZ\nLDL R6, [R1]" + use("R6")
        self.check(program.format("STL"))
        self.check(program.format("STL.U8"), "secret address (R6)")

    def test_computed_frame_addresses_reach_every_word(self):
        for program in (
            "STL [R5], R4\nLDL R6, [R1+0x40]",
            "STL [R1+0x40], R4\nLDL R6, [R5]",
            "MOV R8, R1\nST.E [R8.64], R4\nLDL R6, [R1]",
            "STL [R1], R4\nIADD3 R1, R1, -0x8, RZ\nLDL R6, [R1+0x8]",
        ):
            with self.subTest(program):
                self.check(program + use("R6"), "secret address (R6)")

    def test_only_the_marked_load_is_public(self):
        load = "{} R6, [R2.64]" + use("R7")
        self.check(load.format("LDG.E.64.STRONG.SM"))
        for opcode in ("LDG.E.64", "LDG.E.64.CONSTANT", "LDG.E.64.STRONG.GPU", "LD.E.64.STRONG.SM"):
            self.check(load.format(opcode), "secret address (R7)")

    def test_only_the_descriptors_in_use_are_exposed(self):
        program = "R2UR {0}, R4\nIGMMA.64x8x32.U8.U8 R8, {1}, RZ"
        self.check(program.format("UR5", "R4, gdesc[UR4]"))
        self.check(program.format("UR6", "R4, gdesc[UR4]"), "secret descriptor (UR6)")
        self.check(program.format("UR5", "gdesc[UR4]"), "secret descriptor (UR5)")

    def test_jump_table_is_followed(self):
        program = 'BRX {0} -0x30 (*"BRANCH_TARGETS .L_x_0,.L_x_1"*)\n.L_x_0:\nEXIT\n.L_x_1:'
        self.check(program.format("R2") + use("R4"), "secret address (R4)")
        self.check(program.format("R4"), "secret branch (R4)")

    def test_high_half_of_a_destination_counts(self):
        jump = 'BRX R6 -0x30 (*"BRANCH_TARGETS .L_x_0"*)\n.L_x_0:'
        self.check("MOV R7, R4\n" + jump, "secret branch (R7)")

    def test_branch_with_a_predicate_operand_may_fall_through(self):
        self.check("BRA P1, `(.L_x_0)" + use("R4") + ".L_x_0:", "secret address (R4)")

    def test_what_is_not_modelled_fails(self):
        for program, reason in {
            "TEX R0, R2": "unknown opcode",
            "BRX R2 -0x30": "an indirect or external destination",
            "CALL.ABS.NOINC `(vprintf)": "an indirect or external destination",
            "f:\nCALL.REL.NOINC `(f)": "recursion",
            "RET.REL.NODEC R2 `(example)": "a return without a call",
        }.items():
            with self.subTest(program):
                self.check(program, f"not modelled ({reason})")

    def test_counts_only_secret_work(self):
        result = report("""IMAD R5, R4, R4, RZ
            IMAD R6, R2, R2, RZ
            IMAD.MOV.U32 R7, RZ, RZ, R4
            STG.E [R2.64], R5
            STG.E [R2.64], R6""")
        self.assertEqual((len(result.secret_multiplies), len(result.secret_stores)), (1, 1))
        self.assertEqual(result.problems, [])

    def test_unfamiliar_listing_is_refused(self):
        for bad in (
            listing("NOP").replace("sm_80", "sm_120"),
            listing("IMMA.16864.U4.U4 R0, R4.ROW, R8.COL, RZ"),
            listing("P2R R0, PR, RZ, R2"),
        ):
            with self.subTest(bad), self.assertRaises(ListingError):
                parse(bad)
