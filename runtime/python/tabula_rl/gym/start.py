"""The program that a worker is started with. codegen/env/gym/gym.c appends a call of `start`, with the text of this
package's other modules and of the user's. So a binary needs none of their files."""

from __future__ import annotations

import faulthandler
import importlib
import importlib.machinery
import importlib.util
import io
import json
import linecache
import os
import sys
import types
from collections.abc import Sequence

OWN_FOLDER, PACKAGE = "/<tabula>", "_tabula_gym"


class CarriedLoader(importlib.machinery.SourceFileLoader):
    """A module keeps its path, so that it finds the data that lie beside it."""

    def __init__(self, name: str, path: str, source: bytes) -> None:
        super().__init__(name, path)
        self.source = source

    def get_code(self, fullname: str) -> types.CodeType:
        lines = importlib.util.decode_source(self.source).splitlines(keepends=True)
        linecache.cache[self.path] = (len(self.source), None, lines, self.path)
        return compile(self.source, self.path, "exec", dont_inherit=True)


class CarriedFinder:
    """Takes these sources, by path, in place of whatever is at those paths now."""

    def __init__(self, sources: dict[str, bytes]) -> None:
        self.sources = sources

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        folders = [OWN_FOLDER, *sys.path] if path is None else path
        stems = [os.path.abspath(os.path.join(folder, name.rpartition(".")[2])) for folder in folders]
        for file in (stem + end for stem in stems for end in ("/__init__.py", ".py")):
            if file in self.sources:
                loader = CarriedLoader(name, file, self.sources[file])
                return importlib.util.spec_from_file_location(name, file, loader=loader)
        portions = [stem for stem in stems if any(file.startswith(stem + "/") for file in self.sources)]
        if not portions or importlib.machinery.PathFinder.find_spec(name, path):
            return None
        namespace = importlib.machinery.ModuleSpec(name, None)  # a package with no __init__.py, whose folder is gone
        namespace.submodule_search_locations = portions
        return namespace


def sources_in(folder: str, modules: bytes) -> dict[str, bytes]:
    """From the JSON that codegen/env/gym/modules.h describes."""
    texts = json.loads(modules).items()
    return {os.path.abspath(os.path.join(folder, name)): "".join(lines).encode() for name, lines in texts}


def start(own: bytes, folder: bytes, users: bytes) -> None:
    """runtime/envs/gym/python.h says how it is run, and how it replies."""
    socket, memory, crash = (int(argument) for argument in sys.argv[-3:])
    del sys.argv[1:]

    # Workers share stderr and tend to say the same thing at once, so each line goes out in one write. A crash's stack
    # is written a word at a time, so it goes to a file that the trainer shows.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(line_buffering=True, write_through=False)
    faulthandler.enable(crash, all_threads=False)
    os.register_at_fork(after_in_child=faulthandler.enable)

    try:
        importlib.import_module("gymnasium")
    except ImportError as missing:
        advice = "install it with `pip install gymnasium`, or name another Python in TABULA_PYTHON"
        os.write(socket, f"-{sys.executable} cannot import gymnasium ({missing}): {advice}".encode(errors="replace"))
        return

    sources = sources_in(f"{OWN_FOLDER}/{PACKAGE}", own) | sources_in(os.fsdecode(folder), users)
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), CarriedFinder(sources))
    importlib.import_module(f"{PACKAGE}.worker").serve(socket, memory)
