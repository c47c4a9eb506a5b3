"""Builds the stand-in for ELM or CTSM as a user builds a case, and knows its values."""

import graphlib
import os
import re
import shlex
import shutil
import subprocess

import elm_rules
import numpy as np
from demo_case import BIN, SOURCE, TIME_LIMIT
from elm_rules import FILL

LAND = np.array([1, 2, 4, 5])
SNOW_LAYERS = range(-2, 1)
PER_CELL = dict(gridcell=1, landunit=3, column=7, pft=9)
COLUMN_OF_PFT = [0, 0, 0, 1, 2, 3, 4, 5, 6]
LANDUNIT_OF_COLUMN = [0, 1, 2, 2, 2, 2, 2]
STRICT = ["-std=f2018", "-Wall", "-Wextra", "-Werror", "-Wno-unused-dummy-argument",
          "-fcheck=bounds,pointer"] if os.environ.get("FORTRAN_COMPILER_ID", "GNU") == "GNU" else []


# CTSM's stand-in is ELM's under these names, with the files of its own folder laid over it.
CTSM_NAMES = dict(
    elm_="clm_", grc_pp="grc", lun_pp="lun", col_pp="col", veg_pp="patch", pftvarcon="pftconMod",
    VegetationType="PatchType", VegetationDataType="EnergyFluxType", CNPBudgetMod="CNDVType",
    WaterBudgetMod="IrrigationMod", maxpatch_glcmec="maxpatch_glc", istice_mec="istice",
    glcmecpoi="glcpoi")


def write_source(model, folder):
    def translated(text):
        return re.sub("|".join(CTSM_NAMES), lambda name: CTSM_NAMES[name[0]], text)

    here = SOURCE / "tests/drop_in"
    shutil.copytree(here / "stand_in", folder)
    if model == "ctsm":
        for path in list(folder.glob("main/*")):
            path.rename(path.with_name(translated(path.name))).write_text(
                translated((here / "stand_in/main" / path.name).read_text()))
        shutil.copytree(here / "ctsm_stand_in", folder / "main", dirs_exist_ok=True)
    return folder


def build(folder, landio=BIN / "landio", model="elm"):
    """Returns the program. Files in SourceMods hide the model's, as in CIME's builds."""
    def run(*command):
        return subprocess.run(command, cwd=folder, check=True, timeout=TIME_LIMIT, text=True,
                              stdout=subprocess.PIPE).stdout

    source = write_source(model, folder / "src")
    report = run(landio, f"{model}-setup", source, "mods")
    flags = {name: shlex.split(words) for name, words in re.findall(r"(\w+FLAGS): (.*)", report)}
    texts = {path.name.removesuffix(".in"): path.read_text()
             for path in (*source.glob("main/*"), *folder.glob("mods/*"))}
    homes = {module: name for name, text in texts.items()
             for module in re.findall(r"(?m)^module (\w+)", text)}
    uses = {name: re.findall(r"(?m)^ *use (\w+)", text) for name, text in texts.items()}
    needs = {name: {homes.get(used, name) for used in uses[name]} - {name} for name in texts}
    for name, text in texts.items():
        (folder / name).write_text(text)
    run(os.environ.get("MPIFC", "mpifort"), *STRICT, "-ffp-contract=off", f"-D{model.upper()}",
        *flags["FFLAGS"], *graphlib.TopologicalSorter(needs).static_order(), *flags["LDFLAGS"],
        "-o", "model.exe")
    return folder / "model.exe"


def sample(per_cell, layer, step):
    slot = np.arange(1, per_cell + 1)
    return ((37 * LAND[:, None] + 11 * slot + 5 * layer + 3 * step + 23) % 23 / 7).ravel()


def in_each_cell(values):
    return np.tile(values, len(LAND))


def weights(level, step):
    landunits = np.where(LAND[:, None] % 2 == 1, [0.5, 0.2, 0.3], [0.7, 0, 0.3])
    columns = [1, 1, 0.4, 0.2, 0.2, 0.1, 0.1] * landunits[:, LANDUNIT_OF_COLUMN]
    pfts = [0.3, *((0.7, 0) if step < 3 else (0.6, 0.1)), *[1] * 6] * columns[:, COLUMN_OF_PFT]
    return dict(gridcell=np.ones(4), landunit=landunits, column=columns, pft=pfts)[level].ravel()


def fields(step, snow_to_front=False):
    """Each default field's level, samples, flag, and factors on the way to the cell."""
    def layers(level, numbers):
        return np.array([sample(PER_CELL[level], layer, step) for layer in numbers])

    def snow(level, snl, absent):
        return elm_rules.with_snow(layers(level, SNOW_LAYERS), snl.ravel(), absent, snow_to_front)

    def scale(kind):
        return elm_rules.urban_scale(kind, np.array([1, 5, 71, 72, 73, 74, 75]), 0.7)

    snl = -(np.rint(7 * sample(7, 0, step // 4)).astype(int) % 4).reshape(4, 7)
    cells, landunits, columns, pfts = (sample(n, 0, step) for n in PER_CELL.values())
    return dict(
        CELL=("gridcell", cells, "A", 1),
        ON_GRID=("gridcell", cells, "A", 1),
        TOPO=("gridcell", cells, "A", 1),
        LANDUNIT=("landunit", landunits, "A", 1),
        FLUX=("pft", pfts, "A", in_each_cell(scale("urbanf")[COLUMN_OF_PFT])),
        STATE=("column", columns, "A", in_each_cell(scale("urbans"))),
        VEG=("pft", pfts, "X", 1),
        SOIL=("column", in_each_cell([2, 0, *[FILL] * 5]), "A", 1),
        TOWN=("landunit", in_each_cell([FILL, FILL, 2]), "A", 1),
        LAKE=("pft", in_each_cell([*[FILL] * 3, *[1] * 6]), "A", 1),
        MISNAMED=("pft", pfts, "A", 1),
        MEMORY=("pft", sum(sample(9, 0, past) for past in range(step + 1)), "I", 1),
        TSOI=("column", layers("column", range(1, 5)), "A", 1),
        SOIL_C=("column", layers("column", range(1, 5)), "A", 1),
        SNO_T=("column", snow("column", snl, FILL), "A", 1),
        SNO_ABS=("pft", snow("pft", snl[:, COLUMN_OF_PFT], 0), "A", 1))


def record(name, steps, flag=None, gridded=True, **options):
    samples = []
    for step in steps:
        level, values, own_flag, scale = fields(step, **options)[name]
        weight = weights(level, step)
        if not gridded and name != "ON_GRID":
            samples.append(np.where(weight > 0, values, FILL))
            continue
        if name == "VEG":
            weight = weight * in_each_cell(np.array(COLUMN_OF_PFT) == 0)
        cell = np.repeat(LAND - 1, PER_CELL[level])
        samples.append(elm_rules.to_cells(values, weight, cell, 6, scale))
    return elm_rules.over_time(samples, flag or own_flag)
