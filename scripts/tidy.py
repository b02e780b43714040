"""Runs clang-tidy on every unit of the build, or on those that use the paths given. Clean results are cached."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from scripts.local_broker import CACHE
from scripts.sources import FOLDERS, ROOT, includes, sources

BUILD = ROOT / "build/release"
CLEAN = CACHE / "tidy"
CONFIG = ROOT / ".clang-tidy"
GCC_ONLY = re.compile(r"-Winvalid-pch|-fpch-.*|-mno-direct-extern-access")


@dataclass
class Unit:
    file: Path
    command: list[str]
    reads: set[Path]

    def fingerprint(self) -> str:
        """Equal in every checkout. The command names the environment, and so the tools and the libraries."""
        texts = [path.read_text() for path in [CONFIG, Path(__file__), *sorted(self.reads)]]
        return hashlib.sha256("\0".join([*self.command, *texts]).replace(str(ROOT), "").encode()).hexdigest()


def files_read_by(file: Path) -> set[Path]:
    found = {file}
    waiting = [file]
    while waiting:
        named = {ROOT / name for _, name, _ in includes(waiting.pop())}
        new = {path for path in named - found if path.is_file()}
        found |= new
        waiting += new
    return found


def clang_command(gcc_command: str) -> list[str]:
    """Drops the input, the output and the precompiled header, which Clang cannot read."""
    kept = []
    words = iter(shlex.split(gcc_command))
    for word in words:
        if word in ("-o", "-c", "-include"):
            next(words)
        elif not GCC_ONLY.fullmatch(word):
            kept.append(word)
    # The environment's GCC searches its headers unasked.
    return [*kept, "-isystem", f"{os.environ['CMAKE_PREFIX_PATH']}/include", "-Wno-error"]


def units() -> list[Unit]:
    """The longest first, so that no core is left waiting at the end."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    written = [entry for entry in entries if not re.search(r"_autogen/|/cmake_pch\.|/qrc_", entry["file"])]
    found = [Unit(Path(e["file"]), clang_command(e["command"]), files_read_by(Path(e["file"]))) for e in written]
    return sorted(found, key=lambda unit: -len(unit.reads))


def check(unit: Unit) -> bool:
    mark = CLEAN / unit.fingerprint()
    if mark.exists():
        return True
    # Units that join several sources include them as headers.
    own_files = f"^{re.escape(str(ROOT))}/({'|'.join(FOLDERS)})/"
    options = ["--quiet", f"--config-file={CONFIG}", f"--header-filter={own_files}", "--exclude-header-filter=^$"]
    database = [{"directory": str(BUILD), "file": str(unit.file), "arguments": [*unit.command, "-c", str(unit.file)]}]
    folder = BUILD / "tidy" / hashlib.sha256(bytes(unit.file)).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(database))
    command = ["clang-tidy", *options, "-p", str(folder), str(unit.file)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode:
        print(result.stdout, end="", flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    chosen = units()
    reached = {path for unit in chosen for path in unit.reads}
    unbuilt = [path for folder in FOLDERS for path in sources(ROOT, folder) if path.suffix == ".cpp"]
    unbuilt = [path for path in unbuilt if path not in reached]
    if wanted := [Path(word).resolve() for word in sys.argv[1:]]:
        own = [(unit, [path for path in unit.reads if path.suffix == ".cpp"]) for unit in chosen]
        chosen = [unit for unit, paths in own if any(p.is_relative_to(w) for p in paths for w in wanted)]
    elif unbuilt:
        sys.exit("\n".join(f"{path.relative_to(ROOT)}: no target builds it" for path in unbuilt))
    CLEAN.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, chosen))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
