"""The layer's times are true, and cheap to take."""

from __future__ import annotations

from statistics import fmean, stdev

from figures import Figure, Figures
from recording import Recording, own_times
from rig import Rig

TOLERANCE = 0.01
WARM_UP_FRAMES = 8
LONGEST_S = 30
SERIES = {"total": "scene", "lighting": "lighting", "blur": "blur", "tonemap": "tonemap"}
WAYS: dict[str, list[str] | None] = {  # the flags of `samegear record`
    "bare": None, "layer": ["--no-probes", "--sampler", "none"], "all": []}


def agreement(rig: Rig) -> Figures:
    csv = rig.out / "timestamps.csv"
    options = ["--frames", "20" if rig.rehearsal else "600", "--timestamps", str(csv)]
    rig.run(LONGEST_S, options)
    bare = own_times(csv)
    result = rig.run(LONGEST_S, options, record=["--benchmark", "agreement", "--no-probes"])
    own, recording = own_times(csv), Recording(rig, result.run)

    frames = len(own["total"])
    fewest = min(len(recording.named(series)) for series in SERIES.values())
    yield Figure("frames that the layer timed", f"{fewest} of {frames}", "all", fewest == frames)
    for column, series in SERIES.items():
        layer_ns = fmean(sample.duration_ns for sample in recording.named(series)[WARM_UP_FRAMES:])
        own_ns, bare_ns = (fmean(times[column][WARM_UP_FRAMES:]) for times in (own, bare))
        error = layer_ns / own_ns - 1
        yield Figure(f"{series}, the layer against the example's queries",
                     f"{error:+.3%} ({layer_ns / 1e3:.1f} and {own_ns / 1e3:.1f} us; "
                     f"{bare_ns / 1e3:.1f} us without the layer)",
                     "within 1%", abs(error) <= TOLERANCE)


def overhead(rig: Rig) -> Figures:
    seconds, rounds = (0.1, 2) if rig.rehearsal else (1, 6)
    frame_ms: dict[str, list[float]] = {way: [] for way in WAYS}
    for turn in range(rounds):
        # Forth and back, so that a steady drift cancels.
        for way in reversed(WAYS) if turn % 2 else WAYS:
            flags = WAYS[way]
            record = None if flags is None else ["--benchmark", "overhead", *flags]
            frame_ms[way].append(rig.run(seconds, record=record).frame_ms)

    def added(way: str) -> tuple[float, str]:
        shares = [ms / bare - 1 for ms, bare in zip(frame_ms[way], frame_ms["bare"])]
        return fmean(shares), (f"{fmean(shares):+.3%} of {fmean(frame_ms['bare']):.3f} ms (standard"
                               f" error {stdev(shares) / rounds ** 0.5:.3%}, {rounds} rounds)")

    share, text = added("layer")
    yield Figure("the layer adds to the frame", text, "at most 1%", share <= TOLERANCE, frame_ms)
    yield Figure("with the probes and the sampler", added("all")[1])
