"""Runs each example with a Linux and a Windows program, and compares them. Run it through `other-systems`."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

Figure = float | bool | list[float] | None
COMMANDS = [("export", "a.glb"), ("export", "a.ifc"), ("schedule", "a.csv")]


def run(program: list[str], *words: object) -> str:
    return subprocess.run([*program, *map(str, words)], check=True, capture_output=True, encoding="utf-8").stdout


def agree(ours: Figure, theirs: Figure) -> bool:
    """The systems' sines and cosines may differ in the last bit."""
    if isinstance(ours, list) and isinstance(theirs, list):
        return all(map(agree, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
    return ours == theirs


def compare(linux: list[str], windows: list[str], graph: Path) -> bool:
    ours, theirs = (json.loads(run(program, "stats", graph, "--json"))["outputs"] for program in (linux, windows))
    faults = [
        f"{output}.{name} is {theirs[output][name]}, not {figure}"
        for output, figures in ours.items()
        for name, figure in figures.items()
        if name != "digest" and not agree(figure, theirs[output][name])
    ]
    run(windows, "check", graph)
    with tempfile.TemporaryDirectory() as folder:
        # The second time, each replaces a file.
        for command, name in 2 * COMMANDS:
            run(windows, command, graph, "-o", f"Z:{folder}/{name}".replace("/", "\\"))
    same = sum(figures["digest"] == theirs[output]["digest"] for output, figures in ours.items())
    print(f"{'FAILED' if faults else 'passed'} {graph}; {same} of {len(ours)} digests are the same", *faults, sep="\n    ", flush=True)
    return not faults


if __name__ == "__main__":
    verdicts = [compare([sys.argv[1]], ["wine", sys.argv[2]], graph) for graph in sorted(Path("graphs").glob("*.ron"))]
    sys.exit(int(not all(verdicts)))
