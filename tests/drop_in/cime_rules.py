"""What CIME does with a land model's files between jobs, as seen in E3SM 3.0 to master."""

import re
import shutil
from pathlib import Path

import netCDF4


def needed_history(restart):
    with netCDF4.Dataset(restart) as file:
        names = netCDF4.chartostring(file["locfnh"][:]) if "locfnh" in file.variables else []
    return {name.strip() for name in names if (restart.parent / name.strip()).is_file()}


def archive(run, root, case, dates):
    """`dates` are the coupler's restarts. The last stays in the run folder, for the next job."""
    kept = set()
    for date in dates:
        folder, is_last = root / "rest" / date, date == dates[-1]
        folder.mkdir(parents=True, exist_ok=True)
        take = shutil.copy if is_last else shutil.move
        pointers = list(run.glob("rpointer.lnd*"))
        if is_last or len(pointers) > 1:  # Several are taken for one to each date.
            for pointer in pointers:
                take(pointer, folder / pointer.name)
        else:
            (folder / "rpointer.lnd").write_text(f"./{case}.elm.r.{date}.nc \n")
        for path in sorted(run.glob(f"{case}.elm.*")):
            if not re.search(rf"\.(r|rh\d?)\.[^.]*\.?{date}", path.name):
                continue
            for name in needed_history(path):
                shutil.copy(run / name, folder)
                kept |= {name} if is_last else set()
            take(path, folder / path.name)
    (root / "hist").mkdir(parents=True, exist_ok=True)
    for path in list(run.glob(f"{case}*")):
        if re.search(r"elm\.(h.*\.nc$|e)", path.name):
            (shutil.copy if path.name in kept else shutil.move)(path, root / "hist" / path.name)


def stage(reference, run):
    """Before the first job of a hybrid or branch case."""
    Path(run).mkdir(exist_ok=True)
    for path in reference.iterdir():
        if "rpointer" in path.name:
            shutil.copy(path, run)
        elif not (run / path.name).exists():
            (run / path.name).symlink_to(path)
