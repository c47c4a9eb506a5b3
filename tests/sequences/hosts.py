"""Hands jobs to a sequence_host that stays up between them."""
import fcntl
import os
import select
import subprocess
from pathlib import Path

SECONDS_PER_JOB = 60
# Open MPI then starts a lone rank without a daemon, and clears up after a dead one at once.
HASTE = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0"}


def write_config(path, config):
    Path(path).write_text("".join(f"{key}: {value}\n" for key, value in config.items()))


class Host:
    def __init__(self, ranks):
        launcher = [os.environ["LANDIO_MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        self.command = launcher + [os.environ["SEQUENCE_HOST"]]
        self.ranks, self.process = ranks, None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.communicate(timeout=SECONDS_PER_JOB)
        self.process = None

    def run(self, folder, job):
        """Returns whether the job was killed, and (step, refusal) for each word that returned."""
        journal = Path(f"{folder}.journal")
        journal.write_text("")
        write_config(f"{folder}.yaml", job.config)
        write_config(f"{folder}.second.yaml", job.config | job.second)
        answer = self.ask(f'"{folder}" {job.number} {job.run.forcing} {job.units} '
                          + " ".join(map(str, [*job.kill, *(act.word for act in job.acts)])))
        killed = "@done" not in answer
        assert not killed or "signal 9" in answer.lower(), f"the host crashed: {answer}"
        # mpirun may end before the ranks that it kills, and they hold the case's lock until then.
        for path in Path(folder).glob("*.lock") if killed else ():
            with open(path) as lock:
                fcntl.lockf(lock, fcntl.LOCK_SH)
        lines = [line.split(" ", 1) for line in journal.read_text().splitlines()]
        return killed, [(int(step), refusal) for step, refusal in lines]

    def ask(self, request):
        self.process = self.process or subprocess.Popen(
            self.command, env=os.environ | HASTE, bufsize=0,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.process.stdin.write(request.encode() + b"\n")
        answer = ""
        while "@" not in answer or not answer.endswith("\n"):
            if not select.select([self.process.stdout], [], [], SECONDS_PER_JOB)[0]:
                self.process.terminate()
                raise TimeoutError(f"the host hangs in {request}: {answer}")
            more = self.process.stdout.read(1 << 16).decode()
            if not more:
                self.__exit__()
                break
            answer += more
        return answer
