"""Finds the user's own modules, for the run folder."""

from __future__ import annotations

import ast
import os
import sys
import types
from collections.abc import Iterator


def imported_by(path: str, folder: str) -> Iterator[str]:
    """The files in the folder that a module's import statements may name, even those that have not yet run."""
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except (OSError, SyntaxError, ValueError):
        return  # it is not Python's text, or else whatever imports it will say so
    for node in ast.walk(tree):
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        level, package = (node.level, node.module) if isinstance(node, ast.ImportFrom) else (0, None)
        for alias in node.names:
            stem = os.path.normpath(os.path.join(path, *[".."] * level)) if level else folder
            for word in f"{package or ''}.{alias.name}".strip(".").split("."):
                stem = os.path.join(stem, word)
                yield from filter(os.path.isfile, (f"{stem}.py", f"{stem}/__init__.py"))


def users_modules(folder: str) -> list[str]:
    """The files of the modules that were not installed with Python or a package, and that are loaded or may yet be."""
    library, paths = os.path.dirname(os.__file__) + os.sep, []
    for name, module in list(sys.modules.items()):
        path = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
        if not isinstance(path, str) or name.partition(".")[0] == __package__:
            continue
        if not path.startswith(library) and "-packages/" not in path:
            paths.append(os.path.abspath(path))
    for path in paths:
        if path.startswith(os.path.join(folder, "")):
            paths += set(imported_by(path, folder)).difference(paths)
    return sorted(path for path in set(paths) if path.isprintable())
