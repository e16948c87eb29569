"""What `train` and `sweep` give: their folders, read as Python's values."""

from __future__ import annotations

import functools
import html
import json
import math
import os
import pathlib
import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import command
from .command import Error, Json, Path


def records_in(path: pathlib.Path) -> list[Json]:
    """A last line that is still being written is left out. Editors may have added marks and blank lines."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
    records, decoder, at = [], json.JSONDecoder(), 0
    while (at := text.find("{", at)) >= 0:
        try:
            record, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            if "\n" not in text[at:]:
                break
            raise Error(f"{path}, line {error.lineno}: {error.msg}") from None
        records.append(record)
    return records


class Folder:
    """It can stand for its path, and a notebook shows it as its charts."""

    def __init__(self, folder: Path, result: Json | None = None) -> None:
        self.folder = pathlib.Path(folder).absolute()
        self.result = result or {}

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({os.fspath(self)!r})"

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory(prefix="tabula-") as scratch:
            command.run(["report", os.fspath(self), f"--out={scratch}/report.html"])
            page = html.escape(pathlib.Path(scratch, "report.html").read_text(encoding="utf-8"))
        return f'<iframe sandbox="allow-scripts" style="width: 100%; height: 40em; border: 0" srcdoc="{page}"></iframe>'


class Run(Folder):
    """A run folder. `result` has the keys of `train --json`, if this process trained it."""

    @functools.cached_property
    def metrics(self) -> dict[str, NDArray[Any]]:
        """Each metric's value on every line of the log, with NaN where it had none."""
        lines = records_in(self.folder / "metrics.jsonl")
        names = dict.fromkeys(name for line in lines for name in line)
        return {
            name: np.array([math.nan if line.get(name) is None else line[name] for line in lines]) for name in names
        }

    @property
    def config(self) -> Json:
        return records_in(self.folder / "config.json")[0]


class Sweep(Folder):
    """A sweep's folder. `result` has the keys of `sweep --json`."""

    @property
    def trials(self) -> list[Json]:
        return records_in(self.folder / "trials.jsonl")

    @property
    def best(self) -> Run:
        if not self.result:
            raise Error("only what `sweep` gives knows its best trial: call that with this folder as `out`, and resume")
        if not self.result.get("best"):
            raise Error(f"{self.folder} has no best trial")
        return Run(self.folder / self.result["best"]["run"])
