"""Measures codedrill beside its peers, in one run on one machine."""

import argparse
import json
import os
import platform
import sys
from pathlib import Path

import grading
import in_process
import latency
import scale
import steps
from chart import chart
from figure import HEADING, Figure

GROUPS = {
    "steps": steps.measure,
    "grades": grading.measure_grades,
    "reviews": grading.measure_reviews,
    "start": latency.measure_start,
    "busy": latency.measure_busy,
    "resets": in_process.measure_audit_resets,
    "transforms": in_process.measure_refactor_scaling,
    "scale": scale.measure,
}

parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
parser.add_argument("--runs", type=int, default=5, help="of each measurement (default: 5)")
parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the speed-ups, as SVG")
options = parser.parse_args()

figures: list[Figure] = []
if not options.json:
    print(HEADING)
for name in options.only:
    print(f"measuring {name}…", file=sys.stderr)
    for figure in GROUPS[name](options.runs):
        figures.append(figure)
        if not options.json:
            print(figure.as_row(), flush=True)
if options.json:
    machine = {"cores": os.cpu_count(), "platform": platform.platform()}
    print(json.dumps({**machine, "figures": [each.as_json() for each in figures]}, indent=2))
if options.chart:
    options.chart.write_text(chart(figures), encoding="utf-8")
