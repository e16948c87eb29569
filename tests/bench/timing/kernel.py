"""One launch's counts and time."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate

from .cards import NODE_SECONDS, SECTOR_BYTES, Card
from .mapping import Piece, map_blocks
from .multiprocessor import Multiprocessor, Played
from .pipes import PIPES, Timing, add_memory, pipe_of, timing_of
from .ptx import Module
from .sass import Kernel
from .trace import BARRIER, Launch, Sample
from .traffic import Use

BINDING = 0.6  # a pipe that is busy for less of the time than this leaves latency as the bound
PLAYED_WAVES = 4  # later ones go as these do
MOST_PLAYED_ALONE = 4


@dataclass
class Estimate:
    launch: Launch
    kernel: Kernel
    pieces: list[Piece]
    uses: dict[int, Use]
    played: Played
    resident: int
    cycles: float
    seconds: float  # with the graph node's

    @property
    def bound(self) -> str:
        pipe = max(self.played.busy, key=self.played.busy.__getitem__)
        if self.seconds < 2 * NODE_SECONDS:
            return "launch"
        return pipe if self.played.busy[pipe] >= BINDING else "latency"

    def counts(self) -> dict[str, float]:
        """Of the whole launch, but for the barriers, which are those of its busiest block."""
        samples, uses = self.launch.samples, self.uses.values()
        return {
            "ptx_instructions": sum(sample.instructions * sample.weight for sample in samples),
            "sass_instructions": sum(piece.runs * (piece.block.end - piece.block.first) for piece in self.pieces),
            "mma": sum(sample.mma * sample.weight for sample in samples),
            "shared_wavefronts": sum(use.shared_wavefronts for use in uses),
            "barriers": max(sample.paths[0].count(BARRIER) for sample in samples),
            "global_bytes": SECTOR_BYTES * sum(use.sectors for use in uses),
            "l2_bytes": SECTOR_BYTES * sum(use.missed_sectors for use in uses),
            "dram_bytes": SECTOR_BYTES * sum(use.fetched_sectors * use.dram_share for use in uses),
        }


def timings_of(kernel: Kernel, pieces: list[Piece], uses: dict[int, Use], card: Card, active: float) -> list[Timing]:
    timings = [timing_of(instruction, card) for instruction in kernel.code]
    places: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for piece in pieces:
        for place in range(piece.block.first, piece.block.end):
            instruction = kernel.code[place]
            spills = instruction.base in ("LDL", "STL")
            if pipe_of(instruction) == "shared" and instruction.line in uses and not spills:
                places[instruction.line].append((place, piece.runs))
    for line, copies in places.items():
        for place, _ in copies:
            add_memory(timings[place], uses[line], sum(runs for _, runs in copies), card, active)
    return timings


def spread(launch: Launch, count: int) -> list[Sample]:
    """Blocks from even places in the grid."""
    ends = list(accumulate(sample.weight for sample in launch.samples))
    return [launch.samples[bisect_left(ends, (index + 0.5) * ends[-1] / count)] for index in range(count)]


def heaviest(launch: Launch) -> list[Sample]:
    """The longest blocks, with one for all that are much the same."""
    kinds: list[Sample] = []
    for sample in sorted(launch.samples, key=lambda sample: -sample.instructions):
        if not kinds or sample.instructions < 0.9 * kinds[-1].instructions:
            kinds.append(sample)
    return kinds[:MOST_PLAYED_ALONE]


def stages_of(launch: Launch, module: Module) -> list[Launch]:
    """Blocks that wait for others by the same ld.acquire make a stage, and stages run one after another."""
    stages: dict[tuple[int, ...], list[Sample]] = defaultdict(list)
    for sample in launch.samples:
        waits = (access.line for access in sample.accesses if module.opcodes[access.line].startswith("ld.acquire"))
        stages[tuple(waits)].append(sample)
    return [replace(launch, samples=own, blocks=round(sum(one.weight for one in own))) for own in stages.values()]


def active_multiprocessors(stage: Launch, card: Card) -> float:
    work = sum(sample.instructions * sample.weight for sample in stage.samples)
    return min(card.multiprocessors, work / max(sample.instructions for sample in stage.samples))


def play_stage(stage: Launch, machine: Multiprocessor, card: Card, resident: int) -> Played:
    """It lasts as long as its longest block alone, or as its busiest multiprocessor's share of the blocks."""
    kinds, share = heaviest(stage), -(-stage.blocks // card.multiprocessors)
    trials = [machine.play([sample], 1) for sample in kinds if share == 1 or len(kinds) > 1]
    if share > 1:
        count = min(share, PLAYED_WAVES * resident)
        each = min(count, max(stage.blocks // stage.members, 1))
        blocks = spread(stage, each) * -(-count // each)
        played = machine.play(blocks, resident)
        trials.append(replace(played, cycles=played.cycles * share / len(blocks)))
    return max(trials, key=lambda played: played.cycles)


def in_sequence(stages: list[Played]) -> Played:
    cycles = sum(stage.cycles for stage in stages)
    busy = {pipe: sum(stage.busy[pipe] * stage.cycles for stage in stages) / cycles for pipe in PIPES}
    critical = ([part * stage.cycles / cycles for part in stage.critical] for stage in stages)
    return Played(cycles, busy, [sum(parts) for parts in zip(*critical)])


def estimate(
    launch: Launch, kernel: Kernel, module: Module, uses: dict[int, Use], card: Card, registers: int
) -> Estimate:
    pieces = map_blocks(kernel, module, launch)
    resident = card.resident_blocks(launch.threads, registers, launch.shared_bytes)
    stages = []
    for stage in stages_of(launch, module):
        timings = timings_of(kernel, pieces, uses, card, active_multiprocessors(stage, card))
        stages.append(play_stage(stage, Multiprocessor(timings, pieces, len(module.opcodes)), card, resident))
    played = in_sequence(stages)
    cycles = played.cycles + (len(stages) - 1) * card.l2_latency  # for a stage's end to be seen
    return Estimate(launch, kernel, pieces, uses, played, resident, cycles, cycles / card.hertz + NODE_SECONDS)
