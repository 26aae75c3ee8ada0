"""Holds an IFC file against its schema with IfcOpenShell, and builds its solids with that and with web-ifc."""

import json
import math
import os
import subprocess
from pathlib import Path

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.util.element
import ifcopenshell.util.pset
import ifcopenshell.validate
import numpy

# By the number of an entity.
Volumes = dict[int, float]


def in_ifcopenshell(model: ifcopenshell.file) -> Volumes:
    volumes: Volumes = {}
    for shape in ifcopenshell.geom.iterate(ifcopenshell.geom.settings(), model, os.cpu_count() or 1):
        points = numpy.array(shape.geometry.verts).reshape(-1, 3)
        volumes[shape.id] = numpy.linalg.det(points[numpy.array(shape.geometry.faces).reshape(-1, 3)]).sum() / 6
    return volumes


def in_web_ifc(path: Path) -> Volumes:
    script = Path(__file__).with_name("web_ifc.js")
    printed = subprocess.run(["node", script, path], check=True, stdout=subprocess.PIPE, text=True).stdout
    return {int(number): volume for number, volume in json.loads(printed.splitlines()[-1]).items()}


def stated_volume(product: ifcopenshell.entity_instance) -> float | None:
    sets = ifcopenshell.util.element.get_psets(product, qtos_only=True).values()
    return next((quantities["NetVolume"] for quantities in sets if "NetVolume" in quantities), None)


def set_faults(model: ifcopenshell.file) -> list[str]:
    """The members of standard property sets and quantities that the standard's own templates do not allow."""
    templates = ifcopenshell.util.pset.get_template("IFC4")
    found: list[str] = []
    for own in model.by_type("IfcPropertySet") + model.by_type("IfcElementQuantity"):
        if not own.Name.startswith(("Pset_", "Qto_")):
            continue
        template = templates.get_by_name(own.Name)
        allowed = {member.Name: member for member in template.HasPropertyTemplates} if template else {}
        for member in own.HasProperties if own.is_a("IfcPropertySet") else own.Quantities:
            wanted = allowed.get(member.Name)
            is_property = member.is_a("IfcPropertySingleValue")
            if not wanted or (is_property and member.NominalValue.is_a() != wanted.PrimaryMeasureType):
                found.append(f"{own.Name} does not allow {member}")
    return found


def ifc_faults(path: Path) -> list[str]:
    model = ifcopenshell.open(path)
    log = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log, express_rules=True)
    found = [statement["message"] for statement in log.statements] + set_faults(model)
    readers = {"IfcOpenShell": in_ifcopenshell(model), "web-ifc": in_web_ifc(path)}
    for product in model.by_type("IfcElement"):
        if product.is_a("IfcOpeningElement") or not product.Representation:
            continue
        stated = stated_volume(product)
        for reader, volumes in readers.items():
            built = volumes.get(product.id())
            if built is None or (stated and not math.isclose(built, stated, rel_tol=1e-3, abs_tol=1e-5)):
                found.append(f"{reader} gives #{product.id()}, {product.Name}, a volume of {built}, not {stated}")
    return found
