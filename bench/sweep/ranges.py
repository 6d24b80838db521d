"""Prints an SVG chart of a sweep's record: each family's cases, and their geometric mean."""

import argparse
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

from results import Timing, by_family, mean_ratio, read_timings

WIDTH, TOP, ROW_HEIGHT = 880, 64, 30
ONE_AT, PER_DOUBLING = 380, 52
FASTER, SLOWER = "#1b6ca8", "#d1361f"


def place_of(ratio: float) -> str:
    return f"{ONE_AT + PER_DOUBLING * math.log2(min(max(ratio, 1 / 16), 128)):.0f}"


def family_row(family: list[Timing], y: int) -> Iterator[str]:
    mean = mean_ratio(family)
    yield f'<text x="10" y="{y + 4}">{escape(family[0].family)}</text>'
    for colour in (SLOWER, FASTER):
        ratios = [each.ratio for each in family if (each.ratio < 1) == (colour == SLOWER)]
        marks = "".join(f"M{x} {y - 6}v12" for x in dict.fromkeys(map(place_of, ratios)))
        yield f'<path d="{marks}" stroke="{colour}" opacity="0.6"/>'
    yield f'<circle cx="{place_of(mean)}" cy="{y}" r="5"/>'
    yield (
        f'<text x="{WIDTH - 10}" y="{y + 4}" text-anchor="end">'
        f"{mean:.2f}, worst {family[0].ratio:.2f}</text>"
    )


def chart(gpu: str, timings: list[Timing]) -> Iterator[str]:
    families = by_family(timings)[::-1]
    height = TOP + ROW_HEIGHT * len(families)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="13">'
    )
    yield f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>'
    yield (
        f'<text x="10" y="22" font-size="15">{escape(gpu)}, {len(timings)} host calls: the '
        "peer's time divided by mgpu's. Red is a loss, and a dot the geometric mean.</text>"
    )
    for ratio in (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 32, 64):
        colour = "#000" if ratio == 1 else "#ddd"
        yield f'<path d="M{place_of(ratio)} {TOP - 14}V{height - 8}" stroke="{colour}"/>'
        yield f'<text x="{place_of(ratio)}" y="{TOP - 18}" text-anchor="middle">{ratio:g}</text>'
    for row, family in enumerate(families):
        yield from family_row(family, TOP + row * ROW_HEIGHT)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path, help="such as bench/results/h100-sweep.csv")
    path = parser.parse_args().record
    try:
        print("\n".join(chart(path.stem.split("-")[0].upper(), read_timings(path))))
    except (OSError, ValueError, ZeroDivisionError) as error:
        parser.error(f"{path} is not the record of a sweep: {error}")


if __name__ == "__main__":
    main()
