"""Makes and reads NetCDF files with netCDF4, in a folder of each test's own."""
import os
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np

FORMATS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC",
           "NETCDF4"]


def attributes(owner):
    return [(name, np.asarray(owner.getncattr(name)).dtype.kind,
             np.asarray(owner.getncattr(name)).tobytes()) for name in owner.ncattrs()]


def contents(path, records=None):
    """All that a file says, in its order, with values as bytes."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        return {
            "dimensions": [(d.name, d.isunlimited(),
                            records if d.isunlimited() and records is not None else len(d))
                           for d in file.dimensions.values()],
            "attributes": attributes(file),
            "variables": [(v.name, v.dtype, v.dimensions, attributes(v),
                           (v[...][:records] if v.dimensions[:1] == ("time",)
                            else v[...]).tobytes()) for v in file.variables.values()]}


def history(rows=70, columns=130, records=3):
    random = np.random.default_rng(1)
    field = random.integers(0, 64, (records, 2, rows, columns)).astype("f4")
    field[:, :, 0, :4] = [np.nan, np.inf, -0.0, 1e36]
    return {
        "TSOI": ("time lev lat lon", field, {"_FillValue": 1e36, "units": "K", "blank": ""}),
        "time": ("time", np.arange(records) + 0.5, {"range": np.array([1, 2], "i4")}),
        "lat": ("lat", np.linspace(-90, 90, rows)),
        "date_written": ("time length", np.full((records, 8), b"7", "S1")),
        "SITE": ("time site", random.random((records, 5))),
        "count": ("", np.int32(7))}


def run(*words, size_limit=None):
    def limit_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, size_limit))

    return subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          timeout=120, preexec_fn=None if size_limit is None else limit_size)


def drive(*words, **options):
    return run(os.environ["FILES_DRIVER"], *words, **options)


class NetcdfCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, variables, name="file.nc", form="NETCDF3_64BIT_DATA", **labels):
        """`variables` maps a name to (dimensions, values[, attributes]). `time` is unlimited."""
        path = self.folder / name
        with netCDF4.Dataset(path, "w", format=form) as file:
            file.setncatts(labels)
            for key, (dimensions, values, *rest) in variables.items():
                values, own = np.asarray(values), dict(*rest)
                for dimension, length in zip(dimensions.split(), values.shape):
                    if dimension not in file.dimensions:
                        file.createDimension(dimension, None if dimension == "time" else length)
                variable = file.createVariable(
                    key, str if values.dtype == object else values.dtype, dimensions.split(),
                    fill_value=own.pop("_FillValue", None), zlib=values.dtype != object)
                variable.setncatts(own)
                variable.set_auto_maskandscale(False)
                if values.size:
                    variable[...] = values
        return path

    def assert_alone(self, path):
        self.assertEqual(list(self.folder.iterdir()), [path])

    def succeed(self, result):
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def refuse(self, result, *phrases):
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        for phrase in phrases:
            self.assertIn(str(phrase), result.stdout + result.stderr)
