"""Runs made at different clocks get the right verdicts."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import cycle
from typing import Any

from figures import Failure, Figure, Figures
from recording import Recording
from rig import Rig

COMPARISONS = 20
RUN_S = 10
MORE_WORK = 1030
LEAST_CLOCK_GAP = 0.02
HISTORY = ["ramp", "settle", "swing"]  # these show how each pass follows the clock
LOADS = ["cool", "hot", "cool", "swing", "hot", "warm", "hot", "ramp", "cool", "settle", "hot"]


@dataclass(frozen=True)
class Side:
    run: str
    load: str
    clock_mhz: float | None


@dataclass(frozen=True)
class Comparison:
    baseline: Side
    candidate: Side
    verdict: str
    summary: str
    lighting: Any  # its row

    @property
    def clocks_differ(self) -> bool:
        first, second = self.baseline.clock_mhz, self.candidate.clock_mhz
        return bool(first and second and abs(second / first - 1) >= LEAST_CLOCK_GAP)

    @property
    def claims_change(self) -> bool:
        return bool({self.verdict, self.lighting["verdict"]} & {"faster", "slower"})

    def __str__(self) -> str:
        sides = " to ".join(f"{side.load} ({side.clock_mhz or 0:.0f} MHz)"
                            for side in (self.baseline, self.candidate))
        other_cause = "" if self.verdict == self.lighting["verdict"] else f"; {self.summary}"
        return f"{sides}: {self.verdict}; {describe(self.lighting)}{other_cause}"


def lighting_row(comparison: Any) -> Any:
    for row in comparison["series"]:
        if row["name"] == "lighting" and row["kind"] != "compile":
            return row
    raise Failure(f"the comparison has no row for lighting: {comparison['summary']}")


def describe(row: Any) -> str:
    change, low, high, raw = ("unknown" if row[key] is None else f"{row[key]:+.3%}"
                              for key in ("change", "low", "high", "raw_change"))
    return f"lighting {change} ({low} to {high}) by {row['evidence']}, {raw} as run"


def record(rig: Rig, variant: str, work: int, load: str) -> Side:
    result = rig.run(0.3 if rig.rehearsal else RUN_S, ["--work", str(work)], load=load,
                     record=["--benchmark", "example", "--variant", variant, "--title", load])
    recording = Recording(rig, result.run)
    return Side(result.run, load, recording.mean_clock_mhz(recording.named("scene")))


def compare(rig: Rig, baseline: Side, candidate: Side) -> Comparison:
    reply = rig.get(f"/compare?baseline={baseline.run}&candidate={candidate.run}")
    return Comparison(baseline, candidate, reply["verdict"], reply["summary"], lighting_row(reply))


def tally(verdicts: list[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())


def summarise(unchanged: list[Comparison], more: list[Comparison]) -> Figures:
    differing = sum(each.clocks_differ for each in unchanged + more)
    yield Figure("comparisons whose sides' clocks differ by 2% or more", str(differing),
                 f"all {2 * COMPARISONS}", differing == 2 * COMPARISONS)

    alarms = sum(each.claims_change for each in unchanged)
    yield Figure("unchanged: called faster or slower, as a whole or in lighting",
                 f"{alarms} of {len(unchanged)} ({tally([each.verdict for each in unchanged])})",
                 f"0 of {COMPARISONS}", not alarms and len(unchanged) == COMPARISONS,
                 list(map(asdict, unchanged)))
    found = sum(each.verdict == each.lighting["verdict"] == "slower" for each in more)
    yield Figure("3% more work: called slower, as a whole and in lighting",
                 f"{found} of {len(more)} ({tally([each.verdict for each in more])})",
                 f"at least {COMPARISONS - 1} of {COMPARISONS}", found >= COMPARISONS - 1,
                 list(map(asdict, more)))


def verdicts(rig: Rig) -> Figures:
    """Each round records two candidates in random order, and compares them at once with the
    unchanged run of the round before."""
    chance, loads = random.Random(1), cycle(LOADS)
    made: dict[str, list[Comparison]] = {"unchanged": [], "more": []}
    try:
        for load in HISTORY:
            record(rig, "history", 1000, load)
        baseline = record(rig, "unchanged", 1000, next(loads))
        for turn, load in zip(range(2 if rig.rehearsal else COMPARISONS), loads):
            plan = [("unchanged", 1000, load), ("more", MORE_WORK, load)]
            sides = {step[0]: record(rig, *step) for step in chance.sample(plan, len(plan))}
            for variant, comparisons in made.items():
                comparisons.append(compare(rig, baseline, sides[variant]))
                yield Figure(f"{turn + 1:2} {variant:9}", str(comparisons[-1]))
            baseline = sides["unchanged"]
    except Failure as failure:
        yield Figure("the rounds ended early", str(failure))
    yield from summarise(made["unchanged"], made["more"])
