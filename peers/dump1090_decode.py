"""Time and count Mode S messages in dump1090 or readsb beside Chirpwright, on one core.

    python3 peers/dump1090_decode.py build/release/bin/chirpwright modes1.bin --rate 2e6

The file holds unsigned 8-bit I/Q. The peers work at 2.4 MS/s only, so another rate is resampled
for them, which is not timed. Messages are counted in the file as it is. For the times, it is
repeated to last 20 s, and they are the processor time of each whole command.
"""

import argparse
import resource
import subprocess
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

PEER_RATE = 2_400_000
TIMED_SECONDS = 20


def resampled(samples: bytes, rate: int) -> bytes:
    ratio = Fraction(PEER_RATE, rate)
    parts = np.frombuffer(samples, np.uint8).reshape(-1, 2) - 127.5
    parts = resample_poly(parts, ratio.numerator, ratio.denominator)
    return bytes(np.clip(parts + 128, 0, 255).astype(np.uint8).tobytes())


def run(command: list[str], samples: bytes) -> tuple[float, list[str]]:
    """The processor time and the replies. The command ends where the file's name goes."""
    with tempfile.NamedTemporaryFile(suffix=".cu8") as file:
        Path(file.name).write_bytes(samples)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run([*command, file.name], check=True, capture_output=True, text=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    lines = done.stdout.lower().splitlines()
    return seconds, [line.strip("*;") for line in lines if line.startswith("*")]


def measure(name: str, command: list[str], samples: bytes, rate: int, repeat: int) -> Counter[str]:
    # The peers drop the end of a file, so silence follows it.
    _, replies = run(command, samples + b"\x80" * PEER_RATE)
    messages = Counter(reply for reply in replies if len(reply) > 4)
    duration = len(samples) / 2 / rate
    copies = int(np.ceil(TIMED_SECONDS / duration))
    seconds = min(run(command, samples * copies)[0] for _ in range(repeat))
    print(
        f"{name}: {messages.total()} Mode S and {len(replies) - messages.total()} Mode A/C; "
        f"{1e3 * seconds / (copies * duration):.1f} ms for each second"
    )
    return messages


def main() -> None:
    parser = argparse.ArgumentParser(description="dump1090 or readsb beside Chirpwright")
    parser.add_argument("program", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rate", type=float, default=2e6)
    parser.add_argument("--peer", default="dump1090-mutability")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    rate = round(args.rate)
    samples = args.file.read_bytes()

    command = [str(args.program), "decode", "--rate", str(rate), "--format", "cu8"]
    command += ["--threads", "1", "--backend", "cpu"]
    ours = measure("Chirpwright", command, samples, rate, args.repeat)
    device = ["--device-type", "ifile"] if "readsb" in args.peer else []
    command = [args.peer, *device, "--raw", "--fix", "--modeac", "--ifile"]
    theirs = measure(args.peer, command, resampled(samples, rate), PEER_RATE, args.repeat)
    print(f"Only ours: {(ours - theirs).total()}; only theirs: {(theirs - ours).total()}")


if __name__ == "__main__":
    main()
