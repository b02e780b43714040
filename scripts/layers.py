"""Refuses an include that points the wrong way: app -> ui -> simulator -> core, and upwards within core."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.sources import FOLDERS, ROOT, includes, sources

QT_HEADER = re.compile(r"Q[A-Z]\w*$|Qt\w*(/|$)|q[a-z]+\.h$")


def layers(root: Path) -> list[str]:
    """From the lowest up. core/CMakeLists.txt gives the order within core."""
    listed = re.findall(r"^weir_library\(\S+ ([^\s)]+)", (root / "core/CMakeLists.txt").read_text(), re.MULTILINE)
    return [f"core/{folder}" for folder in listed] + FOLDERS[1:]


def violations(root: Path) -> Iterator[str]:
    order = layers(root)

    def rank(name: str) -> int | None:
        return next((index for index, layer in enumerate(order) if name.startswith(f"{layer}/")), None)

    for path in (path for folder in FOLDERS for path in sources(root, folder)):
        file = str(path.relative_to(root))
        own = rank(file)
        if own is None:
            yield f"{file}: its folder is not in core/CMakeLists.txt"
            continue
        for line, name, quoted in includes(path):
            used = rank(name)
            if used is not None and used > own:
                yield f"{file}:{line}: {order[own]} may not use {order[used]}, which is built on it"
            elif quoted and (".." in name or (used is None and not name.endswith(".moc"))):
                yield f"{file}:{line}: write '{name}' as a path from the top of the checkout"
            elif own < order.index("ui") and QT_HEADER.match(name):
                yield f"{file}:{line}: {order[own]} may not use Qt"


if __name__ == "__main__":
    sys.exit("\n".join(violations(ROOT)) or 0)
