"""The benchmark's cases. Each adds its figures to the report."""

import json
import math
import os
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from estimates import SHIPPED, planner_against_sass, population, targets
from from_python import atari, calls, mujoco
from off_policy import replay_draws, replay_memory, sac_large, sac_simulated, sac_small
from pbt import pbt
from populations import many_seeds, members, one_seed
from published import compare
from report import count, mebibytes, seconds, share, table, times
from rounds import YARDSTICK_PEERS, Bench, each, has_simulator
from scale import deep, deep_nvrtc, growth, lookup
from trainers import GOAL, GYMNASIUM, ROOT, YARDSTICK, Failure, Peer, Run, Tabula, install_python, say
from workloads import (
    BREAKOUT,
    BRIEF,
    CONVOLUTIONAL,
    CUSTOM,
    CUSTOM_FLOPS,
    GYM,
    GYM_IDLE,
    LSTM,
    NETWORKS,
    PUFFER,
    REFERENCE,
    TRANSFORMER,
    TRANSFORMER_FLOPS,
    VISION,
    WIDE,
    matmul_flops,
    vision_flops,
    yardstick_flops,
)


def yardstick_run(bench: Bench, trainer: Tabula | Peer, hidden: int, _number: int) -> Run:
    return trainer.yardstick(bench.window, hidden)


def width(bench: Bench, hidden: int) -> None:
    label = f"Width {hidden}"
    runs = bench.in_turn(label, {one.name: partial(yardstick_run, bench, one, hidden) for one in bench.trainers})
    bench.add_throughput(label, runs, {name: yardstick_flops(hidden, name == bench.tabula.name) for name in runs})
    memory = each(runs, lambda run: run.peak_mib)
    bench.report.add(f"{label}, peak host memory", memory, mebibytes, lower_is_better=True)


def has_bf16() -> bool:
    return bool({"avx512_bf16", "bf16"} & set(Path("/proc/cpuinfo").read_text().split()))


def bf16(bench: Bench) -> None:
    """The peers stay in fp32. The measured peak is fp32's, so there is no share of it."""
    if not has_bf16():
        bench.report.notes.append("The bf16 case is left out: this CPU has no bf16 dot product.")
        return
    trainers: list[Tabula | Peer] = [Tabula(bench.tabula.shell, "cpu", cpu_precision="bf16"), *bench.trainers[1:]]
    for hidden in (64, 256):
        label = f"Width {hidden}, Tabula in bf16"
        runs = bench.in_turn(label, {one.name: partial(yardstick_run, bench, one, hidden) for one in trainers})
        bench.report.add(f"{label}, steps/s", each(runs, lambda run: run.rate), count)


# For each edit of the yardstick: the text that it replaces, and by what. `pole.h` is CartPole, with another gravity.
EDITS = {
    "a constant in the loss": ("clip = 0.2", "clip = 0.25"),
    "the optimizer": ("Adam{", "SGD{"),
    "the environment's header": ('Env("cartpole")', 'Env("pole.h")'),
}


def edited(tabula: Tabula, edit: str, seed: int) -> Run:
    """From the cache that the unedited spec left."""
    folder, cache = tabula.shell.new_folder(), tabula.shell.scratch / f"solve-{tabula.name}-{seed}"
    for source, name, (old, new) in (
        (YARDSTICK, "spec.lua", EDITS[edit]),
        ("specs/envs/cartpole.h", "pole.h", ("9.8", "9.7")),
    ):
        text = (ROOT / source).read_text()
        if old not in text:
            raise Failure(f"{source} has no '{old}' to edit")
        (folder / name).write_text(text.replace(old, new))
    return tabula.train(folder / "spec.lua", "--stop-after", 2, cache=cache)


def solve(bench: Bench) -> None:
    """Run n uses the seed n: first with an empty cache, and then with the cache which that left. An edited spec is set
    against the peers' empty caches, since any edit of theirs compiles the whole iteration again."""

    def attempt(trainer: Tabula | Peer, seed: int) -> Run:
        cache = trainer.shell.scratch / f"solve-{trainer.name}-{seed}"
        cache.mkdir(exist_ok=True)
        return trainer.solve(seed, cache)

    caches = ("empty cache", "warm cache")
    entrants = {f"{trainer.name}, {cache}": trainer for trainer in bench.trainers for cache in caches}
    attempts = {name: partial(attempt, trainer) for name, trainer in entrants.items()}
    runs = bench.in_turn("Solve", attempts | {edit: partial(edited, bench.tabula, edit) for edit in EDITS})
    for cache in caches:
        group = {trainer.name: runs[f"{trainer.name}, {cache}"] for trainer in bench.trainers}
        started, solved = each(group, lambda run: run.times[0]), each(group, lambda run: run.seconds_to_goal)
        bench.report.add(f"To the first iteration's end, {cache}", started, seconds, lower_is_better=True)
        bench.report.add(f"To a return of {GOAL}, {cache}", solved, seconds, lower_is_better=True)
    for edit in EDITS:
        group = {trainer.name: runs[f"{trainer.name}, {caches[0]}"] for trainer in bench.trainers}
        started = each(group | {bench.tabula.name: runs[edit]}, lambda run: run.times[0])
        bench.report.add(f"To the first iteration's end, after editing {edit}", started, seconds, lower_is_better=True)


def threads(bench: Bench) -> None:
    runs = bench.windows("Threads", one=(YARDSTICK, "--threads=1"), two=(YARDSTICK, "--threads=2"))
    bench.add_own("One thread, steps/s", (run.rate for run in runs["one"]), count)
    bench.add_own("Two threads over one", (two.rate / one.rate for one, two in zip(runs["one"], runs["two"])), times)


def ranks(bench: Bench) -> None:
    runs = bench.windows("Ranks", threads=(YARDSTICK, "--threads=2"), ranks=(YARDSTICK, "--ranks=2", "--threads=1"))
    pairs = zip(runs["threads"], runs["ranks"])
    bench.add_own("Two one-thread ranks over two threads", (two.rate / one.rate for one, two in pairs), times)


def envs(bench: Bench) -> None:
    runs = bench.windows("Environments", few=(YARDSTICK, "envs=1024"), many=(YARDSTICK, "envs=10240"))
    pairs = list(zip(runs["few"], runs["many"]))
    bench.add_own("10 times the environments, rate", (many.rate / few.rate for few, many in pairs), times)
    bench.add_own("10 times the environments, memory", (many.peak_mib / few.peak_mib for few, many in pairs), times)


def agents(bench: Bench) -> None:
    """With one network for both teams, since a team of 8 would run the other's too, and flatter the ratio."""
    turf = ("specs/turf.lua", "teams=false")
    runs = bench.windows("Agents", few=(*turf, "agents=16"), many=(*turf, "agents=1024"))
    bench.add_own("turf.lua, 1,024 agents, steps/s", (run.rate for run in runs["many"]), count)
    pairs = zip(runs["few"], runs["many"])
    bench.add_own("1,024 agents over 16 (target 70%)", (many.rate / few.rate for few, many in pairs), share)


def custom(bench: Bench) -> None:
    runs = bench.windows("Custom", yardstick=(YARDSTICK, "hidden=64"), custom=(CUSTOM, "hidden=64"))
    bench.add_throughput("custom.lua", {bench.tabula.name: runs["custom"]}, {bench.tabula.name: CUSTOM_FLOPS})
    pairs = zip(runs["custom"], runs["yardstick"])
    ratios = (own.rate * CUSTOM_FLOPS / (other.rate * yardstick_flops(64, by_tabula=True)) for own, other in pairs)
    bench.add_own("custom.lua's FLOP/s over the yardstick's", ratios, times)


def lstm(bench: Bench) -> None:
    """The encoder is multiplied into the input's gates, which so take 4 inputs."""
    runs = bench.windows("LSTM", **{bench.tabula.name: (LSTM, "hidden=128")})
    bench.add_throughput("LSTM of width 128", runs, {bench.tabula.name: matmul_flops(128, 8, epochs=1, reordered=4)})


def transformer(bench: Bench) -> None:
    def attempt(trainer: Tabula | Peer, _number: int) -> Run:
        if isinstance(trainer, Tabula):
            return trainer.window(bench.window, TRANSFORMER)
        return trainer.train(trainer.shell.scratch / trainer.name, "--seconds", bench.window, workload="transformer")

    runs = bench.in_turn("Transformer", {trainer.name: partial(attempt, trainer) for trainer in bench.trainers})
    bench.add_throughput("Transformer over time", runs, dict.fromkeys(runs, TRANSFORMER_FLOPS))


def convolutional_flops(folder: Path) -> float:
    """Of a run whose policy is one convolution and then dense layers, by the shapes in its checkpoint."""
    epochs = json.loads((folder / "config.json").read_text())["settings"]["epochs"]
    with (folder / "latest.safetensors").open("rb") as file:
        rows = json.loads(file.read(int.from_bytes(file.read(8), "little")))
    names = sorted((name for name in rows if name.endswith(".weight")), key=lambda name: (name[:4] != "body", name))
    kernel, *dense = (rows[name]["shape"] for name in names)
    windowed = dense[0][1] * math.prod(kernel[1:])  # the image takes no gradient, so an epoch costs it 4 FLOPs, not 6
    return float(windowed * (2 + 4 * epochs) + sum(map(math.prod, dense)) * (2 + 6 * epochs))


def conv(bench: Bench) -> None:
    name = bench.tabula.name
    runs = bench.windows("Convolution", **{name: (CONVOLUTIONAL,)})
    if runs[name]:
        flops = convolutional_flops(ROOT / runs[name][0].summary["run"])
        bench.add_throughput("minatar_breakout.lua", runs, {name: flops})


def vision(bench: Bench, network: str) -> None:
    """PyTorch stays in fp32."""
    words = (VISION, f"network={network}", *NETWORKS[network][0])

    def attempt(trainer: Tabula | Peer, _number: int) -> Run:
        if isinstance(trainer, Tabula):
            return trainer.window(bench.window, *words)
        cache = trainer.shell.scratch / trainer.name
        return trainer.train(cache, network, "--seconds", bench.window, workload="vision")

    trainers = {trainer.name: trainer for trainer in bench.trainers if trainer.name != "jax"}
    if bench.tabula.device == "cpu" and has_bf16():
        trainers["bf16"] = Tabula(bench.tabula.shell, "cpu", cpu_precision="bf16")
    label = f"PPO with the {network} network"
    runs = bench.in_turn(label, {name: partial(attempt, trainer) for name, trainer in trainers.items()})
    rounded = runs.pop("bf16", [])
    bench.add_throughput(label, runs, dict.fromkeys(runs, vision_flops(network)))
    if rounded:
        bench.add_own(f"{label}, Tabula in bf16, steps/s", (run.rate for run in rounded), count)


def puffer(bench: Bench) -> None:
    checkout = os.environ.get("TABULA_PUFFERLIB")
    if not checkout:
        bench.report.notes.append("The puffer case is left out: TABULA_PUFFERLIB does not name a PufferLib checkout.")
        return
    folder = Path(os.environ.get("TABULA_CALLED_FROM", "."), checkout, "ocean/breakout").resolve()
    runs = bench.windows("PufferLib", own=(BREAKOUT,), hosted=(*PUFFER.split(), f"env={folder}"))
    rates = each(runs, lambda run: run.rate)
    bench.add_own("PufferLib's Breakout, steps/s", rates["hosted"], count)
    ratios = (hosted / own for hosted, own in zip(rates["hosted"], rates["own"]))
    bench.add_own("PufferLib's Breakout over breakout.lua (target 70%)", ratios, share)


def gym_task(bench: Bench, tabula: Tabula, task: str) -> None:
    entrants: dict[str, Callable[[int], Run]] = {
        tabula.name: lambda _number: tabula.window(bench.window, GYM, f"id={task}"),
        "no learner": lambda _number: tabula.window(bench.window, GYM_IDLE, f"id={task}"),
    }

    def by_peer(peer: Peer, _number: int) -> Run:
        return peer.train(peer.shell.scratch / peer.name, "--id", task, "--seconds", bench.window)

    entrants |= {peer.name: partial(by_peer, peer) for peer in bench.peers if peer.name in PEERS_OF["gym"]}
    rates = each(bench.in_turn(task, entrants), lambda run: run.rate)
    idle = rates.pop("no learner")
    bench.report.add(f"gym:{task}, steps/s", rates, count)
    bench.add_own(f"gym:{task}, steps/s with no learner", idle, count)
    ratios = (own / most for own, most in zip(rates[tabula.name], idle))
    bench.add_own(f"gym:{task}, training over no learner (target 60%)", ratios, share)


def gym(bench: Bench) -> None:
    python = install_python(bench.tabula.shell, "gymnasium", GYMNASIUM, "gymnasium")
    for task in ("CartPole-v1", "Pendulum-v1"):
        gym_task(bench, Tabula(bench.tabula.shell, bench.tabula.device, python=python), task)


def saving(bench: Bench) -> None:
    """Saves by the clock, as a run does by default, and then every tenth iteration."""
    for label, words in (("by default", ()), ("every 10 iterations", ("--checkpoint-every=10", "--keep=3"))):
        summary = bench.tabula.train(BREAKOUT, *words).summary
        spent = summary["save_s"] / summary["seconds"]
        bench.report.notes.append(f"Saving {label} took {spent:.3%} of breakout.lua's {seconds(summary['seconds'])}.")


def watching(bench: Bench) -> None:
    """The share of a run that goes on its two logs and its dashboard, also with iterations as brief as a GPU's."""
    tabula = Tabula(bench.tabula.shell, bench.tabula.device, on_terminal=True)

    def window(words: tuple[str, ...], _number: int) -> Run:
        return tabula.window(bench.window, *words)

    entrants: dict[str, Callable[[int], Run]] = {
        "the yardstick": partial(window, (YARDSTICK,)),
        "256 steps an iteration": partial(window, BRIEF),
    }
    for name, runs in bench.in_turn("Watching", entrants).items():
        lengths = (run.steps_per_iteration / run.rate for run in runs)
        spent = (run.summary["log_s"] / run.summary["seconds"] for run in runs)
        bench.add_own(f"An iteration, {name}", lengths, lambda length: f"{length * 1e3:.3g} ms")
        bench.add_own(f"Logs and dashboard, {name} (target under 2%)", spent, lambda part: f"{part:.2%}")


def breakout(bench: Bench) -> None:
    rows = []
    try:
        for seed in (1, 2, 3):
            cache = bench.tabula.shell.new_folder()
            run = bench.tabula.train(BREAKOUT, "--seed", seed, cache=cache)
            score = bench.tabula.command("eval", run.summary["run"], cache=cache)["mean_return"]
            rows.append([str(seed), seconds(run.summary["wall_s"]), count(run.rate), f"{score:.1f}"])
            say(f"Breakout, seed {seed}: {score:.1f} in {rows[-1][1]}")
    finally:
        if rows:
            heading = ["breakout.lua, seed", "Wall time, empty cache", "Steps/s", "Score over 100 episodes"]
            bench.report.sections.append(table(heading, rows))


def kernel_times(bench: Bench, label: str, words: tuple[str, ...]) -> None:
    runs = bench.windows(f"Kernels of {label}", profile=(*words, "--profile"))["profile"]
    if not runs:
        return
    kernels = runs[0].summary["profile"]
    medians = [statistics.median(run.summary["profile"][i]["seconds"] for run in runs) for i in range(len(kernels))]
    total = sum(kernel["launches"] * median for kernel, median in zip(kernels, medians))
    rows = [
        [kernel["name"], str(kernel["launches"]), f"{median * 1e6:.1f} µs", share(kernel["launches"] * median / total)]
        for kernel, median in zip(kernels, medians)
    ]
    bench.report.sections.append(table([f"Kernels of {label}", "Launches", "Measured, each", "Share"], rows))


def kernels(bench: Bench) -> None:
    kernel_times(bench, "the yardstick", (YARDSTICK,))


def shape(bench: Bench, label: str, words: tuple[str, ...]) -> None:
    runs = bench.windows(label, reference=words)["reference"]
    bench.add_own(f"{label}, steps/s", (run.rate for run in runs), count)
    kernel_times(bench, label, words)


def simulated(bench: Bench) -> None:
    if has_simulator(bench, "simulated"):
        bench.report.sections.append(targets(bench.tabula.shell))
        bench.report.sections.append(population(bench.tabula.shell))


def graph_nodes(bench: Bench) -> None:
    rows = []
    for minibatches in (32, 320, 3200):
        explained = Tabula(bench.tabula.shell, "cuda").command(
            "explain", "tests/scale/plain.lua", f"minibatches={minibatches}", "--arch", "sm_90"
        )
        rows.append([str(number) for number in (minibatches, explained["graph_nodes"], explained["graph_replays"])])
    bench.report.sections.append(table(["Minibatches an iteration, on sm_90", "Graph nodes", "Replays"], rows))


def published(bench: Bench) -> None:
    if has_simulator(bench, "published"):
        bench.report.sections.append(compare(bench.tabula.shell)[0])


def planner(bench: Bench) -> None:
    if has_simulator(bench, "planner"):
        bench.report.sections.append(planner_against_sass(bench.tabula.shell))


def tuned_row(bench: Bench, spec: str) -> list[str]:
    """The tuned plan is timed afresh, since the best of several noisy times flatters itself."""
    plan = bench.tabula.shell.new_folder() / "plan"
    estimate = bench.tabula.command("explain", spec)["estimated_sps"]
    bench.tabula.command("tune", spec, "-o", plan)
    rates = each(bench.windows(spec, chosen=(spec,), tuned=(spec, f"--plan={plan}")), lambda run: run.rate)
    if not all(rates.values()):
        raise Failure(f"{spec} did not train")
    measured = statistics.median(rates["chosen"])
    gain = statistics.median(tuned / chosen for chosen, tuned in zip(rates["chosen"], rates["tuned"]))
    return [spec, count(estimate), count(measured), times(estimate / measured), times(gain)]


def tune(bench: Bench) -> None:
    heading = ["Steps a second", "Planner's estimate", "Measured", "Ratio", "Tuned plan over the planner's"]
    rows: list[list[str]] = []
    try:
        rows.extend(tuned_row(bench, spec) for spec in SHIPPED)
    finally:
        if rows:
            bench.report.sections.append(table(heading, rows))


CASES: dict[str, Callable[[Bench], None]] = {
    "width64": partial(width, hidden=64),
    "width256": partial(width, hidden=256),
    "bf16": bf16,
    "solve": solve,
    "threads": threads,
    "ranks": ranks,
    "envs": envs,
    "agents": agents,
    "custom": custom,
    "lstm": lstm,
    "transformer": transformer,
    "conv": conv,
    "nature": partial(vision, network="nature"),
    "impala": partial(vision, network="impala"),
    "gym": gym,
    "python": calls,
    "mujoco": mujoco,
    "atari": atari,
    "puffer": puffer,
    "kernels": kernels,
    "reference": partial(shape, label="Breakout at the reference shape", words=REFERENCE),
    "wide": partial(shape, label="Breakout at 512 x 4", words=WIDE),
    "saving": saving,
    "watching": watching,
    "breakout": breakout,
    "pbt": pbt,
    "sac_small": sac_small,
    "sac_large": sac_large,
    "one_seed": one_seed,
    "population": many_seeds,
    "members": members,
    "replay_memory": replay_memory,
    "replay_draws": replay_draws,
    "sac_simulated": sac_simulated,
    "growth": growth,
    "deep": deep,
    "deep_nvrtc": deep_nvrtc,
    "lookup": lookup,
    "graph_nodes": graph_nodes,
    "simulated": simulated,
    "published": published,
    "planner": planner,
    "tune": tune,
}
PEERS_OF = {
    **dict.fromkeys(("width64", "width256", "bf16", "solve", "transformer"), YARDSTICK_PEERS),
    **dict.fromkeys(("sac_small", "sac_large", "one_seed", "population"), ("jax",)),
    **dict.fromkeys(NETWORKS, ("torch",)),
    **dict.fromkeys(("gym", "python", "mujoco", "atari"), ("sb3",)),
}

# A card's come in order of worth, since the time limit cuts the last.
USUAL = {
    "cpu": [name for name in CASES if name not in ("reference", "wide", "planner", "tune")],
    "cuda": ["reference", "kernels", "breakout", "wide", "envs", "custom", "width64", "width256", "solve"],
}
