"""Tables of the timing model's figures: against the targets for a GPU, and against the planner's quick model."""

from populations import SMALL_PPO
from report import count, table, times
from timing.iteration import Iteration, Options, estimate_iteration
from trainers import ROOT, YARDSTICK, Shell, say
from workloads import (
    CONVOLUTIONAL,
    CUSTOM,
    CUSTOM_FLOPS,
    HORIZON,
    LSTM,
    MINIBATCH,
    MINIBATCHES,
    REFERENCE,
    WIDE,
    yardstick_flops,
)

MEMBERS = 2048
HOSTED = ("gym.lua", "gym_sac.lua", "puffer.lua")  # their time is the host's
SPECS = (path for folder in ("specs", "specs/agents") for path in (ROOT / folder).glob("*.lua"))
OFFLINE = ("clone.lua", "iql.lua")  # which compile only with a dataset
SHIPPED = sorted(str(path.relative_to(ROOT)) for path in SPECS if path.name not in (*HOSTED, *OFFLINE))


def estimated(shell: Shell, *words: str) -> Iteration:
    iteration = estimate_iteration(shell, list(words), Options())
    say(f"{' '.join(words)}: an estimated {count(iteration.steps_per_second)} steps a second")
    return iteration


def reference_rows(found: Iteration) -> list[list[str]]:
    """Training is every kernel that goes over a minibatch's samples."""
    acting = [row for row in found.rows if row["name"].endswith("_rollout")]
    training = [row for row in found.rows if not row["name"].endswith(("_rollout", "_tensors"))]
    steps = found.explained["steps_per_iteration"]

    def a_sample(key: str) -> str:
        return f"{found.total(key, training) / (MINIBATCH * MINIBATCHES):,.0f}"

    segment_barriers = sum(row["barriers"] * row["blocks"] for row in training) / (MINIBATCH / HORIZON)
    return [
        ["PTX warp instructions a step, all kernels", f"{found.per_step('ptx_instructions'):,.0f}", "1,250"],
        ["Of them, mma", f"{found.per_step('mma'):.1f}", ""],
        ["Training, a sample: PTX instructions", a_sample("ptx_instructions"), "600"],
        ["Training, a sample: SASS instructions", a_sample("sass_instructions"), "450"],
        ["Training, a sample: shared wavefronts", a_sample("shared_wavefronts"), "190"],
        ["Training, a segment: barriers", f"{segment_barriers:.1f}", "16"],
        ["Rollout, a step: PTX instructions", f"{found.total('ptx_instructions', acting) / steps:,.0f}", "400"],
        ["Rollout, a step: barriers", f"{found.total('barriers', acting) / HORIZON:.1f}", "7"],
        ["Rollout, a step: estimated cycles", f"{found.total('cycles', acting) / HORIZON:,.0f}", "6,000"],
        ["Global bytes a step, with no cache", f"{found.per_step('global_bytes'):,.0f}", "2,458"],
        ["Graph nodes", str(found.explained["graph_nodes"]), "29"],
        ["Bytes spilled", str(sum(row["spill_bytes"] for row in found.rows)), "0"],
        ["Estimated steps a second", count(found.steps_per_second), "300M"],
    ]


def targets(shell: Shell) -> str:
    rows = reference_rows(estimated(shell, *REFERENCE))
    for label, words, target in (
        ("at hidden=512 layers=4", WIDE, "8M"),
        (f"for {LSTM}", (LSTM,), ""),
        (f"for {CONVOLUTIONAL}", (CONVOLUTIONAL,), ""),
    ):
        rows.append([f"The same {label}", count(estimated(shell, *words).steps_per_second), target])
    custom, yardstick = (estimated(shell, spec, "hidden=64") for spec in (CUSTOM, YARDSTICK))
    for kind in ("PTX", "SASS"):
        own, other = (found.per_step(f"{kind.lower()}_instructions") for found in (custom, yardstick))
        ratio = own / CUSTOM_FLOPS / (other / yardstick_flops(64, by_tabula=True))
        rows.append([f"custom.lua over the yardstick: {kind} instructions a matmul FLOP", times(ratio), "1.3x"])
    return table(["Breakout at the reference shape, on sm_90 in bf16", "Simulated", "Target"], rows)


def population_words(shell: Shell) -> list[str]:
    """With the plan that `train --seeds` makes for so many."""
    plan = shell.new_folder() / "plan.json"
    plan.write_text(f'{{"members": {MEMBERS}}}')
    return [SMALL_PPO, "--plan", str(plan)]


def population(shell: Shell) -> str:
    together, alone = estimated(shell, *population_words(shell)), estimated(shell, SMALL_PPO)
    columns = [
        [
            str(found.explained["graph_nodes"]),
            f"{found.per_step('sass_instructions'):,.0f}",
            f"{found.per_step('dram_bytes'):,.0f}",
            str(sum(row["spill_bytes"] for row in found.rows)),
            count(found.steps_per_second),
        ]
        for found in (alone, together)
    ]
    labels = ("Graph nodes", "SASS a step", "DRAM bytes a step", "Bytes spilled", "Estimated steps a second")
    rows = [list(row) for row in zip(labels, *columns, ("Those of one", "", "", "0", "100M"))]
    return table(["small_ppo.lua on sm_90 in bf16, simulated", "One seed", f"{MEMBERS:,} seeds", "Target"], rows)


def worst_kernel(found: Iteration) -> str:
    """The one whose time the two models differ over most."""
    row = max(found.rows, key=lambda row: abs(row["planned_seconds"] - row["seconds"]) * row["launches"] / row["every"])
    return f"{row['name']}: {row['planned_seconds'] * 1e6:.0f} µs against {row['seconds'] * 1e6:.0f}"


def planner_against_sass(shell: Shell) -> str:
    rows = []
    for label, words in {**{spec: (spec,) for spec in SHIPPED}, "reference": REFERENCE, "wide": WIDE}.items():
        found = estimated(shell, *words)
        quick, close = found.explained["estimated_sps"], found.steps_per_second
        rows.append([label, count(quick), count(close), times(quick / close), worst_kernel(found)])
    return table(["Estimated steps a second on sm_90", "Planner", "From SASS", "Ratio", "Largest difference"], rows)
