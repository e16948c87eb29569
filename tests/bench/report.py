"""Gathers figures, and prints them as Markdown."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

Show = Callable[[float], str]


def count(value: float) -> str:
    for unit, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (999.5, "k")):
        if value >= unit:
            return f"{value / max(unit, 1e3):.3g}{suffix}"
    return f"{value:.3g}"


def seconds(value: float) -> str:
    return "never" if math.isinf(value) else f"{value:.2f} s"


def mebibytes(value: float) -> str:
    return f"{value:.0f} MiB"


def share(value: float) -> str:
    return f"{value:.1%}"


def times(value: float) -> str:
    return f"{value:.2f}x"


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [heading, ["---"] * len(heading), *rows])


@dataclass
class Report:
    trainers: list[str]  # Tabula, then the peers
    runs: int
    rows: list[list[str]] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def cell(self, samples: list[float], show: Show) -> str:
        if not samples:
            return ""
        if self.runs == 1:
            return show(samples[0])
        few = f", {len(samples)} of {self.runs} runs" if len(samples) < self.runs else ""
        return f"{show(statistics.median(samples))} ({show(min(samples))} to {show(max(samples))}{few})"

    def add(self, figure: str, samples: dict[str, list[float]], show: Show, lower_is_better: bool = False) -> None:
        """A row of medians, and the ratio of Tabula's to the best peer's."""
        medians = {name: statistics.median(values) for name, values in samples.items() if values}
        if not medians:
            return
        own = medians.pop(self.trainers[0], math.nan)
        best = (min if lower_is_better else max)(medians.values(), default=math.nan)
        ratio = times(own / best) if math.isfinite(own) and math.isfinite(best) else ""
        self.rows.append([figure, *(self.cell(samples.get(name, []), show) for name in self.trainers), ratio])

    def text(self) -> str:
        heading = ["Measured: median (range)", *self.trainers, "Tabula over the best peer"]
        parts = [table(heading, self.rows)] if self.rows else []
        return "\n\n".join([*parts, *self.sections, "\n".join(f"- {note}" for note in self.notes)]).strip()
