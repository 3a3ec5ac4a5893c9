#!/usr/bin/env python3
"""Proves the Vulkan layer, the sampler, the probes and the verdicts on a real NVIDIA GPU.

Prints each figure beside its target, and exits with 1 if one is missed. It changes no setting of
the card: it moves the clock by loading the card up to its power cap. Standard library only.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Callable

from figures import Failure, Figure, Figures
from part_clock import clock
from part_layer import agreement, overhead
from part_loads import loads
from part_rival import rival
from part_swap import swap
from part_verdicts import verdicts
from rig import Rig

PARTS: dict[str, Callable[[Rig], Figures]] = {
    part.__name__: part
    for part in (loads, agreement, overhead, clock, swap, verdicts, rival)}
USUAL_PARTS = [name for name in PARTS if name != "loads"]


def parse_arguments() -> argparse.Namespace:
    root = Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=USUAL_PARTS,
                        help=f"any of {', '.join(PARTS)}; "
                             "all but loads by default")
    parser.add_argument("--programs", type=Path, metavar="FOLDER",
                        default=root if (root / "samegeard").exists() else root / "build")
    parser.add_argument("--out", type=Path, metavar="FOLDER",
                        help="for figures.json, commands.log and proof.db, which are replaced; "
                             "proof/ among the programs by default")
    parser.add_argument("--seconds", type=float, default=700, metavar="N",
                        help="no run starts that would end after this; %(default)s by default")
    parser.add_argument("--rehearse", action="store_true",
                        help="on any GPU, briefly and with no load; expect misses")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part named {unknown[0]}; they are {', '.join(PARTS)}")
    return arguments


def find_obstacle(rig: Rig) -> str:
    try:
        rig.run(0.01)
    except (Failure, OSError) as error:
        return str(error)
    if "NVIDIA" not in rig.gpu and not rig.rehearsal:
        return f"Vulkan offers {rig.gpu}, and the proof needs an NVIDIA GPU; try --rehearse"
    return ""


def figures_of(part: str, rig: Rig) -> Figures:
    try:
        yield from PARTS[part](rig)
    except Exception as error:  # whatever it is, the other parts still get their turn
        yield Figure("the part failed", str(error) if isinstance(error, Failure) else repr(error),
                     "runs to its end", False)


def prove(rig: Rig, parts: list[str], report: Path) -> list[Figure]:
    """Rewrites the report after each figure, so that being killed loses none."""
    began = time.monotonic()
    found: list[tuple[str, Figure]] = []
    print(f"{'A rehearsal, which proves nothing,' if rig.rehearsal else 'The proof'} on {rig.gpu}")
    for part in parts:
        print(f"{part} (at {time.monotonic() - began:.0f} s)", flush=True)
        for figure in figures_of(part, rig):
            print(figure, flush=True)
            found.append((part, figure))
            report.write_text(json.dumps({
                "gpu": rig.gpu, "rehearsal": rig.rehearsal,
                "figures": [{"part": name, **asdict(each)} for name, each in found]}, indent=1))
    print(f"Took {time.monotonic() - began:.0f} s.")
    return [figure for _, figure in found]


def main() -> int:
    arguments = parse_arguments()
    programs = arguments.programs.resolve()
    out = arguments.out or programs / "proof"
    out.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch, \
            Rig(programs, Path(scratch), out, arguments.seconds, arguments.rehearse) as rig:
        if obstacle := find_obstacle(rig):
            print(f"prove.py: {obstacle}", file=sys.stderr)
            return 2
        targets = [figure for figure in prove(rig, arguments.parts, out / "figures.json")
                   if figure.target]
    met = sum(figure.met for figure in targets)
    print(f"Met {met} of {len(targets)} targets. The figures and the runs are in {out}.")
    return 0 if met == len(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
