"""Draws an asset's levels and its collider side by side, as Blender reads them from a GLB. Run it through `asset-pictures`."""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
from mathutils import Vector


def stage(size: int, samples: int) -> bpy.types.Object:
    """Lights the scene, and gives its camera."""
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples = "CYCLES", samples
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.film_transparent, scene.view_settings.view_transform = True, "Standard"
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.62, 0.7, 0.85, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(58), 0, math.radians(-22)))
    bpy.context.object.data.energy, bpy.context.object.data.color = 3.4, (1, 0.94, 0.84)
    bpy.ops.mesh.primitive_plane_add(size=1000)
    bpy.context.object.is_shadow_catcher = True
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    return scene.camera


def aim(camera: bpy.types.Object, thing: bpy.types.Object) -> None:
    corners = [thing.matrix_world @ Vector(corner) for corner in thing.bound_box]
    middle = sum(corners, Vector()) / len(corners)
    way = Vector((0.58, -0.8, 0.13)).normalized()
    camera.location = middle + way * 2.3 * (corners[0] - middle).length
    camera.rotation_euler = way.to_track_quat("Z", "Y").to_euler()


def show_collider(thing: bpy.types.Object) -> None:
    green = bpy.data.materials.new("green")
    green.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.06, 0.36, 0.16, 1)
    thing.data.materials[0] = green


def main(glb: str, picture: str, size: int = 720, samples: int = 24) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=glb, loglevel=40)
    things = sorted((thing for thing in bpy.context.scene.objects if thing.type == "MESH"), key=lambda thing: thing.name)
    camera = stage(size, samples)
    aim(camera, things[0])
    tiles: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        for index, thing in enumerate(things):
            if thing.name.endswith("_collider"):
                show_collider(thing)
            for other in things:
                other.hide_render = other != thing
            bpy.context.scene.render.filepath = tile = str(Path(folder) / f"{index}.png")
            bpy.ops.render.render(write_still=True)
            tiles += ["-label", f"{thing.name}: {len(thing.data.polygons):,} triangles", tile]
        layout = ["-tile", "3x" if len(things) > 4 else "x1", "-geometry", "+0+4", "-background", "#e8ecf1"]
        subprocess.run(["montage", "-pointsize", str(size // 26), *tiles, *layout, "-strip", "-quality", "86", picture], check=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
