"""Propagates secrecy through a kernel until nothing changes, noting every exposure."""

import heapq
from dataclasses import dataclass, field

from . import places
from .control_flow import Point, successors
from .effects import Effect, effect_of, takes_frame_address
from .listing import Instruction, Kernel
from .opcodes import UnmodelledError, is_multiplication
from .taint import Taint


@dataclass
class Report:
    """The instructions of a kernel that fail, with the reason, and those that handle secrets."""

    findings: dict[Instruction, str] = field(default_factory=dict)
    secret_multiplies: set[Instruction] = field(default_factory=set)
    secret_stores: set[Instruction] = field(default_factory=set)
    secret_spills: set[Instruction] = field(default_factory=set)

    @property
    def problems(self) -> list[str]:
        found = sorted(self.findings.items(), key=lambda finding: finding[0].address)
        if not found and not self.secret_stores:
            return ["no secret reaches a store, so the analysis shows nothing"]
        return [f"{reason}: {instruction}" for instruction, reason in found]


def analyse(kernel: Kernel) -> Report:
    report = Report()
    frame_escapes = any(map(takes_frame_address, kernel.instructions))
    effects: dict[int, Effect] = {}
    before = {Point(0): Taint()}
    pending = [Point(0)]  # a heap, so that inner loops settle before the code after them is visited
    while pending:
        point = heapq.heappop(pending)
        instruction = kernel.instructions[point.position]
        try:
            if point.position not in effects:
                effects[point.position] = effect_of(instruction, frame_escapes)
            following = successors(kernel, point)
        except UnmodelledError as error:
            report.findings[instruction] = f"not modelled ({error})"
            continue
        after = _step(instruction, effects[point.position], before[point], report)
        for successor in following:
            known = before.get(successor)
            before[successor] = known.join(after) if known else after
            if before[successor] != known and successor not in pending:
                heapq.heappush(pending, successor)
    return report


def _step(instruction: Instruction, effect: Effect, taint: Taint, report: Report) -> Taint:
    # Other lanes need not share this thread's guard.
    secret = taint.secret if effect.across_lanes else taint.under(instruction.guard)

    if exposed := secret & effect.exposed:
        by_guard = exposed == places.named(instruction.guard) and effect.exposure != "branch"
        exposure = "predicate" if by_guard else effect.exposure
        report.findings[instruction] = f"secret {exposure} ({places.describe(exposed)})"
    if secret & effect.stored:
        report.secret_stores.add(instruction)
    if secret & instruction.reads and is_multiplication(instruction):
        report.secret_multiplies.add(instruction)

    written = tainted = 0
    for flow in effect.flows:
        written |= flow.targets
        tainted |= flow.secret_targets(secret)
    if tainted & places.WHOLE_FRAME:
        report.secret_spills.add(instruction)
    return taint.assign(instruction.guard, written, tainted)
