"""Runs a spec on the simulator, and estimates each kernel of an iteration."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trainers import ROOT, Failure, Shell

from .cards import CARDS, NODE_SECONDS
from .kernel import Estimate, estimate
from .ptx import Module
from .sass import Kernel, read_listing
from .tools import WORKSHOP, accepting, disassemble, find_nvrtc, nvrtc_with_line_info, simulator
from .trace import Launch, as_population, read_launch
from .traffic import share_out, uses_of

SAMPLED_FROM = 2_000_000  # warp instructions in a launch
ALL_FAILED, DIVERGED = 1, 4  # exit statuses
SIMULATED_MEMBERS = 2
CUBIN_ALIGN, CHECKSUM_BYTES = 64, 8  # in the cache


@dataclass
class Options:
    arch: str = "sm_90"
    iterations: int = 3  # the last counts, so that environments are no longer fresh
    whole: bool = False  # run every block of every launch
    build: Path = ROOT / "build"  # whose tabula to run


@dataclass
class Iteration:
    explained: dict[str, Any]
    modules: dict[str, Module]  # by kernel
    kernels: dict[str, Estimate]
    rows: list[dict[str, Any]]  # each kernel's figures, for one launch

    def total(self, key: str, rows: list[dict[str, Any]] | None = None) -> float:
        """Over an iteration's launches of these kernels, or of all."""
        return float(sum(row[key] * row["launches"] / row["every"] for row in (self.rows if rows is None else rows)))

    @property
    def steps(self) -> int:
        """Of an iteration, over all the members that the plan is for."""
        return int(self.explained["steps_per_iteration"] * self.explained.get("members", 1))

    def per_step(self, key: str) -> float:
        return self.total(key) / self.steps

    @property
    def steps_per_second(self) -> float:
        """Each replay of a long loop's graph sets the loop's index and starts the graph."""
        replaying = 2 * NODE_SECONDS * int(self.explained.get("graph_replays", 0))
        return self.steps / (self.total("seconds") + replaying)


def skips(kernels: list[dict[str, Any]], iterations: int) -> str:
    """What follows the rollout runs only its last launch. So the gaps that sampling leaves never reach the policy."""
    acting = max((number + 1 for number, kernel in enumerate(kernels) if "_rollout" in kernel["name"]), default=0)
    return ",".join(f"{one['name']}:{one['launches'] * iterations // one['every'] - 1}" for one in kernels[acting:])


def cubin_of(ptx: bytes, cache: Path) -> bytes:
    """An entry of the cache has the PTX, the log, the cubin and a checksum: see runtime/device/cuda/nvrtc.c."""
    for path in (cache / "cuda").iterdir():
        with path.open("rb") as file:
            if file.read(len(ptx) + 1) == ptx + b"\0":
                image = path.read_bytes()
                log_end = image.index(0, len(ptx) + 1)
                return image[(log_end // CUBIN_ALIGN + 1) * CUBIN_ALIGN : -CHECKSUM_BYTES]
    raise Failure(f"{cache} does not hold the module that the simulator ran")


def read_code(names: list[str], folder: Path) -> tuple[dict[str, Module], dict[str, Kernel]]:
    """Each kernel's module and machine code. A module may have stale kernels of other modules' names."""
    texts = {name: (folder / f"{name}.ptx").read_bytes() for name in names}
    modules, listings = {}, {}
    for ptx in set(texts.values()):
        (folder / "cubin").write_bytes(cubin_of(ptx, WORKSHOP / "cache"))
        modules[ptx], listings[ptx] = Module(ptx.decode()), read_listing(disassemble(folder / "cubin"))
    return {name: modules[texts[name]] for name in names}, {name: listings[texts[name]][name] for name in names}


def row_of(planned: dict[str, Any], found: Estimate) -> dict[str, Any]:
    copied = ("name", "launches", "every", "threads", "registers", "spill_bytes", "shared_bytes", "flops")
    return {
        **{key: planned[key] for key in copied},
        "blocks": found.launch.blocks,
        "simulated_blocks": len(found.launch.samples),
        "resident_blocks": found.resident,
        **found.counts(),
        "busy": found.played.busy,
        "bound": found.bound,
        "cycles": found.cycles,
        "seconds": found.seconds,
        "planned_seconds": planned.get("estimated_seconds"),
    }


def simulate(shell: Shell, words: list[str], options: Options) -> tuple[dict[str, Any], Path]:
    """Returns what `explain` says, and the folder of the trace."""
    tabula, folder = options.build / "bin/tabula", shell.new_folder()
    variables = {
        "TABULA_NVRTC": nvrtc_with_line_info(find_nvrtc(shell, tabula)),
        "TABULA_CACHE": WORKSHOP / "cache",
        "TABULA_CFLAGS": f"{os.environ.get('TABULA_CFLAGS', '')} -O0",  # for the CPU's kernels, which never run
        "LD_LIBRARY_PATH": ":".join(filter(None, [str(simulator()), os.environ.get("LD_LIBRARY_PATH")])),
        "GPUSIM_ARCH": options.arch,
        "GPUSIM_DEVICES": 1,
        "GPUSIM_TRACE": folder,
    }
    words = [*words, "--device", "cuda", "--json"]
    explained = shell.json(tabula, "explain", *words, "--arch", options.arch, **variables)
    kernels = [kernel for kernel in explained["kernels"] if kernel["launches"]]
    period = math.lcm(*(kernel["every"] for kernel in kernels))
    iterations = period * math.ceil(options.iterations / period)
    if not options.whole:
        variables |= {"GPUSIM_SAMPLE": SAMPLED_FROM, "GPUSIM_SKIP": skips(kernels, iterations)}
    words += ["--warmup", "0", "--stop-after", str(iterations), "--out", str(folder / "run")]
    together = explained.get("members", 1) > 1
    words += ["--seeds", f"1-{SIMULATED_MEMBERS}", "--together", str(SIMULATED_MEMBERS)] if together else []
    shell.run(*accepting(ALL_FAILED if together else DIVERGED), tabula, "train", *words, **variables)
    for kernel in kernels:
        if not (folder / f"{kernel['name']}.jsonl").exists():
            raise Failure(f"{kernel['name']} never ran; if training diverged on sampled blocks, try --iterations 1")
    return explained, folder


def launch_of(planned: dict[str, Any], explained: dict[str, Any], folder: Path) -> Launch:
    launch, members = read_launch(folder / f"{planned['name']}.jsonl"), explained.get("members", 1)
    if members == 1:
        return launch
    if launch.blocks < SIMULATED_MEMBERS * planned["blocks"]:
        raise Failure(f"{launch.name} did not run as a population")
    return as_population(launch, launch.blocks // SIMULATED_MEMBERS, members)


def estimate_iteration(shell: Shell, words: list[str], options: Options) -> Iteration:
    explained, folder = simulate(shell, words, options)
    card = CARDS[options.arch]
    planned = {kernel["name"]: kernel for kernel in explained["kernels"] if kernel["launches"]}
    modules, code = read_code(list(planned), folder)
    launches = sorted((launch_of(one, explained, folder) for one in planned.values()), key=lambda launch: launch.serial)
    uses = [uses_of(launch) for launch in launches]
    share_out(uses, card, explained.get("members", 1))
    kernels = {
        one.name: estimate(one, code[one.name], modules[one.name], own, card, planned[one.name]["registers"])
        for one, own in zip(launches, uses)
    }
    return Iteration(explained, modules, kernels, [row_of(planned[name], kernels[name]) for name in planned])
