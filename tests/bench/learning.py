"""./build.lua bench --learning: trains each task on several seeds, and sets the median score against its target."""

import json
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from from_python import MUJOCO, mujoco_words
from report import Report, Show, count, seconds, share, table
from trainers import Failure, Tabula, install_python, say

EPISODES = 1000


def number(value: float) -> str:
    return f"{value:.3f}" if abs(value) < 10 else f"{value:.1f}"


@dataclass
class Trained:
    """A finished run. Its methods are the ways to score it."""

    tabula: Tabula
    folder: Path
    options: tuple[object, ...]  # for every command

    def evaluate(self, key: str, *words: object) -> float:
        return float(self.tabula.command("eval", self.folder, "--episodes", EPISODES, *words, *self.options)[key])

    def mean_return(self) -> float:
        return self.evaluate("mean_return")

    def greedy_return(self) -> float:
        return self.evaluate("mean_return", "--greedy")

    def best_greedy_return(self) -> float:
        """Over only 100 episodes, for an environment whose steps are slow."""
        best = replace(self, folder=self.folder / "best.safetensors")
        return best.evaluate("mean_return", "--greedy", "--episodes", 100)

    def fruit_picked(self) -> float:
        return self.evaluate("env/picked")

    def wins_against_random(self) -> float:
        return self.evaluate("win_rate", "--versus", "random")

    def wins_against_first_checkpoint(self) -> float:
        kept = (self.folder / "checkpoints").glob("*.safetensors")
        return self.evaluate("win_rate", "--versus", min(kept, key=lambda path: (len(path.name), path.name)))

    def exploitability(self) -> float:
        lines = [json.loads(line) for line in (self.folder / "metrics.jsonl").read_text().splitlines()]
        logged = [line["exploitability"] for line in lines if line.get("exploitability") is not None]
        if not logged:
            raise Failure("the run logged no exploitability")
        return float(logged[-1])


RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "at least": lambda score, target: score >= target,
    "over": lambda score, target: score > target,
    "at most": lambda score, target: score <= target,
    "under": lambda score, target: score < target,
}


@dataclass
class Goal:
    label: str
    target: float
    relation: str = "at least"
    score: Callable[[Trained], float] = Trained.mean_return
    show: Show = number


@dataclass
class Teacher:
    """A run whose recorded episodes are a task's dataset. Each seed has its own."""

    task: "Task"
    episodes: int


@dataclass
class Task:
    spec: str
    most_steps: float
    goals: list[Goal]
    words: list[str] = field(default_factory=list)
    most_seconds: float = math.inf
    keeps_a_tenth: bool = False
    packages: list[str] = field(default_factory=list)  # of Python, for a Gymnasium environment
    teacher: Teacher | None = None
    model: str | None = None  # one of Gymnasium's, for MuJoCo's C library


def standard(name: str, model: str, target: float) -> Task:
    """The target is the low end of CleanRL's spread, which docs/performance.md cites."""
    goal = Goal(f"{name}, PPO", target, score=lambda trained: trained.evaluate("mean_return", "--episodes", 100))
    return Task("standard/mujoco", 1.01e6, [goal], [f"id={name}"], packages=MUJOCO, model=model)


def memory_chain(core: str, goal: Goal, *words: str) -> Task:
    return Task("memory_chain", 2e6, [goal], [f"core={core}", "length=10", *words])


def greedy(label: str, target: float) -> list[Goal]:
    return [Goal(label, target, score=Trained.greedy_return)]


HOPPER = "id=Hopper-v5 n_step=3 --steps 300k"

CARTPOLE = Task("cartpole", 500e3, [Goal("CartPole, PPO", 475)], ["--steps", "491520"])
POOR_PENDULUM = Task("pendulum", 1e6, [], ["--stop-after", "10"])

TASKS = {
    "cartpole": CARTPOLE,
    "cartpole_ppg": Task("cartpole_ppg", 3e6, [Goal("CartPole, PPG", 475)]),
    "cartpole_pqn": Task("cartpole_pqn", 3e6, [Goal("CartPole, PQN", 475)]),
    "acrobot": Task("acrobot", 1e6, [Goal("Acrobot", -90)]),
    "pendulum": Task("pendulum", 1e6, [Goal("Pendulum", -180)], most_seconds=0.4),
    "memory_mingru": memory_chain("mingru", Goal("Memory chain, MinGRU", 0.9)),
    "memory_gru": memory_chain("gru", Goal("Memory chain, GRU", 0.9)),
    "memory_lstm": memory_chain("lstm", Goal("Memory chain, LSTM", 0.9)),
    # It must fail, so it gets all the steps that are allowed.
    "memory_mlp": memory_chain("mlp", Goal("Memory chain, MLP", 0.15, "under"), "--steps", "1998848"),
    "window": Task("window", 4.1e6, greedy("Memory chain of 30, a window of 32", 0.9)),
    "window_8": Task("window", 4.1e6, [Goal("Memory chain of 30, a window of 8", 0.15, "under")], ["window=8"]),
    "transformer": Task("transformer", 2e6, [Goal("Memory chain of 100, transformer", 0.9)]),
    "minatar_breakout": Task("minatar_breakout", 20e6, [Goal("Image Breakout", 40)]),
    "impala": Task("impala", 1e6, [Goal("Image Breakout, IMPALA", 40)]),
    "plates": Task("plates", 5e6, [Goal("Plates, cooperative", 0.95)]),
    "turf": Task("turf", 5e6, [Goal("Turf, 1,024 agents", 28)]),
    "mappo": Task("agents/mappo", 310e3, [Goal("Orchard, MAPPO: fruit", 5.5, score=Trained.fruit_picked)]),
    "ippo": Task(
        "agents/mappo", 310e3, [Goal("Orchard, IPPO: fruit", 5, "under", Trained.fruit_picked)], ["central=false"]
    ),
    "qmix": Task("agents/qmix", 510e3, greedy("Plates, QMIX", 0.95)),
    "vdn": Task("agents/qmix", 510e3, greedy("Plates, VDN", 0.95), ["mixer=vdn"]),
    # The best policy that sees only its last pull wins 12.375.
    "rl2": Task("rl2", 510e3, [Goal("Bandit, RL2", 13.5, "over")]),
    "connect_four": Task(
        "connect_four",
        30e6,
        [
            Goal("Connect Four, wins against random play", 0.95, "at least", Trained.wins_against_random, share),
            Goal(
                "Connect Four, wins against itself at a tenth",
                0.6,
                "over",
                Trained.wins_against_first_checkpoint,
                share,
            ),
        ],
        keeps_a_tenth=True,
    ),
    "kuhn": Task("kuhn", 10e6, [Goal("Kuhn poker, exploitability", 0.1, "at most", Trained.exploitability)]),
    "sac": Task("sac", 10e3, greedy("Pendulum, sac.lua", -170)),
    "pendulum_sac": Task("pendulum_sac", 10e3, greedy("Pendulum, SAC", -170)),
    "pendulum_td3": Task("pendulum_td3", 20e3, greedy("Pendulum, TD3", -170)),
    "cartpole_dqn": Task("cartpole_dqn", 500e3, greedy("CartPole, DQN", 475)),
    "minatar_dqn": Task("minatar_dqn", 2e6, greedy("Image Breakout, DQN", 10)),
    "memory_dqn": Task("memory_chain_dqn", 2e6, greedy("Memory chain, recurrent DQN", 0.9)),
    "clone": Task("clone", 100, [Goal("CartPole, cloned", 475)], teacher=Teacher(CARTPOLE, 100)),
    "iql": Task("iql", 100, greedy("Pendulum, IQL from poor play", -200), teacher=Teacher(POOR_PENDULUM, 500)),
    "hopper": Task(
        "gym_sac",
        1e6,
        [Goal("Hopper-v5, SAC, best checkpoint", 2000, score=Trained.best_greedy_return)],
        HOPPER.split(),
        packages=MUJOCO,
    ),
    "ppo_hopper": standard("Hopper-v5", "hopper", 2382.86 - 271.74),
    "ppo_walker": standard("Walker2d-v5", "walker2d_v5", 2287.95 - 571.78),
    "ppo_cheetah": standard("HalfCheetah-v5", "half_cheetah", 1442.64 - 46.03),
}
USUAL_TASKS = [name for name, task in TASKS.items() if not task.packages]


@dataclass
class Learning:
    tabula: Tabula
    report: Report
    options: tuple[object, ...]
    rows: list[list[str]] = field(default_factory=list)
    missed: bool = False

    def train(self, task: Task, *words: object) -> tuple[Trained, dict[str, float]]:
        tabula, folder = self.tabula, self.tabula.shell.new_folder()
        if task.packages:
            tabula = replace(tabula, python=install_python(tabula.shell, "mujoco", task.packages, "mujoco"))
        if task.model and tabula.python:
            home, model = mujoco_words(tabula.shell, tabula.python, task.model)
            tabula, words = replace(tabula, mujoco=home), (model, *words)
        words = (f"specs/{task.spec}.lua", *task.words, *words, "--out", folder, *self.options)
        return Trained(tabula, folder, self.options), tabula.command("train", *words)

    def a_tenth(self, task: Task) -> int:
        """Of the run's iterations, rounded up. A run that stops at once records how many there are."""
        folder = self.train(task, "--stop-after", 0)[0].folder
        return math.ceil(int(json.loads((folder / "config.json").read_text())["iterations"]) / 10)

    def record(self, teacher: Teacher, seed: int) -> Path:
        trained = self.train(teacher.task, "--seed", seed)[0]
        dataset = trained.folder / "dataset.safetensors"
        played = trained.evaluate("mean_return", "--episodes", teacher.episodes, "--record", dataset)
        say(f"{teacher.task.spec}, seed {seed}: recorded episodes that score {number(played)}")
        return dataset

    def measure(self, name: str) -> None:
        task = TASKS[name]
        words = ("--checkpoint-every", self.a_tenth(task)) if task.keeps_a_tenth else ()
        scores, times, steps = [], [], 0.0
        for seed in range(1, self.report.runs + 1):
            data = [f"data={self.record(task.teacher, seed)}"] if task.teacher else []
            trained, summary = self.train(task, *words, *data, "--seed", seed)
            scores.append([goal.score(trained) for goal in task.goals])
            times.append(summary["seconds"])
            steps = summary["steps"]
            say(f"{name}, seed {seed}: {', '.join(map(number, scores[-1]))} after {seconds(times[-1])}")

        within = count(task.most_steps) + (f" and {task.most_seconds:g} s" if math.isfinite(task.most_seconds) else "")
        for goal, samples in zip(task.goals, zip(*scores)):
            kept = {
                "score": RELATIONS[goal.relation](statistics.median(samples), goal.target),
                "steps": steps <= task.most_steps,
                "time": statistics.median(times) < task.most_seconds,
            }
            misses = ", ".join(limit for limit, held in kept.items() if not held)
            self.missed |= bool(misses)
            measured = [self.report.cell(list(samples), goal.show), count(steps), self.report.cell(times, seconds)]
            target = f"{goal.relation} {goal.target:.0%}" if goal.show is share else f"{goal.relation} {goal.target:g}"
            self.rows.append([goal.label, *measured, target, within, f"no: {misses}" if misses else "yes"])

    def text(self) -> str:
        heading = ["Task", "Score: median (range)", "Steps", "Training time", "Target", "Within", "Met"]
        return table(heading, self.rows) if self.rows else ""
