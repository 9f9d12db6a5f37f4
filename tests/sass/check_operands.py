"""check_operands.py CUOBJDUMP NVDISASM BINARY...

Compares the registers that the tool finds for each instruction with nvdisasm's own chart of
register lifetimes, which marks those read (v), written (^) or both (x). nvdisasm draws no chart
for a kernel with 255 registers, so the tool cannot simply use it.
"""

import re
import sys
from pathlib import Path

from sass_taint import places
from sass_taint.disassembly import listings
from sass_taint.listing import parse

FILES = {"GPR": "R", "PRED": "P", "UGPR": "UR", "UPRED": "UP"}


def charted(listing):
    """What each instruction of the listing reads and writes."""
    files, columns = [], []
    for line in listing.splitlines():
        code, _, row = line.partition("//")
        titles = row.replace("|", " ").split()
        if titles and set(titles) <= FILES.keys():
            files = [FILES[title] for title in titles]
        elif "|" in row and "#" in row:
            columns = [slice(*run.span(1)) for run in re.finditer(r"# (\d*)", row)]
        elif re.match(r"\s*/\*", code):
            cells = [
                (places.named(f"{file}{index}"), mark)
                for file, span in zip(files, columns, strict=True)
                for index, mark in enumerate(row[span])
                if mark in "v^x"
            ]
            yield tuple(sum(bit for bit, mark in cells if mark in marks) for marks in ("vx", "^x"))


def agrees(instruction, architecture, reads, writes):
    # The chart gives a call its function's effects, and omits the predicates that are packed.
    if instruction.mnemonic == "CALL" or {"PR", "UPR"} & set(instruction.operands):
        return True
    ignored = 0
    if instruction.mnemonic == "IGMMA":
        ignored = places.named(instruction.operands[2], 2)  # A's unused descriptor
    elif architecture == "sm_80" and "E" in instruction.modifiers:
        ignored = places.UNIFORM & ~instruction.reads  # the cache policy, which is not printed
    return (instruction.reads, instruction.writes) == (reads & ~ignored, writes)


def main(cuobjdump, nvdisasm, *binaries):
    compared = wrong = 0
    for binary in binaries:
        for listing in listings(Path(binary), cuobjdump, nvdisasm, "--life-range-mode", "narrow"):
            code = [
                (i, kernel.architecture) for kernel in parse(listing) for i in kernel.instructions
            ]
            for (instruction, architecture), chart in zip(code, charted(listing), strict=True):
                compared += 1
                if not agrees(instruction, architecture, *chart):
                    wrong += 1
                    reads, writes = map(places.describe, chart)
                    print(f"{architecture} {instruction}: the chart reads {reads}; writes {writes}")
    print(f"{wrong} of {compared} instructions differ")
    return 0 if compared and not wrong else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
