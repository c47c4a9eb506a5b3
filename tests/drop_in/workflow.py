"""The stand-in in a CIME case: archiving, reference cases, and submitting again."""

import shutil

import cime_rules
from demo_case import names_in
from model_case import CONTINUE, ENDRUN, ModelCase

TAPES = "hist_nhtfrq = 0, 1, hist_mfilt = 1, 5, hist_fincl2 = 'CELL', 'MEMORY',"
EVERY_KEY = "restart_keep: 1\nrestart_dated_pointers: true\nhist_split(2): true\nhist_deflate: 1\n"
HOSTS_KEYS = "start_type|caseid|output_dir|restart_at_end|restart_option|rpntfil|nrevsn|overwrite"


def date_of(step):
    day = "01-31" if step < 4 else f"02-{step // 4:02}"
    return f"2000-{day}-{step % 4 * 21600:05}"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


class Workflow(ModelCase):
    def job(self, settings, restarts, folder="run", case="case", ranks=1):
        """Runs to the last of its restarts, and archives."""
        log = self.run_model(f"{TAPES} {settings} caseid = '{case}', last_step = {restarts[-1]},"
                             f"restart_steps = {str(restarts)[1:-1]}", folder, ranks)
        cime_rules.archive(self.scratch / folder, self.scratch / "archive" / folder, case,
                           [date_of(step) for step in restarts])
        self.assertNotRegex(log, HOSTS_KEYS)
        return log

    def case_folder(self, **files):
        folder = self.scratch / "my case"
        folder.mkdir(exist_ok=True)
        (self.scratch / "run").mkdir(exist_ok=True)
        (self.scratch / "run/CASEROOT").write_text(f"{folder}\n")
        for name, text in files.items():
            (folder / name.replace("_yaml", ".yaml").replace("_csv", ".csv")).write_text(text)

    def test_a_hybrid_case_runs_four_archived_jobs_and_each_folder_continues(self):
        self.job("", [2], "parent", "parent")
        start = f"finidat = 'parent.elm.r.{date_of(2)}.nc',"
        reference = self.scratch / "archive/parent/rest" / date_of(2)
        for folder in "run", "unbroken":
            cime_rules.stage(reference, self.scratch / folder)
            (self.scratch / folder / "landio.yaml").write_text(EVERY_KEY)
        self.assertIn("restart_keep has no effect", self.job(start, [8], "unbroken"))
        for last in 2, 4, 6, 8:
            self.job(start if last == 2 else CONTINUE, [last - 1, last], ranks=1 + last // 8)
            self.assertEqual(names_in(self.scratch / "run", "*rpointer*"), ["rpointer.lnd"])
        archive = self.scratch / "archive"
        self.assert_same_files(archive / "unbroken/hist", archive / "run/hist", "*.nc")

        for step in range(1, 8):
            folder = shutil.copytree(archive / "run/rest" / date_of(step), self.scratch / f"{step}")
            (folder / "landio.yaml").write_text(EVERY_KEY)
            self.run_model(f"{TAPES} {CONTINUE} last_step = 8, restart_steps = 8", folder.name)
            self.assert_same_files(self.scratch / "unbroken", folder, f"*.elm.r*.{date_of(8)}.nc")

    def test_a_split_field_named_like_a_restart_is_archived_as_history(self):
        keys = "hist_define: {rh: CELL}\nhist_fincl2: [rh]\nhist_split(2): true\n"
        self.own_keys(keys)
        self.job("", [0, 1])
        self.job(CONTINUE, [5])
        archive = self.scratch / "archive/run"
        self.assertEqual(names_in(archive / "hist", "*rh.*"),
                         [f"case.elm.h1.-rh.{date_of(step)}.nc" for step in (0, 5)])
        self.own_keys(keys + "hist_file_name(2): done/{field}_{first:%Y%m%d%H}.nc\n")
        self.job("", [5])
        self.assertEqual(names_in(self.scratch / "run/done", "*rh*"), ["rh_2000013103.nc"])

    def test_a_copied_reference_case_leaves_one_pointer(self):
        self.job("", [2], "parent", "parent")
        shutil.copytree(self.scratch / "archive/parent/rest" / date_of(2), self.scratch / "run")
        self.job(f"nsrest = 2, nrevsn = 'parent.elm.r.{date_of(2)}.nc',", [3, 4])
        self.assertEqual(names_in(self.scratch / "run", "*rpointer*"), ["rpointer.lnd"])

    def test_submitting_a_startup_again_sets_the_earlier_run_aside(self):
        run = self.scratch / "run"
        for number in 1, 2:
            self.run_model(f"{TAPES} restart_steps = 3, 7, last_step = 7")
            before = {name: data for name, data in contents(run).items() if name != "lnd_in"}
            log = self.run_model(f"{TAPES} last_step = 1", ranks=2)
            folder = f"case.elm.previous.{3 * number // 2}"
            self.assertIn(folder, log)
            self.assertNotRegex(log, HOSTS_KEYS)
            self.assertEqual(contents(run / folder), before)
            self.assertCountEqual(contents(run), ["lnd_in", f"case.elm.h1.{date_of(0)}.nc"])
        cime_rules.archive(run, self.scratch / "archive", "case", [])
        self.assertEqual(len(names_in(run, "*.previous.*")), 3)
        self.run_model(f"{TAPES} {CONTINUE}", "run/case.elm.previous.1")

    def test_the_driver_may_go_back_a_restart(self):
        self.own_keys("restart_keep: 1\n")
        settings = f"{TAPES} restart_steps = 3, 6, 9,"
        self.run_model(settings + "step_that_dies = 9", status=ENDRUN)
        (self.scratch / "run/rpointer.lnd").write_text(f"case.elm.r.{date_of(3)}.nc\n")
        self.assertIn("case.elm.waiting.1", self.run_model(settings + CONTINUE))
        self.run_model(settings, "unbroken")
        self.assert_same_files(self.scratch / "unbroken", self.scratch / "run", "case.elm.*")

    def test_keys_and_their_files_come_from_the_case_s_folder(self):
        keys = "hist_fincl2: [CELL]\nhist_sites(2): towers.csv\n"
        self.case_folder(user_nl_landio=keys, towers_csv="name,lat,lon\ntower,-30,120\n")
        self.assertIn("my case/user_nl_landio", self.run_model("last_step = 0"))
        self.own_keys("# Nothing yet\n")
        self.case_folder(landio_yaml=f"# For the tower\n{keys}")
        self.assertIn("my case/landio.yaml", self.run_model("last_step = 0"))
        self.assertEqual(self.read(f"case.elm.h1.{date_of(0)}.nc")["CELL"].shape, (1, 1))
        self.own_keys("hist_deflate: 1\n")
        self.assert_refused("", "landio.yaml and .*my case/landio.yaml set different", ranks=2)

    def test_what_cime_would_misread_is_refused_with_advice_that_it_can_follow(self):
        for keys, pattern in [
                ("output_dir: out", "set RUNDIR"), ("restart_at_end: true", "xmlchange"),
                ("hist_fincl11: [CELL]", "sums of tape 11"),
                ("hist_define: {x.rh: CELL}\nhist_fincl2: [x.rh]\nhist_split(2): true",
                 "files of x.rh")]:
            self.own_keys(keys)
            self.assert_refused("", pattern)
        self.own_keys("")
        self.assert_refused(CONTINUE, "CONTINUE_RUN=FALSE")
        self.job("", [2])
        for settings in (f"{CONTINUE} caseid = 'other'", f"{CONTINUE} hist_nhtfrq = 7",
                         f"nsrest = 2, nrevsn = 'case.elm.r.{date_of(2)}.nc'"):
            self.assertNotRegex(self.run_model(settings, status=ENDRUN), HOSTS_KEYS)
