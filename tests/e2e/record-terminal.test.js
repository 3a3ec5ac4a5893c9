// `samegear record` under a real shell on a real terminal: keys, signals and job control.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { saved } from "../support/cli.js";
import { BUILD, Daemon, launch, until } from "../support/daemon.js";

// Each signal is a byte in a pipe, so two in quick succession both show, and none waits for a key.
const ECHO = `
import os, select, signal, sys
signals, bell = os.pipe()
os.set_blocking(bell, False)
signal.set_wakeup_fd(bell)
for number in signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGCONT:
    signal.signal(number, lambda *_: None)
os.write(1, b"parent=%d\\n" % os.getppid())
while True:
    if signals in select.select([signals, 0], [], [])[0]:
        event = signal.Signals(os.read(signals, 1)[0]).name.encode()
    elif not (event := os.read(0, 100)):
        break
    os.write(1, b"<%s>" % event.strip())
sys.exit(5)
`;
const TERMINAL =
  "import pty; pty.spawn(['env', 'PS1=ready$ ', 'bash', '--norc', '--noprofile', '-i'])";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon?.stop());

test("keys and signals reach the program once each, and it can be suspended", async () => {
  const env = { SAMEGEAR_URL: daemon.url, HISTFILE: "" };
  const { child, output, finished } = launch("/usr/bin/env", ["python3", "-c", TERMINAL], { env });
  const shown = (pattern) => until(() => output.stdout.match(pattern), `${pattern}`);
  const events = () => output.stdout.match(/(?<=<)\w+(?=>)/g) ?? [];
  const expected = [];
  const expect = async (event, cause) => {
    expected.push(event);
    cause();
    await until(() => events().length >= expected.length, event);
    assert.deepEqual(events(), expected);
  };
  const type = (keys) => () => child.stdin.write(keys);

  await shown(/ready\$/);
  child.stdin.write(
    `'${join(BUILD, "samegear")}' record --hook none -- python3 '${saved("echo.py", ECHO)}'\n`,
  );
  const record = Number((await shown(/parent=(\d+)\s/))[1]);
  // record handles signals in turn, so once this is through, any double would have shown.
  const settle = () => expect("SIGUSR1", () => process.kill(record, "SIGUSR1"));

  await settle();
  await expect("hello", type("hello\n"));
  const causes = [
    ["SIGINT", type("\x03")],
    ["SIGINT", () => process.kill(record, "SIGINT")],
    ["SIGQUIT", type("\x1c")],
    ["SIGINT", () => process.kill(-record, "SIGINT")],
    ["SIGTERM", () => process.kill(record, "SIGTERM")],
  ];
  for (const [event, cause] of causes) {
    await expect(event, cause);
    await settle();
  }

  child.stdin.write("\x1a");
  await shown(/Stopped[^]*ready\$/);
  await expect("SIGCONT", type("fg\n"));
  await expect("again", type("again\n"));
  child.stdin.write("\x04");
  await shown(/nothing was recorded[^]*ready\$/);
  child.stdin.write("echo status=$?; exit\n");
  await shown(/status=5/);
  child.stdin.end();
  await finished;
});
