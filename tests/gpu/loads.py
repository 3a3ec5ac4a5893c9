"""The loads that the example runs under, and the heater's side of turns.c.

Frames come at one rate under every load, as on a display, and the heater fills the time between
them. If it lengthened the frames, samegear would rightly call the run slower.
"""

from __future__ import annotations

import socket
import time
from typing import Callable

PERIOD_FRAMES = 4  # from one frame's start to the next, in the time that a frame takes to draw
PREHEAT_S = 0.25  # for the power cap to bite

# The heater's share of the time between frames, as a run goes from 0 to 1.
LOADS: dict[str, Callable[[float], float]] = {
    "cool": lambda progress: 0,
    "warm": lambda progress: 0.6,
    "hot": lambda progress: 1,
    "ramp": lambda progress: progress > 0.4,
    "settle": lambda progress: progress < 0.6,
    "swing": lambda progress: int(4 * progress) % 2,
}


def take_turns(example: socket.socket, load: str, seconds: float, period_s: float,
               heat: Callable[[float], None], before_frame: Callable[[int], None]) -> None:
    """Paces the example and heats between its frames, until it ends."""
    began, due, frame = 0.0, 0.0, 0
    while example.recv(1):
        now = time.monotonic()
        if not frame:
            began, due = now, now + min(PREHEAT_S, seconds / 8)
        heat(max(due - now, 0) * LOADS[load]((now - began) / seconds))
        before_frame(frame)
        time.sleep(max(due - time.monotonic(), 0))
        example.sendall(b"\0")
        frame, due = frame + 1, due + period_s
