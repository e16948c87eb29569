"""Checks the timing model's own workings. timing_test.c runs it, with the name of one check."""

import math
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from estimates import MEMBERS, population_words
from published import SOURCE
from timing.cards import CARDS, NODE_SECONDS
from timing.direct import Call, Program, compile_cuda
from timing.iteration import Options, estimate_iteration
from timing.kernel import Estimate
from timing.sass import read_listing
from timing.tools import disassemble, find_nvrtc
from trainers import ROOT, Shell

CARD = CARDS["sm_90"]
SCENES = ROOT / "tests/bench/timing/scenes.cu"


def near(value: float, expected: float, tolerance: float) -> None:
    assert abs(value - expected) <= tolerance * expected, f"{value} is not within {tolerance:.0%} of {expected}"


def runs_of(found: Estimate, base: str) -> float:
    code = found.kernel.code
    return sum(
        one.runs for one in found.pieces for at in range(one.block.first, one.block.end) if code[at].base == base
    )


def line_info_changes_no_code(shell: Shell, nvrtc: Path) -> None:
    listings = []
    for options in ((), ("-lineinfo",)):
        cubin = shell.new_folder() / "cubin"
        cubin.write_bytes(compile_cuda(nvrtc, SOURCE, "-arch=sm_90", *options)["CUBIN"])
        kernels = read_listing(disassemble(cubin))
        listings.append(
            [(one.opcode, one.operands, one.control) for name in sorted(kernels) for one in kernels[name].code]
        )
    assert listings[0] and listings[0] == listings[1]


def unrolled_loops_keep_their_counts(shell: Shell, nvrtc: Path) -> None:
    for arch in ("sm_90", "sm_120"):
        program = Program(nvrtc, SOURCE, arch, shell.new_folder())
        for turns in (1, 7, 100):
            near(runs_of(program.estimate(Call("mma_loop", 3, 64, turns), CARD), "HMMA"), 3 * 2 * 4 * turns, 0.02)
        near(runs_of(program.estimate(Call("product_columns", 4, 512, 128), CARD), "FFMA"), 128**3 / 32, 0.02)


def a_phase_lasts_as_long_as_its_slowest_warp(shell: Shell, nvrtc: Path) -> None:
    program = Program(nvrtc, SCENES, "sm_90", shell.new_folder())
    turns = 2000
    together, in_turn = (program.estimate(Call(name, 1, 64, turns), CARD).cycles for name in ("together", "in_turn"))
    near(together, 4 * turns, 0.4)  # a multiply-add takes 4 cycles, and the loop a little more
    near(in_turn, 2 * together, 0.1)


def blocks_come_in_waves(shell: Shell, nvrtc: Path) -> None:
    program = Program(nvrtc, SOURCE, "sm_90", shell.new_folder())
    grids = (1, CARD.multiprocessors, CARD.multiprocessors + 1, 100 * CARD.multiprocessors)
    seconds = [program.estimate(Call("mma_loop", blocks, 1024, 100), CARD).seconds - NODE_SECONDS for blocks in grids]
    for own, waves in zip(seconds, (1, 1, 2, 100)):
        near(own, waves * seconds[0], 0.1)


def blocks_that_wait_come_after(shell: Shell, nvrtc: Path) -> None:
    program = Program(nvrtc, SCENES, "sm_90", shell.new_folder())
    together, staged = (program.estimate(Call(name, 20, 32, 8000), CARD).cycles for name in ("together", "staged"))
    near(staged, 2 * together, 0.1)


def a_prefetch_hides_the_latency_of_dram(shell: Shell, nvrtc: Path) -> None:
    program = Program(nvrtc, SCENES, "sm_90", shell.new_folder())
    card = replace(CARD, l2_mib=0.01)
    plain, ahead = (program.estimate(Call("chase", 1, 32, lines), card) for lines in (0, 4))
    near(plain.cycles - ahead.cycles, 1000 * (card.dram_latency - card.l2_latency), 0.1)
    near(ahead.counts()["dram_bytes"], 1000 * 128, 0.02)


def a_spec_is_estimated(shell: Shell, _nvrtc: Path) -> None:
    """Its SASS must run as many mma and barriers as its PTX did, and sampling must change little."""
    words = ["specs/yardstick.lua", "envs=512", "horizon=16", "hidden=32", "minibatch=4096"]
    sampled, whole = (estimate_iteration(shell, words, Options(whole=whole)) for whole in (False, True))
    for found in whole.kernels.values():
        barriers = sum(path.count(0) for sample in found.launch.samples for path in sample.paths)
        near(runs_of(found, "BAR"), barriers, 0.02)
        near(runs_of(found, "HMMA"), found.counts()["mma"], 0.02)
    for key in ("ptx_instructions", "sass_instructions", "global_bytes", "seconds"):
        near(sampled.total(key), whole.total(key), 0.1)


def a_population_pays_for_every_member(shell: Shell, _nvrtc: Path) -> None:
    """Each of 16 updates reads and writes every member's weights and both their moments, which no cache holds."""
    found = estimate_iteration(shell, population_words(shell), Options())
    weights = sum(math.prod(buffer["shape"]) for buffer in found.explained["buffers"] if buffer["parameter"])
    assert found.total("dram_bytes") > MEMBERS * 16 * 6 * 4 * weights
    assert found.total("seconds") > found.total("dram_bytes") / CARD.bandwidth
    assert all(row["blocks"] % MEMBERS == 0 and row["spill_bytes"] == 0 for row in found.rows)
    assert found.steps_per_second > 100e6


CHECKS: tuple[Callable[[Shell, Path], None], ...] = (
    line_info_changes_no_code,
    unrolled_loops_keep_their_counts,
    a_phase_lasts_as_long_as_its_slowest_warp,
    blocks_come_in_waves,
    blocks_that_wait_come_after,
    a_prefetch_hides_the_latency_of_dram,
    a_spec_is_estimated,
    a_population_pays_for_every_member,
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tabula-timing-") as scratch:
        check = {check.__name__: check for check in CHECKS}[sys.argv[1]]
        check(Shell(Path(scratch)), find_nvrtc(Shell(Path(scratch)), ROOT / "build/bin/tabula"))
