"""Parses the output of `nvdisasm --print-code`."""

import re
from dataclasses import dataclass, field

from . import places
from .operands import OperandError, reads_and_writes
from .places import Places

_SECTION = re.compile(r"\s*\.section\s+\.text\.([^,]+),")
_TARGET = re.compile(r"\s*\.target\s+(\w+)")
_LABEL = re.compile(r"(\S+):$")
_ADDRESS = re.compile(r"\s*/\*([0-9a-f]+)\*/\s*(.*)")
_INSTRUCTION = re.compile(r"(?:@(!?U?P[0-6T])\s+)?([A-Z][\w.]*)\s*(.*?)\s*;")
_ARCHITECTURES = re.compile(r"sm_(75|8[069]|90a?)")  # later ones give operands other widths


class ListingError(Exception):
    """The listing is not in the form that this module knows."""


@dataclass(frozen=True)
class Instruction:
    address: int
    guard: str  # such as "P0" or "!UP1"; empty when it always runs
    opcode: str  # with its modifiers
    operands: tuple[str, ...]
    reads: Places
    writes: Places

    @property
    def mnemonic(self) -> str:
        return self.opcode.partition(".")[0]

    @property
    def modifiers(self) -> list[str]:
        return self.opcode.split(".")[1:]

    def __str__(self) -> str:
        guard = f"@{self.guard} " if self.guard else ""
        return f"/*{self.address:04x}*/ {guard}{self.opcode} {', '.join(self.operands)}".rstrip()


@dataclass
class Kernel:
    """One code section: a kernel, followed by the functions that it calls."""

    name: str
    architecture: str
    instructions: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)  # indices into instructions


def _instruction(address: str, text: str) -> Instruction:
    parts = _INSTRUCTION.fullmatch(text)
    if not parts:
        raise ListingError(f"unexpected instruction: {text}")
    guard, opcode, operand_text = parts.groups("")
    operands = tuple(operand_text.split(", ")) if operand_text else ()
    try:
        reads, writes = reads_and_writes(opcode, operands)
    except OperandError as error:
        raise ListingError(f"{error}: {text}") from error
    reads |= places.named(guard)
    return Instruction(int(address, 16), guard, opcode, operands, reads, writes)


def parse(listing: str) -> list[Kernel]:
    kernels: list[Kernel] = []
    architecture = ""
    for line in listing.splitlines():
        code = line.partition("//")[0].rstrip()
        if found := _ADDRESS.match(code):
            kernels[-1].instructions.append(_instruction(found[1], found[2]))
        elif found := _TARGET.match(code):
            architecture = found[1]
        elif found := _SECTION.match(code):
            if not _ARCHITECTURES.fullmatch(architecture):
                raise ListingError(f"the architecture '{architecture}' is not modelled")
            kernels.append(Kernel(found[1], architecture))
        elif found := _LABEL.match(code):
            kernels[-1].labels[found[1]] = len(kernels[-1].instructions)
    return kernels
