"""Sends RTMS packets, made here from the manual's table, and reads the program's files back."""

import json
import signal
import socket
import struct
import subprocess
import time
import tomllib
from pathlib import Path

import h5py
import numpy as np
from program_case import ProgramCase, assert_holds, main

FRAMES = np.random.default_rng(1).integers(1, 65536, (6, 240, 240), dtype=np.uint16)


def packets_of(number, order):
    parts = FRAMES[number].astype(order + "u2").reshape(60, -1)
    bodies = [(1, b""), *((2, part.tobytes()) for part in parts), (4, b"")]
    for place, (kind, body) in enumerate(bodies, 1):
        mudpi = (0, 7, 0, 0, 0, 1000 + number, 1e9 + number / 100, place, 62, 8 + len(body), 0)
        info = kind << 5 | (8 if order == ">" else 0)
        yield struct.pack(">IHHHHIdHHHH", *mudpi) + struct.pack(">BBHI", info, 0, 0, 0) + body


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def queued_bytes(port):
    """What waits in the socket on that port, or None if there is none."""
    for line in Path("/proc/net/udp").read_text().splitlines()[1:]:
        words = line.split()
        if words[1] == f"0100007F:{port:04X}":
            return int(words[4].split(":")[1], 16)
    return None


class Frames(ProgramCase):
    columns = ("sensor", "frame", "time_s", "missing_packets", "latency_s")

    def wait_until_read(self, port):
        deadline = time.monotonic() + 60
        while queued_bytes(port) != 0:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_a_file_of_packets_opens_by_itself_in_either_byte_order(self):
        for order in "<>":
            packets = [packet for number in range(6) for packet in packets_of(number, order)]
            (self.folder / "a.packets").write_bytes(b"".join(packets))
            self.assertIn("100 Hz", self.call("info", "a.packets").stdout)
            self.call("run", "a.packets", "--products", "frames", "-o", "a.h5")
            with h5py.File(self.folder / "a.h5") as file:
                np.testing.assert_array_equal(file["sensor1/frames"], FRAMES)
                np.testing.assert_array_equal(file["sensor1/frame_number"], range(1000, 1006))
                np.testing.assert_array_equal(file["sensor1/latest"], FRAMES[-1])

    def test_an_interrupted_listener_keeps_its_frames_and_counts_the_rest(self):
        port = free_port()
        options = f"--listen {port} --set sensor=1 --set sensor.id=7 --products frames --json"
        files = "-o a.h5 -o a.csv -o a.pcap"
        command = [self.program, "run", "example:wavefront", *options.split(), *files.split()]
        with (
            subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as run,
            socket.socket(type=socket.SOCK_DGRAM) as sender,
        ):
            self.addCleanup(run.kill)
            self.wait_until_read(port)
            for number in range(6):
                packets = list(packets_of(number, "<"))
                if number == 2:
                    good = packets.pop(9)
                    packets += [good[:99], good + b"more", bytes(200), packets[20]]
                for packet in reversed(packets):
                    sender.sendto(packet, ("127.0.0.1", port))
                self.wait_until_read(port)
            run.send_signal(signal.SIGINT)
            figures = json.load(run.stdout)["figures"]
        self.assertEqual(run.returncode, 0)
        for key in ("short", "oversized", "foreign", "repeated", "lost", "incomplete_frames"):
            self.assertEqual(figures[key]["value"], 1, key)
        log = self.table("a.csv")
        np.testing.assert_array_equal(log[:, 3], [0, 0, 1, 0, 0, 0])
        np.testing.assert_array_equal(log[:, 4] > 0, log[:, 3] == 0)
        self.call("run", "a.pcap", "--products", "frames", "-o", "b.h5")
        for name in ("a.h5", "b.h5"):
            with h5py.File(self.folder / name) as file:
                np.testing.assert_array_equal(file["sensor1/frames"], np.delete(FRAMES, 2, 0))


class FirstFormat(ProgramCase):
    """This file of format1 comes from the first program to write it. Never write it again."""

    def test_the_export_opens_whole_and_gives_the_same_frames(self):
        dataset = Path(__file__).resolve().parent / "format1" / "wavefront.h5"
        self.call("run", dataset, "--products", "frames", "-o", "new.h5")
        with h5py.File(dataset) as old, h5py.File(self.folder / "new.h5") as new:
            old.visit(lambda item: self.assertIn(item, new))
            assert_holds(*(tomllib.loads(f.attrs["scenario"]) for f in (new, old)))
            np.testing.assert_allclose(new["sensor1/frames"], old["sensor1/frames"], atol=1)


if __name__ == "__main__":
    main()
