"""Sets of the places that hold a thread's values, as the bits of an integer.

The four register files come first, then the words of the thread's stack frame.
"""

import functools
import re

Places = int

FIRST_BIT = {"R": 0, "UR": 256, "P": 512, "UP": 520}
_FIRST_FRAME_BIT = 528
WORD_BYTES = 4

GENERAL_REGISTERS: Places = (1 << FIRST_BIT["UR"]) - 1
WHOLE_FRAME: Places = -1 << _FIRST_FRAME_BIT

# RZ, PT and their uniform twins are constants, so they do not match.
_REGISTER = re.compile(r"(?<![\w.$])(U?[RP])(\d+)(?!\w)(\.64)?")


@functools.cache
def named(text: str) -> Places:
    """The registers that `text` names; R2.64 is the pair R2 and R3."""
    found = 0
    for file, number, pair in _REGISTER.findall(text):
        found |= (3 if pair else 1) << (FIRST_BIT[file] + int(number))
    return found


def frame_word(offset: int) -> Places:
    """The word that holds the byte `offset` past the stack pointer."""
    return 1 << (_FIRST_FRAME_BIT + offset // WORD_BYTES)


def describe(registers: Places) -> str:
    """The names of a set of registers."""
    names = []
    for bit in range(_FIRST_FRAME_BIT):
        if registers >> bit & 1:
            first, file = max((first, file) for file, first in FIRST_BIT.items() if first <= bit)
            names.append(f"{file}{bit - first}")
    return " ".join(names)


STACK_POINTER = named("R1")
