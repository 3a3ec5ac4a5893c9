"""Holds some threads of a test's daemon still, as a debugger does, until stdin closes."""

import ctypes
import sys

PTRACE_SEIZE = 0x4206
PTRACE_INTERRUPT = 0x4207


def main(threads: list[int]) -> None:
    ptrace = ctypes.CDLL(None).ptrace
    ptrace.argtypes = [ctypes.c_long] * 4
    held = all(
        ptrace(request, thread, 0, 0) == 0
        for thread in threads
        for request in (PTRACE_SEIZE, PTRACE_INTERRUPT)
    )
    print("held" if held else "refused", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main([int(word) for word in sys.argv[1:]])
