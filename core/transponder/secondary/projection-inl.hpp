// The samples of a slot, in terms of the pulses that may lie there.
// Included by mode_ac.cpp, once for each instruction set.

/// The slots of one reply.
struct Train {
    Pulse first;
    /// The framing pulse that lies clear of the other reply.
    int anchor = 0;
    /// Of its carrier from sample to sample, in the parts of phasorAt.
    int turn = 0;

    [[nodiscard]] int slotNear(float at) const {
        // Made positive, since a cast is quicker than a floor.
        constexpr int lift = 100;
        return static_cast<int>((at - first.at) / slotSpacing + (lift + 0.5F)) - lift;
    }

    [[nodiscard]] float offsetFrom(float at) const { return first.moved(slotNear(at)).at - at; }
};

constexpr Presence presenceOf(int slot) {
    if (slot == 0 || slot == lastSlot) {
        return Presence::always;
    }
    const bool isCode = slot > 0 && slot < lastSlot && slot != emptySlot;
    return isCode || slot == identSlot ? Presence::unknown : Presence::never;
}

/// The samples of one of a reply's slots, along its pulse and then across that towards a rival's.
struct Projection {
    Complex along{};
    Complex across{};
    /// The same for the two pulses, each of unit amplitude.
    float own = 0;
    Complex rivalAlong{};
    float rivalAcross = 0;
    Presence rival = Presence::never;
    /// Of each of the two values: noise, and all that the two pulses do not explain.
    float variance = 0;
};

/// The share of a pulse's amplitude by which its shape, level and place may differ from the model.
constexpr float mismatch = 0.12F;

/// The samples of one slot, as a vector.
class Taps {
public:
    Taps(const Complex* samples, int count) : quads_(count / 4) {
        for (int i = 0; i < quads_; ++i, samples += 4) {
            re_[i] = realsAt(samples);
            im_[i] = imaginariesAt(samples);
        }
    }

    /// A train's pulse of unit amplitude, on the samples from `first`.
    Taps(const PulseMeter& meter, const Train& train, int slot, int first)
        : quads_(meter.shape().taps / 4) {
        const auto [own, row] = meter.place(train.first.moved(slot).at);
        for (int i = 0; i < quads_; ++i, first += 4) {
            const auto part = [&](int lane) { return phasorAt(train.turn * (first + lane)); };
            const Quad heights = quadAt(&row.heights[PulseShape::mostTaps + first - own]);
            re_[i] = heights * Quad{part(0).real(), part(1).real(), part(2).real(), part(3).real()};
            im_[i] = heights * Quad{part(0).imag(), part(1).imag(), part(2).imag(), part(3).imag()};
        }
    }

    /// Gives the length that it had.
    float normalize() {
        Quad powers{};
        for (int i = 0; i < quads_; ++i) {
            powers += re_[i] * re_[i] + im_[i] * im_[i];
        }
        const float length = std::sqrt(sumOf(powers) + 1e-6F);
        for (int i = 0; i < quads_; ++i) {
            re_[i] *= 1 / length;
            im_[i] *= 1 / length;
        }
        return length;
    }

    /// Takes out its part along a unit vector, and gives that.
    Complex takeOut(const Taps& unit) {
        Quad reals{};
        Quad imaginaries{};
        for (int i = 0; i < quads_; ++i) {
            reals += unit.re_[i] * re_[i] + unit.im_[i] * im_[i];
            imaginaries += unit.re_[i] * im_[i] - unit.im_[i] * re_[i];
        }
        const float re = sumOf(reals);
        const float im = sumOf(imaginaries);
        for (int i = 0; i < quads_; ++i) {
            re_[i] -= re * unit.re_[i] - im * unit.im_[i];
            im_[i] -= re * unit.im_[i] + im * unit.re_[i];
        }
        return {re, im};
    }

    [[nodiscard]] float energyIn(const float* gate) const {
        Quad powers{};
        for (int i = 0; i < quads_; ++i, gate += 4) {
            powers += quadAt(gate) * (re_[i] * re_[i] + im_[i] * im_[i]);
        }
        return sumOf(powers);
    }

private:
    int quads_;
    std::array<Quad, PulseShape::mostTaps / 4> re_;
    std::array<Quad, PulseShape::mostTaps / 4> im_;
};

/// Train::turn, from some of its pulses that nothing overlaps.
int turnOf(const PulseMeter& meter, std::initializer_list<Pulse> pulses) {
    Complex sum;
    for (const Pulse pulse : pulses) {
        const auto [first, row] = meter.place(pulse.at);
        const Complex* z = meter.samples(first);
        // A pulse that falls on one sample says nothing, and then the carrier is taken as centred.
        sum += 0.1F * pulse.power();
        for (int tap = 1; tap < meter.shape().taps; ++tap) {
            sum += row.gate[tap] * row.gate[tap - 1] * z[tap] * std::conj(z[tap - 1]);
        }
    }
    return static_cast<int>(std::lround(std::arg(sum) / twoPi * partsOfTurn));
}

/// The rival may be null.
Projection project(const PulseMeter& meter, const Train& own, int slot, const Train* rival) {
    const float at = own.first.moved(slot).at;
    const auto [first, row] = meter.place(at);
    Taps rest(meter.samples(first), meter.shape().taps);
    Taps unit(meter, own, slot, first);
    Projection p;
    p.own = unit.normalize();
    p.along = rest.takeOut(unit);
    p.rival = rival != nullptr ? presenceOf(rival->slotNear(at)) : Presence::never;
    if (rival != nullptr && p.rival != Presence::never) {
        Taps other(meter, *rival, rival->slotNear(at), first);
        p.rivalAlong = other.takeOut(unit);
        p.rivalAcross = other.normalize();
        p.across = rest.takeOut(other);
    }
    const float left = rest.energyIn(row.gate.data()) - 1.5F * meter.noise() * row.gateSum;
    // At low rates the pulses next to it also ring into a slot.
    const float loudest =
        std::max(own.first.amplitude, rival != nullptr ? rival->first.amplitude : 0);
    const float ringing = p.own * std::max(own.first.amplitude / 2,
                                           1.3F * loudest / meter.shape().samplesPerMicrosecond);
    p.variance =
        meter.noise() + std::max(left, 0.0F) / 2 +
        mismatch * mismatch * (std::norm(p.along) + std::norm(p.across) + ringing * ringing);
    return p;
}
