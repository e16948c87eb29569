"""The program that a worker is started with. codegen/gym/gym.c appends a call of `start`, with the text of this
package's other modules and of the user's. So a binary needs none of their files."""

from __future__ import annotations

import faulthandler
import importlib
import importlib.machinery
import importlib.util
import io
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


def start(own: dict[bytes, bytes], folder: bytes, users: dict[bytes, bytes]) -> None:
    """The user's modules are named from their folder. runtime/gym/python.h has the rest."""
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

    sources = {f"{OWN_FOLDER}/{PACKAGE}/{name.decode()}": text for name, text in own.items()}
    sources |= {os.path.abspath(os.fsdecode(os.path.join(folder, name))): text for name, text in users.items()}
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), CarriedFinder(sources))
    importlib.import_module(f"{PACKAGE}.worker").serve(socket, memory)
