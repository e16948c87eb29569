"""`train`, `sweep` and `evaluate`: each runs the command of its name, and follows its log."""

from __future__ import annotations

import contextlib
import json
import pathlib
import secrets
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import command, given
from .command import Error, Json, Path
from .runs import Run, Sweep


def folder_for(spec: Path, out: Path | None, options: Mapping[str, Any]) -> Path:
    """A new one has a random ending, since several runs may start in one second."""
    if not out and options.get("resume"):
        raise Error("resume=True needs `out`, the folder to go on in")
    return out or f"runs/{pathlib.Path(spec).stem}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"


@contextlib.contextmanager
def progress_bar(wanted: bool | None, unit: str) -> Iterator[Any]:
    """Gives None if there is to be none."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules if wanted is None else wanted):
        yield None
        return
    with warnings.catch_warnings(action="ignore"):  # that a notebook without widgets gets a bar of text
        from tqdm.auto import tqdm
    with tqdm(unit=unit, unit_scale=unit == "step") as bar:
        yield bar


def follow(words: list[str], log: pathlib.Path, bar: Any, see: Callable[[Json], None] | None) -> Json:
    """Runs a command, and shows `see` each line of its log."""
    offset = 0

    def watch() -> None:
        nonlocal offset
        if not see or not log.exists():
            return
        with log.open("rb") as file:
            file.seek(offset)
            lines, newline, _ = file.read().rpartition(b"\n")
        offset += len(lines) + len(newline)
        for line in lines.splitlines():
            if line.startswith(b"{"):
                see(json.loads(line))

    return command.run(words, watch, None if bar is None else lambda text: bar.write(text, sys.stderr, end=""))


def train(
    spec: Path,
    *,
    env: given.Env | None = None,
    settings: Mapping[str, Any] | None = None,
    steps: float | None = None,
    seed: int | None = None,
    out: Path | None = None,
    on_metrics: Callable[[dict[str, float]], object] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Run:
    """Trains a spec, which is a Lua file or the name of a shipped one.

    `env` replaces the spec's environment: an id, a C header, or a function that makes one. `settings` override the
    spec's. `on_metrics` is given each new line of the log, without the metrics that have no value. Any other option
    is one of `tabula train`, as in resume=True or stop_after=10.

    Ctrl-C, or an exception in `on_metrics`, saves the run and is then raised.
    """
    if "seeds" in options:
        raise Error("several seeds are a sweep: use tabula_rl.sweep(spec, seeds=...)")
    run = Run(folder_for(spec, out, options))
    config: Json = {}

    def see(line: Json) -> None:
        if not config:
            config.update(run.config)
        if line["iteration"] <= (config.get("resumes") or [{"iteration": 0}])[-1]["iteration"]:
            return
        if bar is not None:
            bar.total = config["steps"]
            if line.get("mean_return") is not None:
                bar.set_postfix_str(f"return {line['mean_return']:.4g}", refresh=False)
            bar.update(line["steps"] - bar.n)
        if on_metrics:
            on_metrics({name: value for name, value in line.items() if value is not None})

    with given.option_for(env) as option, progress_bar(progress, "step") as bar:
        words = command.words_of(settings, {"env": option, "steps": steps, "seed": seed, "out": run} | options)
        wanted = see if on_metrics or bar is not None else None
        run.result = follow(["train", command.operand(spec), *words], run.folder / "metrics.jsonl", bar, wanted)
    return run


def sweep(
    spec: Path,
    *,
    env: given.Env | None = None,
    settings: Mapping[str, Any] | None = None,
    trials: int | None = None,
    steps: float | None = None,
    seed: int | None = None,
    out: Path | None = None,
    on_trial: Callable[[Json], object] | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Sweep:
    """Searches the settings in a spec's `sweep` table, or with `seeds=[1, 2, 3]` trains each of those.

    `on_trial` is given the record of each trial that has ended. The rest are as for `train`, and any other option is
    one of `tabula sweep`.
    """
    if "on_metrics" in options:
        raise Error("a sweep takes `on_trial`, and not `on_metrics`")
    study = Sweep(folder_for(spec, out, options))
    earlier = {trial["trial"] for trial in study.trials} if (study.folder / "trials.jsonl").exists() else set()

    def see(trial: Json) -> None:
        if bar is not None:
            bar.total = trials
            bar.update()
        if on_trial and trial["trial"] not in earlier:
            on_trial(trial)

    with given.option_for(env) as option, progress_bar(progress, "trial") as bar:
        chosen = {"env": option, "trials": trials, "steps": steps, "seed": seed, "out": study} | options
        words = ["train" if "seeds" in options else "sweep", command.operand(spec), *command.words_of(settings, chosen)]
        study.result = follow(words, study.folder / "trials.jsonl", bar, see)
    return study


def evaluate(
    run: Path,
    *,
    episodes: int | None = None,
    greedy: bool = False,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Json:
    """Plays fresh episodes from a run or a checkpoint, and gives the keys of `tabula eval --json`."""
    if callable(options.get("env")):
        raise Error(
            "`evaluate` plays the run's own environment, or a C header; for any other, use `load` and `predict`"
        )
    words = command.words_of(settings, {"episodes": episodes, "greedy": greedy, "seed": seed} | options)
    return command.run(["eval", command.operand(run), *words])
