"""The cases of PPO at a small shape, on one seed and on many, against JAX's vmap over seeds."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from report import count
from rounds import Bench, each
from trainers import ROOT, Peer, Run

SMALL_PPO = "tests/bench/small_ppo.lua"
STEPS_AN_ITERATION = 512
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
