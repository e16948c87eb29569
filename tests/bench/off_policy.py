"""The cases of off-policy learning: SAC's updates against JAX's, and what a large replay costs."""

import math
import os
from collections.abc import Callable
from functools import partial
from typing import Any

from report import count, seconds, share, table, times
from rounds import Bench, each, has_simulator
from trainers import ROOT, Peer, Run, Tabula

SAC, MINATAR, DRAWS = "specs/sac.lua", "specs/minatar_dqn.lua", "tests/bench/draws.lua"
ENVS, UPDATES, IDLE = (256, 4, 4)  # of the large workload, whose first iterations only play
LARGE = (f"envs={ENVS}", "hidden=256", "batch=1024", f"updates={UPDATES}", "capacity=1048576", f"start={IDLE * ENVS}")


def whole(summary: dict[str, Any], steps: int) -> Run:
    """A run as one long iteration, without its compilation."""
    return Run([0, summary["seconds"]], [], steps, summary["peak_rss_mb"], summary)


def train(tabula: Tabula, *words: object) -> Run:
    summary = tabula.command("train", *words, "--out", tabula.shell.new_folder())
    return whole(summary, summary["steps"])


def against_jax(bench: Bench, workload: str, steps: int, *settings: str) -> dict[str, list[float]]:
    """Each one's training times. The peer has no code for a card."""

    def by_peer(peer: Peer, seed: int) -> Run:
        words = (ROOT / "tests/bench/peers/jax_sac.py", "--workload", workload, "--steps", steps, "--seed", seed)
        return whole(peer.shell.json(peer.python, "-B", *words), steps)

    entrants: dict[str, Callable[[int], Run]] = {
        bench.tabula.name: lambda seed: train(bench.tabula, SAC, *settings, "--steps", steps, "--seed", seed)
    }
    peers = (peer for peer in bench.peers if peer.name == "jax" and peer.device == "cpu")
    entrants |= {peer.name: partial(by_peer, peer) for peer in peers}
    return each(bench.in_turn(f"SAC, {workload}", entrants), lambda run: run.times[-1])


def sac_small(bench: Bench) -> None:
    taken = against_jax(bench, "small", 10_000)
    bench.report.add("sac.lua, small, training time (target 0.5x)", taken, seconds, lower_is_better=True)


def sac_large(bench: Bench) -> None:
    iterations = math.ceil(bench.window * (15 if bench.tabula.device == "cpu" else 1000))
    taken = against_jax(bench, "large", ENVS * (IDLE + iterations), *LARGE)
    rates = {name: [iterations * UPDATES / time for time in group] for name, group in taken.items()}
    bench.report.add("sac.lua, large, updates/s (target 1.25x)", rates, count)


def replay_memory(bench: Bench) -> None:
    """One whole run, which fills the replay twice and saves as it does by default."""
    words = (MINATAR, "capacity=1000000")
    run = train(bench.tabula, *words)
    arenas = [bench.tabula.command("explain", *given)["arena_bytes"] for given in (words, (MINATAR, "capacity=1000"))]
    rows = [
        ["Memory of the replay", f"{(arenas[0] - arenas[1]) / 0.999 / 1e6:.0f} MB", "460 MB"],
        ["Peak host memory of the process", f"{run.peak_mib * 2**20 / 1e6:.0f} MB", ""],
        [f"Saving, of its {seconds(run.times[-1])}", share(run.summary["save_s"] / run.times[-1]), "2%"],
    ]
    bench.report.sections.append(table(["minatar_dqn.lua, with a replay of 1M steps", "Measured", "Target"], rows))


def replay_draws(bench: Bench) -> None:
    """The time of a run that goes on drawing, less that of one which stops after its first draws."""
    envs, drawn, iterations = 1000, 256 * 1000, math.ceil(10 * bench.window)

    def drawing(capacity: int, _number: int) -> Run:
        words = (DRAWS, f"capacity={capacity}", "--stop-after")
        short, long = (train(bench.tabula, *words, capacity // envs + more) for more in (0, iterations))
        return Run([short.times[-1], long.times[-1]], [], drawn * iterations, long.peak_mib, long.summary)

    capacities = {"100k": 100_000, "1M": 1_000_000}
    runs = bench.in_turn("Draws", {name: partial(drawing, capacity) for name, capacity in capacities.items()})
    taken = each(runs, lambda run: 1 / run.rate)
    for name, group in taken.items():
        bench.add_own(f"A prioritised draw and its new priority, of {name}", group, lambda time: f"{time * 1e9:.0f} ns")
    ratios = (more / fewer for fewer, more in zip(*taken.values()))
    bench.add_own("A draw, with 10 times the capacity (target 1.5x)", ratios, times)


def sac_simulated(bench: Bench) -> None:
    if not has_simulator(bench, "sac_simulated"):
        return
    libraries = ":".join(filter(None, [str(ROOT / "build/gpusim"), os.environ.get("LD_LIBRARY_PATH")]))
    explain = partial(Tabula(bench.tabula.shell, "cuda").command, "explain", SAC, LD_LIBRARY_PATH=libraries)
    usual, twice = (explain(*LARGE, f"updates={n}", "--arch", "sm_90") for n in (UPDATES, 2 * UPDATES))
    rows = [
        ["Graph nodes an update", f"{(twice['graph_nodes'] - usual['graph_nodes']) / UPDATES:g}", "8"],
        [f"Graph nodes an iteration, with its {UPDATES} updates", str(usual["graph_nodes"]), ""],
        ["Bytes spilled", str(sum(kernel["spill_bytes"] for kernel in usual["kernels"])), "0"],
    ]
    bench.report.sections.append(table(["sac.lua, large, on sm_90", "Compiled", "Target"], rows))
