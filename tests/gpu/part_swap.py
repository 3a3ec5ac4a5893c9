"""--swap measures a change of 0.5%, while the clock moves."""

from __future__ import annotations

import shutil

from figures import Failure, Figure, Figures
from part_verdicts import describe, lighting_row
from rig import Rig

LAMPS = 1000
EDITS = (1005, 995)  # mk/vulkan-proof.mk compiles lighting.comp with each
SAVED_AT_FRAME = 10


def try_edit(rig: Rig, lamps: int) -> Figures:
    """Saves the edited shader over the one that the running example loaded."""
    shader, benchmark = rig.scratch / "lighting.spv", f"swap-{lamps}"
    shutil.copy(rig.programs / f"tests/gpu/lighting-{LAMPS}.spv", shader)

    def save(frame: int) -> None:
        if frame == SAVED_AT_FRAME:
            shutil.copy(rig.programs / f"tests/gpu/lighting-{lamps}.spv", shader)

    result = rig.run(2 if rig.rehearsal else 8, ["--shader", str(shader)], load="swing",
                     record=["--benchmark", benchmark, "--swap", str(shader)], before_frame=save)
    runs = [run["id"] for run in rig.get(f"/runs?benchmark={benchmark}")["runs"]
            if run["interleaved"]]
    if len(runs) != 1:
        raise Failure(f"the save started {len(runs)} experiments:\n{result.output}")
    # The interval that `record` prints, which allows for having been watched.
    row = lighting_row(rig.get(f"/compare?run={runs[0]}&sequential=true"))
    truth = lamps / LAMPS - 1
    right = all(row[end] is not None and row[end] * truth > 0 for end in ("low", "high"))
    yield Figure(f"{truth:+.1%} of work", f"{row['verdict']}; {describe(row)}",
                 f"the whole interval {'above' if truth > 0 else 'below'} 0", right, row)
    if row["change"] is not None:
        error = row["change"] - truth
        yield Figure("its error", f"{100 * error:+.3f} points", "under half of the change",
                     abs(error) < abs(truth) / 2)


def swap(rig: Rig) -> Figures:
    for lamps in EDITS:
        yield from try_edit(rig, lamps)
