"""Imports the examples' exports into Godot 3, with no display, and checks the scenes that it makes of them."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each graph, with how many buildings it has.
GRAPHS: dict[str, int] = {"graphs/inn.ron": 1, "graphs/ruin.ron": 1, "graphs/house.ron": 1, "graphs/street.ron --set houses=12": 12}

# Prints each node that has a body as its child, and the names of all visible meshes.
SURVEY = """
extends SceneTree

func visit(node, found):
    if node is MeshInstance:
        found.meshes.append(node.name)
    if node is StaticBody:
        var is_solid = node.get_child_count() > 0 and node.get_child(0) is CollisionShape and node.get_child(0).shape != null
        found.bodies.append([node.get_parent().name, node.get_parent() is MeshInstance and is_solid])
    for child in node.get_children():
        visit(child, found)

func _init():
    var found = {"meshes": [], "bodies": []}
    var scene = load("res://model.glb").instance()
    visit(scene, found)
    scene.free()
    print("FOUND ", to_json(found))
    quit()
"""


def godot(project: Path, *words: str) -> str:
    command = ["godot3-server", "--path", str(project), *words]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600).stdout


def faults(corbel: str, graph: str, buildings: int, project: Path) -> list[str]:
    (project / "project.godot").write_text("config_version=4\n")
    (project / "survey.gd").write_text(SURVEY)
    subprocess.run([corbel, "export", *graph.split(), "--for", "godot", "-o", project / "model.glb"], check=True, stderr=subprocess.DEVNULL)
    # An export imports every file first. This one has no preset, and so goes no further.
    godot(project, "--export-pack", "none", "none.pck")
    said = godot(project, "--script", "survey.gd")
    lines = [line.removeprefix("FOUND ") for line in said.splitlines() if line.startswith("FOUND ")]
    if not lines:
        return [f"Godot made no scene: {said[-500:]}"]
    found = json.loads(lines[0])
    problems = [f"the collider {name} is visible" for name in found["meshes"] if "colonly" in name]
    problems += [f"the body of {name} is not a solid on a mesh" for name, is_sound in found["bodies"] if not is_sound]
    owners = {name for name, _ in found["bodies"]}
    if not len(owners) == len(found["bodies"]) == buildings:
        problems.append(f"{len(found['bodies'])} bodies on {len(owners)} nodes, for {buildings} buildings")
    return problems


def main(corbel: str) -> int:
    failed = False
    for graph, buildings in GRAPHS.items():
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            found = faults(corbel, graph, buildings, Path(folder))
        print(f"{'FAILED' if found else 'passed'} {graph} in Godot, {time.monotonic() - start:.0f} s", *found[:5], sep="\n    ", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
