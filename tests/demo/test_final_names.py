"""Global attributes and final names, against netCDF4, cftime and the files of unbroken runs."""

import json
import shutil
import unittest
import uuid

import cftime
import netCDF4
from demo_case import BIN, write_config, write_domain
from test_intervals import SmallCase, tapes

CONTINUE = {"start_type": "continue"}
SPAN = "{first:%Y%m%d%H%M}-{last:%Y%m%d%H%M}"
EXPERIMENT = {"source_id": "ELM-3", "table_id": "Amon", "variable_id": "{field}",
              "tracking_id": "hdl:21.14100/{uuid}", "creation_date": "{created}"}
# Two steps of half an hour make a record, and three records a file.
TAPE = dict(fincl=["TSA", "TSOI"], nhtfrq=2, mfilt=3, split=True, attributes=EXPERIMENT,
            file_name="{source_id}/{variable_id}/{field}_" + SPAN + ".nc")
FIRST = "ELM-3/TSA/TSA_200001010030-200001010230.nc"
OWN = "t.elm.h0.TSA.2000-01-01-03600.nc"


def history_in(folder):
    """Each history file by its path in the folder, with its bytes."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.nc")
            if ".elm.r" not in path.name}


def attributes_of(path):
    with netCDF4.Dataset(path) as file:
        return file.__dict__


def span_of(path):
    with netCDF4.Dataset(path) as file:
        time = file["time"]
        local = " ".join(time.units.split()[:4])
        dates = cftime.num2date(time[:].astype("f8")[[0, -1]] + 0.3 / 1440, local, time.calendar)
    return "-".join(f"{d.year:04}{d.month:02}{d.day:02}{d.hour:02}{d.minute:02}" for d in dates)


class NamesCase(SmallCase):
    def landio(self, folder, *arguments, status=0):
        result = self.run_command([BIN / "landio", *arguments], folder, status=status)
        return result.stdout + result.stderr

    def job(self, name, config, steps, *more, ranks=None, **options):
        """Returns the log."""
        result = self.run_demo(self.scratch / name, config, "--domain", self.domain, "--steps",
                               steps, *more, ranks=ranks, **options)
        return result.stdout + result.stderr

    def assert_same_history(self, first, second):
        one, other = (history_in(self.scratch / name) for name in (first, second))
        self.assertEqual(sorted(one), sorted(other))
        self.assertEqual([name for name in one if one[name] != other[name]], [])


class Attributes(NamesCase):
    def test_json_as_people_save_it_with_additions(self):
        given = {"#note": ["a", {}], "_control": "CV.json", "title": 'caf\xe9 \U0001F331 "\\ud83d',
                 "realization_index": 3, "branch_time": 1.5e3, "label": "007", "levels": [1, 2],
                 "history": "{other} {{field}} %Y", "comment": "", "license": "one\ntwo\tthree",
                 **EXPERIMENT}
        text = "\t" + json.dumps(given, indent="\t", separators=(",", ":\t")).replace("/", "\\/")
        (self.scratch / "e.json").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.domain = write_domain(self.scratch / "large.nc", 30, 40)
        tape = dict(fincl=["TSA:X", "TSOI"], nhtfrq=2, mfilt=3, split=True)
        config = tapes(tape | dict(attributes="../e.json"), tape | dict(
            attributes=["../e.json", {"table_id": "Lmon"}], deflate=1))
        self.job("a", config, 6, ranks=2)
        files = sorted((self.scratch / "a").glob("*.h?.*"))
        self.assertEqual([path.read_bytes()[1:4] for path in files[1::2]], [b"DF\x05", b"HDF"])
        for path in files:
            found, field = attributes_of(path), path.name.split(".")[3]
            found["levels"] = list(found["levels"])
            wanted = {key: value for key, value in given.items() if key[0] not in "#_"} | {
                "table_id": "Lmon" if ".h1." in path.name else "Amon", "variable_id": field,
                "history": "{other} {" + field + "} %Y", "creation_date": "2001-09-09T01:46:40Z",
                "case": "t", "tracking_id": found["tracking_id"]}
            self.assertEqual({key: found.get(key) for key in wanted}, wanted)
            self.assertEqual((found["realization_index"].dtype, found["branch_time"].dtype),
                             ("i4", "f8"))
            self.assertEqual([key for key in found if key[0] in "#_"], [])

    def test_each_file_has_a_uuid_of_its_own(self):
        config = tapes(TAPE, dict(fincl=["TSA"], nhtfrq=6, mfilt=1,
                                  attributes={"tracking_id": "hdl:21.14100/{uuid}"}))

        def ids(name, settings, **options):
            self.job(name, settings, 12, **options)
            return [attributes_of(self.scratch / name / path)["tracking_id"].split("/")[1]
                    for path in sorted(history_in(self.scratch / name))]

        fixed = ids("a", config, ranks=3)
        self.assertEqual(fixed, ids("b", config))
        other = config | {f"hist_attributes({n})": [config[f"hist_attributes({n})"], {"run": 2}]
                          for n in (1, 2)}
        found = fixed + ids("c", other)
        run_command = self.run_command
        self.run_command = lambda command, *rest: run_command(
            ["env", "-u", "SOURCE_DATE_EPOCH", *command], *rest)
        found += ids("d", config, ranks=2)
        # As if both ran in one second.
        found += ids("e", config | {"hist_attributes(1)": EXPERIMENT | {"creation_date": ""}})
        self.assertEqual((len(found), len(set(found))), (24, 24))
        for text in found:
            self.assertEqual((str(uuid.UUID(text)), uuid.UUID(text).version), (text, 4))


class Refusals(NamesCase):
    def test_check_and_the_run_refuse_alike(self):
        def named(pattern, **more):
            return tapes(TAPE | {"file_name": pattern} | more)

        def holding(value):
            return named("{a}/{field}" + SPAN, attributes={"a": value})

        self.job("a", tapes(TAPE) | {"hist_fields_list_file": True}, 0)
        folder = self.scratch / "a"
        (folder / "bad.json").write_text('{"a": {"b": 1}}')
        whole = dict(split=False, attributes={})
        cases = [
            (named("../{field}" + SPAN), "no file inside output_dir"),
            (named("/{field}" + SPAN), "no file inside output_dir"),
            (named("{field}" + SPAN + "/"), "no file inside output_dir"),
            (holding(".."), "no file inside output_dir"), (holding("x/y"), "without '/'"),
            (holding(""), "without '/'"), (holding("x\ny"), "control character"),
            (holding("x" * 256), "limit of 255"), (holding("{uuid}"), "another name each time"),
            (named("{sorce_id}"), "the nearest is source_id"), (named("{field"), "no partner"),
            (named("{first}"), "needs a format"), (named("{first:%b}"), "no format of a date"),
            (named("{field}{first:%Y%d}"), "without %m"), (named(SPAN + ".nc"), "add {field}"),
            (named("{field}.nc"), "two of the tape's files"),
            (named("{field}{first:%Y%m%d}.nc"), "two of the tape's files"),
            (named("{field}" + SPAN + ".nc4"), "end the name with .nc"),
            (named("{field}{first:%Y%m}-{last:%Y%m}.nc", nhtfrq="daily", mfilt=30),
             "000101-000101"),
            (tapes(TAPE, TAPE), "tapes 1 and 2"),
            (named(SPAN + ".nc", **whole, fincl=["TSA", "TSOI:I"]) | {"conventions": "ctsm"},
             "add {tape}"),
            (named("t.elm.h0.{first:%Y-%m}.nc", **whole, nhtfrq=0), "landio's own names"),
            (named("t.elm.waiting.1/{field}" + SPAN + ".nc"), "landio's own names"),
            (named("{field}" + SPAN) | {"workflow": "cime"}, "put a folder"),
            (named("{field}" + SPAN, **whole), "set hist_split"),
            (tapes(TAPE | {"split": False}), "variable_id: {field} needs"),
            (tapes(TAPE | {"attributes": {"case": "x"}}), "only landio sets it"),
            (tapes(TAPE | {"attributes": {"landio_split": "x"}}), "landio_"),
            (tapes(TAPE | {"attributes": "none.json"}), "none.json"),
            (tapes(TAPE | {"attributes": "bad.json"}), "bad.json: a: expected text")]
        for number, (config, words) in enumerate(cases):
            with self.subTest(number=number, words=words):
                write_config(folder / "land.yaml", config)
                self.assertIn(words, self.landio(folder, "check", "land.yaml", "--fields",
                                                 "t.elm.fields.yaml", status=1))
                if number in (3, 16):
                    self.assertIn(words, self.job("a", config, 6, ranks=2, status=1))
        self.assertEqual([path.name for path in self.scratch.rglob("*.nc")], ["domain.nc"])


class Names(NamesCase):
    def test_dates_plan_and_list_agree_with_the_files(self):
        pattern = "{case}/{tape}/{note}" + SPAN + ".nc"
        tape = dict(fincl=["TSA", "TSOI:I"], file_name=pattern, nhtfrq=0, mfilt="season",
                    attributes={"note": "$(x) {case} *", "long": "x" * 700})
        config = tapes(
            tape, tape | dict(split=True, file_name="{field}/" + pattern, nhtfrq=9, mfilt=7),
            tape | dict(utc_offset=-5, nhtfrq="daily", mfilt="1 month", file_name=(
                "{case}.elm.{tape}.{first:%Y%m%d%H%M}-{last:%Y%m%d%H%M}.nc"))) | {
            "output_dir": "out", "hist_fields_list_file": True}
        for number, (more, calendar, start) in enumerate([
                ({}, "360_day", "0001-02-30"), ({"hist_time_stamp": "end"}, "noleap", "0850-01-01"),
                ({"conventions": "ctsm", "component": "elm"}, "gregorian", "2000-01-01"),
                ({"restart_option": "ndays", "restart_n": 95}, "noleap", "12345-12-01")]):
            with self.subTest(more):
                clock = ["--dt", 21600, "--calendar", calendar, "--start", start]
                log = self.job(str(number), config | more, 400, *clock, ranks=number or None)
                folder = self.scratch / str(number)
                found = {"out/" + path: len(data)
                         for path, data in history_in(folder / "out").items()}
                plan = json.loads(self.run_command(
                    [BIN / "landio", "plan", "land.yaml", "--domain", self.domain, "--fields",
                     "out/t.elm.fields.yaml", "--days", 100, "--json", *clock], folder).stdout)
                planned = {file["path"]: file["bytes"] for each in plan["tapes"]
                           for file in each["files"]}
                self.assertEqual(planned, found)
                for path in found:
                    self.assertIn(f"  {path}\n", log)
                    if f"{path} has no final name yet" not in log:
                        self.assertTrue(path.endswith(span_of(folder / path) + ".nc"), path)
                self.assertEqual(log.count("no final name yet"), 1 if number == 3 else 0)
                self.assertTrue(any("/$(x) {case} *" in path for path in found))

    def test_continue_runs_give_the_files_of_an_unbroken_one(self):
        self.domain = write_domain(self.scratch / "large.nc", 30, 40)
        config = tapes(TAPE, TAPE | {"deflate": 1, "file_name": "z/" + TAPE["file_name"]}) | {
            "restart_option": "nsteps", "restart_n": 4}
        self.job("whole", config, 15)
        folder = self.scratch / "parts"
        self.job("parts", config | {"pio_async": True}, 7, ranks=3)
        self.assertEqual((folder / "z" / FIRST.replace("TSA", "TSOI")).read_bytes()[:4], b"\x89HDF")
        self.assertIn(f"ok z/{FIRST}", self.landio(folder, "verify", "rpointer.lnd"))
        self.assertIn(FIRST, self.landio(folder, "info", "t.elm.rh0.2000-01-01-07200.nc"))
        info = self.landio(folder, "info", ".")
        self.assertIn("3 records in 1 file", info)
        self.assertIn(f"sets aside 1 later record of {FIRST}", info)
        self.job("parts", config | CONTINUE, 11, ranks=2)
        self.assert_same_history("whole", "parts")

        # Back to the first set, with other patterns, and then none.
        def go_back(settings, steps):
            (folder / "rpointer.lnd").write_text("t.elm.r.2000-01-01-07200.nc\n")
            self.job("parts", settings | CONTINUE, steps)
            self.assertEqual(list(folder.glob("*waiting*")), [])

        go_back(config | {"hist_file_name(2)": "y/" + TAPE["file_name"]}, 11)
        self.assertFalse((folder / "z").exists())
        go_back(config | {"hist_file_name(1)": "", "hist_file_name(2)": ""}, 11)
        self.assertEqual([path for path in folder.iterdir() if path.is_dir()], [])
        go_back(config, 11)
        self.assert_same_history("whole", "parts")

    def test_a_key_that_a_continue_run_adds(self):
        config = tapes(TAPE) | {"restart_option": "nsteps", "restart_n": 8}
        self.job("a", config | {"hist_file_name(1)": "", "hist_attributes(1)": {}}, 8)
        for _ in range(2):
            self.job("a", config | CONTINUE, 4)
            self.assertEqual([path for path in sorted(history_in(self.scratch / "a"))
                              if "TSA" in path],
                             ["ELM-3/TSA/TSA_200001010330-200001010530.nc", OWN])

    def test_a_name_has_the_files_own_attributes(self):
        config = tapes(TAPE) | {"restart_option": "end"}
        self.job("a", config, 4)
        self.job("a", config | CONTINUE | {"hist_attributes(1)": EXPERIMENT | {"source_id": "B"}},
                 8)
        folder = self.scratch / "a"
        self.assertEqual([(path.split("/")[0], attributes_of(folder / path)["source_id"])
                          for path in sorted(history_in(folder))],
                         [("B", "B")] * 2 + [("ELM-3", "ELM-3")] * 2)

    def test_the_guard_overwrite_and_cime_know_them(self):
        folder = self.scratch / "a"
        plain = tapes(dict(fincl=["TSA"], nhtfrq=2))
        self.job("a", tapes(TAPE), 12)
        self.assertIn("6 records in 2 files", self.landio(folder, "info", "."))
        before = history_in(folder)
        for config in tapes(TAPE), plain:
            self.assertIn(f"{FIRST} is from an earlier run", self.job("a", config, 2, status=1))
        self.assertIn(FIRST, self.landio(folder, "check", "land.yaml", "--files", status=1))
        other = tapes(TAPE) | {"caseid": "u", "overwrite": True}
        self.assertIn(f"{FIRST} exists already", self.job("a", other, 2, status=1))
        self.assertEqual(history_in(folder), before)

        self.job("a", tapes(TAPE) | {"workflow": "cime"}, 12)
        self.assertEqual(sorted(history_in(folder / "t.elm.previous.1").values()),
                         sorted(before.values()))
        shutil.rmtree(folder / "t.elm.previous.1")
        (folder / "t.elm.names").unlink()
        self.job("a", tapes(TAPE) | {"overwrite": True}, 12)
        self.assertEqual(history_in(folder), before)

        (folder / FIRST).write_text("precious")
        with open(folder / "t.elm.names", "a") as names:
            names.write("t.elm.h0.2000-01-02-00000.nc\t../outside.nc\ntorn")
        outside = shutil.copy(next(folder.rglob("TSOI*.nc")), self.scratch / "outside.nc")
        self.job("a", plain | {"overwrite": True}, 0)
        self.assertEqual(history_in(folder), {FIRST: b"precious"})
        self.assertTrue(outside.exists())

    def test_a_taken_name_waits_for_the_next_job(self):
        config = tapes(TAPE) | {"restart_option": "end"}
        self.job("whole", config, 6)
        self.job("a", config, 2)
        taken = self.scratch / "a" / FIRST
        taken.parent.mkdir(parents=True)
        taken.write_text("precious")
        self.assertIn(f"{OWN} keeps its name: {FIRST} exists already",
                      self.job("a", config | CONTINUE | {"overwrite": True}, 4, ranks=2))
        self.assertEqual(taken.read_text(), "precious")
        taken.unlink()
        self.job("a", config | CONTINUE, 0)
        self.assert_same_history("whole", "a")

    def test_a_part_filled_file_that_is_put_back_from_an_archive(self):
        config = tapes(TAPE) | {"restart_option": "nsteps", "restart_n": 4}
        self.job("whole", config, 7)
        self.job("a", config, 4)
        shutil.copytree(self.scratch / "a", self.scratch / "rest")
        self.job("a", config | CONTINUE, 3)
        shutil.copytree(self.scratch / "rest", self.scratch / "a", dirs_exist_ok=True)
        self.job("a", config | CONTINUE, 3)
        self.assert_same_history("whole", "a")

    def test_a_branch_and_a_link_into_an_archive(self):
        config = tapes(TAPE) | {"restart_option": "nsteps", "restart_n": 4}
        folder = self.scratch / "a"
        self.job("a", config, 6)
        archived = (folder / FIRST).rename(self.scratch / "archived.nc")
        whole = archived.read_bytes()
        self.assertIn(f"{OWN} is missing", self.job("a", config | CONTINUE, 2, status=1))
        (folder / FIRST).symlink_to("../../../archived.nc")
        self.job("a", config | CONTINUE, 2)
        self.assertEqual((archived.read_bytes(), (folder / FIRST).read_bytes()), (whole, whole))

        branch = config | {"start_type": "branch", "nrevsn": "t.elm.r.2000-01-01-07200.nc",
                           "brnch_retain_casename": True}
        self.assertIn(f"{FIRST} is from an earlier run", self.job("a", branch, 6, status=1))
        self.job("a", branch | {"overwrite": True}, 6)
        self.assertEqual([path for path in sorted(history_in(folder)) if "TSA" in path],
                         ["ELM-3/TSA/TSA_200001010030-200001010130.nc",
                          "ELM-3/TSA/TSA_200001010230-200001010430.nc"])


if __name__ == "__main__":
    unittest.main()
