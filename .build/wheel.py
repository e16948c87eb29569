"""Hatchling's hook for the wheel. It puts the tree that `./build.lua package` makes in tabula_rl/tree."""

from __future__ import annotations

import platform
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.stage = tempfile.TemporaryDirectory(prefix="tabula-wheel-")
        if version == "editable":  # the package then finds the checkout's own program
            subprocess.run(["sh", "build.lua", "prepare"], cwd=self.root, check=True)
            return
        packed = Path(self.stage.name, "tabula.tar.gz")
        subprocess.run(["sh", "build.lua", "package", "-o", packed], cwd=self.root, check=True)
        subprocess.run(["tar", "-xf", packed, "--strip-components=1"], cwd=self.stage.name, check=True)
        build_data["force_include"][f"{self.stage.name}/lib/tabula"] = "tabula_rl/tree"

        # The program needs only the C library, in a version no older than this one.
        library, release = platform.libc_ver()
        system = f"manylinux_{release.replace('.', '_')}" if library == "glibc" else "linux"
        build_data["tag"], build_data["pure_python"] = f"py3-none-{system}_{platform.machine()}", False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()
