"""What the cases share: trainers that take turns, and the report of their figures."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from report import Report, count, share
from trainers import ROOT, Failure, OutOfTime, Peer, Run, Tabula, say

YARDSTICK_PEERS = ("jax", "torch")
Runs = dict[str, list[Run]]


def each(runs: Runs, figure: Callable[[Run], float]) -> dict[str, list[float]]:
    return {name: [figure(run) for run in group] for name, group in runs.items()}


@dataclass
class Bench:
    tabula: Tabula
    peers: list[Peer]
    report: Report
    window: float  # seconds
    peaks: list[float] = field(default_factory=list)  # the CPU's FLOP/s before each round of the latest case
    failed: bool = False

    @property
    def trainers(self) -> list[Tabula | Peer]:
        """Those that have the yardstick."""
        return [self.tabula, *(peer for peer in self.peers if peer.name in YARDSTICK_PEERS)]

    def in_turn(self, case: str, entrants: dict[str, Callable[[int], Run]]) -> Runs:
        """Each round runs every entrant once, so that a change in the machine's speed falls on all alike."""
        runs: Runs = {name: [] for name in entrants}
        self.peaks = []
        for number in range(1, self.report.runs + 1):
            if self.tabula.device == "cpu":
                self.peaks.append(json.loads(self.tabula.shell.run(ROOT / "build/bench/ceiling"))["flops"])
            for name, entrant in entrants.items():
                if len(runs[name]) < number - 1:
                    continue
                try:
                    runs[name].append(entrant(number))
                    say(f"{case}, run {number}: {name} at {count(runs[name][-1].rate)} steps a second")
                except Failure as failure:
                    self.report.notes.append(f"{case}: {name} stopped at run {number}: {failure}")
                    self.failed |= not isinstance(failure, OutOfTime) and not any(
                        name.startswith(peer.name) for peer in self.peers
                    )
        return runs

    def windows(self, case: str, **variants: tuple[str, ...]) -> Runs:
        def window(words: tuple[str, ...], _number: int) -> Run:
            return self.tabula.window(self.window, *words)

        return self.in_turn(case, {name: partial(window, words) for name, words in variants.items()})

    def add_own(self, figure: str, samples: Iterable[float], show: Callable[[float], str]) -> None:
        self.report.add(figure, {self.tabula.name: list(samples)}, show)

    def add_throughput(self, label: str, runs: Runs, flops: dict[str, float]) -> None:
        self.report.add(f"{label}, steps/s", each(runs, lambda run: run.rate), count)
        scale = max(self.peaks, default=1)  # a low one is other load's doing, and would flatter every trainer
        work = {name: [run.rate * flops[name] / scale for run in group] for name, group in runs.items()}
        if self.peaks:
            self.report.add(f"{label}, share of a peak of {count(scale)}FLOP/s", work, share)
        else:
            self.report.add(f"{label}, matmul FLOP/s", work, count)


def has_simulator(bench: Bench, case: str) -> bool:
    if not (built := (ROOT / "build/gpusim/libcuda.so.1").exists()):
        bench.report.notes.append(f"The {case} case is left out: the simulator needs a CUDA toolkit to build.")
    return built
