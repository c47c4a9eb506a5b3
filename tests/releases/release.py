"""A frozen release's folder, and how to run its jobs."""
import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml

MPIEXEC = os.environ.get("LANDIO_MPIEXEC", "mpiexec")
SECONDS_PER_JOB = 120


def files_in(folder):
    """Maps the name of each file below `folder` to its path."""
    return {path.relative_to(folder).as_posix(): path
            for path in sorted(folder.rglob("*")) if path.is_file()}


@dataclass(frozen=True)
class Job:
    name: str
    command: str
    ranks: int = 0
    after: str = ""
    stdout: str = ""

    @property
    def program(self):
        return self.command.split()[0]


class Release:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.version = self.folder.name
        self.seal = self.folder / "SHA256SUMS"
        listed = yaml.safe_load((self.folder / "jobs.yaml").read_text())
        self.jobs = [Job(name, **details) for name, details in listed.items()]

    def checksums(self):
        """As sha256sum prints them."""
        return "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}\n"
                       for name, path in files_in(self.folder).items() if path != self.seal)

    def outputs(self, job_name):
        return self.folder / "outputs" / job_name

    def given(self, job):
        """The files that the job finds in its folder."""
        earlier = files_in(self.outputs(job.after)) if job.after else {}
        return files_in(self.folder / "inputs") | earlier

    def run(self, job, program, folder):
        for name, path in self.given(job).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        launcher = [MPIEXEC, "-n", str(job.ranks)] if job.ranks else []
        result = subprocess.run([*launcher, program, *job.command.split()[1:]], cwd=folder,
                                env=os.environ | {"SOURCE_DATE_EPOCH": "1000000000"},
                                stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                timeout=SECONDS_PER_JOB)
        if result.returncode != 0:
            raise RuntimeError(f"{job.name} ended with {result.returncode}:\n"
                               f"{result.stdout}{result.stderr}")
        if job.stdout:
            (folder / job.stdout).write_text(result.stdout)
