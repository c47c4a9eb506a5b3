"""Prints seeded dates by cftime: calendar, seconds since year 1, year, month, day, second."""

import random
import sys

try:
    import cftime
except ImportError:
    sys.exit(77)

DAY = 86400
generator = random.Random(1)
for calendar in ("noleap", "proleptic_gregorian", "all_leap", "360_day"):
    offsets = [generator.randrange(9000 * 365 * DAY) for _ in range(1000)]
    # Every day around 1900 and 2000, where the leap rules differ.
    for year in (1900, 2000):
        first = cftime.datetime(year - 1, 12, 1, calendar=calendar)
        days = (first - cftime.datetime(1, 1, 1, calendar=calendar)).days
        offsets += [(days + n) * DAY - n % 2 for n in range(450)]
    dates = cftime.num2date(offsets, "seconds since 0001-01-01", calendar)
    for offset, date in zip(offsets, dates):
        second = date.hour * 3600 + date.minute * 60 + date.second
        print(calendar, offset, date.year, date.month, date.day, second)
