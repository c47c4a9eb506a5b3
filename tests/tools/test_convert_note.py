"""What convert says of the differences from ELM's output."""

import re
import unittest

from tool_case import ToolCase

REMOVABLE = ["one more sample", "as a record", "interval's end", "a float", "snow layers",
             "integer masks", "urban scaling", "inactive points"]
LASTING = ["X and M", "written twice", "not rounded"]


class ConvertNote(ToolCase):
    def convert(self, namelist, **options):
        return self.landio("convert", self.write("nl", namelist), **options)

    def tapes_by_difference(self, namelist):
        lines = re.findall(r"^  tapes? ([\d, ]+): (.*)", self.convert(namelist).stderr, re.M)
        found = {words: tapes for tapes, text in lines for words in REMOVABLE + LASTING
                 if words in text}
        self.assertEqual(len(found), len(lines))
        return found

    def test_the_note_names_the_key_and_leaves_the_yaml_alone(self):
        result = self.convert("hist_mfilt = 3")
        self.assertEqual(result.stdout, "hist_mfilt: [3]\n")
        self.assertRegex(result.stderr, r"^note: .*`conventions: elm`")
        self.assertEqual(result.stderr.count("note:"), 1)

    def test_each_difference_names_the_tapes_that_have_it(self):
        found = self.tapes_by_difference("""
            hist_fincl2 = 'TSA:X', 'TSA:A'
            hist_fincl3 = 'TSA', 'TSA'
            hist_fincl4 = 'TSA'
            hist_nhtfrq = 0, -24, -3, 5, -1
            hist_ndens = 2, 1, 1, 2
            hist_dov2xy = T, T, F, F
            hist_type1d_pertape(4) = 'LAND'
            hist_avgflag_pertape(4) = 'M'
            """)
        every = "1, 2, 3, 4"
        self.assertEqual(found, {
            "one more sample": "1", "as a record": "2, 3, 4", "interval's end": every,
            "a float": "1, 4", "snow layers": every, "integer masks": every,
            "urban scaling": "1, 2, 4", "inactive points": "3, 4",
            "X and M": "2, 4", "written twice": "2", "not rounded": "3"})

    def test_other_keys_settle_some_differences(self):
        for difference, key in [("snow layers", "use_extrasnowlayers = .true."),
                                ("not rounded", "dtime = 1800"),
                                ("interval's end", "hist_time_stamp = 'end'")]:
            self.assertIn(difference, self.tapes_by_difference("hist_nhtfrq = -1"))
            self.assertNotIn(difference, self.tapes_by_difference(f"hist_nhtfrq = -1\n{key}"))
        self.assertIn("not rounded", self.tapes_by_difference("hist_nhtfrq = -1\ndtime = 2400"))

    def test_elm_s_conventions_leave_only_the_lasting_differences(self):
        found = self.tapes_by_difference("conventions = 'elm'\nhist_fincl1 = 'TSA:M'")
        self.assertEqual(found, {"X and M": "1"})

    def test_there_is_no_note_without_tapes_or_with_errors(self):
        self.assertEqual(self.convert("hist_empty_htapes = .true.").stderr, "")
        self.assertNotIn("note:", self.convert("hist_ndens = 7", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
