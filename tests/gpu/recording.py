"""The samples of a stored run, and those of the example's own queries."""

from __future__ import annotations

import bisect
import csv
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figures import Failure
from rig import Rig

NS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


@dataclass(frozen=True)
class Sample:
    start_ns: float | None
    duration_ns: float


def own_times(path: Path) -> dict[str, list[float]]:
    """Reads a file of --timestamps: the nanoseconds of each frame, by the name of the pass."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    return {column.removesuffix("_ns"): [float(row[column]) for row in rows]
            for column in rows[0] if column != "frame"}


class Recording:
    def __init__(self, rig: Rig, run: str) -> None:
        self.file = rig.get(f"/runs/{run}/export")
        self.scale = NS[self.file["unit"]]

    def series(self, kind: str) -> list[Any]:
        return [series for series in self.file["series"] if series.get("kind", "pass") == kind]

    def samples(self, series: Any) -> list[Sample]:
        """Those that were not lost."""
        starts = series.get("starts") or [None] * len(series["durations"])
        return [Sample(start and start * self.scale, duration * self.scale)
                for start, duration in zip(starts, series["durations"]) if duration is not None]

    def named(self, name: str) -> list[Sample]:
        """The samples of the outermost series whose name holds this word."""
        found = [series for series in self.file["series"]
                 if name in series["name"] and series.get("kind") != "compile"]
        if not found:
            raise Failure(f"the run has no series named {name}")
        return self.samples(min(found, key=lambda series: len(series.get("parent") or [])))

    def mean_clock_mhz(self, samples: list[Sample]) -> float | None:
        """What the sampler said of the moments at which these began."""
        states = [state for state in self.file.get("states", []) if "clock_mhz" in state]
        starts = [state["start"] * self.scale for state in states]
        known = []
        for start_ns in (sample.start_ns for sample in samples if sample.start_ns is not None):
            if at := bisect.bisect_right(starts, start_ns):
                state = states[at - 1]
                if state["clock_mhz"] and start_ns < state.get("end", 1e30) * self.scale:
                    known.append(state["clock_mhz"])
        return statistics.fmean(known) if known else None
