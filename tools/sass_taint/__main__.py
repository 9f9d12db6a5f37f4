"""Checks that no kernel's timing depends on a secret. Exits 1 if one may, 2 if it cannot check."""

import argparse
import subprocess
import sys
from pathlib import Path

from .analysis import analyse
from .disassembly import kernels_in
from .listing import Kernel, ListingError

_PROBLEMS_SHOWN = 12
_PUBLIC_MARK = "_vartime"


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sass_taint", description=__doc__)
    parser.add_argument("binaries", nargs="+", type=Path, help="objects, libraries or programs")
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="ARCH",
        help="fail unless some kernel is compiled for ARCH, such as sm_80; may be repeated",
    )
    parser.add_argument("--cuobjdump", default="cuobjdump", metavar="PROGRAM")
    parser.add_argument("--nvdisasm", default="nvdisasm", metavar="PROGRAM")
    return parser.parse_args()


def _check(kernel: Kernel) -> bool:
    if _PUBLIC_MARK in kernel.name:
        print(f"skip {kernel.architecture:6} {kernel.name}: for public values only")
        return True
    report = analyse(kernel)
    problems = report.problems
    print(
        f"{'FAIL' if problems else 'ok':4} {kernel.architecture:6} {kernel.name}: "
        f"{len(kernel.instructions)} instructions, {len(report.secret_multiplies)} secret "
        f"multiplies, {len(report.secret_stores)} secret stores, "
        f"{len(report.secret_spills)} secret spills"
    )
    for problem in problems[:_PROBLEMS_SHOWN]:
        print(f"    {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        print(f"    and {len(problems) - _PROBLEMS_SHOWN} more")
    return not problems


def main() -> int:
    arguments = _arguments()
    architectures = set()
    passed = True
    try:
        for binary in arguments.binaries:
            for kernel in kernels_in(binary, arguments.cuobjdump, arguments.nvdisasm):
                architectures.add(kernel.architecture)
                passed &= _check(kernel)
    except (OSError, ListingError, subprocess.CalledProcessError) as error:
        print(f"sass_taint: {error}", file=sys.stderr)
        return 2
    missing = sorted(set(arguments.require) - architectures)
    if missing or not architectures:
        print(f"sass_taint: no kernel for {', '.join(missing) or 'any GPU'}", file=sys.stderr)
        return 2
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
