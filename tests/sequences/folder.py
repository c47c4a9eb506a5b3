"""What a folder holds, as read by netCDF4 and none of landio."""
import os
import re
from dataclasses import dataclass
from functools import lru_cache

import netCDF4

NAME = re.compile(r"(\w+)\.elm\.(r|rh|h)(\d*)(?:\.WATER\w*)?\.2000-[-\d]+\.nc")
ASIDE = re.compile(r"(\w+)\.elm\.(previous\.\d+|waiting\.\d+|aside\.tmp)/.*")
LEFTOVER = re.compile(r".*\.(tmp|lock|names|locktest\..*)")


def stamp_of(step):
    return f"2000-01-{1 + step // 24:02}-{step % 24 * 3600:05}"


def set_name(case, step):
    return f"{case}.elm.r.{stamp_of(step)}.nc"


@dataclass
class Restart:
    job: int
    step: int
    state: list  # (water, carbon) of each cell.
    members: dict  # The header's checksum of each .rhN. file, by name.

    @property
    def end(self):
        return self.step


@dataclass(frozen=True)
class Record:
    job: int  # The one that made its file.
    begin: int
    end: int
    field: str
    water: tuple  # The two cells of each part of the day.


@lru_cache(maxsize=1000)
def parse(kind, contents):
    # NetCDF-C may read a little past the end of a small file.
    with netCDF4.Dataset("memory", memory=contents + bytes(4096)) as file:
        file.set_auto_maskandscale(False)
        if kind == "rh":
            return file.landio_header_checksum

        def values(name):
            return file[name][...].tolist() if name in file.variables else [None, None]

        if kind == "h":
            field = "WATER" if "WATER" in file.variables else "WATER_max"
            # A record has no nstep in the instant between its creation and its hiding.
            return [Record(file.job, round(24 * bounds[0]), end, field, tuple(water.flat))
                    for end, bounds, water in zip(values("nstep"), values("time_bounds"),
                                                  file[field][...])
                    if end != -9999]
        day, second = values("timemgr_rst_curr_ymd") % 100, values("timemgr_rst_curr_tod")
        members = re.findall(r"\d+ (\w+) (.+)", getattr(file, "landio_history_restarts", ""))
        return Restart(file.job, 24 * (day - 1) + second // 3600,
                       list(zip(values("WATER"), values("CARBON"))),
                       {name: checksum for checksum, name in members})


@lru_cache(maxsize=1000)
def own_name(name, contents):
    """Of a file under its final name, which ends with the time of its last record."""
    with netCDF4.Dataset("memory", memory=contents + bytes(4096)) as file:
        day, minute = divmod(round(1440 * float(file["time"][-1])), 1440)
        assert name.endswith(f"200001{1 + day:02}{minute // 60:02}{minute % 60:02}.nc"), name
        return file.landio_name


class Folder:
    """Paths are relative, and those of archived files have a folder. A file under its final name
    goes by landio's."""

    def __init__(self, root):
        self.files, self.restarts, self.history, self.buffers, self.pointers = {}, {}, {}, {}, {}
        self.set_aside = []  # Each as (name, what it holds).
        self.final_paths = {}
        for folder, _, names in os.walk(root):
            for name in sorted(names):
                if not LEFTOVER.fullmatch(name):
                    with open(f"{folder}/{name}", "rb") as file:
                        self.add(file.name[len(str(root)) + 1:], name, file.read())

    def add(self, path, name, contents):
        if path.startswith("final"):
            name = own_name(name, contents)
            self.final_paths[name], path = path, name
            assert self.files.get(path, contents) == contents, f"there are two of {path}"
        self.files[path] = contents
        match = NAME.fullmatch(name)
        if ASIDE.fullmatch(path):
            self.set_aside += [(name, parse(match[2], contents))] if match else []
        elif match:
            kind = match[2]
            {"r": self.restarts, "rh": self.buffers, "h": self.history}[kind][path] = \
                parse(kind, contents)
        elif name.startswith("named"):
            self.restarts[path] = parse("r", contents)
        elif "pointer" in path and "/" not in path:
            self.pointers[path] = contents.decode().strip()

    def sets(self, case):
        return {path: found for path, found in self.restarts.items() if path.startswith(case + ".")}

    def records(self, case, tape=""):
        """With the name of each one's file."""
        return [(path, record) for path, records in self.history.items() for record in records
                if os.path.basename(path).startswith(f"{case}.elm.h{tape}")]

    def results(self, case):
        """Each record and set of the case, wherever it is, with the name of its file."""
        found = [(os.path.basename(path), each) for kind in (self.history, self.restarts)
                 for path, each in kind.items()] + self.set_aside
        return [(name, result) for name, each in found if name.startswith(case + ".")
                and not isinstance(each, str)
                for result in (each if isinstance(each, list) else [each])]

    def checkpoint(self, case):
        """The set that the case's pointer names, also if another case has pushed that aside."""
        for pointer, target in sorted(self.pointers.items(), reverse=True):
            if ".2000-" not in pointer and target.startswith(case + "."):
                return self.restarts.get(target)
        return None
