#!/usr/bin/python3
"""Draws a map and a time series from the files of `./run demo`, into demo.png beside them."""

import argparse
import sys
from pathlib import Path

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

PLACES = {"Amazon": (-4, -62), "Great Plains": (40, -98), "Siberia": (64, 110)}


def first_file(folder: Path, tape: str) -> xr.Dataset:
    paths = sorted(folder.glob(f"demo.elm.{tape}.*.nc"))
    if not paths:
        sys.exit(f"{folder} holds no file demo.elm.{tape}.*.nc; ./run demo writes them")
    return xr.load_dataset(paths[0])


def draw(month: xr.Dataset, daily: xr.Dataset) -> Figure:
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    world, series = figure.subplots(1, 2, gridspec_kw={"width_ratios": [5, 3]})

    month.TSA.plot(ax=world, cmap="RdYlBu_r")
    world.set(title=f"Mean of {month.time.dt.strftime('%B %Y').item()}", facecolor="0.92")

    days = (daily.time - daily.time_bounds[0, 0]) / np.timedelta64(1, "D")
    for name, (lat, lon) in PLACES.items():
        place = daily.sel(lat=lat, lon=lon, method="nearest")
        series.plot(days, place.TSA, label=name)
        series.fill_between(days, place.TSA_min, place.TSA_max, alpha=0.25)
        world.plot(place.lon, place.lat, "ko", fillstyle="none")
    series.set(title="Daily mean and range", xlabel="days from the start", ylabel=daily.TSA.units)
    series.margins(x=0, y=0.2)
    series.legend(ncol=len(PLACES), loc="upper center", frameon=False, fontsize="small")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="demo-output")
    folder = parser.parse_args().folder
    draw(first_file(folder, "h0"), first_file(folder, "h1")).savefig(folder / "demo.png")
    print(folder / "demo.png")


if __name__ == "__main__":
    main()
