"""Writes weights files, and applies them with numpy."""

import netCDF4
import numpy as np

EARTH_KM2 = 6371.22**2


def rectangles(lat_edges, lon_edges):
    """A grid, under the names that a weights file has for it."""
    west, south = map(np.ravel, np.meshgrid(lon_edges[:-1], lat_edges[:-1]))
    east, north = map(np.ravel, np.meshgrid(lon_edges[1:], lat_edges[1:]))
    height = np.sin(np.radians(north)) - np.sin(np.radians(south))
    return {"dims": np.array([len(lon_edges) - 1, len(lat_edges) - 1], "i4"),
            "xc": (west + east) / 2, "yc": (south + north) / 2,
            "xv": np.stack([west, east, east, west], 1),
            "yv": np.stack([south, south, north, north], 1),
            "area": abs(height) * np.radians(east - west), "mask": np.ones(south.size, "i4")}


def globe(rows, columns, west=None):
    """By default the grid of write_domain, whose first centre is at Greenwich."""
    west = -180 / columns if west is None else west
    return rectangles(np.linspace(-90, 90, rows + 1), np.linspace(west, west + 360, columns + 1))


def overlaps(source, target):
    """The conservative matrix between two grids of rectangles."""
    def common(ours, theirs):
        return np.maximum(0, np.minimum.outer(ours.max(1), theirs.max(1))
                          - np.maximum.outer(ours.min(1), theirs.min(1)))

    width = sum(common(target["xv"] + turn, source["xv"]) for turn in (-360, 0, 360))
    height = common(*(np.sin(np.radians(grid["yv"])) for grid in (target, source)))
    return np.radians(width) * height / target["area"][:, None]


def write_variables(path, variables, file_format="NETCDF3_CLASSIC", **attributes):
    """Each variable is (dimensions, values), or with its units too."""
    with netCDF4.Dataset(path, "w", format=file_format) as file:
        file.setncatts(attributes)
        for name, (dimensions, values, *units) in variables.items():
            for dimension, size in zip(dimensions, values.shape):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            file.createVariable(name, values.dtype, dimensions)[:] = values
            file[name].setncatts(dict(zip(["units"], units)))
    return path


def write_map(path, source, target, matrix=None, units="degrees", **options):
    """The entries are in no order."""
    matrix = overlaps(source, target) if matrix is None else matrix
    row, col = np.random.default_rng(1).permutation(np.argwhere(matrix)).T.astype("i4")
    variables = {"row": (["n_s"], row + 1), "col": (["n_s"], col + 1),
                 "S": (["n_s"], matrix[row, col])}
    for side, end, grid in ("src", "a", source), ("dst", "b", target):
        variables[f"{side}_grid_dims"] = ([f"{side}_grid_rank"], grid["dims"])
        for name in sorted(grid.keys() - {"dims"}):
            values, dimensions = grid[name], [f"n_{end}", f"nv_{end}"][:grid[name].ndim]
            variables[f"{name}_{end}"] = (dimensions, values) if name[0] not in "xy" else (
                dimensions, values if units == "degrees" else np.radians(values), units)
    return write_variables(path, variables, **options)


def write_scrip(path, grid):
    """The form in which the tools take a grid."""
    variables = {"grid_dims": (["grid_rank"], grid["dims"]),
                 "grid_imask": (["grid_size"], grid["mask"]),
                 "grid_area": (["grid_size"], grid["area"], "steradian")}
    for letter, name in ("x", "lon"), ("y", "lat"):
        variables[f"grid_center_{name}"] = (["grid_size"], grid[letter + "c"], "degrees")
        variables[f"grid_corner_{name}"] = (
            ["grid_size", "grid_corners"], grid[letter + "v"], "degrees")
    return write_variables(path, variables)


def matrix_of(path):
    with netCDF4.Dataset(path) as file:
        matrix = np.zeros((file["xc_b"].size, file["xc_a"].size))
        np.add.at(matrix, (file["row"][:] - 1, file["col"][:] - 1), file["S"][:])
    return matrix


def remap(matrix, landfrac, values):
    """Maps by rows, with NaN for a missing value."""
    values = np.reshape(values, (-1, matrix.shape[1]))
    weights = (matrix * np.nan_to_num(np.ravel(landfrac))).T
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.nan_to_num(values) @ weights / (~np.isnan(values) @ weights)
