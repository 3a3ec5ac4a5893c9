"""The loads that the example runs under, and the heater's side of turns.c."""

from __future__ import annotations

import select
import socket
import time
from typing import Callable

HOT = 0.75
PREHEAT_S = 0.25  # a power cap takes about this long to bite
LONGEST_FRAME_S = 0.02  # a hitch in the example earns the heater no more than this

# The heater's share of the time, as a run goes from 0 to 1.
LOADS: dict[str, Callable[[float], float]] = {
    "cool": lambda progress: 0,
    "warm": lambda progress: 0.5,
    "hot": lambda progress: HOT,
    "hottest": lambda progress: 0.85,
    "ramp": lambda progress: HOT if progress > 0.4 else 0,
    "settle": lambda progress: HOT if progress < 0.6 else 0,
    "swing": lambda progress: HOT if int(4 * progress) % 2 else 0,
}
RIVAL = "rival"  # takes no turns: it competes with the frames, as another program would


def compete(example: socket.socket, heat: Callable[[float], None]) -> None:
    """Heats without a pause, until the example ends."""
    while example.recv(1):
        example.sendall(b"\0")
        while not select.select([example], [], [], 0)[0]:
            heat(0.001)


def take_turns(example: socket.socket, load: str, seconds: float, heat: Callable[[float], None],
               before_frame: Callable[[int], None]) -> None:
    """Heats between the example's frames, until it ends."""
    began, resumed, frame = 0.0, 0.0, 0
    while example.recv(1):
        now = time.monotonic()
        began = began or now
        share = LOADS[load]((now - began) / seconds)
        if share and not frame:
            heat(min(PREHEAT_S, seconds / 8))
        elif share:
            heat(min(now - resumed, LONGEST_FRAME_S) * share / (1 - share))
        before_frame(frame)
        frame += 1
        resumed = time.monotonic()
        example.sendall(b"\0")
