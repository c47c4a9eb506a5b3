"""Runs landio-demo in scratch folders, and compares its files with an independent reader."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("LANDIO_BIN", SOURCE / "build" / "bin"))
MPIEXEC = os.environ.get("LANDIO_MPIEXEC", "mpiexec")
TIME_LIMIT = 240


def real_input(name):
    """A file of LANDIO_DATA_DIR. Skips the test if there is no such folder."""
    folder = os.environ.get("LANDIO_DATA_DIR")
    if not folder:
        raise unittest.SkipTest("LANDIO_DATA_DIR does not name ELM's real inputs")
    return Path(folder, name)


def write_domain(path, rows=6, columns=8):
    """A global grid in CIME's layout, two thirds of it land."""
    lon, lat = np.meshgrid(
        np.arange(columns) * 360 / columns, (np.arange(rows) + 0.5) * 180 / rows - 90
    )
    mask = (np.arange(rows * columns).reshape(rows, columns) % 3 != 2).astype("i4")
    area = np.cos(np.radians(lat)) * 2 * np.pi**2 / lat.size
    with netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("nj", rows)
        file.createDimension("ni", columns)
        for name, values in dict(xc=lon, yc=lat, mask=mask, frac=1.0 * mask, area=area).items():
            file.createVariable(name, values.dtype, ("nj", "ni"))[:] = values
        file["area"].units = "radian2"
    return path


def write_mesh(path, rows=6, columns=8):
    """The same cells as one unstructured row, with their corners."""
    cells = read_variables(write_domain(path, rows, columns))
    with netCDF4.Dataset(path, "w", format="NETCDF3_CLASSIC") as file:
        for name, size in ("nj", 1), ("ni", rows * columns), ("nv", 4):
            file.createDimension(name, size)
        for name, values in cells.items():
            file.createVariable(name, values.dtype, ("nj", "ni"))[:] = values.reshape(1, -1)
        for axis, reach in ("x", np.array([-1, 1, 1, -1]) * 180 / columns), (
                "y", np.array([-1, -1, 1, 1]) * 90 / rows):
            corners = cells[axis + "c"].reshape(1, -1, 1) + reach
            file.createVariable(axis + "v", "f8", ("nj", "ni", "nv"))[:] = corners
    return path


def write_config(path, config):
    path.write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in config.items()))
    return path


def demo_command(*arguments, ranks=None):
    """Without `ranks`, the demo runs with no launcher."""
    launcher = [MPIEXEC, "-n", ranks] if ranks else []
    return [str(word) for word in (*launcher, BIN / "landio-demo", *arguments)]


def read_variables(path):
    """Every variable's stored values, with no masking or scaling."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        file.set_auto_chartostring(False)
        return {name: np.asarray(variable[...]) for name, variable in file.variables.items()}


def differing_variables(first, second):
    """The names that only one file has, or whose type, shape or bits differ."""
    one, other = (
        {name: (v.dtype, v.shape, v.tobytes()) for name, v in read_variables(path).items()}
        for path in (first, second)
    )
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))


def names_in(folder, pattern):
    return sorted(path.name for path in folder.glob(pattern))


class DemoCase(unittest.TestCase):
    """Gives each test the empty folder `self.scratch`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="landio-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def run_command(self, command, folder=None, status=0, environment=None):
        """Checks the exit status. Wall-clock stamps are fixed, so that files can be compared."""
        result = subprocess.run(
            [str(word) for word in command],
            cwd=folder or self.scratch,
            env={**os.environ, "SOURCE_DATE_EPOCH": "1000000000", **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIME_LIMIT,
        )
        self.assertEqual(result.returncode, status, f"{command}\n{result.stdout}{result.stderr}")
        return result

    def run_demo(self, folder, config, *arguments, ranks=1, **options):
        """Runs in `folder`, which is made if need be, with the dictionary `config` as its YAML."""
        folder.mkdir(exist_ok=True)
        write_config(folder / "land.yaml", config)
        return self.run_command(
            demo_command("land.yaml", *arguments, ranks=ranks), folder, **options
        )

    def assert_same_file(self, first, second):
        self.assertEqual(differing_variables(first, second), [], f"{first} against {second}")

    def assert_same_files(self, first, second, pattern):
        """Both folders hold the same files that match `pattern`, and at least one."""
        names = names_in(first, pattern)
        self.assertTrue(names, f"{first} holds no {pattern}")
        self.assertEqual(names, names_in(second, pattern))
        for name in names:
            self.assert_same_file(first / name, second / name)
