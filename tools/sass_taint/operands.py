"""The registers that an instruction reads and writes, including the ranges that it only implies."""

import re

from . import places
from .places import WORD_BYTES, Places

_NO_RESULT = {"BAR", "BRA", "BRX", "CALL", "CCTL", "EXIT", "LDGSTS", "RED", "REDG", "RET"}
_NO_RESULT |= {"BREAK", "BSSY", "ST", "STG", "STL", "STS", "WARPSYNC"}
_ACCESS_BYTES = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}
# Registers in D, A, B and C, for each shape of a product of bytes.
_MMA_WIDTHS = {"16832": (4, 4, 2, 4), "16816": (4, 2, 1, 4), "8816": (2, 1, 1, 2)}
_PREDICATE = re.compile(r"U?P[0-6T]")


class OperandError(Exception):
    """An instruction has a form whose registers are not known."""


def access_bytes(modifiers: list[str]) -> int:
    return next((_ACCESS_BYTES[name] for name in modifiers if name in _ACCESS_BYTES), WORD_BYTES)


def address_registers(modifiers: list[str], operand: str) -> Places:
    """An extended (.E) address is made of pairs, but for a register marked .U32."""
    if "E" not in modifiers:
        return places.named(operand)
    return places.named(re.sub(r"R\d+\.U32", "", operand), 2) | places.named(operand)


def reads_and_writes(opcode: str, operands: tuple[str, ...]) -> tuple[Places, Places]:
    mnemonic, *modifiers = opcode.split(".")
    results = _result_count(mnemonic, operands)
    widths = iter(_widths(mnemonic, modifiers, operands))
    found = []
    for operand in operands:
        if operand in ("PR", "UPR"):
            found.append(_packed_predicates(operand[:-1], operands))
        elif operand.startswith("gdesc"):
            # Two descriptors, of A and of B. An A that is in registers has none.
            unused = places.named(operand, 2) if operand == operands[2] else 0
            found.append(places.named(operand, 4) & ~unused)
        elif "[" in operand and not operand.startswith(("c[", "-c[", "~c[")):
            found.append(address_registers(modifiers, operand))
        elif _PREDICATE.fullmatch(operand.lstrip("!")):
            found.append(places.named(operand))
        else:
            width = next(widths, 1)
            found.append(places.named(operand, 1 if "[" in operand else width))
    return _union(found[results:]), _union(found[:results])


def _union(sets: list[Places]) -> Places:
    union = 0
    for members in sets:
        union |= members
    return union


def _packed_predicates(file: str, operands: tuple[str, ...]) -> Places:
    """The predicates that P2R packs or R2P unpacks."""
    mask = operands[-1] if len(operands) > 2 else "0xff"
    if not mask.startswith("0x"):
        raise OperandError("a computed mask of predicates")
    return sum(places.named(f"{file}{bit}") for bit in range(7) if int(mask, 16) >> bit & 1)


def _result_count(mnemonic: str, operands: tuple[str, ...]) -> int:
    if mnemonic in _NO_RESULT or not operands:
        return 0
    if mnemonic in ("VOTE", "VOTEU"):
        return len(operands) - 1
    if _PREDICATE.fullmatch(operands[0]):
        return 2
    count = 1  # a register, then its carries
    while count < len(operands) and _PREDICATE.fullmatch(operands[count]):
        count += 1
    return count


def _widths(mnemonic: str, modifiers: list[str], operands: tuple[str, ...]) -> tuple[int, ...]:
    """The registers in each operand that is neither a predicate nor an address; by default, one."""
    if mnemonic in ("IMMA", "IGMMA"):
        return _product_widths(modifiers, operands)
    if mnemonic in ("IMAD", "UIMAD") and {"WIDE", "HI"} & set(modifiers):
        return (2 if "WIDE" in modifiers else 1, 1, 1, 2)
    if mnemonic in ("F2I", "I2F"):
        integer, real = 2 if {"U64", "S64"} & set(modifiers) else 1, 2 if "F64" in modifiers else 1
        return (integer, real) if mnemonic == "F2I" else (real, integer)
    if mnemonic == "LDSM":
        return (int(modifiers[-1]) if modifiers[-1] in ("2", "4") else 1,)
    if mnemonic in ("BRX", "CS2R", "RET"):
        return (1 if "32" in modifiers else 2,)
    return (max(1, access_bytes(modifiers) // WORD_BYTES),) * len(operands)


def _product_widths(modifiers: list[str], operands: tuple[str, ...]) -> tuple[int, ...]:
    if set(modifiers[1:]) <= {"U8", "S8", "SAT"}:
        if modifiers[0] in _MMA_WIDTHS:
            return _MMA_WIDTHS[modifiers[0]]
        if shape := re.fullmatch(r"64x(\d+)x32", modifiers[0]):
            sums = int(shape[1]) // 2
            return (sums, sums) if operands[1].startswith("gdesc") else (sums, 4, sums)
    raise OperandError("an unknown shape of product")
