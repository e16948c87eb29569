"""Tabula's Python module, and the standard benchmarks, against Stable-Baselines3."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from report import count, times
from rounds import Bench, each
from trainers import GYMNASIUM, ROOT, Failure, Peer, Run, Shell, install_python

MUJOCO = [*GYMNASIUM, "gymnasium[mujoco]", "mujoco==4.2.0"]
PACKAGES = [*MUJOCO, "ale-py==0.12.1", "cloudpickle", "tqdm"]


def mujoco_words(shell: Shell, python: Path, model: str) -> tuple[str, str]:
    """The folder of MuJoCo's C library, and the setting that names one of Gymnasium's models."""
    code = "import importlib.util as u; print(*(u.find_spec(n).origin for n in ('mujoco', 'gymnasium')), sep='\\n')"
    library, gymnasium = (Path(line).parent for line in shell.run(python, "-c", code).splitlines())
    return str(library), f"model={gymnasium}/envs/mujoco/assets/{model}.xml"


def stable_baselines(bench: Bench) -> Peer:
    """Its Python gains what these cases need, and serves Tabula too."""
    peer = next((peer for peer in bench.peers if peer.name == "sb3"), None)
    if not peer:
        raise Failure("it needs the peer sb3")
    return replace(peer, python=install_python(peer.shell, "torch", PACKAGES, "ale_py"))


def calls(bench: Bench) -> None:
    peer, shell = stable_baselines(bench), bench.tabula.shell
    found = shell.json(
        *(peer.python, "-B", ROOT / "tests/bench/peers/sb3_calls.py", shell.new_folder(), bench.report.runs),
        PYTHONPATH=ROOT / "runtime/python",
        TABULA_CACHE=shell.scratch / "tabula",
        TABULA_CPU_PRECISION=bench.tabula.cpu_precision,
    )
    for name, label, other, target, work in (
        ("train", "tabula_rl.train on the yardstick, steps/s", "the command", "over 0.97", 8e6),
        ("predict", "predict on one observation, calls/s", "Stable-Baselines3", "10", 1),
        ("step", "make_vec of 1,024 CartPoles, steps/s", "Gymnasium", "3", 1024),
    ):
        bench.add_own(label, (work / ours for ours, _ in found[name]), count)
        bench.add_own(f"The same, by {other}", (work / theirs for _, theirs in found[name]), count)
        bench.add_own(f"Speed over that of {other} (target {target})", (b / a for a, b in found[name]), times)


def against(bench: Bench, peer: Peer, label: str, settings: str, ours: dict[str, Callable[[int], Run]]) -> None:
    """`ours` is by what it adds to the label."""
    words = ("--settings", settings, "--seconds", bench.window)
    theirs = {peer.name: lambda _number: peer.train(peer.shell.scratch / peer.name, *words)}
    rates = each(bench.in_turn(label, ours | theirs), lambda run: run.rate)
    for name in ours:
        bench.report.add(
            f"{label} {name}, steps/s", {bench.tabula.name: rates[name], peer.name: rates[peer.name]}, count
        )


def mujoco(bench: Bench) -> None:
    peer = stable_baselines(bench)
    home, model = mujoco_words(peer.shell, peer.python, "half_cheetah")
    tabula = replace(bench.tabula, python=peer.python, mujoco=home)

    def window(words: tuple[str, ...], _number: int) -> Run:
        return tabula.window(bench.window, "mujoco", *words)

    ours = {
        "in Gymnasium (target 4x)": partial(window, ()),
        "in C (target 8x)": partial(window, (model, "id=HalfCheetah-v5")),
    }
    against(bench, peer, "HalfCheetah-v5", "mujoco", ours)


def atari(bench: Bench) -> None:
    peer = stable_baselines(bench)
    tabula = replace(bench.tabula, python=peer.python)
    against(bench, peer, "Pong", "atari", {"(target 1.5x)": lambda _number: tabula.window(bench.window, "atari")})
