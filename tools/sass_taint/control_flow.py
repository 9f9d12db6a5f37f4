"""Where a thread can go after an instruction."""

import re
from typing import NamedTuple

from .listing import Instruction, Kernel
from .opcodes import Role, UnmodelledError, role_of

_TARGET = re.compile(r"`\(([^)]+)\)")
_TARGET_TABLE = re.compile(r'"BRANCH_TARGETS ([^"]+)"')


class Point(NamedTuple):
    """An instruction, with the calls that led to it: each call of a function is analysed apart."""

    position: int
    returns: tuple[int, ...] = ()


def successors(kernel: Kernel, point: Point) -> list[Point]:
    instruction = kernel.instructions[point.position]
    points = []
    is_control = role_of(instruction) is Role.CONTROL
    if is_control:
        points = _destinations(kernel, point, instruction)
    if not is_control or _is_conditional(instruction):
        points.append(Point(point.position + 1, point.returns))
    if any(position >= len(kernel.instructions) for position, _ in points):
        raise UnmodelledError("control leaves the kernel's code")
    return points


def _is_conditional(instruction: Instruction) -> bool:
    """Besides a guard, the condition may be a first operand or the divergence of the warp."""
    return (
        bool(instruction.guard)
        or bool({"DIV", "CONV"} & set(instruction.modifiers))
        or any(re.fullmatch(r"!?U?P[0-6T]", operand) for operand in instruction.operands)
    )


def _destinations(kernel: Kernel, point: Point, instruction: Instruction) -> list[Point]:
    if instruction.mnemonic == "EXIT":
        return []
    if instruction.mnemonic == "RET":
        if not point.returns:
            raise UnmodelledError("a return without a call")
        return [Point(point.returns[-1], point.returns[:-1])]

    labels = _labels(instruction)
    if not labels or any(label not in kernel.labels for label in labels):
        raise UnmodelledError("an indirect or external destination")
    returns = point.returns
    # The compiler also writes plain jumps as calls, to local labels.
    if instruction.mnemonic == "CALL" and not labels[0].startswith(".L"):
        if point.position + 1 in returns:
            raise UnmodelledError("recursion")
        returns += (point.position + 1,)
    return [Point(kernel.labels[label], returns) for label in labels]


def _labels(instruction: Instruction) -> list[str]:
    if instruction.mnemonic == "BRX":
        table = _TARGET_TABLE.search(",".join(instruction.operands))
        return table[1].split(",") if table else []
    direct = _TARGET.fullmatch(instruction.operands[-1])
    return [direct[1]] if direct else []
