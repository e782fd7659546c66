"""Prints the benchmark's tables from a results folder; a second argument names an SVG to plot."""

import csv
import sys
from math import log2
from pathlib import Path
from statistics import geometric_mean, median

Case = tuple[str, int]
WAYS = ["original", "occupancy-api", "fixed-256", "launchfix", "calibrated"]

folder = Path(sys.argv[1])
times: dict[Case, dict[str, float]] = {}
looks_sound: set[Case] = set()
for line in csv.DictReader((folder / "times.csv").read_text().splitlines()):
    key = (line["kernel"], int(line["items"]))
    times.setdefault(key, {})[line["way"]] = float(line["microseconds"])
    if line["looks_sound"] == "1":
        looks_sound.add(key)


def ratios(way: str, cases: list[Case], against: str = "best") -> list[float]:
    return [times[case][way] / times[case][against] for case in cases]


def summary(way: str, cases: list[Case]) -> str:
    values = ratios(way, cases)
    return f"{geometric_mean(values):.3f} ({max(values):.2f})"


def table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in [heading, ["---"] * len(heading), *rows]:
        print("|", " | ".join(cells), "|")
    print()


def seconds(way: str) -> dict[Case, float]:
    lines = map(str.split, (folder / f"{way}.shapes").read_text().splitlines())
    return {(name, int(items)): float(spent) for name, items, spent, *_ in lines}


def print_tables() -> None:
    groups = [list(times), sorted(times.keys() - looks_sound), sorted(looks_sound)]
    table(
        ["Shape", "All", "Poor launches", "Textbook launches"],
        [[way, *(summary(way, cases) for cases in groups)] for way in WAYS],
    )
    kernels: dict[str, list[Case]] = {}
    for case in times:
        kernels.setdefault(case[0] + " †" * (case in looks_sound), []).append(case)
    table(
        ["Kernel", *WAYS],
        [
            [name, *(summary(way, cases) for way in WAYS)]
            for name, cases in kernels.items()
        ],
    )
    if (folder / "kernel-tuner.shapes").exists():
        shared = list(seconds("kernel-tuner"))
        table(
            ["Tuner", "Time over the best", "Median seconds for a case"],
            [
                [
                    way,
                    summary(way, shared),
                    f"{median(map(seconds(way).__getitem__, shared)):.3f}",
                ]
                for way in ("calibrated", "kernel-tuner")
            ],
        )


def print_misses() -> None:
    for case, time in times.items():
        for way in ("launchfix", "calibrated"):
            if time[way] > max(1.05 * time["original"], time["original"] + 0.3):
                print(case, way, f"is slower than the original: {time[way]} us")
            if time[way] > 1.3 * time["best"]:
                print(case, way, f"takes {time[way] / time['best']:.2f} of the best")
    repeats = ratios("calibrated", list(times), "calibrated-again")
    gaps = [max(ratio, 1 / ratio) - 1 for ratio in repeats]
    agree = sum(gap <= 0.02 for gap in gaps)
    print(f"Two calibrations agree within 2% in {agree} of {len(gaps)} cases;", end=" ")
    print(f"mean gap {sum(gaps) / len(gaps):.1%}, widest {max(gaps):.1%}")


def plot(path: Path) -> None:
    """One row of dots for each way, on a logarithmic axis that ends at 8."""

    def x(ratio: float) -> float:
        return round(150 + 190 * log2(min(ratio, 8)), 1)

    svg = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 320" '
        + 'font-family="sans-serif" font-size="13">',
        '<rect width="750" height="320" fill="white"/>',
        '<text x="435" y="312" text-anchor="middle">time over the best shape\'s; '
        + "a dot for each kernel and size, a bar at the geometric mean</text>",
    ]
    for tick, label in [(1, "1"), (1.3, "1.3"), (2, "2"), (4, "4"), (8, "8+")]:
        svg.append(f'<path d="M{x(tick)} 10V272" stroke="#ddd"/>')
        svg.append(f'<text x="{x(tick)}" y="288" text-anchor="middle">{label}</text>')
    for row, way in enumerate(WAYS):
        top, values = 18 + 52 * row, ratios(way, list(times))
        svg.append(f'<text x="10" y="{top + 22}">{way}</text>')
        svg.append('<g fill="#1f6fb4" fill-opacity=".5">')
        for at, ratio in enumerate(values):
            svg.append(f'<circle cx="{x(ratio)}" cy="{top + at * 7 % 36}" r="2.5"/>')
        mean = x(geometric_mean(values))
        svg.append(
            f'</g><path d="M{mean} {top - 4}v44" stroke="#c22" stroke-width="2"/>'
        )
    path.write_text("\n".join([*svg, "</svg>\n"]))


print_tables()
print_misses()
if len(sys.argv) > 2:
    plot(Path(sys.argv[2]))
