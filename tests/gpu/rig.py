"""Starts a private daemon, and runs the example with or without samegear."""

from __future__ import annotations

import json
import os
import re
import select
import shlex
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Callable, Sequence

from figures import Failure
from heater import Heater
from loads import PERIOD_FRAMES, take_turns

PATIENCE_S = 20  # for anything that should take a moment
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Result:
    run: str  # its id; empty if it was not recorded
    frame_ms: float
    output: str


def end_group(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Rig(ExitStack):
    """A context manager: leaving it stops the daemon."""

    def __init__(self, programs: Path, scratch: Path, out: Path, limit_s: float,
                 rehearsal: bool) -> None:
        super().__init__()
        self.programs, self.scratch, self.out = programs, scratch, out
        self.rehearsal = rehearsal
        self.deadline = time.monotonic() + limit_s
        self.gpu = ""  # known after the first run
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith("SAMEGEAR_")}
        self.env["SAMEGEAR_ENDPOINT"] = "file:/dev/null"  # until `record` names our daemon
        self.env["PROOF_TURNS"] = str(scratch / "turns")
        if (programs / "lib").is_dir():
            folders = [str(programs / "lib"), self.env.get("LD_LIBRARY_PATH")]
            self.env["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
        for suffix in ("", "-wal", "-shm"):
            (out / f"proof.db{suffix}").unlink(missing_ok=True)  # old runs would serve as history
        self.log = self.enter_context((out / "commands.log").open("w", buffering=1))
        self.turns = self.enter_context(socket.create_server(
            self.env["PROOF_TURNS"], family=socket.AF_UNIX))

    @cached_property
    def heat(self) -> Callable[[float], None]:
        return time.sleep if self.rehearsal else Heater().heat

    @cached_property
    def period_s(self) -> float:
        return PERIOD_FRAMES * self.run(0.5).frame_ms / 1e3

    @cached_property
    def url(self) -> str:
        """The daemon's, which starts when it is first needed."""
        daemon = self.enter_context(subprocess.Popen(
            [self.programs / "samegeard", "--db", self.out / "proof.db", "--http", "127.0.0.1:0",
             "--zmq", "tcp://127.0.0.1:*", "--until-stdin-closes"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log, env=self.env,
            text=True))
        assert daemon.stdout
        if found := re.search(r"http://[\d.:]+", daemon.stdout.readline()):
            return found[0]
        raise Failure(f"the daemon did not start; see {self.log.name}")

    def get(self, route: str) -> Any:
        try:
            with HTTP.open(f"{self.url}/api/v1{route}", timeout=PATIENCE_S) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as error:
            raise Failure(f"{route}: {error.read().decode()}") from error

    def run(self, seconds: float, options: Sequence[str] = (), *,
            record: Sequence[str] | None = None, load: str | None = None,
            before_frame: Callable[[int], None] = lambda frame: None,
            meanwhile: Callable[[], None] | None = None) -> Result:
        """Runs the example: under `samegear record` with those flags, and in turns with a load.
        `meanwhile` is called again and again while it runs."""
        if time.monotonic() + seconds > self.deadline:
            raise Failure("the time is up")
        heat, period_s = (self.heat, self.period_s) if load else (time.sleep, 0)
        example = "tests/gpu/example-in-turns" if load else "samegear-vulkan-example"
        command = [str(self.programs / example), "--seconds", str(seconds), *options]
        log, id_file = self.scratch / "output", self.scratch / "id"
        id_file.write_text("")
        if record is not None:
            if load:  # the sampler cannot tell that the heater keeps out of the frames
                record = [*record, "--condition", "shared_gpu=no"]
            command = [str(self.programs / "samegear"), "record", "--url", self.url, "--no-git",
                       "--config", "", "--id-file", str(id_file), *record, "--", *command]

        with log.open("wb") as output, ExitStack() as cleanup:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                       stderr=output, env=self.env, start_new_session=True)
            cleanup.callback(end_group, process)
            with suppress(ConnectionError, TimeoutError, subprocess.TimeoutExpired):
                if load and self.connects(process):
                    connection = cleanup.enter_context(self.turns.accept()[0])
                    connection.settimeout(PATIENCE_S)
                    take_turns(connection, load, seconds, period_s, heat, before_frame)
                while meanwhile and process.poll() is None and time.monotonic() < self.deadline:
                    meanwhile()
                process.wait(seconds + PATIENCE_S)
        said = log.read_text(errors="replace")
        print(f"$ {shlex.join(command)}  # load: {load}\n{said}", file=self.log)
        return self.result(process.returncode, id_file.read_text().strip(), said)

    def connects(self, process: subprocess.Popen[bytes]) -> bool:
        until = time.monotonic() + PATIENCE_S
        while process.poll() is None and time.monotonic() < until:
            if select.select([self.turns], [], [], 0.1)[0]:
                return True
        return False

    def result(self, status: int, run: str, output: str) -> Result:
        found = re.search(r"frames of \S+ on (.*): ([\d.]+) ms a frame", output)
        if status or not found:
            raise Failure(f"the example ended with status {status}:\n{output}")
        self.gpu = found[1]
        return Result(run, float(found[2]), output)
