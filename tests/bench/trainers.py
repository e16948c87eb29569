"""Starts Tabula and the peers, and reads their runs into one form."""

import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
YARDSTICK = "specs/yardstick.lua"
GOAL = 475
GIVE_UP_SECONDS = 60  # of training towards the goal

# The versions that the peers were run with. PyPI's torch serves both devices.
TORCH = ["torch==2.16.0", "numpy", "setuptools"]
GYMNASIUM = [line for line in (ROOT / "tests/interop/requirements.txt").read_text().split() if "gymnasium==" in line]
SB3 = [*TORCH, *GYMNASIUM, "stable-baselines3==2.9.2"]
REQUIREMENTS = {
    "jax": {"cpu": ["jax==0.10.2"], "cuda": ["jax[cuda13]==0.10.2"]},
    "torch": {"cpu": TORCH, "cuda": TORCH},
    "sb3": {"cpu": SB3, "cuda": SB3},
}


class Failure(Exception):
    """A program could not run, or failed."""


class OutOfTime(Failure):
    """The deadline came first."""


def say(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


@dataclass
class Shell:
    """Runs one program at a time from the repository's root, until a deadline on the monotonic clock."""

    scratch: Path
    deadline: float = math.inf

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(self, *words: object, **variables: object) -> str:
        command = [str(word) for word in words]
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("time ran out")
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        try:
            # In a group of its own, so that its compilers end with it.
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env=environment,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise Failure(str(error)) from error
        try:
            output, errors = process.communicate(timeout=None if math.isinf(left) else left)
        except subprocess.TimeoutExpired:
            raise OutOfTime("time ran out") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        if process.returncode != 0:
            last_line = (errors.strip() or "no message").splitlines()[-1]
            raise Failure(f"{Path(command[0]).name} exited with {process.returncode}: {last_line}")
        return output

    def json(self, *words: object, **variables: object) -> Any:
        return json.loads(self.run(*words, **variables).splitlines()[-1])


@dataclass
class Run:
    times: list[float]  # from the launch of the process to the end of each iteration
    returns: list[float]
    steps_per_iteration: int
    peak_mib: float
    summary: dict[str, Any]

    @property
    def rate(self) -> float:
        """Steps a second, without the first iteration, in which the peers compile."""
        return (len(self.times) - 1) * self.steps_per_iteration / (self.times[-1] - self.times[0])

    @property
    def seconds_to_goal(self) -> float:
        return next((when for when, score in zip(self.times, self.returns) if score >= GOAL), math.inf)


@dataclass
class Tabula:
    shell: Shell
    device: str
    name: str = "Tabula"
    cpu_precision: str = "fp32"
    python: Path | None = None  # for Gymnasium's environments
    mujoco: str | None = None  # the folder of its C library
    on_terminal: bool = False
    iteration_seconds: dict[tuple[str, ...], float] = field(default_factory=dict)

    def command(self, *words: object, cache: Path | None = None, **variables: object) -> Any:
        cache = cache or self.shell.scratch / "tabula"
        words = (ROOT / "build/bin/tabula", *words, "--device", self.device, "--json")
        if self.on_terminal:
            words = (sys.executable, "-B", ROOT / "tests/bench/on_terminal.py", *words)
        if self.python:
            variables["TABULA_PYTHON"] = self.python
        if self.mujoco:
            variables["MUJOCO_HOME"] = self.mujoco
        return self.shell.json(*words, TABULA_CACHE=cache, TABULA_CPU_PRECISION=self.cpu_precision, **variables)

    def train(self, *words: object, cache: Path | None = None) -> Run:
        folder, launched = self.shell.new_folder(), time.monotonic()
        summary = self.command("train", *words, "--out", folder, cache=cache)
        summary["wall_s"] = time.monotonic() - launched
        lines: list[dict[str, Any]] = []  # one for each iteration, though brief ones share theirs
        for line in map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()):
            lines += [line] * (line["iteration"] - len(lines))
        return Run(
            times=[summary["startup_s"] + line["seconds"] for line in lines],
            returns=[line.get("mean_return") or 0 for line in lines],
            steps_per_iteration=summary["steps"] // summary["iterations"],
            peak_mib=summary["peak_rss_mb"],
            summary=summary,
        )

    def window(self, seconds: float, *words: str) -> Run:
        """Trains for about that long. A short run first finds how many iterations that is."""
        endless = (*words, "--steps", "1e12", "--stop-after")
        if words not in self.iteration_seconds:
            probe = self.train(*endless, 2 if self.device == "cpu" else 20)
            self.iteration_seconds[words] = probe.steps_per_iteration / probe.rate
        return self.train(*endless, 1 + math.ceil(seconds / self.iteration_seconds[words]))

    def yardstick(self, seconds: float, hidden: int) -> Run:
        return self.window(seconds, YARDSTICK, f"hidden={hidden}")

    def solve(self, seed: int, cache: Path) -> Run:
        """The learning rate is constant, so a longer run begins as the short one does, from the same cache."""
        spare = self.shell.new_folder()
        self.shell.run("cp", "-a", f"{cache}/.", spare)
        run = self.train(YARDSTICK, "--seed", seed, cache=cache)
        if math.isinf(run.seconds_to_goal):
            iterations = math.ceil(GIVE_UP_SECONDS * run.rate / run.steps_per_iteration)
            steps = min(iterations, 10 * len(run.times)) * run.steps_per_iteration
            run = self.train(YARDSTICK, "--seed", seed, "--steps", steps, cache=spare)
        return run


@dataclass
class Peer:
    shell: Shell
    device: str
    name: str
    python: Path
    version: str = ""

    def train(self, cache: Path, *words: object, workload: str = "ppo") -> Run:
        script = ROOT / f"tests/bench/peers/{self.name}_{workload}.py"
        summary = self.shell.json(
            *(self.python, "-B", script, *words, "--started", time.monotonic()),
            PEER_DEVICE=self.device,
            JAX_COMPILATION_CACHE_DIR=cache,
            JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS=0,
            TORCHINDUCTOR_CACHE_DIR=cache,
            TRITON_CACHE_DIR=cache,
        )
        self.version = summary["version"]
        return Run(
            summary["times"], summary["returns"], summary["steps_per_iteration"], summary["peak_rss_mb"], summary
        )

    def yardstick(self, seconds: float, hidden: int) -> Run:
        return self.train(self.shell.scratch / self.name, "--seconds", seconds, "--hidden", hidden)

    def solve(self, seed: int, cache: Path) -> Run:
        return self.train(cache, "--seed", seed, "--goal", GOAL, "--seconds", GIVE_UP_SECONDS)


def install_python(shell: Shell, folder: str, wanted: list[str], module: str) -> Path:
    """Installs packages under build/bench once. Failing that, the Python that runs this may already have the module."""
    home = ROOT / "build/bench" / folder
    python, record = home / "bin/python", home / "installed.txt"
    installed = record.read_text().split() if record.exists() and python.exists() else []
    if not set(wanted) <= set(installed):
        say(f"installing {' '.join(wanted)} into {home.relative_to(ROOT)}")
        try:
            shell.run(sys.executable, "-m", "venv", home)
            shell.run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--retries=1", *wanted)
            record.write_text("\n".join(installed + wanted) + "\n")
        except Failure as failure:
            python = Path(sys.executable)
            try:
                shell.run(python, "-c", f"import {module}")
            except Failure:
                raise failure from None
    return python


def install(shell: Shell, name: str, device: str) -> Peer:
    """Stable-Baselines3 shares PyTorch's folder, which takes several GB."""
    folder, module = ("torch", "stable_baselines3") if name == "sb3" else (name, name)
    return Peer(shell, device, name, install_python(shell, folder, REQUIREMENTS[name][device], module))
