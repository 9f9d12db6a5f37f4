"""Parses the output of `nvdisasm --print-code --life-range-mode narrow`.

Beside each instruction that listing charts the registers that it reads (v), writes (^) or both (x).
The chart spells out the pairs, quads and tensor-core ranges that the operands only imply.
"""

import re
from dataclasses import dataclass, field

from . import places
from .places import Places

_SECTION = re.compile(r"\s*\.section\s+\.text\.([^,]+),")
_TARGET = re.compile(r"\s*\.target\s+(\w+)")
_LABEL = re.compile(r"(\S+):$")
_ADDRESS = re.compile(r"\s*/\*([0-9a-f]+)\*/\s*(.*)")
_INSTRUCTION = re.compile(r"(?:@(!?U?P[0-6T])\s+)?([A-Z][\w.]*)\s*(.*?)\s*;")
_FILES = {"GPR": "R", "PRED": "P", "UGPR": "UR", "UPRED": "UP"}
_READS = str.maketrans("vx^: ", "11000")
_WRITES = str.maketrans("vx^: ", "01100")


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


class _Chart:
    """Where each register file's columns lie in the rows of one section's chart."""

    def __init__(self) -> None:
        self._files: list[str] = []
        self._columns: list[tuple[slice, int]] = []

    def read_heading(self, row: str) -> None:
        titles = row.replace("|", " ").split()
        if titles and all(title in _FILES for title in titles):
            self._files = [_FILES[title] for title in titles]
        elif "#" in row:
            units = list(re.finditer(r"# (\d*)", row))
            if len(units) != len(self._files) or any(
                int(digit) != index % 10 for run in units for index, digit in enumerate(run[1])
            ):
                raise ListingError(f"unexpected heading of a register chart: {row.strip()}")
            self._columns = [
                (slice(*run.span(1)), places.FIRST_BIT[file])
                for run, file in zip(units, self._files, strict=True)
            ]

    def marked(self, row: str, marks: dict[int, int]) -> Places:
        if not self._columns or "|" not in row:
            raise ListingError("an instruction has no register chart")
        found = 0
        for columns, first_bit in self._columns:
            found |= int("0" + row[columns].translate(marks)[::-1], 2) << first_bit
        return found


def _packed_predicates(operands: tuple[str, ...], first_bit: int) -> Places:
    """The predicates that P2R packs or R2P unpacks, which the chart leaves out."""
    mask = operands[-1] if len(operands) > 2 else "0xff"
    if not mask.startswith("0x"):
        raise ListingError(f"unexpected mask of predicates: {', '.join(operands)}")
    return (int(mask, 16) & 0x7F) << first_bit


def _instruction(address: str, text: str, row: str, chart: _Chart) -> Instruction:
    parts = _INSTRUCTION.fullmatch(text)
    if not parts:
        raise ListingError(f"unexpected instruction: {text}")
    guard, opcode, operand_text = parts.groups("")
    operands = tuple(operand_text.split(", ")) if operand_text else ()
    reads, writes = chart.marked(row, _READS), chart.marked(row, _WRITES)
    for index, operand in enumerate(operands):
        if operand in ("PR", "UPR"):
            packed = _packed_predicates(operands, places.FIRST_BIT[operand[:-1]])
            if index == 0:
                writes = packed
            else:
                reads |= packed
    return Instruction(int(address, 16), guard, opcode, operands, reads, writes)


def parse(listing: str) -> list[Kernel]:
    kernels: list[Kernel] = []
    architecture = ""
    chart = _Chart()
    for line in listing.splitlines():
        code, _, row = line.partition("//")
        code = code.rstrip()
        if found := _ADDRESS.match(code):
            instruction = _instruction(found[1], found[2], row, chart)
            kernels[-1].instructions.append(instruction)
        elif found := _TARGET.match(code):
            architecture = found[1]
        elif found := _SECTION.match(code):
            kernels.append(Kernel(found[1], architecture))
            chart = _Chart()
        elif found := _LABEL.match(code):
            kernels[-1].labels[found[1]] = len(kernels[-1].instructions)
        elif not code and "|" in row:
            chart.read_heading(row)
    return kernels
