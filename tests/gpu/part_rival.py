"""An unchanged shader is not blamed for another process that takes slices of the GPU's time."""

from __future__ import annotations

import time

from figures import Figure, Figures
from part_verdicts import lighting_row
from rig import Rig

BURST_S = 0.002
PAUSES_S = {"busy": 0, "part-time": 0.005, "light": 0.03}  # of the rival, between its bursts
PAIRS = [("no", "no"), ("no", "busy"), ("busy", "no"), ("no", "part-time"), ("no", "light"),
         ("light", "no"), ("part-time", "busy"), ("light", "part-time")]


def record(rig: Rig, rival: str) -> str:
    heat = rig.heat

    def burst() -> None:
        heat(BURST_S)
        time.sleep(PAUSES_S[rival])

    return rig.run(0.3 if rig.rehearsal else 3, record=["--benchmark", "rival", "--title", rival],
                   meanwhile=burst if rival in PAUSES_S else None).run


def rival(rig: Rig) -> Figures:
    baselines, candidates = ({name: record(rig, name) for name in ("no", *PAUSES_S)}
                             for _ in range(2))
    for first, second in PAIRS:
        reply = rig.get(f"/compare?baseline={baselines[first]}&candidate={candidates[second]}")
        found = {reply["verdict"], lighting_row(reply)["verdict"]}
        wrong = {"faster", "slower"} | ({"incomparable"} if first == second else set())
        yield Figure(f"{first} rival, then {second} rival",
                     f"{reply['verdict']}: {reply['summary']}",
                     f"not {' or '.join(sorted(wrong))}", not found & wrong)
