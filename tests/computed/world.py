"""A random land model for replay_host, and sums over its own points. NaN is missing here."""

import os
from dataclasses import dataclass
from pathlib import Path

import netCDF4
import numpy as np
from demo_case import BIN, MPIEXEC, DemoCase, write_config
from maps import EARTH_KM2, globe

HOST = Path(os.environ.get("REPLAY_HOST", BIN.parent / "tests" / "replay_host"))
DT = 21600
STEPS_PER_DAY = 86400 // DT
BOUNDS = np.array([0, 0.1, 0.4, 1])
LEVELS = ["gridcell", "landunit", "column", "pft"]
TYPES = 3
# Level, layers, and how often a point lacks a value. LAKE counts on landunits of type 2 alone.
FIELDS = dict(AIR=("gridcell", 1, 0), SOIL=("column", 1, 0.4), LAKE=("column", 1, 0),
              SNOW=("column", 3, 0.5), LEAF=("pft", 1, 0), STEM=("pft", 1, 0.5),
              ROOT=("pft", 3, 0))


@dataclass
class Points:
    """One level. Arrays that change are (step, point)."""
    parent: np.ndarray
    weight: np.ndarray
    active: np.ndarray
    in_cell: np.ndarray
    of: dict  # The cell, and the type on each level down to this one.


class World:
    """Every weight, active flag and value is drawn anew at each step."""

    def __init__(self, seed, steps, rows=4, columns=6, start=0):
        # NumPy keeps this generator's numbers, which the stored restart sets were made from.
        self.random = random = np.random.RandomState(seed)
        self.steps, self.start, self.grid = steps, start, globe(rows, columns)
        self.ids = random.permutation(rows * columns)[:rows * columns * 3 // 4]
        cells = len(self.ids)
        self.landfrac = np.minimum(1, random.uniform(0.05, 1.5, cells))
        self.land_area = 1e6 * EARTH_KM2 * self.grid["area"][self.ids] * self.landfrac
        whole = np.ones((steps, cells))
        self.points = dict(gridcell=Points(None, whole, whole, whole, dict(cell=np.arange(cells))))
        for above, level in zip(LEVELS, LEVELS[1:]):
            self.points[level] = self.children(self.points[above], level)
        self.values = {}
        for name, (level, layers, gaps) in FIELDS.items():
            shape = (steps, layers, len(self.points[level].of["cell"]))
            self.values[name] = np.where(random.uniform(size=shape) < gaps, np.nan,
                                         random.uniform(1, 9, shape))
        self.broken = {}  # For a field, the index of the values that the host gives as NaN.

    def children(self, above, level):
        random, count = self.random, len(above.of["cell"])
        parent = random.permutation(np.repeat(np.arange(count), random.randint(1, 4, count)))
        shape = (self.steps, len(parent))
        weight = random.uniform(size=shape)**3
        weight *= (random.uniform(size=shape) > 0.1) / (weight @ np.eye(count)[parent])[:, parent]
        active = random.uniform(size=shape) > 0.1
        of = {key: values[parent] for key, values in above.of.items()}
        of[level] = 1 + random.permutation(len(parent)) % TYPES
        return Points(parent, weight, active, weight * active * above.in_cell[:, parent], of)

    def write(self, path):
        lists = [[self.start, DT], np.unique(self.grid["yc"]), np.unique(self.grid["xc"]), self.ids,
                 EARTH_KM2 * self.grid["area"][self.ids], self.landfrac]
        for level in LEVELS[1:]:
            lists += [self.points[level].parent, self.points[level].of[level]]
        lists += [(BOUNDS[1:] + BOUNDS[:-1]) / 2, BOUNDS]
        given = {name: np.nan_to_num(values, nan=1e36) for name, values in self.values.items()}
        for name, index in self.broken.items():
            given[name][index] = np.nan
        for step in range(self.steps):
            for level in LEVELS[1:]:
                lists += [self.points[level].weight[step], self.points[level].active[step]]
            lists += [values[step].T for values in given.values()]
        np.concatenate([np.append(float(np.size(part)), part) for part in lists]).tofile(path)
        return path

    def summed(self, name, by=None, of=lambda x: x):
        """Each cell's sum of of(x) times the share of the cell, over the points that have an x.

        The result is (step, layer, type, cell), with one type unless `by` names a level.
        """
        points, values = self.points[FIELDS[name][0]], self.values[name]
        counts = ~np.isnan(values) & (points.of["landunit"] == 2 if name == "LAKE" else True)
        return self.gathered(points, np.where(counts, of(values), 0), by)

    def gathered(self, points, values, by):
        sums = np.zeros((self.steps, values.shape[1], TYPES if by else 1, len(self.ids)))
        np.add.at(sums, (slice(None), slice(None), points.of[by] - 1 if by else 0,
                         points.of["cell"]), values * points.in_cell[:, None])
        return sums

    def share(self, name, by=None):
        return self.summed(name, by, np.ones_like)

    def mean(self, name, by=None):
        return ratio(self.summed(name, by), self.share(name, by))

    def fraction(self, by):
        return self.gathered(self.points[by], np.ones((1, 1, 1)), by)

    def total(self, per_area):
        return per_area @ self.land_area

    def on_land(self, maps):
        """From (..., lat, lon) to (..., cell)."""
        return maps.reshape(*maps.shape[:-2], -1)[..., self.ids]


def ratio(above, below):
    return above / np.where(below == 0, np.nan, below)


def in_records(values, steps):
    """From (step, ...) to (record, step, ...)."""
    return values.reshape(-1, steps, *values.shape[1:])


def tapes(*all_keys, define=None):
    """Each tape is a dictionary of keys without their hist_."""
    config = dict(hist_empty_htapes=True) | (dict(hist_define=define) if define else {})
    for number, keys in enumerate(all_keys, 1):
        for key, value in (dict(ndens=1, mfilt=99) | keys).items():
            config[f"hist_fincl{number}" if key == "fincl" else f"hist_{key}({number})"] = value
    return config


def read(folder, tape, field=None):
    """The variables of a tape's only file. A NaN in the file becomes Inf."""
    (path,) = folder.glob(f"*.h{tape - 1}.{field + '.' if field else ''}*.nc")
    with netCDF4.Dataset(path) as file:
        stored = {name: v[...] for name, v in file.variables.items() if v.dtype.kind in "if"}
    return {name: np.ma.filled(np.ma.where(np.isnan(values), np.inf, values), np.nan)
            for name, values in stored.items()}


class WorldCase(DemoCase):
    def replay(self, *jobs, status=0):
        """Each job is a world, a folder, a configuration, its ranks and its last step."""
        words = []
        for number, (world, folder, config, ranks, last_step) in enumerate(jobs):
            (self.scratch / folder).mkdir(exist_ok=True)
            config = dict(output_dir=folder) | config
            words += [world.write(self.scratch / f"world{number}"),
                      write_config(self.scratch / f"job{number}.yaml", config), ranks, last_step]
        most = max(job[3] for job in jobs)
        return self.run_command([*([MPIEXEC, "-n", most] if most > 1 else []), HOST, *words],
                                status=status)

    def run_world(self, world, config, folder="run", **options):
        self.log = self.replay((world, folder, config, 1, world.steps), **options).stderr
        return self.scratch / folder

    def assert_close(self, written, expected, name=""):
        """Axes of length 1 do not count."""
        written, expected = np.squeeze(written), np.squeeze(expected)
        self.assertEqual(written.shape, expected.shape, name)
        np.testing.assert_allclose(written, expected, 1e-11,
                                   1e-12 * np.nan_to_num(abs(expected), posinf=0).max(), True, name)
