"""The cases of large programs: how the compiler's time and memory grow, and how soon a deep network starts."""

import json
import sys
import time
from dataclasses import dataclass

from report import mebibytes, seconds, table, times
from rounds import Bench, each, has_simulator
from trainers import ROOT, Failure, Shell

TABULA = ROOT / "build/bin/tabula"
BLOCKS, OVER_TIME, PLAIN, POSITIONS = (
    f"tests/scale/{name}.lua" for name in ("blocks", "over_time", "plain", "positions")
)
DEEP = {"12 blocks over tokens": BLOCKS, "12 blocks over time, of width 128": OVER_TIME}

# A process is told only the largest peak of all its children, so each command gets a parent of its own.
MEASURE = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss / 1024]))
"""


@dataclass
class Usage:
    cpu_seconds: float
    peak_mib: float


def generate(shell: Shell, spec: str, setting: str) -> Usage:
    words = (TABULA, "gen", spec, setting, "--out", shell.new_folder())
    return Usage(*json.loads(shell.run(sys.executable, "-c", MEASURE, *words)))


def growth(bench: Bench) -> None:
    """`gen` plans and prints for every class of machine, and stops before any C or CUDA compiler."""
    rows = []
    for spec, key, sizes in ((BLOCKS, "blocks", (1, 8)), (PLAIN, "layers", (10, 100)), (PLAIN, "metrics", (100, 1000))):
        for size in sizes:
            small, large = (generate(bench.tabula.shell, spec, f"{key}={n}") for n in (size, 10 * size))
            spent = (seconds(small.cpu_seconds), times(large.cpu_seconds / small.cpu_seconds))
            rows.append([f"{key}={size}", *spent, mebibytes(small.peak_mib), times(large.peak_mib / small.peak_mib)])
    tenfold = "At 10 times the size (target 12)"
    bench.report.sections.append(table(["tabula gen", "CPU time", tenfold, "Peak memory", tenfold], rows))


def nvrtc_seconds(shell: Shell, spec: str) -> float:
    """`explain` plans, and compiles to a cubin, as `train` does before its first launch."""
    began = time.monotonic()
    report = shell.json(TABULA, "explain", spec, "blocks=12", "--arch=sm_90", "--json", TABULA_CACHE=shell.new_folder())
    spent = time.monotonic() - began
    if any(kernel["spill_bytes"] != 0 for kernel in report["kernels"]):
        raise Failure(f"a kernel of {spec} spills")
    return spent


def deep(bench: Bench) -> None:
    """One run of each, from an empty cache."""
    shell, rows = bench.tabula.shell, []
    for label, spec in DEEP.items():
        run = bench.tabula.train(spec, "blocks=12", "--stop-after", 1, cache=shell.new_folder())
        rows.append([label, mebibytes(generate(shell, spec, "blocks=12").peak_mib), seconds(run.times[0])])
    heading = ["Network", "The compiler's memory (target 300 MB)", "To the first iteration's end (target 20 s)"]
    bench.report.sections.append(table(heading, rows))


def deep_nvrtc(bench: Bench) -> None:
    if has_simulator(bench, "deep_nvrtc"):
        rows = [[label, seconds(nvrtc_seconds(bench.tabula.shell, spec))] for label, spec in DEEP.items()]
        bench.report.sections.append(table(["Network", "To a cubin for sm_90, with no spills (target 20 s)"], rows))


def lookup(bench: Bench) -> None:
    runs = bench.windows("Lookup", sliced=(POSITIONS, "by=slice"), embedded=(POSITIONS, "by=embedding"))
    rates = each(runs, lambda run: run.rate)
    ratios = (embedded / sliced for embedded, sliced in zip(rates["embedded"], rates["sliced"]))
    bench.add_own("Learned positions by an Embedding, over a slice", ratios, times)
