"""The instructions that the analysis models, by what they do with secrets."""

import re
from enum import Enum, auto

from .listing import Instruction

# What arith::load_public compiles to. It narrows when half of its result goes unused, and sm_75
# spells the scope CTA.
_PUBLIC_LOAD = re.compile(r"LDG\.E(\.64)?\.STRONG\.(SM|CTA)")


class Role(Enum):
    COMPUTE = auto()  # takes the same time for any operands, and passes on their secrecy
    COLLECTIVE = auto()  # the same, on the operands of every lane
    SHUFFLE = auto()  # a collective whose lane operands must be public
    PUBLIC = auto()  # takes public operands only, and yields public values
    LOAD = auto()  # takes public operands only, and yields secrets
    STORE = auto()  # all but the data must be public
    FRAME_LOAD = auto()
    FRAME_STORE = auto()
    SHARED_PRODUCT = auto()  # a tensor-core product with a matrix that it reads from shared memory
    CONTROL = auto()  # chooses the next instruction, from public operands only


_MNEMONICS = {
    Role.COMPUTE: """
        BMSK BREV F2I FLO FSEL HFMA2 I2F I2FP IABS IADD3 IDP IMAD IMNMX ISETP LEA LOP3 MOV MUFU P2R
        PLOP3 POPC PRMT R2P R2UR SEL SGXT SHF VIADD VIADDMNMX VIMNMX VIMNMX3
        UBMSK UBREV UFLO UIADD3 UIMAD UISETP ULEA ULOP3 UMOV UP2UR UPLOP3 UPOPC UPRMT UR2UP USEL
        USGXT USHF""",
    Role.COLLECTIVE: "IMMA MOVM REDUX VOTE VOTEU",
    Role.SHUFFLE: "SHFL",
    Role.PUBLIC: """
        CS2R LDC S2R S2UR ULDC
        BAR BMOV BPT BREAK BSSY BSYNC CCTL DEPBAR ENDCOLLECTIVE ERRBAR FENCE LDGDEPBAR MEMBAR NOP
        WARPGROUP WARPSYNC YIELD""",
    Role.LOAD: "ATOM ATOMG ATOMS LD LDG LDGSTS LDS LDSM RED REDG",
    Role.STORE: "ST STG STS",
    Role.FRAME_LOAD: "LDL",
    Role.FRAME_STORE: "STL",
    Role.SHARED_PRODUCT: "IGMMA",
    Role.CONTROL: "BRA BRX CALL EXIT RET",
}
_ROLES = {mnemonic: role for role, names in _MNEMONICS.items() for mnemonic in names.split()}


class UnmodelledError(Exception):
    """The analysis cannot tell what an instruction does."""


def role_of(instruction: Instruction) -> Role:
    if _PUBLIC_LOAD.fullmatch(instruction.opcode):
        return Role.PUBLIC
    if instruction.mnemonic not in _ROLES:
        raise UnmodelledError("unknown opcode")
    return _ROLES[instruction.mnemonic]


def is_multiplication(instruction: Instruction) -> bool:
    """Leaves out the forms of IMAD that stand in for moves, shifts and additions."""
    if instruction.mnemonic in ("IMAD", "UIMAD"):
        is_move = {"RZ", "URZ"} & set(instruction.operands[1:3])
        return not is_move and not {"SHL", "IADD"} & set(instruction.modifiers)
    return instruction.mnemonic in ("IMMA", "IGMMA")
