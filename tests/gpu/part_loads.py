"""What each load does to the card, by nvidia-smi and the example's own queries alone."""

from __future__ import annotations

import shutil
import statistics
import subprocess
from typing import Callable

from figures import Figure, Figures
from recording import own_times
from rig import Rig

SECONDS = 4
POLL_MS = 100
STEADY_LOADS = (None, "cool", "warm", "hot")  # None: the example alone, flat out


def watched(action: Callable[[], object]) -> list[list[float]]:
    """Gives the clock, power and temperature of the first GPU, as polled during the action."""
    if not shutil.which("nvidia-smi"):
        action()
        return []
    with subprocess.Popen(
            ["nvidia-smi", "--id=0", "--query-gpu=clocks.sm,power.draw,temperature.gpu",
             "--format=csv,noheader,nounits", f"--loop-ms={POLL_MS}"],
            stdout=subprocess.PIPE, text=True) as watcher:
        try:
            action()
        finally:
            watcher.terminate()
        lines = watcher.communicate()[0].splitlines()
    return [[float(cell) for cell in line.split(",")] for line in lines
            if line.count(",") == 2 and "N/A" not in line and not line.endswith((",", " "))]


def loads(rig: Rig) -> Figures:
    seconds, csv = 0.2 if rig.rehearsal else SECONDS, rig.scratch / "own.csv"
    rig.run(0.01, load="cool")  # the start-up of the heater is not to be watched
    lighting = {}
    for load in STEADY_LOADS:
        polls = watched(lambda: rig.run(seconds, ["--timestamps", str(csv)], load=load))
        times = {name: ns[len(ns) // 2:] for name, ns in own_times(csv).items()}
        lighting[load] = statistics.median(times["lighting"])
        passes = ", ".join(f"{name} {statistics.median(ns) / 1e6:.3f}"
                           for name, ns in times.items())
        card = "no reading of the card"
        if late := polls[len(polls) // 2:]:
            card = "{:.0f} MHz, {:.0f} W, {:.0f} C".format(*map(statistics.median, zip(*late)))
        # A frame that had to share the GPU would stand far out.
        longest = max(times["lighting"]) / lighting[load]
        yield Figure(load or "alone", f"{card}; {passes} ms; the longest lighting is {longest:.2f} "
                     f"times the median of {len(times['lighting'])}", details=polls)
    slowdown = lighting["hot"] / lighting["cool"] - 1
    yield Figure("lighting, hot against cool", f"{slowdown:+.1%}", "over +5%", slowdown > 0.05)
