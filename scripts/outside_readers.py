"""Checks each example's exports with other people's programs. Run it through `outside-readers`."""

import csv
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import ezdxf
import lib3mf
import numpy
import shapely
from outside_ifc import ifc_faults

Bounds = list[float]

VALIDATE = """
require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
    .then(report => console.log(JSON.stringify(report.issues.messages.filter(message => message.severity <= 1))))
"""


def run(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def expected(corbel: str, graph: Path) -> tuple[Bounds, int]:
    """The bounds with Z up, as Blender and 3MF have them, and the number of triangles."""
    figures = json.loads(run(corbel, "stats", graph, "--json"))["outputs"]
    # The examples' spaces are in outputs of their own, and mesh exports leave them out.
    rows = csv.DictReader(run(corbel, "schedule", graph, "--by", "output").splitlines())
    spaces = {row["output"] for row in rows if row["class"] == "space"}
    outputs = [output for name, output in figures.items() if output["min"] and name not in spaces]
    low = [min(output["min"][axis] for output in outputs) for axis in range(3)]
    high = [max(output["max"][axis] for output in outputs) for axis in range(3)]
    return [low[0], -high[2], low[1], high[0], -low[2], high[1]], sum(output["triangles"] for output in outputs)


def in_blender(path: Path) -> tuple[Bounds, int]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    match path.suffix:
        case ".glb":
            bpy.ops.import_scene.gltf(filepath=str(path), loglevel=40)
        case ".obj":
            bpy.ops.wm.obj_import(filepath=str(path))
        case ".stl":
            bpy.ops.wm.stl_import(filepath=str(path))
        case _:
            # PLY names no axes, and Blender's default is not the Y up of Corbel's.
            bpy.ops.wm.ply_import(filepath=str(path), up_axis="Y", forward_axis="NEGATIVE_Z")
    bpy.context.view_layer.update()
    clouds, triangles = [], 0
    for thing in (thing for thing in bpy.context.scene.objects if thing.type == "MESH"):
        points, matrix = numpy.empty(3 * len(thing.data.vertices)), numpy.array(thing.matrix_world)
        thing.data.vertices.foreach_get("co", points)
        clouds.append(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
        triangles += len(thing.data.polygons)
    cloud = numpy.concatenate(clouds)
    return [*cloud.min(axis=0), *cloud.max(axis=0)], triangles


def in_lib3mf(path: Path) -> int:
    """The number of triangles in the build. Every solid must be manifold and oriented."""
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromFile(str(path))
    items, triangles = model.GetBuildItems(), 0
    while items.MoveNext():
        mesh = model.GetMeshObjectByID(items.GetCurrent().GetObjectResourceID())
        assert mesh.GetType() != lib3mf.ObjectType.Model or mesh.IsManifoldAndOriented(), mesh.GetName()
        triangles += mesh.GetTriangleCount()
    return triangles


def dxf_faults(path: Path) -> list[str]:
    drawing = ezdxf.readfile(path)
    audit = drawing.audit()
    empty = [] if drawing.modelspace().query("LWPOLYLINE") else ["no outlines"]
    return [entry.message for entry in audit.errors + audit.fixes] + empty


def geojson_faults(path: Path) -> list[str]:
    shapes = (shapely.geometry.shape(feature["geometry"]) for feature in json.loads(path.read_text())["features"])
    return [shapely.is_valid_reason(shape) for shape in shapes if not shape.is_valid]


def faults(corbel: str, graph: Path, folder: Path) -> list[str]:
    (bounds, triangles), found = expected(corbel, graph), []
    for name, flags in [("a.glb", []), ("merged.glb", ["--merge"]), ("joined.glb", ["--join"]), ("a.obj", []), ("a.ply", []), ("a.stl", []), ("a.3mf", [])]:
        path = folder / name
        run(corbel, "export", graph, "-o", path, *flags)
        if path.suffix == ".glb":
            found += [f"{name}: {error['message']}" for error in json.loads(run("node", "-e", VALIDATE, path))]
        seen, count = (bounds, in_lib3mf(path)) if path.suffix == ".3mf" else in_blender(path)
        # Blender drops a triangle of an STL that repeats another, as those of stacked storeys do.
        is_whole = count == triangles or (path.suffix == ".stl" and count > 0.95 * triangles)
        if not is_whole or not all(math.isclose(a, b, abs_tol=1e-3) for a, b in zip(seen, bounds)):
            found.append(f"{name}: {count} triangles in {seen}, not {triangles} in {bounds}")
    for engine in ("godot", "unity", "unreal"):
        run(corbel, "export", graph, "--for", engine, "-o", folder / "engine.glb")
        found += [f"--for {engine}: {error['message']}" for error in json.loads(run("node", "-e", VALIDATE, folder / "engine.glb"))]
    plan = ["--plan", (bounds[2] + bounds[5]) / 2]
    for view in [[*plan, "--bare"], plan, [*plan, "--beyond"], ["--elevation", "south"]]:
        run(corbel, "section", graph, *view, "-o", folder / "a.dxf")
        found += [f"a.dxf, {view}: {fault}" for fault in dxf_faults(folder / "a.dxf")]
    run(corbel, "export", graph, "-o", folder / "a.geojson")
    found += [f"a.geojson: {fault}" for fault in geojson_faults(folder / "a.geojson")]
    run(corbel, "export", graph, "-o", folder / "a.ifc")
    return found + [f"a.ifc: {fault}" for fault in ifc_faults(folder / "a.ifc")]


def main(corbel: str) -> int:
    failed = False
    for graph in sorted(Path("graphs").glob("*.ron")):
        with tempfile.TemporaryDirectory() as folder:
            found = faults(corbel, graph, Path(folder))
        print(f"{'FAILED' if found else 'passed'} {graph}", *found[:5], sep="\n    ", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
