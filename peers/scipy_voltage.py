"""Time voltages' way to spectra in SciPy beside Chirpwright, on one core, and compare the spectra.

    python3 peers/scipy_voltage.py build/release/bin/chirpwright

Both read 8-bit voltages from a PSRDADA file, and the times are processor time. SciPy is given every
advantage: single precision, filters made beforehand, batched transforms, the fastest of several
segment lengths, and no output file. Chirpwright's time is that of the whole command.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import fft

DISPERSION = 4148.808e12
ROLL_OFF = 1 / 8
HEADER_BYTES = 4096
VALUES = 1 << 27

Array = NDArray[Any]


@dataclass
class Workload:
    name: str
    frequency: float
    rate: float
    coarse: int
    fine: int
    average: int
    dm: float

    def centres(self) -> Array:
        """[coarse][fine], ascending."""
        count = self.coarse * self.fine
        offsets = (np.arange(count) - (count - 1) / 2) * self.rate / self.fine
        return np.reshape(self.frequency + offsets, (self.coarse, self.fine))

    def margin(self) -> int:
        """The fine samples that are spoilt at each end of a segment, as whole spectra."""
        width = self.rate / self.fine
        low = self.centres()[0, 0]
        sweep = DISPERSION * self.dm * ((low - width * (1 + ROLL_OFF) / 2) ** -2 - low**-2) * width
        return int(np.ceil((32 + sweep + 4 * np.sqrt(sweep)) / self.average)) * self.average


WORKLOADS = [
    Workload("L band, coherent", 1400e6, 3.125e6, 16, 4, 16, 500),
    Workload("NenuFAR, coherent", 60e6, 195312.5, 16, 16, 64, 30),
    Workload("One wide channel", 1400e6, 400e6, 1, 256, 16, 0),
]


def write_dada(file: Path, work: Workload) -> None:
    header = (
        f"HDR_SIZE {HEADER_BYTES}\nFREQ {work.frequency / 1e6}\nTSAMP {1e6 / work.rate}\n"
        f"BW {work.coarse * work.rate / 1e6}\nNCHAN {work.coarse}\nNPOL 2\nNDIM 2\nNBIT 8\n"
        "ORDER TFP\n"
    )
    samples = np.random.default_rng(1).integers(-50, 51, 2 * VALUES, np.int8)
    file.write_bytes(header.encode().ljust(HEADER_BYTES, b"\0") + samples.tobytes())


def responses(work: Workload, length: int) -> Array:
    """[coarse][1][fine][bin], with a skirt beyond each edge."""
    skirt = int(length * ROLL_OFF / 2)
    place = np.arange(-skirt, length + skirt) / length - 0.5
    window = np.cos(np.pi / 2 * np.clip((np.abs(place) - 0.5) / ROLL_OFF + 0.5, 0, 1))
    offset = place * work.rate / work.fine
    centre = work.centres()[:, None, :, None]
    turns = -DISPERSION * work.dm * offset**2 / (centre**2 * (centre + offset))
    gain = 1 / (length * np.sqrt(work.fine * work.average))
    return np.asarray(gain * window * np.exp(2j * np.pi * turns), np.complex64)


def detect(work: Workload, voltages: Array, response: Array) -> Array:
    """From a segment of one coarse channel, [polarization][time], to [fine][spectrum]."""
    length = voltages.shape[-1] // work.fine
    skirt = (response.shape[-1] - length) // 2
    margin = work.margin()
    bins = fft.fft(voltages, overwrite_x=True).reshape(2, work.fine, length)
    bins = np.roll(bins, work.fine // 2, axis=1)
    below = np.roll(bins[..., -skirt:], 1, axis=1) * response[..., :skirt]
    above = np.roll(bins[..., :skirt], -1, axis=1) * response[..., -skirt:]
    bins *= response[..., skirt:-skirt]
    bins[..., -skirt:] += below
    bins[..., :skirt] += above
    fine = fft.ifft(bins, overwrite_x=True, norm="forward")[..., margin:-margin]
    parts = fine.view(np.float32).reshape(2, work.fine, -1, 2 * work.average)
    return np.asarray(np.einsum("pfsa,pfsa->fs", parts, parts))


def spectra_of(file: Path, work: Workload, response: Array, length: int) -> tuple[int, Array]:
    """The first spectrum that needs nothing from before the file, and [spectrum][channel] on."""
    pairs = np.memmap(file, np.int16, "r", HEADER_BYTES).reshape(-1, work.coarse, 2)
    size = length * work.fine
    step = size - 2 * work.margin() * work.fine
    pieces = []
    for start in range((work.average + 1) * work.fine // 2, len(pairs) - size, step):
        rows = np.ascontiguousarray(pairs[start : start + size].transpose(1, 2, 0)).view(np.int8)
        pieces.append(
            np.concatenate(
                [
                    detect(work, row.astype(np.float32).view(np.complex64), own)
                    for row, own in zip(rows, response, strict=True)
                ]
            )[::-1].T
        )
    return work.margin() // work.average + 1, np.concatenate(pieces)


def run_ours(program: Path, file: Path, work: Workload) -> tuple[float, Array]:
    output = file.with_suffix(".fil")
    command = [str(program), "search", str(file), "-o", str(output), "--products", "samples"]
    command += ["--threads", "1", "--backend", "cpu", "--quiet"]
    for key, value in (("dm", work.dm), ("channels", work.fine), ("average", work.average)):
        command += ["--set", f"voltage.{key}={value}"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    values = output.read_bytes().partition(b"HEADER_END")[2]
    return seconds, np.frombuffer(values, np.float32).reshape(-1, work.coarse * work.fine)


def compare(program: Path, file: Path, work: Workload, repeat: int) -> None:
    write_dada(file, work)
    seconds, ours = min((run_ours(program, file, work) for _ in range(repeat)), key=lambda r: r[0])
    shortest = 1 << (4 * work.margin() - 1).bit_length()
    times = []
    for length in [shortest, 2 * shortest, 4 * shortest] * repeat:
        response = responses(work, length)
        start = time.process_time()
        first, theirs = spectra_of(file, work, response, length)
        times.append((time.process_time() - start) * len(ours) / len(theirs))
    error = np.std(ours[first : first + len(theirs)] - theirs) / np.std(theirs)
    print(
        f"{work.name}: Chirpwright {VALUES / seconds / 1e6:.0f} million voltages a second; "
        f"SciPy {scipy.__version__} {VALUES / min(times) / 1e6:.0f}, {min(times) / seconds:.1f} "
        f"times as long; the spectra differ by {error:.1e} of their noise"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="SciPy beside Chirpwright, on voltages")
    parser.add_argument("program", type=Path)
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for work in WORKLOADS:
            compare(args.program, Path(folder) / "voltages.dada", work, args.repeat)


if __name__ == "__main__":
    main()
