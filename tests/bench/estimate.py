"""Estimates a spec's speed on a GPU, kernel by kernel, from its SASS and from a few blocks on the simulator."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from report import count, share, table
from timing.cards import CARDS
from timing.hot_spots import annotated, hot_spots
from timing.iteration import Iteration, Options, estimate_iteration
from trainers import Failure, Shell, say

BAD_USAGE, FAILED = 2, 3
COUNTS = {
    "ptx_instructions": "PTX",
    "sass_instructions": "SASS",
    "mma": "mma",
    "shared_wavefronts": "Wavefronts",
    "global_bytes": "Global bytes",
    "dram_bytes": "DRAM bytes",
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", metavar="SPEC")
    parser.add_argument("settings", nargs="*", metavar="key=value")
    parser.add_argument("--arch", choices=CARDS, default=Options.arch)
    parser.add_argument("--plan", type=Path, metavar="FILE", help="as `tabula train` takes it")
    parser.add_argument("--precision", choices=("fp32", "bf16"))
    parser.add_argument("--iterations", type=int, default=Options.iterations, help="to run; the last one counts")
    parser.add_argument("--whole", action="store_true", help="simulate every block")
    parser.add_argument("--build", type=Path, default=Options.build, metavar="DIR", help="another checkout's build/")
    parser.add_argument("--hot", action="append", default=[], metavar="NAME", help="hot spots of kernels so named")
    parser.add_argument("--rows", type=int, default=20, help="in each table of hot spots")
    parser.add_argument("--sass", action="append", default=[], metavar="NAME", help="annotated SASS of such kernels")
    parser.add_argument("--json", action="store_true", help="make the last line one JSON object")
    options = parser.parse_intermixed_args()
    if options.iterations < 1:
        parser.error("--iterations must be at least 1")
    return options


def cells(row: dict[str, Any], steps: int) -> list[str]:
    launches = row["launches"] / row["every"]
    busiest = max(row["busy"], key=row["busy"].get)
    return [
        row["name"],
        f"{launches:.3g}",
        f"{row['blocks']} x {row['threads']}",
        *(f"{row[key] * launches / steps:.1f}" for key in COUNTS),
        *(str(row[key]) for key in ("barriers", "registers", "spill_bytes", "bound")),
        f"{busiest} {share(row['busy'][busiest])}",
        f"{row['seconds'] * 1e6:.1f}",
        f"{row['seconds'] * launches * 1e6:.0f}",
    ]


def summary(iteration: Iteration, arch: str) -> str:
    steps, launches = iteration.steps, sum(row["launches"] for row in iteration.rows)
    others = ["Barriers", "Registers", "Spills", "Bound", "Busiest", "µs each", "µs in all"]
    totals = [f"{iteration.per_step(key):.1f}" for key in COUNTS]
    rows = [cells(row, steps) for row in iteration.rows]
    rows.append(["In all", str(launches), "", *totals, *[""] * 6, f"{iteration.total('seconds') * 1e6:.0f}"])
    ran, blocks = (sum(row[key] for row in iteration.rows) for key in ("simulated_blocks", "blocks"))
    return (
        f"{table(['Kernel', 'Launches', 'Grid', *COUNTS.values(), *others], rows)}\n\n"
        f"Counts are for one of an iteration's {steps} steps, over all of a kernel's launches, and are scaled from "
        f"{ran} simulated blocks of {blocks}. Barriers are one block's, in one launch.\n"
        f"Estimated for the {CARDS[arch].name}, in {iteration.explained['precision']}: "
        f"{count(iteration.steps_per_second)} steps a second."
    )


def as_json(iteration: Iteration) -> str:
    copied = ("arch", "precision", "graph_nodes", "steps_per_iteration")
    return json.dumps(
        {
            **{key: iteration.explained[key] for key in copied},
            "members": iteration.explained.get("members", 1),
            "estimated_sps": iteration.steps_per_second,
            "planned_sps": iteration.explained.get("estimated_sps"),
            "per_step": {key: iteration.per_step(key) for key in COUNTS},
            "kernels": iteration.rows,
        }
    )


def main() -> int:
    given = arguments()
    words = [str(Path(given.spec).resolve()) if Path(given.spec).is_file() else given.spec, *given.settings]
    words += ["--plan", str(given.plan.resolve())] if given.plan else []
    words += ["--precision", given.precision] if given.precision else []
    options = Options(given.arch, given.iterations, given.whole, given.build.resolve())
    with tempfile.TemporaryDirectory(prefix="tabula-estimate-") as scratch:
        try:
            iteration = estimate_iteration(Shell(Path(scratch)), words, options)
        except Failure as failure:
            say(str(failure))
            return FAILED
    print(summary(iteration, given.arch))
    for name, found in iteration.kernels.items():
        if any(part in name for part in given.hot):
            print(f"\n{hot_spots(found, iteration.modules[name], given.rows)}")
        if any(part in name for part in given.sass):
            print(f"\n{name}\n{annotated(found, iteration.modules[name])}")
    if given.json:
        print(as_json(iteration))
    for part in (*given.hot, *given.sass):
        if not any(part in name for name in iteration.kernels):
            say(f"no kernel's name has '{part}' in it")
            return BAD_USAGE
    return 0


if __name__ == "__main__":
    sys.exit(main())
