"""landio convert against gfortran's own namelist read, on seeded random namelists."""

import json
import random
import re
import shutil
import unittest
from pathlib import Path

from tool_case import ToolCase

SPELLINGS = {
    "hist_nhtfrq": ["0", "-24", "+3", "010", "-008", "48"],
    "hist_dov2xy": [".true.", ".FALSE.", "T", "f", ".t", ".F.", "true", "False"],
    "hist_sites": ["'a'", '"b c"', "'it''s'", '"say ""x"""', "'/a/b!c'", "'x=1,y&'", "'li\nne'"],
}
# Against the standard, gfortran takes a comment after a comma or a logical for a null value.
SEPARATORS = [",", " ", " , ", ",\n  ", "\t", "\n"]
COMMENT = " ! it's = 3 /\n "
# Each with the number of values that it has room for.
SUBSCRIPTS = [("(5)", 1), ("(2:4)", 3), ("(:3)", 3), ("(9:)", 4), ("(1:11:5)", 3), ("(6:3:-1)", 4)]
SCALARS = [
    "nsegspc = 35",
    "NSEGSPC=1*7",
    "nsegspc = ,",
    "caseid = 'spinup'",
    "caseid(3:4) = 'XYZ'",
    "hist_sites(12)(2:5) = 'pq'",
    "other(1,2) = (1.0, -2d0)",
    "other = 2*(0,1), (2,3)",
]


def random_values(dice, key, room):
    text = ""
    separators = SEPARATORS + [COMMENT] * (key != "hist_dov2xy")
    while room > 0:
        count = dice.randint(1, min(3, room))
        room -= count
        value = dice.choice(SPELLINGS[key])
        if room > 0 and dice.random() < 0.2:
            text += f"{count}*, " if count > 1 or text.rstrip(" ")[-1:] != "," else ", "
        else:
            text += (f"{count}*" if count > 1 else "") + value
            text += dice.choice(separators) if room > 0 else ""
    return text


def random_namelist(dice):
    """Whole lists come once and first, since only there do the case tools agree with Fortran."""
    targets = [(key, "", dice.randint(1, 12)) for key in dice.sample(sorted(SPELLINGS), 2)]
    targets += [(dice.choice(sorted(SPELLINGS)), *dice.choice(SUBSCRIPTS)) for _ in range(3)]
    lines = [
        dice.choice([key, key.upper()]) + subscript + dice.choice(["=", " = ", " =\n "])
        + random_values(dice, key, room)
        for key, subscript, room in targets
    ]
    lines += dice.sample(SCALARS, 3)
    body = "".join(line + dice.choice(["\n", ",\n", ", ", " ! note\n"]) for line in lines)
    opening, closing = dice.choice([("&elm_inparm", "/"), ("$ELM_INPARM", "$end")])
    return f"A title\n{opening}\n{body}{closing}\nSome words\n"


def elements_in(yaml):
    """Each value that convert prints happens to be JSON."""
    for key, index, text in re.findall(r"^(\w+)(?:\((\d+)\))?: (.*(?:\n  .*)*)", yaml, re.M):
        values = json.loads(text)
        for at, value in enumerate(values if isinstance(values, list) else [values]):
            shown = str(value)[0] if isinstance(value, bool) else value
            yield f"{key}|{at + int(index or 1)}|{shown}"


@unittest.skipUnless(shutil.which("gfortran"), "gfortran is not installed")
class FortranOracle(ToolCase):
    def test_every_element_has_the_value_that_gfortran_reads(self):
        self.run_command(["gfortran", Path(__file__).with_name("oracle.f90"), "-o", "oracle"])
        texts = {f"{seed}.nml": random_namelist(random.Random(seed)) for seed in range(100)}
        names = [self.write(name, text) for name, text in texts.items()]
        lines = self.run_command(["./oracle", *names]).stdout.splitlines()
        for name in names:
            expected = [line.split("|", 1)[1] for line in lines if line.startswith(name + "|")]
            self.assertTrue(expected)
            converted = elements_in(self.landio("convert", name).stdout)
            self.assertEqual(sorted(converted), sorted(expected), texts[name])


if __name__ == "__main__":
    unittest.main()
