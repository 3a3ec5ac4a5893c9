"""The sampler and the probe both see the clock fall."""

from __future__ import annotations

from statistics import fmean, median

from figures import Failure, Figure, Figures
from recording import Recording, Sample
from rig import Rig

LEAST_FALL = 0.05
PROBE_BUDGET = 0.02
COOL, HOT = (0.1, 0.35), (0.6, 1.0)  # of a run under the load "ramp", clear of its changes


def clock(rig: Rig) -> Figures:
    seconds = 2 if rig.rehearsal else 6
    result = rig.run(seconds, record=["--benchmark", "example", "--title", "ramp"], load="ramp")
    recording = Recording(rig, result.run)
    frames = recording.named("scene")
    began_ns = frames[0].start_ns or 0

    def sides(samples: list[Sample]) -> list[list[Sample]]:
        return [[sample for sample in samples if sample.start_ns is not None
                 and low <= (sample.start_ns - began_ns) / 1e9 / seconds < high]
                for low, high in (COOL, HOT)]

    def slowdown(name: str) -> tuple[float, str]:
        cool, hot = sides(recording.named(name))
        if not cool or not hot:
            raise Failure(f"{name} has {len(cool)} readings before the load, and {len(hot)} in it")
        cool_us, hot_us = (median(each.duration_ns for each in side) / 1e3 for side in (cool, hot))
        return 1 - cool_us / hot_us, (f"{1 - cool_us / hot_us:.1%} ({cool_us:.1f} to {hot_us:.1f} "
                                      f"us; {len(cool)} and {len(hot)} readings)")

    cool_mhz, hot_mhz = map(recording.mean_clock_mhz, sides(frames))
    fall, text = 0.0, "no readings"
    if cool_mhz and hot_mhz:
        fall = 1 - hot_mhz / cool_mhz
        text = f"{fall:.1%} ({cool_mhz:.0f} to {hot_mhz:.0f} MHz)"
    yield Figure("the clock's fall, by NVML", text, "over 5%", fall > LEAST_FALL)
    yield Figure("by the lighting pass", slowdown("lighting")[1])
    fall, text = slowdown("arithmetic probe")
    yield Figure("by the arithmetic probe", text, "over 5%", fall > LEAST_FALL)

    probes = recording.series("probe")
    probe_ns = sum(len(probe["durations"]) * fmean(  # a lost reading took time too
        sample.duration_ns for sample in recording.samples(probe)) for probe in probes)
    share = probe_ns / sum(frame.duration_ns for frame in frames)
    yield Figure("the probes' share of GPU time", f"{share:.2%}", "under 2%", share < PROBE_BUDGET)
