"""What one instruction does with secrets: where it moves them, and which operands it exposes."""

import re
from dataclasses import dataclass

from . import places
from .listing import Instruction
from .opcodes import Role, role_of
from .operands import access_bytes, address_registers
from .places import STACK_POINTER, WHOLE_FRAME, WORD_BYTES, Places

_FRAME_ADDRESS = re.compile(r"\[R1(?:\+(0x[0-9a-f]+))?\]")
_MOVE = re.compile(r"R\d+, (RZ, RZ, )?R\d+(\.reuse)?")
_AND, _OR = "0xc0", "0xfc"  # LOP3's truth tables for its first two operands
_MASKING = re.compile(
    r"(?:(?P<flag>P\d), )?(?P<to>R\w+), (?P<from>R\d+)(?:\.reuse)?, (?P<constant>0x\w+), RZ, "
    rf"(?P<table>{_AND}|{_OR}), !PT"
)


@dataclass(frozen=True)
class Flow:
    """`targets` become secret if any of `sources` is; None stands for memory, which always is."""

    sources: Places | None
    targets: Places
    keeps: bool = False  # the targets may also keep what they held
    copies: bool = False  # each bit of the targets depends only on its like in the sources

    def secret_targets(self, secret: Places) -> Places:
        if self.sources is None:
            return self.targets
        moved = secret & self.sources
        if moved and self.copies:
            return moved << self.targets.bit_length() >> self.sources.bit_length() & self.targets
        if moved:
            return self.targets
        return self.targets & secret if self.keeps else 0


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
        return Effect(exposed=reads, exposure="branch")

    # Moving the stack pointer renames every word of the frame.
    flows = (Flow(WHOLE_FRAME, WHOLE_FRAME),) if writes & STACK_POINTER else ()
    match role:
        case Role.COMPUTE:
            return Effect((*flows, *(_bitwise_flows(instruction) or [Flow(reads, writes)])))
        case Role.COLLECTIVE:
            return Effect((*flows, Flow(reads, writes)), guard, "predicate", across_lanes=True)
        case Role.SHUFFLE:
            lanes = guard | _named(instruction.operands[3:])
            return Effect((*flows, Flow(reads, writes)), lanes, "lane", across_lanes=True)
        case Role.SHARED_PRODUCT:
            controls = reads & ~places.GENERAL_REGISTERS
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
        instruction.mnemonic not in ("LDL", "STL")
        and bool(instruction.reads & STACK_POINTER)
        and instruction.writes != STACK_POINTER
    )


def _text(instruction: Instruction) -> str:
    return ", ".join(instruction.operands)


def _named(operands: tuple[str, ...]) -> Places:
    return places.named(" ".join(operands))


def _bitwise_flows(instruction: Instruction) -> list[Flow]:
    """Follows packed flags bit by bit, through a move or an AND or OR with a constant."""
    if instruction.opcode in ("MOV", "IMAD.MOV.U32") and _MOVE.fullmatch(_text(instruction)):
        return [Flow(places.named(instruction.operands[-1]), instruction.writes, copies=True)]
    masking = _MASKING.fullmatch(_text(instruction))
    if instruction.opcode != "LOP3.LUT" or not masking:
        return []
    flag, target, source = (places.named(masking[name] or "") for name in ("flag", "to", "from"))
    constant = int(masking["constant"], 16)
    passed = constant if masking["table"] == _AND else ~constant
    sources = places.some_bits(source, passed)
    flows = [Flow(sources, flag), Flow(0, places.some_bits(target, ~passed))]
    if target != source:
        flows.append(Flow(sources, places.some_bits(target, passed), copies=True))
    return flows


def _data_registers(instruction: Instruction, operand: str) -> list[Places]:
    """One for each word moved. They are empty for RZ."""
    words = max(1, access_bytes(instruction.modifiers) // WORD_BYTES)
    return [places.later(places.named(operand), word) for word in range(words)]


def _frame_words(address: str, count: int) -> list[Places] | None:
    """The words at a fixed offset from the stack pointer, or None for a computed address."""
    fixed = _FRAME_ADDRESS.fullmatch(address)
    if not fixed:
        return None
    return [
        places.later(places.frame_word(int(fixed[1] or "0", 16)), word) for word in range(count)
    ]


def _frame_loads(instruction: Instruction) -> list[Flow]:
    target, address = instruction.operands
    registers = _data_registers(instruction, target)
    words = _frame_words(address, len(registers))
    if words is None:
        return [Flow(WHOLE_FRAME, instruction.writes)]
    whole = access_bytes(instruction.modifiers) >= WORD_BYTES
    return [Flow(word, r, copies=whole) for word, r in zip(words, registers, strict=True)]


def _store(instruction: Instruction, role: Role, frame_escapes: bool) -> Effect:
    address, source = instruction.operands
    registers = _data_registers(instruction, source)
    data = sum(registers)
    exposed = places.named(instruction.guard) | address_registers(instruction.modifiers, address)

    if role is Role.STORE:
        reaches_frame = frame_escapes and instruction.mnemonic == "ST"
        flows = [Flow(data, WHOLE_FRAME, keeps=True)] if reaches_frame else []
        return Effect(tuple(flows), exposed, "address", stored=data)
    if words := _frame_words(address, len(registers)):
        partial = access_bytes(instruction.modifiers) < WORD_BYTES
        flows = [
            Flow(r, word, keeps=partial, copies=not partial)
            for r, word in zip(registers, words, strict=True)
        ]
    else:
        flows = [Flow(data, WHOLE_FRAME, keeps=True)]
    return Effect(tuple(flows), exposed, "address")
