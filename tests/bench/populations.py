"""The cases of PPO at a small shape, on one seed and on many, against JAX's vmap over seeds."""

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from report import count, times
from rounds import Bench, each
from trainers import ROOT, Peer, Run

SMALL_PPO = "tests/bench/small_ppo.lua"
SEEDS, STEPS_AN_ITERATION = 16, 512
STEPS_A_SECOND = 160_000  # roughly, of one seed of the peer's


def at_own_rate(summary: dict[str, Any]) -> Run:
    """A run as one step, which takes as long as its `sps` says."""
    return Run([0, 1 / summary["sps"]], [], 1, summary.get("peak_rss_mb", math.nan), summary)


def against_jax(bench: Bench, label: str, seeds: int, *words: str) -> None:
    """By default, each seed takes nearly the spec's own steps. The peer has no code for a card."""
    steps = math.ceil(bench.window * STEPS_A_SECOND / STEPS_AN_ITERATION) * STEPS_AN_ITERATION

    def by_tabula(_number: int) -> Run:
        folder = bench.tabula.shell.new_folder()
        return at_own_rate(bench.tabula.command("train", SMALL_PPO, *words, "--steps", steps, "--out", folder))

    def by_peer(peer: Peer, _number: int) -> Run:
        script = ROOT / "tests/bench/peers/jax_population.py"
        summary = peer.shell.json(peer.python, "-B", script, "--seeds", seeds, "--steps", steps)
        peer.version = summary["version"]
        return at_own_rate(summary)

    entrants: dict[str, Callable[[int], Run]] = {bench.tabula.name: by_tabula}
    peers = (peer for peer in bench.peers if peer.name == "jax" and peer.device == "cpu")
    entrants |= {peer.name: partial(by_peer, peer) for peer in peers}
    bench.report.add(label, each(bench.in_turn(label, entrants), lambda run: run.rate), count)


def one_seed(bench: Bench) -> None:
    against_jax(bench, "small_ppo.lua, one seed, steps/s (target 2x)", 1)


def many_seeds(bench: Bench) -> None:
    """Tabula's time includes its saves and the scoring of each seed, which the peer does not have."""
    against_jax(bench, f"small_ppo.lua, {SEEDS} seeds, steps/s (target 1.5x)", SEEDS, f"--seeds=1-{SEEDS}")


def members(bench: Bench) -> None:
    """All are in the program at once, which by default only a GPU's are. Each log has the program's peak memory."""
    steps = math.ceil(bench.window * STEPS_A_SECOND / 10)

    def together(seeds: int, _number: int) -> Run:
        folder = bench.tabula.shell.new_folder()
        words = (SMALL_PPO, f"--seeds=1-{seeds}", "--together", seeds, "--steps", steps, "--out", folder)
        run = at_own_rate(bench.tabula.command("train", *words))
        summaries = (json.loads(log.read_text().splitlines()[-1]) for log in folder.glob("*/output.log"))
        run.peak_mib = max(summary["peak_rss_mb"] for summary in summaries)
        return run

    together(1, 0)  # so that neither compiles the evaluation's kernels
    runs = bench.in_turn("Members", {"few": partial(together, SEEDS), "many": partial(together, 10 * SEEDS)})
    pairs = list(zip(runs["few"], runs["many"]))
    ratios = (10 * few.rate / many.rate for few, many in pairs)
    bench.add_own("10 times the members, time (target 10.5x)", ratios, times)
    added = ((many.peak_mib - few.peak_mib) * 2**20 / (9 * SEEDS) for few, many in pairs)
    bench.add_own("Host memory of a member (target 2 MB)", added, lambda size: f"{size / 1e6:.2f} MB")
