"""Gets the kernels out of an object file, library or program with NVIDIA's tools."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .listing import Kernel, parse


def listings(binary: Path, cuobjdump: str, nvdisasm: str, *options: str) -> Iterator[str]:
    """The disassembly of each piece of GPU code in `binary`."""
    with tempfile.TemporaryDirectory() as directory:
        _run([cuobjdump, "--extract-elf", "all", str(binary.resolve())], directory)
        for cubin in sorted(Path(directory).iterdir()):
            yield _run([nvdisasm, "--print-code", *options, cubin.name], directory)


def kernels_in(binary: Path, cuobjdump: str, nvdisasm: str) -> Iterator[Kernel]:
    for listing in listings(binary, cuobjdump, nvdisasm):
        yield from parse(listing)


def _run(command: list[str], directory: str) -> str:
    return subprocess.run(
        command, cwd=directory, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
