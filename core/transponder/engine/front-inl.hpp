// The receiver's per-sample maths, on lanes. Lanes hold consecutive samples or points, and pointers
// are to the first lane's. It is included inside a namespace of lane operations that also has:
// - Floats, with load and bitsAsNumber;
// - Levels, which are bytes, with load, least, most, halfway, and the sum and the excess of two,
//   which stop at 255 and at 0.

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

/// The log-modulus of a pulse's matched filter, whose weights give noise a power of 1. A float's
/// own bits are its logarithm to 0.13 dB.
template <std::size_t Taps>
CW_INLINE Floats pulseLevel(const std::array<Floats, Taps>& weights, Planes video) {
    constexpr int taps = Taps;
    constexpr int first = 1 - taps / 2;
    Phasor<Floats> out = scaled(video.at(first), weights[0]);
    CW_UNROLL
    for (int j = 1; j < taps; ++j) {
        const Phasor<Floats> sample = video.at(first + j);
        out = {mulAdd(sample.re, weights[j], out.re), mulAdd(sample.im, weights[j], out.im)};
    }
    const Floats ratio = mulAdd(out.re, out.re, mulAdd(out.im, out.im, splat<Floats>(1)));
    constexpr float steps = transponder::levelsInOctave;
    return least(mulAdd(bitsAsNumber(ratio), splat<Floats>(steps * 0x1p-23F),
                        splat<Floats>(-126.957F * steps)),
                 splat<Floats>(255));
}

template <std::size_t Taps>
CW_INLINE std::array<Floats, Taps> pulseWeights(const std::array<float, 8>& weights, float noise) {
    std::array<Floats, Taps> scaledWeights;
    CW_UNROLL
    for (std::size_t j = 0; j < Taps; ++j) {
        scaledWeights[j] = splat<Floats>(weights[j] / std::sqrt(noise));
    }
    return scaledWeights;
}

CW_INLINE Levels octaves(float count) {
    return splat<Levels>(count * transponder::levelsInOctave);
}

/// Above 0 where the level of every pulse of a preamble is more than noise mostly gives.
CW_INLINE Levels pulsesMargin(const transponder::Bank& bank, const transponder::Level* levels) {
    return excess(least(least(load(levels), load(levels + bank.pulses[0])),
                        least(load(levels + bank.pulses[1]), load(levels + bank.pulses[2]))),
                  octaves(1.375F));
}

CW_INLINE Levels bitLevel(const std::array<int, 2>& chips, const transponder::Level* levels) {
    return most(load(levels + chips[0]), load(levels + chips[1]));
}

/// Above 0 where a message's first and last bits are strong enough to do without a preamble.
CW_INLINE Levels bitsMargin(const transponder::Bank& bank, const transponder::Level* levels) {
    return excess(least(bitLevel(bank.bits.front(), levels), bitLevel(bank.bits.back(), levels)),
                  octaves(4.5F));
}

/// What the 8 µs before a message show.
struct Opening {
    /// Above 0 at a preamble, whose pulses have that level.
    Levels margin;
    Levels level;
    /// What every bit of a message without a preamble must exceed.
    Levels floor;
};

CW_INLINE Opening openingAt(const transponder::Bank& bank, const transponder::Level* levels) {
    // Another reply's pulse may lie on one of the four, so the strongest does not count.
    const Levels a = load(levels);
    const Levels b = load(levels + bank.pulses[0]);
    const Levels c = load(levels + bank.pulses[1]);
    const Levels d = load(levels + bank.pulses[2]);
    const Levels weakest = least(least(a, b), least(c, d));
    const Levels level = halfway(halfway(least(a, b), least(c, d)), least(most(a, b), most(c, d)));

    // One may also lie in a gap. Within a message, at least two of the gaps hold pulses.
    auto loudest = octaves(0);
    auto second = octaves(0);
    auto pause = octaves(0);
    CW_UNROLL
    for (std::size_t i = 0; i < std::tuple_size_v<decltype(bank.gaps)>; ++i) {
        const Levels value = load(levels + bank.gaps[i]);
        second = most(second, least(loudest, value));
        loudest = most(loudest, value);
        pause = i < transponder::Bank::pauseGaps ? loudest : pause;
    }
    const Levels clear = excess(level, most(sum(second, octaves(0.5F)), octaves(2.125F)));
    const Levels even = excess(sum(weakest, octaves(1.875F)), level);
    return {least(least(clear, even), pulsesMargin(bank, levels)), level,
            most(sum(pause, octaves(1.5F)), octaves(4.5F))};
}

/// Above 0 where a Mode S reply may begin: at a preamble with a message after it, or where a strong
/// message follows a pause, whatever became of its preamble. Fewer bits rule out fewer points.
template <std::size_t Bits>
CW_INLINE Levels replyMargin(const transponder::Bank& bank, const transponder::Level* levels,
                             Opening opening) {
    const Levels enough = excess(opening.level, octaves(0.75F));
    auto lacking = octaves(0);
    auto weakest = splat<Levels>(255);
    auto strongest = octaves(0);
    CW_UNROLL
    for (std::size_t i = 0; i < Bits; ++i) {
        const Levels bit = bitLevel(bank.bits[i], levels);
        lacking = sum(lacking, excess(enough, bit));
        weakest = least(weakest, bit);
        strongest = most(strongest, bit);
    }
    return most(least(opening.margin, excess(octaves(4), lacking)),
                excess(weakest, most(opening.floor, excess(strongest, octaves(3)))));
}

/// The level of a bracket's weaker pulse.
CW_INLINE Levels bracketLevel(const transponder::Bank& bank, const transponder::Level* levels) {
    return least(load(levels), load(levels + bank.bracket));
}

/// Above 0 where that level is high enough and at a peak, and is more than the skirt of a pulse.
CW_INLINE Levels bracketMargin(const transponder::Bank& bank, const transponder::Level* levels) {
    const Levels level = bracketLevel(bank, levels);
    const transponder::Level* last = levels + bank.bracket;
    const Levels skirt = least(most(load(levels - bank.beside), load(levels + bank.beside)),
                               most(load(last - bank.beside), load(last + bank.beside)));
    const Levels earlier = most(bracketLevel(bank, levels - 1), splat<Levels>(bank.bracketLevel));
    const Levels later = excess(bracketLevel(bank, levels + 1), splat<Levels>(1));
    return excess(level, most(most(earlier, later), skirt));
}
