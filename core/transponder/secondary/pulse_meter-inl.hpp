// Included by mode_ac.cpp, once for each instruction set.

/// The directions in time.
inline constexpr int earlier = -1;
inline constexpr int later = 1;

/// The powers of pulses at evenly spaced times.
struct Comb {
    static constexpr int teeth = PulseShape::Grid::teeth;

    std::array<float, teeth> powers;

    /// Bit k says whether tooth k has more.
    [[nodiscard]] CW_INLINE unsigned above(float power) const {
        unsigned bits = 0;
        CW_UNROLL
        for (int k = 0; k < teeth; k += sliceLanes) {
            bits |= lanesBelow(sliceOf(power), sliceAt(&powers[k])) << k;
        }
        return bits;
    }

    [[nodiscard]] CW_INLINE unsigned between(float least, float most) const {
        return above(least) & ~above(most);
    }
};

/// Measures pulses in the sum channel around one time.
class PulseMeter : public PulseWindow {
public:
    static constexpr float coarseStep = 0.1F;

    explicit PulseMeter(const Video& video)
        : PulseWindow(video, video.sum, beforeBracket, afterBracket), taps_(shape().taps),
          floor_(0.8F * std::sqrt(noise())), lessNoise_(-noise() / 2),
          scatter_(std::sqrt(noise() / (2 * shape().energy))) {}

    /// Also ends any confinement.
    void lookAt(double time) {
        moveTo(time);
        from_ = earliest();
        to_ = latest();
    }

    /// It then finds no power before or after these times, in seconds.
    void confine(double from, double to) {
        from_ = std::max(local(from), from_);
        to_ = std::min(local(to), to_);
    }

    /// The standard error of an amplitude.
    [[nodiscard]] float scatter() const { return scatter_; }

    /// The squared amplitude of a pulse there, less the noise.
    [[nodiscard]] CW_INLINE float power(float at) const {
        if (at < from_ || at > to_) {
            return 0;
        }
        const auto [first, phase] = firstAndPhase(at);
        const float* weights = &shape().weights[2 * phase * PulseShape::mostTaps];
        Slice sums = termsOf(samples(first), weights);
        for (std::ptrdiff_t tap = 4; tap < taps_; tap += 4) [[unlikely]] {
            sums = sums + termsOf(samples(first) + tap, weights + 2 * tap);
        }
        return total(sums);
    }

    /// That at each tooth of a grid. The window holds them all, if `at` is within a bracket or two.
    [[nodiscard]] HWY_FLATTEN Comb comb(float at, const PulseShape::Grid& grid) const {
        const float span = grid.times.back();
        at = std::clamp(at, earliest() - std::min(span, 0.0F), latest() - std::max(span, 0.0F));
        const auto [first, phase] = firstAndPhase(at);
        const auto& places = grid.places[phase];
        const Complex* z = samples(first);
        const float* weights = shape().weights.data();
        Comb made;
        for (int k = 0; k < Comb::teeth; k += sliceLanes) {
            const Slice times = sliceOf(at) + sliceAt(&grid.times[k]);
            const auto isSeen = hn::And(times >= sliceOf(from_), times <= sliceOf(to_));
            const auto sumsFrom = [&](std::ptrdiff_t tap) HWY_ATTR {
                return totalsOf<sliceLanes>([&, some = &places[k]](int i) HWY_ATTR {
                    return termsOf(z + tap + some[i][0], weights + 2 * tap + some[i][1]);
                });
            };
            Slice sums = sliceOf(0);
            if (!hn::AllFalse(SliceTag(), isSeen)) {
                if (taps_ == 4) [[likely]] {
                    sums = sumsFrom(0);
                } else {
                    for (int tap = 0; tap < taps_; tap += 4) {
                        sums = sums + sumsFrom(tap);
                    }
                }
            }
            putSlice(hn::IfThenElseZero(isSeen, sums), &made.powers[k]);
        }
        return made;
    }

    /// That in the slots from `at` on, forwards or backwards.
    [[nodiscard]] Comb slotsFrom(float at, int side = later) const {
        return comb(at, shape().slots[side == later ? 1 : 0]);
    }

    [[nodiscard]] float amplitude(float at) const { return std::sqrt(std::max(power(at), 0.0F)); }

    /// How much later than `at` the envelope around it is centred.
    [[nodiscard]] CW_INLINE float skew(float at) const {
        const auto [first, row] = place(at);
        const auto envelopeAt = [&, z = samples(first)](int tap) HWY_ATTR {
            const Quad envelope = rootsOf(powersAt(z + tap)) - floor_;
            return envelope > 0 ? envelope : Quad{};
        };
        Quad envelope = envelopeAt(0);
        Quad sums = envelope * quadAt(row.surround.data());
        Quad moments = envelope * quadAt(row.moments.data());
        for (int tap = 4; tap < taps_; tap += 4) [[unlikely]] {
            envelope = envelopeAt(tap);
            sums += envelope * quadAt(&row.surround[tap]);
            moments += envelope * quadAt(&row.moments[tap]);
        }
        const float sum = sumOf(sums);
        return sum > 0 && sum < INFINITY ? sumOf(moments) / sum : 0;
    }

    /// The pulse whose middle is within half a microsecond. The search ends with a shorter `step`.
    [[nodiscard]] Pulse near(float at, float step = coarseStep) const {
        for (int tries = 0; tries < 3; ++tries) {
            const float move = skew(at);
            at += move;
            if (std::abs(move) < step) {
                break;
            }
        }
        return {at, amplitude(at)};
    }

    /// The same for two pulses, whose searches then overlap in time.
    [[nodiscard]] std::array<Pulse, 2> nearBoth(float a, float b) const {
        bool movesA = true;
        bool movesB = true;
        for (int tries = 0; tries < 3 && (movesA || movesB); ++tries) {
            const float moveA = skew(a) * static_cast<float>(movesA);
            const float moveB = skew(b) * static_cast<float>(movesB);
            a += moveA;
            b += moveB;
            movesA = std::abs(moveA) >= coarseStep;
            movesB = std::abs(moveB) >= coarseStep;
        }
        return {Pulse{a, amplitude(a)}, Pulse{b, amplitude(b)}};
    }

    /// By how much a pulse may seem to be off its place, through the standard's tolerance and
    /// noise.
    [[nodiscard]] float slack(float amplitude) const {
        return 0.16F + 0.6F * std::min(scatter_ / amplitude, 0.25F);
    }

    /// Whether a stretch holds more energy than noise and pulses of that total power bring, by four
    /// standard errors.
    [[nodiscard]] bool holdsMore(float from, float to, float power) const {
        const int first = place(std::max(from, from_)).first;
        const int count = std::max(place(std::min(to, to_)).first - first, 0);
        const auto* parts = reinterpret_cast<const float*>(samples(first + taps_ / 2));
        Slice sums = sliceOf(0);
        int i = 0;
        for (; i + sliceLanes < 2 * count; i += sliceLanes) {
            sums = sums + sliceAt(parts + i) * sliceAt(parts + i);
        }
        const Slice last =
            hn::IfThenElseZero(hn::FirstN(SliceTag(), 2 * count - i), sliceAt(parts + i));
        const auto noises = static_cast<float>(count);
        return total(mulAdd(last, last, sums)) >
               power * shape().energy + (noises + 4 * std::sqrt(noises + 1)) * noise();
    }

private:
    /// What four samples add to a pulse's power.
    [[nodiscard]] CW_INLINE Slice termsOf(const Complex* first, const float* weights) const {
        const auto termsAt = [&](int part) HWY_ATTR {
            const Slice z = sliceAt(reinterpret_cast<const float*>(first) + part);
            return mulAdd(z, z, sliceOf(lessNoise_)) * sliceAt(weights + part);
        };
        return sliceLanes == 8 ? termsAt(0) : termsAt(0) + termsAt(4);
    }

    int taps_;
    float floor_;
    /// For each of a sample's two parts.
    float lessNoise_;
    float scatter_;
    float from_ = 0;
    float to_ = 0;
};
