"""Population-based training against a random search with as many trials as it has members, so as many steps."""

import json
import math
import random
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from report import table
from rounds import Bench
from trainers import Failure, Tabula, say

SPEC, MEMBERS, SEEDS = "specs/pendulum_pbt.lua", 8, range(1, 6)
METRIC = "eval/mean_return"
FRESH_EPISODES, FRESH_SEED = 2000, 1_000_000  # no run trains or is chosen on that seed's episodes

WARPS: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "Uniform": (float, float),
    "LogUniform": (math.log, math.exp),
    "LogitUniform": (lambda x: math.log(x / (1 - x)), lambda y: 1 / (1 + math.exp(-y))),
}


def draw(generator: random.Random, distribution: str, low: float, high: float) -> float:
    warp, unwarp = WARPS[distribution]
    return unwarp(generator.uniform(warp(low), warp(high)))


def evaluations(folder: Path) -> list[float]:
    lines = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [line[METRIC] for line in lines if line[METRIC] is not None]


def random_search(tabula: Tabula, sweep: Path, seed: int) -> list[Path]:
    """It has the sweep's space and its members' seeds, and is scored as often, on the same episodes."""
    space, generator, trials = json.loads((sweep / "sweep.json").read_text())["space"], random.Random(seed), []
    for member in map(json.loads, (sweep / "trials.jsonl").read_text().splitlines()):
        settings = [f"{name}={draw(generator, **range_):.4g}" for name, range_ in space.items()]
        folder = tabula.shell.new_folder()
        try:
            tabula.command("train", SPEC, *settings, "--seed", member["seed"], "--score-seed", seed, "--out", folder)
            trials.append(folder)
        except Failure as failure:
            if "diverged" not in str(failure) and "bad buffer" not in str(failure):
                raise
    return trials


def contest(tabula: Tabula, seed: int) -> tuple[list[float], list[dict[str, Any]]]:
    """The fresh scores of the winners, in the order of the table's columns, and the schedule that the first had."""
    sweep = tabula.shell.new_folder()
    summary = tabula.command("sweep", SPEC, "--pbt", MEMBERS, "--seed", seed, "--out", sweep)
    trials = random_search(tabula, sweep, seed)
    winners = [
        sweep / summary["best"]["run"],
        max(trials, key=lambda folder: evaluations(folder)[-1]),
        max(trials, key=lambda folder: max(evaluations(folder))) / "best.safetensors",
    ]
    fresh = ("--episodes", FRESH_EPISODES, "--seed", FRESH_SEED)
    return [tabula.command("eval", winner, *fresh)["mean_return"] for winner in winners], summary["schedule"]


def pbt(bench: Bench) -> None:
    rows, scores = [], []
    for seed in SEEDS:
        own, schedule = contest(bench.tabula, seed)
        scores.append(own)
        rates = " to ".join(f"{stretch['params']['lr']:.2g}" for stretch in (schedule[0], schedule[-1]))
        rows.append([str(seed), *(f"{score:.1f}" for score in own), rates])
        say(f"pbt, seed {seed}: {', '.join(rows[-1][1:])}")
    means = [statistics.mean(column) for column in zip(*scores)]
    wins = [sum(own[0] > own[rival] for own in scores) for rival in (1, 2)]
    rows.append(["Mean", *(f"{mean:.1f}" for mean in means), ""])
    rows.append(["Seeds that --pbt wins", "", *(f"{count} of {len(scores)}" for count in wins), ""])
    heading = ["Seed", "--pbt", "Random search", "Its best checkpoint of all", "The --pbt winner's lr"]
    title = f"Measured: the winner's mean return over {FRESH_EPISODES} fresh episodes, for {SPEC} with {MEMBERS} runs."
    bench.report.sections.append(f"{title}\n\n{table(heading, rows)}")
    if means[0] <= max(means[1:]):
        raise Failure("population-based training did not beat the random search")
