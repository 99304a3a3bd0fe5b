// The receiver's per-sample maths, on lanes. Included inside a namespace of lane operations that
// also has Floats, load(const float*), least, most and bitsAsNumber. Lanes hold consecutive
// samples or points, and pointers are to the first lane's.

/// Real and imaginary parts, each in a row of its own.
struct Planes {
    float* re;
    float* im;

    [[nodiscard]] CW_INLINE Planes from(std::ptrdiff_t i) const { return {re + i, im + i}; }
    [[nodiscard]] CW_INLINE Phasor<Floats> at(std::ptrdiff_t i) const {
        return {load(re + i), load(im + i)};
    }
};

CW_INLINE Phasor<Floats> everywhere(float re, float im) {
    return {splat<Floats>(re), splat<Floats>(im)};
}

/// Takes NaN as 0, and also numbers whose powers could not be summed.
CW_INLINE Floats usable(Floats part) {
    return selectBelow(part * part, splat<Floats>(1e30F), part, splat<Floats>(0));
}

CW_INLINE Floats powerIn(Phasor<Floats> value) {
    return mulAdd(value.re, value.re, value.im * value.im);
}

struct CellSums {
    Phasor<Floats> sum;
    Floats power;
};

/// The pivot is a run of one of the cell's own samples, so that a large DC offset costs no digits.
CW_INLINE CellSums addRun(CellSums sums, Planes samples, int run, Phasor<Floats> pivot) {
    Phasor<Floats> value = minus(samples.at(0), pivot);
    for (int i = 1; i < run; ++i) {
        value = plus(value, samples.at(i));
    }
    return {plus(sums.sum, value), sums.power + powerIn(value)};
}

/// `phase` counts 2^32 to a turn.
template <class Bits>
CW_INLINE Phasor<Floats> turned(Phasor<Floats> value, Bits phase) {
    const Floats turns = upperBits(phase) * splat<Floats>(0x1p-31F);
    return times(value, unitPhasor(turns - nearest(turns)));
}

/// The log-modulus of a pulse's matched filter. A float's own bits give its logarithm to 0.13 dB.
template <int Taps>
CW_INLINE Floats pulseLevel(const std::array<float, 8>& weights, Planes video, Floats perNoise) {
    Phasor<Floats> sum = scaled(video.at(1 - Taps / 2), splat<Floats>(weights[0]));
    CW_UNROLL
    for (int j = 1; j < Taps; ++j) {
        const Phasor<Floats> sample = video.at(j + 1 - Taps / 2);
        const auto weight = splat<Floats>(weights[j]);
        sum = {mulAdd(sample.re, weight, sum.re), mulAdd(sample.im, weight, sum.im)};
    }
    const Floats ratio = mulAdd(powerIn(sum), perNoise, splat<Floats>(1));
    return mulAdd(bitsAsNumber(ratio), splat<Floats>(0x1p-23F), splat<Floats>(-126.957F));
}

CW_INLINE Floats bitLevel(const std::array<int, 2>& chips, const float* levels) {
    return most(load(levels + chips[0]), load(levels + chips[1]));
}

/// The level of a preamble's weakest pulse, which rules out nearly every point.
CW_INLINE Floats weakestPulse(const transponder::Bank& bank, const float* levels) {
    return least(least(load(levels), load(levels + bank.pulses[0])),
                 least(load(levels + bank.pulses[1]), load(levels + bank.pulses[2])));
}

/// Above 0 where the levels are those of a preamble, and of a message after it.
CW_INLINE Floats preambleMargin(const transponder::Bank& bank, const float* levels,
                                Floats weakest) {
    // Another reply's pulse may lie on one of the four, so the strongest does not count.
    Floats sum = load(levels);
    Floats strongest = sum;
    CW_UNROLL
    for (const int pulse : bank.pulses) {
        sum = sum + load(levels + pulse);
        strongest = most(strongest, load(levels + pulse));
    }
    const Floats level = (sum - strongest) * splat<Floats>(1.0F / 3);
    // One may also lie in a gap. Within a message, at least two of the gaps hold pulses.
    auto loudest = splat<Floats>(0);
    auto second = splat<Floats>(0);
    CW_UNROLL
    for (const int gap : bank.gaps) {
        const Floats value = load(levels + gap);
        second = most(second, least(loudest, value));
        loudest = most(loudest, value);
    }
    auto lacking = splat<Floats>(0);
    CW_UNROLL
    for (const std::array<int, 2>& chips : bank.bits) {
        const Floats lack = most(level - bitLevel(chips, levels), splat<Floats>(0));
        lacking = mulAdd(lack, lack, lacking);
    }
    const Floats strong =
        least(level - splat<Floats>(bank.preambleLevel),
              weakest - most(level - splat<Floats>(1.5F), splat<Floats>(bank.pulseLevel)));
    return least(least(strong, level - second - splat<Floats>(0.5F)), splat<Floats>(12) - lacking);
}

/// Above 0 where a strong message begins after a pause, whatever became of its preamble.
CW_INLINE Floats messageMargin(const transponder::Bank& bank, const float* levels) {
    auto weakest = splat<Floats>(HUGE_VALF);
    CW_UNROLL
    for (const std::array<int, 2>& chips : bank.bits) {
        weakest = least(weakest, bitLevel(chips, levels));
    }
    const Floats pause = most(most(load(levels + bank.gaps[2]), load(levels + bank.gaps[3])),
                              most(load(levels + bank.gaps[4]), load(levels + bank.gaps[5])));
    return weakest - most(pause + splat<Floats>(1.5F), splat<Floats>(bank.messageLevel));
}

/// The level of a bracket's weaker pulse.
CW_INLINE Floats bracketLevel(const transponder::Bank& bank, const float* levels) {
    return least(load(levels), load(levels + bank.bracket));
}

/// Above 0 where that level is high enough, and at a peak.
CW_INLINE Floats bracketMargin(const transponder::Bank& bank, const float* levels, Floats level) {
    const Floats neighbours =
        most(bracketLevel(bank, levels - 1), bracketLevel(bank, levels + 1) - splat<Floats>(1e-4F));
    return level - most(neighbours, splat<Floats>(bank.bracketLevel));
}
