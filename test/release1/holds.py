#!/usr/bin/env python3
"""Checks that the JSON on standard input still holds all that a stored report did."""

import argparse
import json
import sys
from pathlib import Path

PROSE = ["message", "description", "reason", "caveat", "notes"]


def kind(value):
    return float if type(value) is int else type(value)


def loss(old, new, free, path=""):
    """Says where `new` lacks a part of `old`. A `free` field keeps only its type."""
    if old is None:  # It was not known then, and may be now.
        return ""
    if kind(old) is not kind(new):
        return f"{path} has changed its type"
    if path.rpartition(".")[2] in free:
        return ""
    if isinstance(old, dict):
        for field, value in old.items():
            if field not in new:
                return f"{path}.{field} is gone"
            if lost := loss(value, new[field], free, f"{path}.{field}"):
                return lost
        return ""
    if isinstance(old, list):
        for index, value in enumerate(old):
            losses = [loss(value, each, free, f"{path}[{index}]") for each in new]
            if all(losses):
                return losses[index] if index < len(new) else f"{path}[{index}] is gone"
        return ""
    return "" if old == new else f"{path} was {old!r}, and is {new!r}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stored", type=Path)
    parser.add_argument("--free", nargs="+", default=[], help="fields that may change")
    options = parser.parse_args()
    stored = json.loads(options.stored.read_text())
    sys.exit(loss(stored, json.load(sys.stdin), PROSE + options.free) or 0)


if __name__ == "__main__":
    main()
