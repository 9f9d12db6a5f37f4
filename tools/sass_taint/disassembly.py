"""Gets the kernels out of an object file, library or program with NVIDIA's tools."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .listing import Kernel, parse


def kernels_in(binary: Path, cuobjdump: str, nvdisasm: str) -> Iterator[Kernel]:
    with tempfile.TemporaryDirectory() as directory:
        _run([cuobjdump, "--extract-elf", "all", str(binary.resolve())], directory)
        for cubin in sorted(Path(directory).iterdir()):
            command = [nvdisasm, "--print-code", "--life-range-mode", "narrow", cubin.name]
            yield from parse(_run(command, directory))


def _run(command: list[str], directory: str) -> str:
    return subprocess.run(
        command, cwd=directory, check=True, stdout=subprocess.PIPE, text=True
    ).stdout
