// Separates two replies whose slots coincide.
// Included by mode_ac.cpp, once for each instruction set.

enum class Presence { never, always, unknown };

/// One reply's part in a SharedSlot.
struct SlotShare {
    Presence presence = Presence::never;
    /// From the framing pulse at which the reply's phase is 0.
    int distance = 0;
    float energy = 0;
    Complex match{};
};

/// The samples where two replies may each have a pulse, of unit phasors p and q. Their squared
/// misfit, in variances, is `unexplained`, plus energy - Re(conj(p) match) for each pulse that is
/// there, plus Re(conj(p) overlap q) if both are.
struct SharedSlot {
    float unexplained = 0;
    std::array<SlotShare, 2> shares{};
    Complex overlap{};
};

/// A carrier's step from slot to slot is a whole number of parts. The first search tries every so
/// many.
constexpr int stride = 4;
/// The logarithm of the odds by which an answer must beat every other.
constexpr float margin = 6;
/// Where more pairs of steps than this may fit, the phases say too little.
constexpr int mostTries = 40;

/// The misfit of what a slot does not allow.
constexpr float barred = 1e9F;

using Steps = std::array<int, 2>;

/// What it adds to leave a pulse out, and to put it in.
float misfitWithout(const SlotShare& share) {
    return share.presence == Presence::always ? barred : 0;
}

float misfitWith(const SlotShare& share) {
    return share.presence == Presence::never ? barred : share.energy;
}

/// Those of two replies, in whole vectors.
constexpr int mostShared = 32;

/// The shared slots, side by side.
struct SlotRows {
    using Row = std::array<float, mostShared>;

    struct Phasors {
        Row re{};
        Row im{};

        [[nodiscard]] CW_INLINE Phasor<Floats> at(int k) const {
            return {load(&re[k]), load(&im[k])};
        }
        void set(int k, Complex value) {
            re[k] = value.real();
            im[k] = value.imag();
        }
    };

    struct Share {
        Row without{};
        Row with{};
        Phasors match;
        /// In turns for a step of 1.
        Row distances{};

        [[nodiscard]] CW_INLINE Phasor<Floats> phasors(int k, int step) const {
            return phasorOfTurns(load(&distances[k]) * splat<Floats>(step));
        }
    };

    explicit SlotRows(std::span<const SharedSlot> slots) : count(static_cast<int>(slots.size())) {
        for (const int reply : {0, 1}) {
            Share& to = shares[reply];
            to.with.fill(barred);
            for (int k = 0; k < count; ++k) {
                const SlotShare& from = slots[k].shares[reply];
                to.without[k] = misfitWithout(from);
                to.with[k] = misfitWith(from);
                to.match.set(k, from.match);
                to.distances[k] = static_cast<float>(from.distance) / partsOfTurn;
            }
        }
        for (int k = 0; k < count; ++k) {
            unexplained[k] = slots[k].unexplained;
            overlap.set(k, slots[k].overlap);
        }
    }

    int count;
    Row unexplained{};
    std::array<Share, 2> shares;
    Phasors overlap;
};

constexpr int coarseSteps = partsOfTurn / stride;
using Bounds = std::array<float, coarseSteps>;

struct Turns {
    Bounds re;
    Bounds im;
};

/// The phasors that each step of the first search gives so many slots from the framing pulse.
const Turns& turnsAt(int distance) {
    static const std::vector<Turns> all = [] {
        std::vector<Turns> made(coarseSteps);
        for (int slots = 0; slots < coarseSteps; ++slots) {
            for (int i = 0; i < coarseSteps; ++i) {
                made[slots].re[i] = phasorAt(i * stride * slots).real();
                made[slots].im[i] = phasorAt(i * stride * slots).imag();
            }
        }
        return made;
    }();
    return all[static_cast<unsigned>(distance) % coarseSteps];
}

CW_INLINE Phasor<Floats> everywhere(Complex value) {
    return {splat<Floats>(value.real()), splat<Floats>(value.imag())};
}

/// Adds a slot's least misfit at each of one reply's steps. No step of the other reply can fit
/// better, since this lets its pulse take any phase.
HWY_FLATTEN void addBound(const SharedSlot& slot, int reply, Bounds& bounds) {
    const SlotShare& own = slot.shares[reply];
    const SlotShare& other = slot.shares[1 - reply];
    const auto otherWithout = splat<Floats>(misfitWithout(other));
    const auto otherWith = splat<Floats>(misfitWith(other));
    const auto withOther = [&](Phasor<Floats> match) HWY_ATTR {
        return hn::Min(otherWithout, otherWith - hn::Sqrt(dot(match, match)));
    };
    const Phasor<Floats> match = everywhere(own.match);
    const Phasor<Floats> otherMatch = everywhere(other.match);
    const Phasor<Floats> overlap = everywhere(reply == 0 ? std::conj(slot.overlap) : slot.overlap);
    const Floats apart = withOther(otherMatch);
    const Floats without = splat<Floats>(slot.unexplained + misfitWithout(own)) + apart;
    const auto with = splat<Floats>(slot.unexplained + misfitWith(own));
    const Turns& turns = turnsAt(own.distance);
    const auto add = [&](const auto& beside) HWY_ATTR {
        for (int i = 0; i < coarseSteps; i += lanes) {
            const Phasor<Floats> p{load(&turns.re[i]), load(&turns.im[i])};
            store(load(&bounds[i]) + hn::Min(without, with - dot(p, match) + beside(p)),
                  &bounds[i]);
        }
    };
    if (own.presence == Presence::never || other.presence == Presence::never) {
        add([&](Phasor<Floats> /*p*/) HWY_ATTR { return apart; });
        return;
    }
    add([&](Phasor<Floats> p) HWY_ATTR { return withOther(minus(otherMatch, times(overlap, p))); });
}

struct Guess {
    float bound;
    int step;
};

/// One reply's steps at which the bound has a minimum below the limit, the best first.
std::vector<Guess> guessSteps(std::span<const SharedSlot> slots, int reply, float limit) {
    Bounds bounds{};
    for (const SharedSlot& slot : slots) {
        addBound(slot, reply, bounds);
    }
    const auto at = [&](unsigned i) { return bounds[i % coarseSteps]; };
    std::vector<Guess> guesses;
    for (int first = 0; first < coarseSteps; first += lanes) {
        unsigned left = lanesBelow(load(&bounds[first]), splat<Floats>(limit));
        for (; left != 0; left &= left - 1) {
            const int i = first + std::countr_zero(left);
            if (at(i) < at(i + 1) && at(i) <= at(i + coarseSteps - 1)) {
                guesses.push_back({at(i), i * stride});
            }
        }
    }
    std::ranges::sort(guesses, {}, &Guess::bound);
    return guesses;
}

/// The misfits of the slots from k on: without the first reply's pulses, and with them.
CW_INLINE std::array<Floats, 2> misfitsOf(const SlotRows& rows, int k, Steps steps) {
    const auto& [own, other] = rows.shares;
    const Phasor<Floats> p = own.phasors(k, steps[0]);
    const Phasor<Floats> q = other.phasors(k, steps[1]);
    const Floats unexplained = load(&rows.unexplained[k]);
    const Floats none = load(&other.without[k]);
    const Floats alone = load(&other.with[k]) - dot(q, other.match.at(k));
    return {unexplained + load(&own.without[k]) + hn::Min(none, alone),
            unexplained + load(&own.with[k]) - dot(p, own.match.at(k)) +
                hn::Min(none, alone + dot(p, times(rows.overlap.at(k), q)))};
}

float misfitOf(const SlotRows& rows, Steps steps) {
    auto sums = splat<Floats>(0);
    for (int k = 0; k < rows.count; k += lanes) {
        const auto [without, with] = misfitsOf(rows, k, steps);
        sums = sums + hn::Min(without, with);
    }
    return total(sums);
}

struct Fit {
    float misfit = 0;
    unsigned pulses = 0;
    /// What it would cost to change the first reply's least certain slot.
    float lead = INFINITY;
};

Fit bestFitNear(const SlotRows& rows, Steps steps, float misfit) {
    for (const int size : {stride, stride / 2, 1}) {
        for (const int reply : {0, 1}) {
            for (const int move : {size, -size}) {
                Steps next = steps;
                next[reply] += move;
                if (const float better = misfitOf(rows, next); better < misfit) {
                    misfit = better;
                    steps = next;
                    break;
                }
            }
        }
    }
    Fit fit{misfit};
    for (int k = 0; k < rows.count; k += lanes) {
        const auto [without, with] = misfitsOf(rows, k, steps);
        fit.pulses |= lanesBelow(with, without) << k;
        fit.lead = std::min(fit.lead, -highestOf(hn::Neg(hn::Abs(with - without))));
    }
    return fit;
}

/// Tells two replies apart by the steady turning of each one's phase from slot to slot. Bit k says
/// whether the first has a pulse in slots[k]. Gives nothing unless one answer fits, and no other.
std::optional<unsigned> separateCarriers(std::span<const SharedSlot> slots) {
    // Noise adds up to two variances to a slot.
    const float limit = 1.5F * static_cast<float>(slots.size()) + 8;
    // What the stride may add to a misfit.
    constexpr float coarse = 8;
    float worthwhile = limit + margin + coarse;
    const std::vector<Guess> owns = guessSteps(slots, 0, worthwhile);
    if (owns.empty()) {
        return std::nullopt;
    }
    const SlotRows rows(slots);
    std::vector<Fit> fits;
    int tries = 0;
    for (const Guess& other : guessSteps(slots, 1, worthwhile)) {
        for (const Guess& own : owns) {
            if (std::max(own.bound, other.bound) > worthwhile) {
                break;
            }
            if (++tries > mostTries) {
                return std::nullopt;
            }
            const Steps steps{own.step, other.step};
            if (const float misfit = misfitOf(rows, steps); misfit < worthwhile + coarse) {
                fits.push_back(bestFitNear(rows, steps, misfit));
                worthwhile = std::min(worthwhile, fits.back().misfit + margin + coarse);
            }
        }
    }
    const auto best = std::ranges::min_element(fits, {}, &Fit::misfit);
    if (best == fits.end() || best->misfit > limit) {
        return std::nullopt;
    }
    const bool isInDoubt = std::ranges::any_of(fits, [&](const Fit& fit) {
        return fit.misfit + (fit.pulses == best->pulses ? fit.lead : 0) < best->misfit + margin;
    });
    return isInDoubt ? std::nullopt : std::optional(best->pulses);
}
