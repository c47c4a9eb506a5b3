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
]
