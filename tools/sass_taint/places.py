"""Sets of the places that hold a thread's values, as the bits of an integer.

The four register files come first, then the words of the thread's stack frame. Each takes 32 bits
of the set, one for each of its own, as the compiler packs public and secret flags into one word.
"""

import functools
import re

Places = int

WORD_BYTES = 4
WORD_BITS = 32
WORD = (1 << WORD_BITS) - 1

_FIRST = {"R": 0, "UR": 256, "P": 320, "UP": 328}
_FIRST_OF_FRAME = 336

# RZ, PT and their uniform twins are constants, so they do not match.
_REGISTER = re.compile(r"(?<![\w.$])(U?[RP])(\d+)(?!\w)")


def _run(first: int, count: int) -> Places:
    return ((1 << count * WORD_BITS) - 1) << first * WORD_BITS


@functools.cache
def named(text: str, width: int = 1) -> Places:
    """`width` consecutive registers from each that `text` names."""
    found = 0
    for file, number in _REGISTER.findall(text):
        found |= _run(_FIRST[file] + int(number), width)
    return found


def later(places: Places, words: int) -> Places:
    """The places that many registers or words further on."""
    return places << words * WORD_BITS


def some_bits(register: Places, mask: int) -> Places:
    return (register & -register) * (mask & WORD)


def frame_word(offset: int) -> Places:
    """The word that holds the byte `offset` past the stack pointer."""
    return _run(_FIRST_OF_FRAME + offset // WORD_BYTES, 1)


def describe(registers: Places) -> str:
    """The names of a set of registers."""
    names = []
    for index in range(_FIRST_OF_FRAME):
        if registers & _run(index, 1):
            first, file = max((first, file) for file, first in _FIRST.items() if first <= index)
            names.append(f"{file}{index - first}")
    return " ".join(names)


GENERAL_REGISTERS = named("R0", 256)
UNIFORM = named("UR0", 64) | named("UP0", 8)
STACK_POINTER = named("R1")
WHOLE_FRAME = later(-1, _FIRST_OF_FRAME)
