"""The tutorial's commands, typed into one shell, print what it shows."""

import re
import shlex
import unittest

from demo_case import BIN, MPIEXEC, SOURCE, DemoCase

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (SOURCE / "docs" / "tutorial.md").read_text(),
                    re.M | re.S)
SHOWN = "-- the tutorial shows output here --"


class Tutorial(DemoCase):
    def test_its_commands_print_what_it_shows(self):
        (self.scratch / "build").mkdir()
        (self.scratch / "build" / "bin").symlink_to(BIN)
        script = f'set -e\nmpirun() {{ command {shlex.quote(MPIEXEC)} "$@"; }}\n'
        script += "".join(text if kind == "sh" else f"echo '{SHOWN}'\n" for kind, text in BLOCKS)
        # The programs under test stand for that build.
        script = script.replace("./run build\n", "")
        printed = self.run_command(["bash", "-c", script]).stdout.split(SHOWN)[:-1]
        shown = [text for kind, text in BLOCKS if kind != "sh"]
        self.assertTrue(shown)
        for expected, output in zip(shown, printed, strict=True):
            self.assertRegex(output, ".*".join(map(re.escape, expected.split("..."))))


if __name__ == "__main__":
    unittest.main()
