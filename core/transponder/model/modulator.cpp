#include "core/transponder/model/modulator.hpp"

#include "core/base/random.hpp"
#include "core/cpu/sample_loops.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/digitizer.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>

namespace cw::transponder {
namespace {

// The times of ICAO Annex 10, volume IV, 3.1.1.6 and 3.1.2.2, between points of half amplitude.
constexpr double chip = 0.5e-6;
constexpr double codeWidth = 0.45e-6;
constexpr double codeSpacing = 1.45e-6;
constexpr int lastFrame = 14;
constexpr int identPlace = 17;
constexpr int preambleChips = 16;
/// The edges are straight, and take 80 and 120 ns from 10 to 90 %.
constexpr double rise = 0.1e-6;
constexpr double fall = 0.15e-6;

struct Burst {
    double start;
    double end;
};

std::vector<Burst> burstsOf(const Reply& reply) {
    std::vector<Burst> bursts;
    if (reply.mode == Mode::ac) {
        const unsigned framed = (1U << 13U | pulsesOfCode(reply.code)) << 1U | 1U;
        const unsigned places = framed << 3U | (reply.hasIdent ? 1U : 0U);
        for (int place = 0; place <= identPlace; ++place) {
            if ((places >> (identPlace - place) & 1U) != 0) {
                bursts.push_back({place * codeSpacing, place * codeSpacing + codeWidth});
            }
        }
        return bursts;
    }
    const auto add = [&](int place) {
        if (!bursts.empty() && bursts.back().end > (place - 0.5) * chip) {
            bursts.back().end += chip;
        } else {
            bursts.push_back({place * chip, (place + 1) * chip});
        }
    };
    for (const int place : {0, 2, 7, 9}) {
        add(place);
    }
    for (int bit = 0; bit < 8 * reply.length; ++bit) {
        const bool isOne = (reply.bytes.at(bit / 8) >> (7 - bit % 8) & 1) != 0;
        add(preambleChips + 2 * bit + (isOne ? 0 : 1));
    }
    return bursts;
}

/// Draws pulses on a grid that is finer than their edges, and decimates that as a receiver would.
class PulseShaper {
public:
    static constexpr int taps = 12;

    explicit PulseShaper(double rate)
        : phases_(std::max(2, static_cast<int>(std::ceil(64e6 / rate)))), rate_(rate) {
        // A Kaiser-windowed sinc: -6 dB at the band's edge, and below -50 dB from a quarter beyond.
        constexpr double beta = 4.6;
        for (int phase = 0; phase < phases_; ++phase) {
            Row& row = rows_.emplace_back();
            for (std::size_t tap = 0; tap < taps; ++tap) {
                const double x = static_cast<double>(tap) - before - 1.0 * phase / phases_;
                const double inside = std::sqrt(1 - std::pow(2 * x / taps, 2));
                row[tap] = static_cast<float>(sinc(x) * std::cyl_bessel_i(0, beta * inside) /
                                              std::cyl_bessel_i(0, beta) / phases_);
            }
        }
    }

    /// Of unit amplitude, with `frequency` in the samples' band. Gives the number of the first.
    std::int64_t shape(const TrueReply& truth, double frequency, std::vector<Complex>& out) const {
        const Reply& reply = truth.judged.reply;
        const double origin = std::floor((reply.time - rise) * rate_);
        const double step = 1 / (rate_ * phases_);
        const double lead = reply.time - origin / rate_;
        out.assign(static_cast<std::size_t>((lead + airtimeOf(reply) + fall) * rate_) + taps + 1,
                   0);
        const auto phasor = [](double turns) { return Complex(std::polar(1.0, twoPi * turns)); };
        const Complex turn = phasor(frequency * step);
        for (const auto [start, end] : burstsOf(reply)) {
            int point = static_cast<int>(std::ceil((lead + start - rise / 2) / step));
            Complex carrier = phasor(truth.phase + frequency * (point * step - lead));
            const auto isInside = [&, last = end + fall / 2] { return point * step - lead < last; };
            while (isInside()) {
                // The points below one sample share their taps' sums, which then stay in vectors.
                Complex* to = &out[static_cast<std::size_t>(point / phases_)];
                Row re{};
                Row im{};
                for (int phase = point % phases_; phase < phases_ && isInside();
                     ++phase, ++point, carrier *= turn) {
                    const double time = point * step - lead;
                    const double height = std::min(
                        {1.0, 0.5 + (time - start) * (1 / rise), 0.5 + (end - time) * (1 / fall)});
                    const Complex value = carrier * static_cast<float>(height);
                    const Row& row = rows_[static_cast<std::size_t>(phase)];
#pragma GCC unroll 3
                    for (std::size_t tap = 0; tap < taps; ++tap) {
                        re[tap] += value.real() * row[tap];
                        im[tap] += value.imag() * row[tap];
                    }
                }
                for (std::size_t tap = 0; tap < taps; ++tap) {
                    to[tap] += Complex(re[tap], im[tap]);
                }
            }
        }
        return static_cast<std::int64_t>(origin) - before;
    }

private:
    using Row = std::array<float, taps>;
    /// The taps that come before the sample at or below a point.
    static constexpr int before = taps / 2 - 1;

    int phases_;
    double rate_;
    std::vector<Row> rows_;
};

class ModulatedSignal final : public Signal {
public:
    ModulatedSignal(const SignalInfo& info, double noise, std::uint64_t seed, ReplySupply supply)
        : info_(info), noise_(static_cast<float>(std::sqrt(fromDecibels(noise)))),
          noiseKey_(Random(seed, "transponder noise").key()), supply_(std::move(supply)),
          shaper_(info.rate), margin_(PulseShaper::taps / info.rate + fall),
          supplied_(-longestReply - margin_), samples_(stretch * info.channels),
          bytes_(stretch * info.sampleBytes()) {}

    [[nodiscard]] const SignalInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> bytes) override {
        const auto size = static_cast<std::int64_t>(info_.sampleBytes());
        const std::int64_t count =
            std::min(std::ssize(bytes) / size, info_.samples.value_or(INT64_MAX) - next_);
        for (std::int64_t done = 0; done < count;) {
            const std::int64_t within = next_ % stretch;
            if (within == 0) {
                makeStretch();
            }
            const std::int64_t some = std::min(count - done, stretch - within);
            std::copy_n(bytes_.begin() + within * size, some * size, bytes.begin() + done * size);
            done += some;
            next_ += some;
        }
        return static_cast<std::size_t>(count);
    }

private:
    /// Samples are made in stretches on a fixed grid, so that no size of a read changes them.
    static constexpr std::int64_t stretch = 8192;
    /// The seconds of replies that are fetched at once.
    static constexpr double batch = 0.05;

    struct Shape {
        std::int64_t first = 0;
        std::vector<Complex> pulses;
    };

    void makeStretch() {
        const double start = static_cast<double>(next_) / info_.rate - margin_;
        const double end = static_cast<double>(next_ + stretch) / info_.rate + margin_;
        while (supplied_ < end) {
            std::ranges::move(supply_(supplied_, supplied_ + batch), std::back_inserter(replies_));
            supplied_ += batch;
        }
        while (!replies_.empty() && replies_.front().judged.reply.time < start - longestReply) {
            replies_.pop_front();
        }
        std::ranges::fill(samples_, Complex());
        // Each stretch has a key of its own, so that no counter runs out.
        cpu::addNoise(noiseKey_ + static_cast<std::uint64_t>(next_ / stretch), 0, noise_, samples_);
        std::size_t count = 0;
        while (count < replies_.size() && replies_[count].judged.reply.time < end) {
            ++count;
        }
        shapes_.resize(std::max(count, shapes_.size()));
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 8), [&](const auto& some) {
            for (std::size_t i = some.begin(); i < some.end(); ++i) {
                shapes_[i].first = shaper_.shape(replies_[i], info_.offset + replies_[i].frequency,
                                                 shapes_[i].pulses);
            }
        });
        for (std::size_t i = 0; i < count; ++i) {
            add(replies_[i], shapes_[i]);
        }
        digitize(samples_, info_.format, bytes_.data());
    }

    void add(const TrueReply& truth, const Shape& shape) {
        const std::int64_t first = shape.first - next_;
        const std::int64_t end = std::min(stretch, first + std::ssize(shape.pulses));
        const double amplitude = std::sqrt(fromDecibels(truth.judged.reply.level));
        const std::array gains{truth.gains.sum, truth.gains.difference, truth.gains.control};
        for (int channel = 0; channel < info_.channels; ++channel) {
            const auto scale =
                static_cast<float>(amplitude * gains.at(channel) / std::abs(truth.gains.sum));
            for (std::int64_t i = std::max<std::int64_t>(first, 0); i < end; ++i) {
                samples_[i * info_.channels + channel] += scale * shape.pulses[i - first];
            }
        }
    }

    SignalInfo info_;
    float noise_;
    std::uint64_t noiseKey_;
    ReplySupply supply_;
    PulseShaper shaper_;
    /// How far a reply spreads beyond its pulses, in seconds.
    double margin_;
    double supplied_;
    std::int64_t next_ = 0;
    std::deque<TrueReply> replies_;
    std::vector<Shape> shapes_;
    std::vector<Complex> samples_;
    std::vector<std::byte> bytes_;
};

} // namespace

double airtimeOf(const Reply& reply) {
    if (reply.mode == Mode::ac) {
        return (reply.hasIdent ? identPlace : lastFrame) * codeSpacing + codeWidth;
    }
    return (preambleChips + 16 * reply.length) * chip;
}

double noiseLevelOf(const Simulation& simulation) {
    // One count of 8 bits in each part, which hides the rounding and leaves the most room above.
    return simulation.noise.value_or(simulation.signal.format.width == 1 ? -39 : -70);
}

std::unique_ptr<Signal> modulate(const SignalInfo& info, double noise, std::uint64_t seed,
                                 ReplySupply supply) {
    return std::make_unique<ModulatedSignal>(info, noise, seed, std::move(supply));
}

} // namespace cw::transponder
