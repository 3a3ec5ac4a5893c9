"""Stands in for systemd's NOTIFY_SOCKET: prints each datagram as a line of JSON."""

import json
import socket
import sys


def main(name: str) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("\0" + name[1:] if name.startswith("@") else name)
        print(json.dumps("bound"), flush=True)
        while True:
            print(json.dumps(listener.recv(4096).decode()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
