"""One configuration of the demo with every kind of computed tape, and its formulas in numpy."""

import netCDF4
import numpy as np
from by_hand import (DT, STEPS_PER_RECORD, WEIGHTS, compared, daily, integral, layer_sum, where)
from demo_case import write_domain

STEPS = 2 * STEPS_PER_RECORD
FREEZING = 273.15
OPERANDS = ["TBOT", "FSDS", "TSOI", "SNO_T", "H2OSNO", "TG_LAKE", "FSH", "TSA", "GPP", "TLAI",
            "HTOP", "NCOHORTS"]

# Each definition, and the same from `f`, which gives the operands on the tape's level.
DEFINED = {
    "leaves": ("TLAI", lambda f: f("TLAI")),
    "gpp": (dict(expr="GPP / 1000", units="kg m-2 s-1", long_name="photosynthesis",
                 standard_name="gross_primary_productivity_of_biomass_expressed_as_carbon"),
            lambda f: f("GPP") / 1000),
    "uptake": ("gpp * dt", lambda f: f("GPP") / 1000 * DT),
    "wood": ("HTOP * TLAI + NCOHORTS", lambda f: f("HTOP") * f("TLAI") + f("NCOHORTS")),
    "order": ("-TSA^2 / 4 / 2 - 3 - 2^3^0.5", lambda f: -f("TSA")**2 / 4 / 2 - 3 - 2**3**0.5),
    "curved": ("sqrt(abs(TSA - 280)) + log(TSA) * exp(-TLAI)",
               lambda f: np.sqrt(abs(f("TSA") - 280)) + np.log(f("TSA")) * np.exp(-f("TLAI"))),
    "clipped": ("max(min(HTOP, 9), 2 * TLAI)",
                lambda f: np.maximum(np.minimum(f("HTOP"), 9), 2 * f("TLAI"))),
    "warm_trees": ("where(TSA > 280, HTOP, -1)",
                   lambda f: where(compared(np.greater, f("TSA"), 280), f("HTOP"), -1)),
    "growing": ("where(GPP != 0, TSA, missing)",
                lambda f: where(compared(np.not_equal, f("GPP"), 0), f("TSA"), np.nan)),
    "third": ("TSOI[3]", lambda f: f("TSOI")[:, 2:3]),
    "upper": ("TSOI[2:4]", lambda f: f("TSOI")[:, 1:4]),
    "gradient": ("TSOI - TSOI[1] + H2OSNO", lambda f: f("TSOI") - f("TSOI")[:, :1] + f("H2OSNO")),
    "snow_sum": ("sum(SNO_T)", lambda f: layer_sum(f("SNO_T"))),
    "heat": (dict(expr="integral(TSOI, 0.05, 1)", units="K m"),
             lambda f: integral(f("TSOI"), f("levgrnd_bounds"), 0.05, 1)),
    "tasmax": ("daily_max(TSA)", lambda f: daily("X", f("TSA"))),
    "tree_range": ("daily_max(HTOP) - 2 * daily_min(HTOP)",
                   lambda f: daily("X", f("HTOP")) - 2 * daily("M", f("HTOP"))),
    "snow_mean": ("daily_mean(SNO_T)", lambda f: daily("A", f("SNO_T"))),
    "day_uptake": ("daily_sum(uptake)", lambda f: daily("SUM", f("GPP") / 1000 * DT)),
    "frost_days": (dict(expr=f"daily_min(TSA) < {FREEZING}", avgflag="SUM"),
                   lambda f: compared(np.less, daily("M", f("TSA")), FREEZING)),
}
# Their operands are of several levels.
MIXED = {
    "excess": ("TSA - TBOT", lambda f: f("TSA") - f("TBOT")),
    "shore": ("TG_LAKE - TSOI[1]", lambda f: f("TG_LAKE") - f("TSOI")[:, :1]),
    "at_sea_level": ("TBOT + 0.0065 * topo", lambda f: f("TBOT") + 0.0065 * f("topo")),
}
FORMULAS = {name: formula for name, (_, formula) in (DEFINED | MIXED).items()}
ALL_DEFINED = [*FORMULAS, "wood:X", "wood:M", "wood:STD", "wood:I", "tasmax:X", "uptake:SUM"]
TO_GROUP = ["TBOT", "TSOI", "SNO_T", "TG_LAKE", "GPP", "TLAI", "HTOP", "HTOP:X", "GPP:SUM",
            "TSA", "TSA:STD", "TSA:I", "gpp", "wood", "growing", "heat", "upper", "excess",
            "tasmax", "frost_days"]
BOX = dict(lat=[-50, 50], lon=[300, 100])
EVERY_STEP = dict(nhtfrq=1, mfilt=STEPS)
VECTORS = dict(dov2xy=False)

# The fields and the other keys of each tape.
TAPES = {
    "steps": (OPERANDS, EVERY_STEP),
    "vector_steps": ([*OPERANDS, *WEIGHTS.values()], EVERY_STEP | VECTORS),
    "defined_steps": (list(FORMULAS), EVERY_STEP),
    "defined": (ALL_DEFINED, {}),
    "defined_vectors": ([*DEFINED, "excess"], VECTORS),
    "defined_sites": (ALL_DEFINED, dict(sites="../sites.csv")),
    "defined_box": (ALL_DEFINED, dict(region=BOX)),
    "by_pft": (TO_GROUP, dict(by_type="pft")),
    "by_column": (TO_GROUP, dict(by_type="column")),
    "by_landunit": (TO_GROUP, dict(by_type="landunit")),
    "by_pft_sites": (TO_GROUP, dict(by_type="pft", sites="../sites.csv")),
    "by_column_box": (TO_GROUP, dict(by_type="column", region=BOX)),
    "total": ([*TO_GROUP, "FSH"], dict(reduce="total")),
    "mean": ([*TO_GROUP, "FSH"], dict(reduce="mean")),
    "zonal_mean": (TO_GROUP, dict(reduce="zonal_mean")),
    "total_box": (TO_GROUP, dict(reduce="total", region=BOX)),
    "total_by_pft": (TO_GROUP, dict(reduce="total", by_type="pft")),
    "zonal_by_landunit": (TO_GROUP, dict(reduce="zonal_mean", by_type="landunit")),
}
COMPUTED = list(TAPES)[3:]


def configuration(tapes=TAPES, **for_each_tape):
    config = dict(hist_empty_htapes=True,
                  hist_define={name: text for name, (text, _) in (DEFINED | MIXED).items()})
    for number, name in enumerate(tapes, start=1):
        fields, keys = TAPES[name]
        config[f"hist_fincl{number}"] = fields
        keys = dict(nhtfrq=STEPS_PER_RECORD, mfilt=2, ndens=1) | keys | for_each_tape
        config |= {f"hist_{key}({number})": value for key, value in keys.items()}
    return config


def file_of(folder, name, tapes=TAPES):
    (path,) = folder.glob(f"*.h{list(tapes).index(name)}.*.nc")
    return path


def write_inputs(folder, rows=6, columns=8, writer=write_domain):
    """A domain whose cells are partly land, and sites. Returns the demo's flags for them."""
    (folder / "sites.csv").write_text("name,lat,lon\nOslo,60,10\nQuito,0,-78\nBergen,60,5\n")
    with netCDF4.Dataset(writer(folder / "domain.nc", rows, columns), "r+") as file:
        file["frac"][:] *= np.resize([1, 0.25, 0.6, 0.9, 1], file["frac"].shape)
    return ["--domain", folder / "domain.nc", "--dt", DT, "--land-use"]
