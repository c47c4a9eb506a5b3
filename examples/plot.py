#!/usr/bin/python3
"""Draws one field of each history tape in a folder, into CASE.png beside the files."""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

HISTORY_FILE = re.compile(r"(?P<case>.+)\.(?P<tape>[^.]+\.h\d+(\..+?)?)\.\d+-[\d-]+\.nc")
MOST_PANELS = 12


def tapes_of_cases(folder: Path) -> dict[str, dict[str, list[Path]]]:
    cases: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(folder.glob("*.nc")):
        if name := HISTORY_FILE.fullmatch(path.name):
            cases[name["case"]][name["tape"]].append(path)
    return cases


def field_of(tape: xr.Dataset, wanted: list[str]) -> str | None:
    fields = [str(name) for name in tape.data_vars if "cell_methods" in tape[name].attrs]
    return next((name for name in wanted or ["TSA", "GPP", *fields] if name in fields), None)


def first_layer(values: xr.DataArray) -> xr.DataArray:
    """Also leaves out the axes of one value."""
    drawn = {"time", "lat", "lon", "lndgrid", "site", "hour", "nj", "ni"}
    return values.isel({axis: 0 for axis in values.dims if axis not in drawn})


def is_map(values: xr.DataArray) -> bool:
    """A single land cell is better seen against time."""
    cells = {"lat", "lon", "lndgrid", "nj", "ni"}
    has_value = values.isel(time=-1).notnull()
    land = has_value.any([axis for axis in has_value.dims if axis not in cells])
    is_spread = bool({"lon", "lndgrid", "ni"} & set(values.dims))
    return is_spread and "hour" not in values.dims and int(land.sum()) != 1


def draw_map(panel: Axes, tape: xr.Dataset, field: str) -> str:
    """Of a tape by type, the type of plant or land with the largest total."""
    values = tape[field].isel(time=-1)
    title = str(values.time.dt.strftime("%Y-%m-%d").item())
    for axis in (str(axis) for axis in values.dims if str(axis).endswith("_type")):
        totals = values.sum([other for other in values.dims if other != axis])
        largest = {axis: int(np.argmax(totals.values))}
        values = values.isel(largest)
        names = tape.get(f"{axis}_name", tape[axis])
        title = f"{names.isel(largest).astype(str).item()}, {title}"
    values = first_layer(values)
    lon, lat = (grid.transpose(*values.dims) for grid in xr.broadcast(tape.lon, tape.lat))
    drawn = (panel.pcolormesh(lon, lat, values) if values.ndim == 2
             else panel.scatter(lon, lat, c=values, s=9))
    panel.figure.colorbar(drawn, ax=panel, label=values.attrs.get("units"))
    panel.set(facecolor="0.92", xlabel="longitude", ylabel="latitude")
    return title


def draw_series(panel: Axes, paths: list[Path], field: str) -> str:
    """A daily cycle, or else a line through time. Cells and points are averaged, unweighted."""
    parts = []
    for path in paths:
        with xr.open_dataset(path, decode_times=False) as file:
            parts.append(file[field].load())
    values = xr.concat(parts, "time")
    along = "hour" if "hour" in values.dims else "time"
    others = [axis for axis in values.dims if axis not in (along, "site")]
    panel.plot(values[along], values.mean(others).transpose(along, ...))
    panel.set(xlabel=values[along].attrs.get("units"), ylabel=parts[0].attrs.get("units"))
    return "daily cycle" if along == "hour" else "series"


def draw(tapes: dict[str, list[Path]], wanted: list[str]) -> Figure:
    shown = []
    for name, paths in tapes.items():
        with xr.open_dataset(paths[-1], decode_times=False) as last:
            if field := field_of(last, wanted):
                shown.append((name, paths, field))
    if not shown:
        sys.exit(f"no tape holds {' or '.join(wanted)}; `landio info FILE` lists a file's fields")
    del shown[MOST_PANELS:]
    rows = (len(shown) + 1) // 2
    figure = Figure(figsize=(11, 3 * rows), layout="constrained")
    for number, (name, paths, field) in enumerate(shown, 1):
        panel = figure.add_subplot(rows, 2, number)
        with xr.open_dataset(paths[-1]) as last:
            shows_map = is_map(last[field])
            what = draw_map(panel, last, field) if shows_map else draw_series(panel, paths, field)
        panel.set_title(f"{field} on {name.split('.')[1]}: {what}")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="demo-output")
    parser.add_argument("--case", help="draw only this caseid")
    parser.add_argument("--field", action="append", default=[],
                        help="may be repeated; by default TSA, GPP or else a tape's first")
    options = parser.parse_args()
    cases = tapes_of_cases(options.folder)
    chosen = [case for case in cases if options.case in (None, case)]
    if not chosen:
        sys.exit(f"{options.folder} holds no history files of {options.case or 'any case'}; "
                 "./run demo writes some")
    for case in chosen:
        picture = options.folder / f"{case}.png"
        draw(cases[case], options.field).savefig(picture)
        print(picture)


if __name__ == "__main__":
    main()
