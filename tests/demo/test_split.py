"""Tapes with a file for each field, against the same tapes unsplit."""

import shutil
import unittest

import netCDF4
import numpy as np
import xarray as xr
from demo_case import (BIN, demo_command, names_in, read_variables, write_config, write_domain,
                       write_mesh)
from test_intervals import SmallCase, tapes

FIELDS = {"TSA": "TSA", "TSA:X": "TSA_max", "TSOI": "TSOI", "GPP:STD": "GPP"}
TAPE = dict(fincl=list(FIELDS), nhtfrq=2, mfilt=3)
CONTINUE = {"start_type": "continue"}


class Split(SmallCase):
    def assert_shares(self, folder, tape):
        """The files of that tape hold just what those of the tape before it do."""
        wholes = sorted(folder.glob(f"*.h{tape - 1}.*"))
        self.assertEqual(len(names_in(folder, f"*.h{tape}.*")), len(wholes) * len(FIELDS))
        self.assertTrue(wholes)
        for whole in wholes:
            for name in FIELDS.values():
                part = folder / whole.name.replace(f".h{tape - 1}.", f".h{tape}.{name}.")
                with netCDF4.Dataset(whole) as wanted, netCDF4.Dataset(part) as found:
                    wanted.set_auto_mask(False)
                    found.set_auto_mask(False)
                    self.assert_share(name, found, wanted)

    def assert_share(self, field, found, wanted):
        self.assertEqual(found.variables.keys() & FIELDS.values(), {field})
        needed = {"time", "time_bounds", "lat", "lon", "area", "landfrac",
                  *found[field].dimensions, *getattr(found[field], "coordinates", "").split()}
        self.assertLessEqual(needed & wanted.variables.keys(), found.variables.keys())
        self.assertEqual(found.data_model, wanted.data_model)
        for name, variable in found.variables.items():
            other = wanted[name]
            self.assertEqual((variable.dimensions, str(variable.__dict__), variable[...].tobytes()),
                             (other.dimensions, str(other.__dict__), other[...].tobytes()), name)
            for linked in (variable.__dict__.get(key, name) for key in ("bounds", "quantization")):
                self.assertIn(linked, found.variables)

    def test_each_kind_of_tape_in_each_format(self):
        (self.scratch / "sites.csv").write_text("name,lat,lon\nOslo,60,10\nQuito,-1,-78\n")
        kinds = [dict(ndens=2, keepbits={"TSA": 8}), dict(dov2xy=False), dict(sites="../sites.csv"),
                 dict(nhtfrq="daily", mfilt="1 month", diurnal="12 hours")]
        config = tapes(*({**TAPE, **kind, "split": split} for kind in kinds for split in (0, 1)))
        for form, ranks, more in [
                ("64bit_data", 5, {"pio_numiotasks": 3, "pio_buffer_size_limit": 1024}),
                ("64bit_offset", 2, {"pio_async": True}),
                ("classic", None, {"conventions": "elm"})]:
            with self.subTest(form):
                folder = self.run_small(form, config | more | {"pio_netcdf_format": form}, "--dt",
                                        21600, "--steps", 10, "--land-use", ranks=ranks)
                for tape in 1, 3, 5, 7:
                    self.assert_shares(folder, tape)
            self.domain = write_mesh(self.scratch / "mesh.nc", rows=2, columns=3)

    def test_xarray_cdo_and_nco_read_them(self):
        folder = self.run_small("a", tapes(TAPE, TAPE | {"split": True}), "--steps", 10)
        whole = xr.concat([xr.load_dataset(path) for path in sorted(folder.glob("*.h0.*"))], "time")
        series = sorted(folder.glob("*.h1.TSOI.*"))
        self.run_command(["ncrcat", *series, "nco.nc"])
        self.cdo("mergetime", *series, "cdo.nc")
        for name in "nco.nc", "cdo.nc":
            found = xr.load_dataset(self.scratch / name)
            np.testing.assert_array_equal(found.TSOI, whole.TSOI)
            np.testing.assert_array_equal(found.time, whole.time)
        merged = xr.merge(xr.load_dataset(path) for path in folder.glob("*.h1.*-03600.nc"))
        np.testing.assert_array_equal(merged.TSA_max, whole.TSA_max[:3])

    def test_a_compressed_tape_continues_and_is_verified(self):
        self.domain = write_domain(self.scratch / "large.nc", 30, 40)
        config = tapes(TAPE | {"split": True, "deflate": 1}) | {"restart_option": "end"}
        whole = self.run_small("whole", config, "--steps", 10)
        parts = self.run_small("parts", config, "--steps", 3, ranks=3)
        open_files = names_in(parts, "*.h0.*")
        verify = [BIN / "landio", "verify", "rpointer.lnd"]
        listed = read_variables(next(parts.glob("*.r.*")))["locfnh"]
        self.assertEqual(sorted(row.tobytes().decode().strip("\0") for row in listed), open_files)
        self.assertLessEqual(set(open_files), set(self.run_command(verify, parts).stdout.split()))

        last = parts / open_files[-1]
        last.rename(self.scratch / "away")
        self.assertIn(last.name, self.run_command(verify, parts, status=1).stderr)
        for changes, message in ({}, last.name), ({"hist_split(1)": False}, "hist_split of tape 1"):
            refusal = self.run_demo(parts, config | CONTINUE | changes, "--domain", self.domain,
                                    ranks=None, status=1)
            self.assertIn(message, refusal.stderr)
        (self.scratch / "away").rename(last)

        self.run_small("parts", config | CONTINUE, "--steps", 7, ranks=2)
        self.assert_same_files(whole, parts, "*.h0.*")
        *full, part_filled = (path.read_bytes()[:4] for path in sorted(parts.glob("*.h0.TSOI.*")))
        self.assertEqual((set(full), part_filled), ({b"\x89HDF"}, b"CDF\x05"))

    def test_the_guard_tells_them_from_a_users_extracts(self):
        config = tapes(TAPE) | {"restart_option": "end"}
        folder = self.run_small("a", config, "--steps", 2)
        extract = folder / "t.elm.h0.TSA.2000-01-01-07200.nc"
        shutil.copy(next(folder.glob("*.h0.*")), extract)
        self.run_small("a", config | CONTINUE, "--steps", 4)
        for path in set(folder.iterdir()) - {extract}:
            path.unlink()
        self.assertTrue(extract.exists())

        def assert_refused(settings):
            result = self.run_demo(folder, settings, "--domain", self.domain, ranks=None, status=1)
            self.assertRegex(result.stderr, r"h0\.\w+\.2000.* is from an earlier run")

        split = tapes(TAPE | {"split": True})
        assert_refused(split)
        self.run_small("a", config, "--steps", 0)
        extract.unlink()
        self.run_small("a", split, "--steps", 2)
        assert_refused(tapes(TAPE))

    def test_533_fields_under_a_limit_of_256_open_files(self):
        fields = ", ".join(f"{{name: F{n}, level: gridcell}}" for n in range(533))
        (self.scratch / "fields.yaml").write_text(f"fields: [{fields}]")
        config = {"hist_split": True, "hist_nhtfrq": 1, "hist_mfilt": 9, "restart_option": "end",
                  "restart_verify": False}
        for start in {}, CONTINUE:
            write_config(self.scratch / "land.yaml", config | start)
            self.run_command(["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *demo_command(
                "land.yaml", "--domain", self.domain, "--fields", "fields.yaml", "--steps", 2,
                ranks=2)])
        self.assertEqual(len(names_in(self.scratch, "*.h0.*")), 533)
        last = read_variables(self.scratch / "case.elm.h0.F532.2000-01-01-01800.nc")
        self.assertEqual(last["nstep"].tolist(), [1, 2, 3, 4])


if __name__ == "__main__":
    unittest.main()
