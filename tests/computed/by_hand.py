"""What numpy computes from every-step tapes. Arrays are (time, layer, ...); NaN is missing."""

import netCDF4
import numpy as np

DT = 14400
STEPS_PER_DAY = 86400 // DT
STEPS_PER_RECORD = 9
LEVELS = ["gridcell", "topounit", "landunit", "column", "pft"]
PREFIXES = dict(topounit="topo1d", landunit="land1d", column="cols1d", pft="pfts1d")
WEIGHTS = dict(topounit="TOPO_WTGCELL", landunit="LAND_WTGCELL", column="COLS_WTGCELL",
               pft="PFTS_WTGCELL")
TYPES = dict(landunit="itype_lunit", column="itype_col", pft="itype_veg")
MASKS = dict(veg=[1, 2], lake=[5])


class Tape:
    """A file's variables. Those with time get one axis of layers and one of all their points."""

    def __init__(self, path):
        self.path = path
        with netCDF4.Dataset(path) as file:
            variables = file.variables.items()
            self.dimensions = {name: v.dimensions for name, v in variables}
            self.attributes = {name: v.__dict__ for name, v in variables}
            self.stored = {name: v[...] for name, v in variables}

    def __getitem__(self, name):
        values = np.ma.filled(self.stored[name].astype(float), np.nan)
        if np.isnan(np.ma.filled(self.stored[name], 0)).any():
            raise ValueError(f"{name} in {self.path} holds NaN")
        dimensions = self.dimensions[name]
        if dimensions[0] != "time":
            return values
        layers = values.shape[1] if dimensions[1:] and dimensions[1].startswith("lev") else 1
        return values.reshape(len(values), layers, -1)


class Subgrid:
    """Averages an every-step vector tape that has the weights. A gridded one shows the masks."""

    def __init__(self, tape, gridded):
        self.tape = tape
        self.masks = {name: MASKS.get(found.get("landunit_mask"))
                      for name, found in gridded.attributes.items()}
        rows, columns = (tape.stored[f"grid1d_{axis}xy"] - 1 for axis in "ji")
        self.grid_points = tape["landmask"].size
        self.place_of_cell = rows * len(tape["lon"]) + columns
        self.land_area = np.nan_to_num(1e6 * tape["area"] * tape["landfrac"]).ravel()

    def level_of(self, name):
        return self.tape.dimensions[name][-1]

    def of_points(self, level, what):
        name = f"{PREFIXES[level]}_{what}"
        return self.tape.stored["land1d_ityplunit" if name == "land1d_itype_lunit" else name]

    def codes(self, level):
        return np.unique(self.of_points(level, TYPES[level]))

    def membership(self, level, by):
        """1 where a point lies in a place of the map, or of the maps of all types."""
        place = self.place_of_cell
        if level != "gridcell":
            place = place[self.of_points(level, "gi") - 1]
        if by is None:
            return np.eye(self.grid_points)[place]
        kind = np.searchsorted(self.codes(by), self.of_points(level, TYPES[by]))
        return np.eye(len(self.codes(by)) * self.grid_points)[kind * self.grid_points + place]

    def sums(self, name, by=None):
        """Over each cell's points that count: the values times their weights, and the weights.

        A field that is coarser than the types has plain maps.
        """
        level, values = self.level_of(name), self.tape[name]
        if by and LEVELS.index(level) < LEVELS.index(by):
            by = None
        weights = ~np.isnan(values) * (self.tape[WEIGHTS[level]] if level in WEIGHTS else 1.0)
        if mask := self.masks[name]:
            weights = weights * np.isin(self.of_points(level, "itype_lunit"), mask)
        members = self.membership(level, by)
        return (np.nan_to_num(values) * weights) @ members, weights @ members

    def fractions(self, by):
        shares = self.tape[WEIGHTS[by]] @ self.membership(by, by)
        is_land = np.tile(self.tape.stored["landmask"].filled(0).ravel(), len(self.codes(by)))
        return np.where(is_land == 1, shares, np.nan)


def ratio(above, below):
    return above / np.where(below == 0, np.nan, below)


def skipping(function, values, axis):
    """Missing only where all values are."""
    return np.ma.filled(function(np.ma.masked_invalid(values), axis=axis).astype(float), np.nan)


def over_cells(per_area, land_area, group):
    """`group` cells in a row make one sum."""
    amounts = per_area * np.resize(land_area, per_area.shape[-1])
    return amounts.reshape(*per_area.shape[:2], -1, group).sum(axis=-1)


def over_time(values, flag="A", steps=STEPS_PER_RECORD):
    records = values.reshape(-1, steps, *values.shape[1:])
    if flag == "I":
        return records[:, -1]
    functions = dict(A=np.ma.mean, X=np.ma.max, M=np.ma.min, SUM=np.ma.sum, STD=np.ma.std)
    return skipping(functions[flag], records, 1)


def daily(flag, values):
    result = np.full_like(values, np.nan)
    result[STEPS_PER_DAY - 1::STEPS_PER_DAY] = over_time(values, flag, STEPS_PER_DAY)
    return result


def layer_sum(values):
    return skipping(np.ma.sum, values, 1)[:, None]


def integral(values, bounds, top, bottom):
    thickness = np.diff(np.clip(bounds, top, bottom))
    return layer_sum(np.where(thickness > 0, values * thickness, np.nan))


def compared(relation, first, second):
    return np.where(np.isnan(first + second), np.nan, relation(first, second))


def where(condition, first, second):
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, first, second))
