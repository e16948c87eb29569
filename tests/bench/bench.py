"""./build.lua bench: measures Tabula and its peers in turn, and prints Markdown. Progress goes to stderr."""

import argparse
import platform
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

from cases import CASES, PEERS_OF, USUAL
from learning import EPISODES, TASKS, USUAL_TASKS, Learning
from report import Report
from rounds import Bench
from trainers import REQUIREMENTS, YARDSTICK, Failure, OutOfTime, Peer, Shell, Tabula, install, say

GPU_LIMIT_SECONDS = 460
MISSED, BAD_USAGE, FAILED = 1, 2, 3


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./build.lua bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="NAME", help=", ".join(CASES))
    parser.add_argument("--gpu", action="store_true", help="on a card, in 8 minutes once the peers are installed")
    parser.add_argument("--peers", default=",".join(REQUIREMENTS), help="%(default)s by default, or none")
    parser.add_argument("--runs", type=int, default=5, help="for each median; %(default)s by default")
    parser.add_argument("--seconds", type=float, help="of each throughput run; 3 by default, and 1 with --gpu")
    parser.add_argument("--learning", action="store_true", help=f"score these tasks instead: {', '.join(TASKS)}")
    parser.add_argument("--threads", type=int, help="with --learning; all by default")
    options = parser.parse_intermixed_args()
    options.device = "cuda" if options.gpu else "cpu"
    options.cases = list(dict.fromkeys(options.cases)) or (USUAL_TASKS if options.learning else USUAL[options.device])
    options.peers = [] if options.peers == "none" else list(dict.fromkeys(options.peers.split(",")))
    if options.seconds is None:
        options.seconds = 1 if options.gpu else 3
    chosen = ("task", options.cases, list(TASKS)) if options.learning else ("case", options.cases, list(CASES))
    for kind, names, known in (chosen, ("peer", options.peers, list(REQUIREMENTS))):
        for name in names:
            if name not in known:
                parser.error(f"unknown {kind} '{name}'; there are {', '.join(known)}")
    if options.runs < 1 or not 0 < options.seconds <= 3600:
        parser.error("--runs must be at least 1, and --seconds above 0 and at most 3600")
    if options.threads is not None and (options.threads < 1 or not options.learning):
        parser.error("--threads goes with --learning, and must be at least 1")
    for name in ("threads", "ranks", "bf16"):
        if options.gpu and name in options.cases:
            parser.error(f"the {name} case is for the CPU")
    return options


def describe_cpu() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", facts)
    features = [feature for feature in ("avx2", "avx512f", "avx512_bf16", "asimd", "bf16") if feature in facts.split()]
    return f"{name[1] if name else 'a CPU'} ({', '.join([platform.machine(), *features])})"


def describe_card(tabula: Tabula) -> str:
    words = (YARDSTICK, "--warmup", 0, "--stop-after", 0, "--out", tabula.shell.new_folder())
    summary = tabula.command("train", *words)
    if "simulated" in summary["device_name"]:
        say(f"'{summary['device_name']}' is not a card, so its times mean nothing; `bench simulated` gives its counts")
        sys.exit(BAD_USAGE)
    return f"Card: {summary['device_name']}. Tabula's matmuls are in {summary['precision']}, and the peers' in TF32."


def describe(options: argparse.Namespace, tabula: Tabula) -> list[str]:
    notes = [f"Command: `{' '.join(['./build.lua', 'bench', *sys.argv[1:]])}`", f"Host: {describe_cpu()}."]
    if options.gpu:
        notes.append(describe_card(tabula))
    return notes


def prepare(options: argparse.Namespace, shell: Shell) -> Bench:
    tabula = Tabula(shell, options.device)
    notes = describe(options, tabula)
    peers: list[Peer] = []
    needed = {name for case in options.cases for name in PEERS_OF.get(case, ())}
    for name in filter(needed.__contains__, options.peers):
        try:
            peers.append(install(shell, name, options.device))
        except Failure as failure:
            notes.append(f"{name} is left out, since it could not be installed: {failure}")
            say(notes[-1])
    if options.gpu:
        shell.deadline = time.monotonic() + GPU_LIMIT_SECONDS
    notes.append(f"Runs for each median: {options.runs}. A throughput run lasts about {options.seconds:g} s.")
    report = Report([tabula.name, *(peer.name for peer in peers)], options.runs, notes=notes)
    return Bench(tabula, peers, report, options.seconds)


def run_cases(bench: Bench, names: list[str]) -> None:
    """What was measured is printed even when the run is interrupted."""
    try:
        for name in names:
            try:
                CASES[name](bench)
            except Failure as failure:
                bench.report.notes.append(f"{name} did not finish: {failure}")
                bench.failed |= not isinstance(failure, OutOfTime)
    finally:
        bench.report.notes += [f"Peer: {peer.name} {peer.version}." for peer in bench.peers if peer.version]
        print(bench.report.text())


def run_learning(options: argparse.Namespace, shell: Shell) -> int:
    tabula, status = Tabula(shell, options.device), 0
    report = Report([tabula.name], options.runs, notes=describe(options, tabula))
    report.notes.append(f"Seeds 1 to {options.runs}, each evaluated over {EPISODES} episodes, or 100 for MuJoCo.")
    learning = Learning(tabula, report, ("--threads", options.threads) if options.threads else ())
    try:
        for name in options.cases:
            try:
                learning.measure(name)
            except Failure as failure:
                report.notes.append(f"{name} did not finish: {failure}")
                status = FAILED
    finally:
        report.sections.append(learning.text())
        print(report.text())
    return status or (MISSED if learning.missed else 0)


def main() -> int:
    options = arguments()
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="tabula-bench-") as scratch:
        try:
            if options.learning:
                return run_learning(options, Shell(Path(scratch)))
            bench = prepare(options, Shell(Path(scratch)))
            run_cases(bench, options.cases)
        except Failure as failure:
            say(str(failure))
            return FAILED
        except KeyboardInterrupt:
            return 128 + signal.SIGINT
    return FAILED if bench.failed else 0


if __name__ == "__main__":
    sys.exit(main())
