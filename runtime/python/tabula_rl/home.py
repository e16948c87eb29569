"""Finds Tabula's program, and tells it of what this Python has installed."""

from __future__ import annotations

import glob
import importlib.util
import os
import signal
import sys

PACKAGE = os.path.dirname(os.path.abspath(__file__))

# A wheel has the installed tree inside the package. In a checkout or an installed tree, the package is inside that.
ROOT = f"{PACKAGE}/tree" if os.path.isdir(f"{PACKAGE}/tree") else os.path.normpath(f"{PACKAGE}/../../..")
PROGRAM = f"{ROOT}/build/bin/tabula"


def folders_of(package: str) -> list[str]:
    spec = importlib.util.find_spec(package)
    return list(spec.submodule_search_locations or []) if spec else []


def variables() -> dict[str, str]:
    """The program's environment variables. Those that the user has set win."""
    found = {"TABULA_PYTHON": sys.executable}
    nvrtc = [
        path for folder in folders_of("nvidia") for path in glob.glob(f"{glob.escape(folder)}/*/lib/libnvrtc.so.*")
    ]
    if nvrtc and not os.environ.get("CUDA_HOME"):
        found["TABULA_NVRTC"] = max(nvrtc, key=os.path.basename)
    for folder in folders_of("mujoco"):
        found["MUJOCO_HOME"] = folder
    return found | dict(os.environ)


def main() -> None:
    """The `tabula` command of a wheel."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(PROGRAM, ["tabula", *sys.argv[1:]], variables())
