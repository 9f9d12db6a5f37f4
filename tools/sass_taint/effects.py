"""What one instruction does with secrets: where it moves them, and which operands it exposes."""

import re
from dataclasses import dataclass

from . import places
from .listing import Instruction
from .opcodes import Role, UnmodelledError, role_of
from .places import STACK_POINTER, WHOLE_FRAME, WORD_BYTES, Places

_FRAME_ADDRESS = re.compile(r"\[R1(?:\+(0x[0-9a-f]+))?\]")
_ACCESS_BYTES = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}


@dataclass(frozen=True)
class Flow:
    """`targets` become secret if any of `sources` is; None stands for memory, which always is."""

    sources: Places | None
    targets: Places
    keeps: bool = False  # the targets may also keep what they held


@dataclass(frozen=True)
class Effect:
    flows: tuple[Flow, ...] = ()
    exposed: Places = 0  # what timing can reveal
    exposure: str = ""  # what those registers are to the instruction
    stored: Places = 0  # what goes to memory other than the frame
    across_lanes: bool = False


def effect_of(instruction: Instruction, frame_escapes: bool) -> Effect:
    """`frame_escapes` says that a generic address may point into the stack frame."""
    role = role_of(instruction)
    reads, writes = instruction.reads, instruction.writes
    guard = places.named(instruction.guard)
    if role is Role.CONTROL:
        # The chart gives a call the effects of a whole function; the analysis follows it instead.
        implied = 0 if instruction.mnemonic == "CALL" else reads
        return Effect(exposed=guard | _named(instruction.operands) | implied, exposure="branch")
    _check_chart(instruction)

    # Moving the stack pointer renames every word of the frame.
    flows = (Flow(WHOLE_FRAME, WHOLE_FRAME),) if writes & STACK_POINTER else ()
    match role:
        case Role.COMPUTE:
            return Effect((*flows, Flow(reads, writes)))
        case Role.COLLECTIVE:
            return Effect((*flows, Flow(reads, writes)), guard, "predicate", across_lanes=True)
        case Role.SHUFFLE:
            lanes = guard | _named(instruction.operands[3:])
            return Effect((*flows, Flow(reads, writes)), lanes, "lane", across_lanes=True)
        case Role.SHARED_PRODUCT:
            controls = reads & ~places.GENERAL_REGISTERS & ~_unused_descriptor(instruction)
            return Effect((*flows, Flow(None, writes)), controls, "descriptor", across_lanes=True)
        case Role.PUBLIC:
            return Effect((*flows, Flow(0, writes)), reads, "operand")
        case Role.LOAD:
            return Effect((*flows, Flow(None, writes)), reads, "address")
        case Role.FRAME_LOAD:
            return Effect((*flows, *_frame_loads(instruction)), reads, "address")
        case _:
            return _store(instruction, role, frame_escapes)


def takes_frame_address(instruction: Instruction) -> bool:
    """Whether it copies the stack pointer, from which a generic address could then be made."""
    return (
        instruction.mnemonic not in ("LDL", "STL", "CALL", "RET")
        and bool(instruction.reads & STACK_POINTER)
        and instruction.writes != STACK_POINTER
    )


def _named(operands: tuple[str, ...]) -> Places:
    return places.named(" ".join(operands))


def _check_chart(instruction: Instruction) -> None:
    """Guards against a misread chart, which would otherwise hide flows."""
    charted = instruction.reads | instruction.writes
    if (places.named(instruction.guard) | _named(instruction.operands)) & ~charted:
        raise UnmodelledError("the register chart leaves out an operand")


def _unused_descriptor(instruction: Instruction) -> Places:
    """gdesc[URn] is two descriptors, of A and of B. An A that is in registers has none."""
    descriptors = instruction.operands[2]
    return places.named(descriptors) * 0b11 if descriptors.startswith("gdesc") else 0


def _access_bytes(instruction: Instruction) -> int:
    sizes = [_ACCESS_BYTES[name] for name in instruction.modifiers if name in _ACCESS_BYTES]
    return sizes[0] if sizes else WORD_BYTES


def _data_registers(instruction: Instruction, operand: str) -> list[Places]:
    """One for each word moved. They are empty for RZ."""
    words = max(1, _access_bytes(instruction) // WORD_BYTES)
    return [places.named(operand) << word for word in range(words)]


def _frame_words(address: str, count: int) -> list[Places] | None:
    """The words at a fixed offset from the stack pointer, or None for a computed address."""
    fixed = _FRAME_ADDRESS.fullmatch(address)
    if not fixed:
        return None
    return [places.frame_word(int(fixed[1] or "0", 16)) << word for word in range(count)]


def _frame_loads(instruction: Instruction) -> list[Flow]:
    target, address = instruction.operands
    registers = _data_registers(instruction, target)
    words = _frame_words(address, len(registers))
    if words is None:
        return [Flow(WHOLE_FRAME, instruction.writes)]
    return [Flow(word, register) for word, register in zip(words, registers, strict=True)]


def _store(instruction: Instruction, role: Role, frame_escapes: bool) -> Effect:
    address, source = instruction.operands
    registers = _data_registers(instruction, source)
    data = sum(registers)
    exposed = instruction.reads & ~data | places.named(address)

    if role is Role.STORE:
        reaches_frame = frame_escapes and instruction.mnemonic == "ST"
        flows = [Flow(data, WHOLE_FRAME, keeps=True)] if reaches_frame else []
        return Effect(tuple(flows), exposed, "address", stored=data)
    if words := _frame_words(address, len(registers)):
        partial = _access_bytes(instruction) < WORD_BYTES
        flows = [Flow(r, word, keeps=partial) for r, word in zip(registers, words, strict=True)]
    else:
        flows = [Flow(data, WHOLE_FRAME, keeps=True)]
    return Effect(tuple(flows), exposed, "address")
