"""Reads a file, without landio, as named facts, and finds those that a later version changed.

NetCDF:     "format", "dimension time", "TSA" (its values), "TSA layout", "TSA:units", ":title"
JSON, YAML: "tapes/0/records", "tapes length"
Any other:  "text"
"""
import json
import re

import netCDF4
import numpy as np
import yaml

# Of a plan, what is written for people to read.
WORDING = re.compile(r"notes\b|tapes/\d+/description$")
HEADER_GROWTH = 4096  # The bytes that new attributes and coordinates may add to a planned file.


def attribute_facts(owner, prefix):
    for name in owner.ncattrs():
        value = owner.getncattr(name)
        yield f"{prefix}:{name}", value if isinstance(value, str) else np.asarray(value)


def netcdf_facts(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        file.set_auto_chartostring(False)
        yield "format", file.data_model
        yield from attribute_facts(file, "")
        for name, dimension in file.dimensions.items():
            yield f"dimension {name}", (len(dimension), dimension.isunlimited())
        for name, variable in file.variables.items():
            deflate = (variable.filters() or {}).get("complevel", 0)
            yield f"{name} layout", (str(variable.dtype), variable.dimensions, deflate)
            yield name, np.asarray(variable[...])
            yield from attribute_facts(variable, name)


def tree_facts(node, name=""):
    if isinstance(node, list):
        yield f"{name} length", len(node)
        node = dict(enumerate(node))
    if not isinstance(node, dict):
        yield name, node
        return
    for key, child in node.items():
        yield from tree_facts(child, f"{name}/{key}" if name else str(key))


def facts_of(path):
    if path.suffix == ".nc":
        return dict(netcdf_facts(path))
    if path.suffix == ".json":
        return {name: value for name, value in tree_facts(json.loads(path.read_text()))
                if not WORDING.match(name)}
    if path.suffix == ".yaml":
        return dict(tree_facts(yaml.safe_load(path.read_text())))
    return {"text": path.read_text()}


def same_bits(old, new):
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        return (old.dtype, old.shape, old.tobytes()) == (new.dtype, new.shape, new.tobytes())
    return type(old) is type(new) and old == new


def holds(name, old_facts, new):
    """Bit for bit, but for the few facts that differ by their nature."""
    old = old_facts[name]
    if name in (":landio_header_checksum", ":landio_history_restarts"):
        # Any new attribute changes a header's checksum.
        return len({re.sub(r"\b[0-9a-f]{16}\b", "", text) for text in (old, new)}) == 1
    if name == ":landio_format_version":
        return new >= old
    if name == "quantization_info:implementation":
        return new.startswith("landio version ")
    if name == "site_distance":  # The maths library may round otherwise.
        return old.shape == new.shape and np.allclose(old, new, rtol=1e-12, atol=0)
    if name.split("/")[-1] == "bytes":
        files = old_facts.get(name.removesuffix("bytes") + "file_count", 1)
        return abs(new - old) <= HEADER_GROWTH * files
    return same_bits(old, new)


def changed_facts(old_path, new_path):
    """Maps the name of each fact that changed to its old and new value, None if it vanished."""
    old, new = facts_of(old_path), facts_of(new_path)
    changed = {name: (old[name], new.get(name)) for name in old
               if name not in new or not holds(name, old, new[name])}
    # Other values have another checksum, which is no second change.
    return {name: values for name, values in changed.items()
            if not (name.endswith(":checksum") and name.removesuffix(":checksum") in changed)}
