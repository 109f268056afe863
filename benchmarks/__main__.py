"""Prints the benchmark tables as Markdown."""

import argparse
import importlib

SECTIONS = {
    "play": "against_jax",
    "short": "against_jax",
    "compare": "against_jax",
    "targets": "targets",
    "proofs": "proofs",
    "survey": "survey",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all but survey"
)
sections = parser.parse_args().sections or [name for name in SECTIONS if name != "survey"]
if unknown := set(sections) - set(SECTIONS):
    parser.error(f"no section {', '.join(unknown)}")
for section in sections:
    getattr(importlib.import_module(f"benchmarks.{SECTIONS[section]}"), f"{section}_table")()
