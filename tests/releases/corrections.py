"""What a frozen release got wrong, and landio now writes otherwise. Nothing else may change."""
from dataclasses import dataclass
from fnmatch import fnmatchcase

ANYTHING = object()


@dataclass(frozen=True)
class Correction:
    files: str  # A pattern for RELEASE/JOB/FILE.
    facts: str  # A pattern for the names in facts.py.
    reason: str
    now: object = ANYTHING  # The right text or number, or None for a fact that is gone.

    def explains(self, file, fact, new):
        return (fnmatchcase(file, self.files) and fnmatchcase(fact, self.facts)
                and (self.now is ANYTHING or self.now == new))


# A row that explains no difference fails the test. One looks like this:
#   Correction("1.0.0/cpp-*/*.h2.*", "TSA:units", "Kelvin has the symbol K.", now="K"),
CORRECTIONS = [
    Correction("1.0.0/cpp-*/*h0.*", "TBOT_L00600", "It blended two steps that lay a day apart."),
    Correction("1.0.0/cpp-startup/*.rh0.*", "T*_L[0-9]*",
               "The step before a local time waits in NAME@last, and no longer in the sums."),
    Correction("1.0.0/cpp-*/*h[12].*", "[LCP]*_WTGCELL",
               "Weights add up, and are 0 while a point is inactive."),
    Correction("1.0.0/cpp-startup/*.rh1.*", "*_WTGCELL_acc", "Inactive steps count too."),
    Correction("1.0.0/cpp-startup/*.h0.*", "T*_L*:cell_methods", "CF has no method of local time."),
    Correction("1.0.0/cpp-startup/*.h0.*", "TSA_std:*_name", "A deviation is not the quantity."),
    Correction("1.0.0/cpp-startup/*.h2.*", "TSA:*_name", "A deviation is not the quantity."),
    Correction("1.0.0/cpp-startup/*.h[03].*", "time_instant:units", "CDO warned of a second time."),
    Correction("1.0.0/cpp-startup/*.h0.*", "TSA_inst:coordinates",
               "CDO warned of time_instant, which is now in ancillary_variables.", now=None),
    Correction("1.0.0/cpp-*/*.h[03].*", "*:coordinates",
               "It also warned of site_name on a field with an axis.", now="lat lon"),
    Correction("1.0.0/fortran-*/*.h1.*", "format", "Compressing made this small file larger.",
               now="NETCDF3_64BIT_DATA"),
    Correction("1.0.0/fortran-*/*.h1.*", "* layout", "So its variables are not deflated."),
]
