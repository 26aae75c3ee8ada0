"""Holds `sun_hours` and `sky` against pvlib's sun and a plain sum over the sky, among seeded random blocks."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
import pandas
import pvlib
from numpy.typing import NDArray

Array = NDArray[numpy.float64]

SCENES = 200
NORMALS = {"(-90, 0, 0)": (0, 1, 0), "(0, 0, 0)": (0, 0, 1), "(0, 90, 0)": (1, 0, 0), "(0, 180, 0)": (0, 0, -1)}
# The greatest errors that the manual states, rounded up: hours, and points of percent.
MOST_ERRORS = (0.3, 0.72)


def directions(bearing: Array, height: Array) -> Array:
    """From radians to Corbel's axes."""
    return numpy.c_[numpy.sin(bearing) * numpy.cos(height), numpy.sin(height), -numpy.cos(bearing) * numpy.cos(height)]


def seen(rays: Array, normal: Array, blocks: list[tuple[Array, Array]]) -> NDArray[numpy.bool_]:
    free = (rays @ normal > 0) & (rays[:, 1] > 0)
    for centre, size in blocks:
        ends = numpy.array([(centre + half * size - 0.1 * normal) / rays for half in (-0.5, 0.5)])
        free &= numpy.maximum(ends.min(axis=0).max(axis=1), 0) > ends.max(axis=0).min(axis=1)
    return free


def reference(latitude: float, month: int, normal: Array, blocks: list[tuple[Array, Array]]) -> tuple[float, float]:
    times = pandas.date_range(f"2026-{month}-21", periods=8640, freq="10s", tz="UTC")
    sun = pvlib.solarposition.get_solarposition(times, latitude, 0)
    hours = seen(directions(numpy.radians(sun.azimuth), numpy.radians(sun.elevation)), normal, blocks).sum() / 360
    bearing, height = (numpy.radians(numpy.mgrid[0.1:360:0.2, 0.1:90:0.2])).reshape(2, -1)
    rays = directions(bearing, height)
    light = (1 + 2 * numpy.sin(height)) * numpy.cos(height)
    return hours, 100 * (light * (rays @ normal))[seen(rays, normal, blocks)].sum() / (light * rays[:, 1]).sum()


def computed(corbel: str, latitude: float, month: int, turn: str, blocks: list[tuple[Array, Array]]) -> list[float]:
    nodes = "".join(
        f'"b{index}": (kind: "box", x: {size[0]}, y: {size[1]}, z: {size[2]}, at: {tuple(centre.tolist())}),'
        for index, (centre, size) in enumerate(blocks)
    )
    wires = ",".join(f'(from: "b{index}")' for index in range(len(blocks)))
    graph = f"""(format: 2, nodes: {{{nodes}
        "pane": (kind: "rectangle", plane: "wall"), "turned": (kind: "transform", shapes: (from: "pane"), rotate: {turn}),
        "sun": (kind: "sun_hours", shapes: (from: "turned"), context: [{wires}], latitude: {latitude}, month: {month}),
        "sky": (kind: "sky", shapes: (from: "turned"), context: [{wires}])}},
        outputs: {{"sun": (from: "sun", output: "mean"), "sky": (from: "sky", output: "mean")}})"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "study.ron"
        path.write_text(graph)
        printed = subprocess.run([corbel, "stats", path, "--json"], check=True, stdout=subprocess.PIPE).stdout
    return [output["value"] for output in json.loads(printed)["outputs"].values()]


def main(corbel: str) -> int:
    random = numpy.random.default_rng(1)
    errors = []
    for _ in range(SCENES):
        latitude = random.uniform(-60, 60)
        month = int(random.integers(1, 13))
        turn = list(NORMALS)[random.integers(len(NORMALS))]
        places = directions(random.uniform(0, 7, 8), numpy.zeros(8)) * random.uniform(16, 50, (8, 1))
        blocks = list(zip(places, random.uniform((6, 10, 6), (20, 70, 20), (8, 3))))
        wanted = reference(latitude, month, numpy.array(NORMALS[turn]), blocks)
        errors.append(numpy.abs(numpy.subtract(computed(corbel, latitude, month, turn, blocks), wanted)))
    for name, own in zip(["hours of sun", "percent of sky"], numpy.transpose(errors)):
        print(f"{name}: off by {own.mean():.3f} on average, and {own.max():.3f} at most")
    return int((numpy.max(errors, axis=0) > MOST_ERRORS).any())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
