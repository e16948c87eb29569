"""Turns the `env` of `train` and `sweep` into the command's --env."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import io
import linecache
import marshal
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import cloudpickle

from . import home
from .command import Error, Path

Env = Path | Callable[..., Any]

# Pickled code is bytecode, which another version of Python could not run.
MODULE = """\
# The environment that tabula_rl was given, and the ids that it may need.
import importlib, linecache, pickle, sys

import gymnasium

sys.path[:0] = {folders!r}
linecache.cache.update({cells!r})
if sys.version_info[:2] != {version!r}:
    raise ImportError("this environment was pickled by Python %d.%d; name one in TABULA_PYTHON" % {version!r})
env, specs = pickle.loads({pickled!r})
for spec in specs:
    if isinstance(spec.entry_point, str):
        importlib.import_module(spec.entry_point.partition(":")[0])
gymnasium.registry.update({{spec.id: spec for spec in specs}})
"""


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Unlike cloudpickle's own, it keeps the file of each piece of code, for tracebacks; and it gives a class no random
    id, so that a resumed run finds its environment unchanged."""

    def reducer_override(self, thing: Any) -> Any:
        if inspect.iscode(thing):
            return marshal.loads, (marshal.dumps(thing, 2),)  # later versions depend on counts of references
        reduced = super().reducer_override(thing)
        if not inspect.isclass(thing) or reduced is NotImplemented:
            return reduced
        make, arguments, *rest = reduced
        return (
            make,
            tuple(None if isinstance(x, str) and re.fullmatch("[0-9a-f]{32}", x) else x for x in arguments),
            *rest,
        )


def pickle_of(thing: object) -> bytes:
    try:
        Pickler(stream := io.BytesIO()).dump(thing)
    except Exception as error:
        raise Error(f"`env` cannot be sent to the workers ({error}); make what it uses inside it") from error
    return stream.getvalue()


def users_folders() -> list[str]:
    """Those that a new Python would not look in."""
    own = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
    folders = [os.path.abspath(folder) for folder in sys.path if isinstance(folder, str)]
    return [folder for folder in dict.fromkeys(folders) if not folder.startswith(own) or folder == os.getcwd()]


@functools.cache
def usual_specs() -> str:
    """What a worker's registry holds at first, as a line for each id."""
    code = "import gymnasium; print(*map(ascii, gymnasium.registry.values()), sep='\\n')"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False).stdout


def portable(spec: Any) -> Any:
    """A worker's __main__ is not ours."""
    spec = copy.copy(spec)
    for field in ("entry_point", "vector_entry_point"):
        if str(name := getattr(spec, field)).startswith("__main__:"):
            setattr(spec, field, sys.modules["gymnasium"].envs.registration.load_env_creator(name))
    return spec


def specs_named_in(env: Env) -> list[Any]:
    """Those that this process has registered or changed."""
    text, registry = pickle_of(env), getattr(sys.modules.get("gymnasium"), "registry", {})
    named = [spec for spec in registry.values() if spec.name.encode() in text]
    return [portable(spec) for spec in named if f"{spec!a}\n" not in usual_specs() and not is_retired(spec)]


def is_retired(spec: Any) -> bool:
    """Gymnasium keeps some old ids, whose functions only say so."""
    return inspect.isfunction(spec.entry_point) and spec.entry_point.__module__ == "gymnasium.envs"


def module_for(env: Env) -> str:
    if not isinstance(env, str) and not callable(env):
        raise Error(f"`env` must be an id, or a function that makes an environment, as in env=lambda: ...; not {env!r}")
    pickled = pickle_of((env, specs_named_in(env)))
    # A notebook's cells are in no file, so a traceback would lack their lines.
    cells = {
        name: entry
        for name, entry in list(linecache.cache.items())
        if len(entry) == 4 and entry[1] is None and name.encode(errors="replace") in pickled
    }
    return MODULE.format(folders=users_folders(), cells=cells, version=tuple(sys.version_info[:2]), pickled=pickled)


@contextlib.contextmanager
def option_for(env: Env | None) -> Iterator[str | None]:
    name = os.fspath(env) if isinstance(env, (str, os.PathLike)) else ""
    if env is None or name.endswith((".h", ".py")) or name.startswith(("mujoco:", "puffer:")):
        yield name or None
    elif f"{name}.h" in os.listdir(f"{home.ROOT}/specs/envs"):
        yield f"{home.ROOT}/specs/envs/{name}.h"
    elif name and ":" not in name and not specs_named_in(name):
        yield f"gym:{name}"
    else:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="tabula-", suffix=".py") as file:
            file.write(module_for(name or env))
            file.flush()
            yield file.name
