#!/usr/bin/python3
"""Checks that each folder includes only the folders and outside libraries that it may use.

Takes C and C++ files, named from the top of the repository. tools, bench and tests may use all.
"""

import re
import sys
from pathlib import Path

# Each folder may include itself, the folders beside it, and whatever those may include.
USES: dict[str, list[str]] = {
    "core": [],
    "config": ["core"],
    "decomp": ["core"],
    "pio_bridge": ["decomp"],
    "model": ["pio_bridge", "config"],
    "restart": ["model"],
    "history": ["model"],
    "recorder": ["history", "restart"],
    "api": ["recorder"],
    "examples": [],
}

# The only folders, of those above, that may include headers whose names begin so.
OUTSIDE_LIBRARIES: dict[str, set[str]] = {
    "netcdf": {"pio_bridge"},
    "pnetcdf": {"pio_bridge"},
    "libdeflate": {"pio_bridge"},
    "isa-l": {"pio_bridge"},
    "yaml-cpp/": {"config", "examples"},
    "mpi.h": {"core", "decomp", "examples"},
    "fmt/core.h": set(),  # Deprecated in fmt 12, where it lacks fmt::format.
    "CLI/": {"examples"},
    "gtest/": set(),
    "gmock/": set(),
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def reachable(folder: str) -> set[str]:
    return {folder}.union(*(reachable(used) for used in USES[folder]))


def may_include(source: Path, header: str) -> bool:
    folder = source.parts[0]
    if header.startswith(".."):
        return False
    for prefix, users in OUTSIDE_LIBRARIES.items():
        if header.startswith(prefix):
            return folder in users
    for owner in ("core", "api"):
        if Path(owner, "include", header).is_file():
            return folder == "examples" or owner in reachable(folder)
    if not Path(header).is_file():
        return True
    installed = source.parts[1] == "include"
    return not installed and Path(header).parts[0] in reachable(folder)


def findings(source: Path) -> list[str]:
    lines = source.read_text(encoding="utf-8").splitlines()
    return [
        f"{source}:{number}: {source.parent} may not include {match[1]}"
        for number, line in enumerate(lines, start=1)
        if (match := INCLUDE.match(line)) and not may_include(source, match[1])
    ]


def main() -> int:
    sources = [path for path in map(Path, sys.argv[1:]) if path.parts[0] in USES]
    found = [finding for source in sources for finding in findings(source)]
    for finding in found:
        print(finding, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
