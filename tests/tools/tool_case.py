"""Runs the landio command in a scratch folder."""

from demo_case import BIN, DemoCase


class ToolCase(DemoCase):
    def landio(self, *arguments, **options):
        return self.run_command([BIN / "landio", *arguments], **options)

    def write(self, name, text):
        (self.scratch / name).write_text(text)
        return name
