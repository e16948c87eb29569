"""Reads what the simulator wrote under GPUSIM_TRACE about a kernel's last launch."""

import json
from array import array
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

BARRIER = 0  # in a path


class Access(NamedTuple):
    """All of one block's runs of one memory instruction."""

    line: int
    shared_wavefronts: int
    cache_lines: int
    sectors: int
    missed_sectors: int  # by L1
    fetched_sectors: int  # those of them that were not prefetched, or those that a prefetch asked for
    low: int
    high: int
    writes: int


@dataclass
class Sample:
    """A block that ran."""

    number: int
    instructions: int
    mma: int
    paths: "list[array[int]]"  # for each warp, the first line of each stretch of PTX that it ran, and its barriers
    accesses: list[Access]
    weight: float = 1  # the blocks that it stands for


@dataclass
class Launch:
    name: str
    serial: int
    blocks: int
    threads: int
    shared_bytes: int
    stretches: list[int]
    samples: list[Sample]
    members: int = 1  # that have the same blocks in turn

    def stretch_of(self, line: int) -> int:
        return self.stretches[bisect_right(self.stretches, line) - 1]

    def runs(self) -> dict[int, float]:
        """How often the whole grid's warps run each stretch."""
        runs: dict[int, float] = {}
        for sample in self.samples:
            for path in sample.paths:
                for line, count in Counter(path).items():
                    runs[line] = runs.get(line, 0) + count * sample.weight
        return runs


def as_population(launch: Launch, tasks: int, members: int) -> Launch:
    """Of the members in the launch, with so many tasks each, the busiest stands for all. Another may have been idle."""
    by_member = [list(own) for _, own in groupby(launch.samples, lambda sample: sample.number // tasks)]
    busiest = max(by_member, key=lambda own: sum(sample.instructions * sample.weight for sample in own))
    scale = tasks * members / sum(sample.weight for sample in busiest)
    samples = [replace(sample, weight=sample.weight * scale) for sample in busiest]
    return replace(launch, blocks=tasks * members, samples=samples, members=members)


def read_launch(path: Path) -> Launch:
    head, *records = map(json.loads, path.read_text().splitlines())
    samples = []
    with path.with_suffix(".paths").open("rb") as file:
        for record in records:
            paths = [array("I", file.read(4 * length)) for length in record["steps"]]
            accesses = [Access(*row) for row in record["accesses"]]
            samples.append(Sample(record["number"], record["instructions"], record["mma"], paths, accesses))
    samples.sort(key=lambda sample: sample.number)
    numbers = [-1, *(sample.number for sample in samples), head["blocks"]]
    for sample, before, after in zip(samples, numbers, numbers[2:]):
        sample.weight = (after - before) / 2
    stretches = sorted(set(head["stretches"]))
    return Launch(path.stem, head["serial"], head["blocks"], head["threads"], head["shared_bytes"], stretches, samples)
