"""The landio command's frame, and check against the demo's start-up."""

import re
import subprocess
import unittest

from demo_case import BIN, SOURCE, TIME_LIMIT, demo_command, write_domain
from tool_case import ToolCase

COMMANDS = ["elm-setup", "ctsm-setup", "convert", "check", "plan", "info", "diff", "verify", "seal"]


def findings_in(text):
    return re.findall(r"land\.yaml:\d+: .*", text)


class Commands(ToolCase):
    def test_check_warns_of_tapes_that_cime_does_not_archive(self):
        for tape in 10, 11:
            result = self.landio("check", self.write("land.yaml", f"hist_fincl{tape}: [TSA]"))
            self.assertEqual("CIME archives only" in result.stderr, tape > 10)

    def test_each_command_has_help_with_an_example_a_version_and_a_manual_section(self):
        manual = (SOURCE / "docs" / "commands.md").read_text()
        listed = re.findall(r"^  ([a-z][a-z-]+)   ", self.landio("--help").stdout, re.M)
        self.assertEqual(listed, COMMANDS)
        self.assertRegex(self.landio("--version").stdout, r"^landio \d+\.\d+\.\d+\n$")
        for command in COMMANDS:
            text = self.landio(command, "--help").stdout
            self.assertRegex(text, rf"Example:\n *landio {command} ")
            self.assertRegex(self.landio(command, "--version").stdout, r"^landio \d")
            self.assertRegex(manual, rf"(?m)^## landio (\S+ and )?{command}( |$)")
            for flag in re.findall(r"--\w+", text):
                self.assertIn(flag, manual)

    def test_a_wrong_call_gives_2_and_a_missing_file_1(self):
        for arguments in ([], ["chek"], ["check"], ["check", "a", "--dt", "0"], ["diff", "a"]):
            self.assertTrue(self.landio(*arguments, status=2).stderr)
        for command in ("convert", "check", "verify"):
            self.assertIn("absent", self.landio(command, "absent", status=1).stderr)
        self.assertIn("directory", self.landio("check", ".", status=1).stderr)

    def test_output_that_cannot_be_written_is_a_failure(self):
        command = [BIN / "landio", "convert", self.scratch / self.write("nl", "nsegspc = 3")]
        with open("/dev/full", "w") as full:
            result = subprocess.run(
                command, stdout=full, stderr=subprocess.PIPE, timeout=TIME_LIMIT
            )
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"cannot write", result.stderr)

    def test_check_without_a_catalogue_still_checks_periods_in_a_group(self):
        self.write("all.yaml", "sea: 1\nland: {hist_nhtfrq: 45 minutes, hist_fincl1: [ANY]}")
        call = ["check", "all.yaml", "--group", "land"]
        self.assertIn("no whole number of steps", self.landio(*call, status=1).stderr)
        self.assertIn("names were not checked", self.landio(*call, "--dt", "0900").stdout)

    def test_check_finds_what_start_up_finds(self):
        run = ["--domain", write_domain(self.scratch / "domain.nc", 2, 2), "--steps", 0]
        self.run_demo(self.scratch, {"hist_fields_list_file": True}, *run, ranks=None)
        self.write("sites.csv", "name,lat,lon\na,99,0\n")
        for text, status, count in [
            ("hist_mfillt: 1\nnsegspc: x\nhist_fincl2: [TSAA, 'Z*']\nhist_nhtfrq: 1 minute", 1, 5),
            ("hist_sites: sites.csv\nhist_sites(2): absent.csv\nhist_fincl2: TSA", 1, 2),
            ("hist_type1d_pertape: PFTS\nrestart_option: none\nrestart_n: 2\nhist_mfilt(3): 1",
             0, 3),
        ]:
            self.write("land.yaml", text)
            started = self.run_command(demo_command("land.yaml", *run), status=status)
            checked = self.landio(
                "check", "land.yaml", "--fields", "case.elm.fields.yaml", status=status
            )
            self.assertEqual(findings_in(checked.stderr), findings_in(started.stderr))
            self.assertEqual(len(findings_in(checked.stderr)), count)


if __name__ == "__main__":
    unittest.main()
