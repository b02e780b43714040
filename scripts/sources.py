"""Finds the project's C++ files and what they include."""

import functools
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["core", "simulator", "ui", "app", "tests"]
INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)')


def sources(root: Path, folder: str) -> list[Path]:
    return sorted(path for path in (root / folder).rglob("*") if path.suffix in (".h", ".cpp"))


@functools.cache
def includes(path: Path) -> list[tuple[int, str, bool]]:
    """The line number and name of each include, and whether the name is in quotes."""
    matches = (INCLUDE.match(line) for line in path.read_text().splitlines())
    return [(number, match[2], match[1] == '"') for number, match in enumerate(matches, 1) if match]
