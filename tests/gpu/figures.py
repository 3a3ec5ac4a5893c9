"""What the parts of the proof report."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Iterator


class Failure(Exception):
    """A part cannot go on. The others still run."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: str
    target: str = ""  # none, for a figure that only informs
    met: bool = True
    details: Any = None  # for the JSON file alone

    def __str__(self) -> str:
        mark = "" if not self.target else "ok" if self.met else "MISS"
        target = f"  (target: {self.target})" if self.target else ""
        return f"  {mark:4}  {self.name}: {self.value}{target}"


Figures = Iterator[Figure]
