#include "core/transponder/secondary/mode_ac.hpp"

#include "core/cpu/highway.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/quad.hpp"
#include "core/transponder/secondary/blankets.hpp"
#include "core/transponder/secondary/pulse_window.hpp"

#include <optional>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/transponder/secondary/mode_ac.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::transponder::HWY_NAMESPACE {
namespace {

#include "core/transponder/slice_lanes-inl.hpp"

// Each needs those before it.
#include "core/transponder/secondary/pulse_meter-inl.hpp"

#include "core/transponder/secondary/brackets-inl.hpp"

#include "core/transponder/secondary/plain-inl.hpp"

#include "core/transponder/secondary/carriers-inl.hpp"

#include "core/transponder/secondary/projection-inl.hpp"

#include "core/transponder/secondary/garble-inl.hpp"

/// Mode S hides the slots of a reply whose amplitude is not this many times its own.
constexpr float aboveBlanket = 2.8F;

/// The least power of a reply's pulses, over the noise in one sample.
float thresholdOf(const PulseShape& shape, double snr) {
    // Each sample in a pulse adds to its energy, but also to the noise's chances.
    return snr > 0 ? static_cast<float>(fromDecibels(snr)) : 16 / shape.energy + 0.5F;
}

/// What lies over a bracket and beside it.
struct Cover {
    /// The least amplitude that can be read above Mode S there.
    float hidden = 0;
    /// A plain Mode A/C reply.
    const Blanket* reply = nullptr;
    /// Before and after these times lie blankets that account for all pulses like the bracket's.
    double from = -HUGE_VAL;
    double to = HUGE_VAL;
};

/// Looks up brackets among the blankets, in the order of time.
class Surveyor {
public:
    explicit Surveyor(std::span<const Blanket> blankets) : blankets_(blankets) {}

    Cover survey(double time, float amplitude) {
        while (!blankets_.empty() && blankets_.front().end < time - replySeconds) {
            blankets_ = blankets_.subspan(1);
        }
        Cover cover;
        for (const Blanket& blanket : blankets_) {
            if (blanket.start > time + 2 * replySeconds) {
                break;
            }
            const float above = aboveBlanket * blanket.amplitude;
            if (blanket.end < time) {
                cover.from = above > amplitude ? std::max(cover.from, blanket.end) : cover.from;
            } else if (blanket.start > time + replySeconds) {
                cover.to = above > amplitude ? std::min(cover.to, blanket.start) : cover.to;
            } else if (blanket.slots == 0) {
                cover.hidden = std::max(cover.hidden, above);
            } else if (cover.reply == nullptr || blanket.amplitude > cover.reply->amplitude) {
                cover.reply = &blanket;
            }
        }
        return cover;
    }

private:
    std::span<const Blanket> blankets_;
};

std::vector<Blanket> merged(std::span<const Blanket> a, std::span<const Blanket> b) {
    std::vector<Blanket> all(a.size() + b.size());
    std::ranges::merge(a, b, all.begin(), {}, &Blanket::start, &Blanket::start);
    return all;
}

/// Separation is slow, and among pulses that are no replies it gives only phantoms. So where it
/// keeps failing it is tried less often.
class Patience {
public:
    [[nodiscard]] bool allows(double time) const { return time >= paidBy_ - mostDebt; }

    void spend(double time, bool wasRead) {
        paidBy_ = std::max(paidBy_, time) + (wasRead ? -failure : failure);
    }

private:
    /// In seconds of signal.
    static constexpr double failure = 300e-6;
    static constexpr double mostDebt = 2 * failure;

    double paidBy_ = -HUGE_VAL;
};

/// Reads the plain replies first. Most brackets are made of their pulses, and need no second look.
class BracketReader {
public:
    BracketReader(const Video& video, std::span<const double> brackets, double snr)
        : meter_(video), brackets_(brackets),
          threshold_(std::sqrt(thresholdOf(meter_.shape(), snr) * meter_.noise())),
          noiseLevel_(10 * std::log10(meter_.noise())),
          blur_(0.25F + 0.6F / meter_.shape().samplesPerMicrosecond) {}

    std::vector<Reply> read(std::span<const Blanket> modeS) {
        const std::vector<Blanket> plain = keepSound(findPlain(modeS), modeS);
        const std::vector<Blanket> all = merged(modeS, plain);
        Surveyor surveyor(all);
        std::span<const Blanket> near = plain;
        for (const double time : brackets_) {
            while (!near.empty() && near.front().end < time) {
                near = near.subspan(1);
            }
            if (!borrowsPulse(time, near)) {
                separate(time, surveyor);
            }
        }
        if (replies_.size() > plain.size()) {
            std::ranges::sort(replies_, {}, &Reply::time);
        }
        return std::move(replies_);
    }

private:
    /// The first framing pulse, as each of the two would have it.
    struct Views {
        Pulse first;
        Pulse last;
        bool isPair = false;

        [[nodiscard]] Pulse mean() const {
            return {(first.at + last.at) / 2, (first.amplitude + last.amplitude) / 2};
        }
    };

    [[nodiscard]] Views viewsNear(float at) const {
        const auto [first, last] = meter_.nearBoth(at, at + bracketSpan);
        Views views{first, last.moved(-lastSlot)};
        const float amplitude = views.mean().amplitude;
        views.isPair =
            std::abs(views.first.amplitude - views.last.amplitude) <
                (0.2F + blur_ / 3) * amplitude + 3 * meter_.scatter() &&
            std::abs(views.first.at - views.last.at) < meter_.slack(amplitude) + blur_ / 5;
        return views;
    }

    /// Gives where a pulse that begins then has its middle.
    float moveTo(double time) {
        meter_.lookAt(time);
        return meter_.local(time) + pulseWidth / 2;
    }

    [[nodiscard]] double timeOf(const Reading& reading) const {
        return meter_.seconds(reading.first.at - pulseWidth / 2);
    }

    /// Those that seem plain by what lies within their brackets.
    std::vector<Blanket> findPlain(std::span<const Blanket> modeS) {
        Surveyor surveyor(modeS);
        std::vector<Blanket> plain;
        plain.reserve(brackets_.size());
        double free = -HUGE_VAL;
        for (const double time : brackets_) {
            if (time < free) {
                continue;
            }
            const float at = moveTo(time);
            const auto [weaker, stronger] =
                std::minmax({meter_.power(at), meter_.power(at + bracketSpan)});
            if (stronger < 0.7F * threshold_ * threshold_ || stronger > 4 * weaker ||
                meter_.power(at + bracketSpan / 2) > 0.3F * stronger) {
                continue;
            }
            const float least = std::max(threshold_, surveyor.survey(time, 0).hidden);
            if (stronger < 0.7F * least * least) {
                continue;
            }
            const Views views = viewsNear(at);
            const auto reading = views.isPair ? readPlain(meter_, views.mean()) : std::nullopt;
            if (reading && reading->first.amplitude >= least) {
                const double start = timeOf(*reading);
                free = start + replySeconds;
                plain.push_back({start, free, reading->first.amplitude, reading->slots});
            }
        }
        return plain;
    }

    /// Reports and gives those of them on which nothing around them casts doubt.
    std::vector<Blanket> keepSound(std::span<const Blanket> plain, std::span<const Blanket> modeS) {
        const std::vector<Blanket> all = merged(modeS, plain);
        Surveyor surveyor(all);
        std::vector<Blanket> kept;
        kept.reserve(plain.size());
        replies_.reserve(plain.size());
        for (const Blanket& reply : plain) {
            const Pulse first{moveTo(reply.start), reply.amplitude};
            const Cover cover = surveyor.survey(reply.start, reply.amplitude);
            meter_.confine(cover.from, cover.to);
            const Reading reading{first, reply.slots, cover.hidden > 0};
            if (hasGridToItself(meter_, reading)) {
                report(reading);
                kept.push_back(reply);
            }
        }
        return kept;
    }

    /// Whether a pulse that begins at this time is a plain reply's.
    [[nodiscard]] bool belongsTo(const Blanket& reply, double time) const {
        // In slots, and made positive, since a cast is quicker than a floor.
        constexpr int lift = 16;
        const float since =
            std::clamp(static_cast<float>(time - reply.start) * (1e6F / slotSpacing) + lift, 0.0F,
                       2.0F * lift);
        const auto slot = static_cast<int>(since + blur_ * (1 / slotSpacing));
        const bool isNear = std::abs(since - static_cast<float>(slot)) < blur_ * (1 / slotSpacing);
        return (std::uint64_t{reply.slots} << lift >> slot & static_cast<unsigned>(isNear)) != 0;
    }

    /// Whether either pulse of a bracket is one of the next two plain replies'.
    [[nodiscard]] bool borrowsPulse(double time, std::span<const Blanket> next) const {
        if (next.empty()) {
            return false;
        }
        const double last = time + 1e-6 * bracketSpan;
        // Summed, since branches here could not be foreseen.
        return static_cast<int>(belongsTo(next[0], time)) +
                   static_cast<int>(belongsTo(next[0], last)) +
                   static_cast<int>(belongsTo(next[next.size() > 1 ? 1 : 0], last)) >
               0;
    }

    /// Reports the reply at a bracket that was not plain, if there is one and it can be read.
    void separate(double time, Surveyor& surveyor) {
        if (time - latest_ < 1e-6 * blur_ || !patience_.allows(time)) {
            return;
        }
        const Cover cover = surveyor.survey(time, 0);
        const float at = moveTo(time);
        const auto [weaker, stronger] =
            std::minmax({meter_.power(at), meter_.power(at + bracketSpan)});
        // Where pulses blur into the next slot, nothing can be read between much stronger ones.
        const bool isShaded = cover.reply != nullptr && blur_ > pulseWidth;
        const float least = std::max(
            {threshold_, cover.hidden, isShaded ? cover.reply->amplitude / loudestRival : 0});
        if (stronger < 0.6F * least * least || stronger > loudestRival * loudestRival * weaker) {
            return;
        }
        const Cover around = surveyor.survey(time, std::sqrt(weaker));
        meter_.confine(around.from, around.to);
        const Views views = viewsNear(at);
        const auto ifAnchor = [&](Pulse view, int side) {
            const bool isLoud = (views.isPair ? views.mean() : view).amplitude > 0.9F * least;
            return isLoud && isAnchor(meter_, view, side) ? std::optional(view) : std::nullopt;
        };
        const Frames frames{ifAnchor(views.first, earlier), ifAnchor(views.last, later),
                            views.isPair};
        if (!frames.byFirst && !frames.byLast) {
            return;
        }
        std::optional<Reading> reading = readGarbled(meter_, frames);
        patience_.spend(time, reading.has_value());
        if (reading && reading->first.amplitude >= least &&
            timeOf(*reading) - latest_ > 1e-6 * blur_ &&
            (cover.reply == nullptr || !belongsTo(*cover.reply, timeOf(*reading)))) {
            reading->isGarbled = reading->isGarbled || cover.hidden > 0;
            latest_ = timeOf(*reading);
            report(*reading);
        }
    }

    void report(const Reading& reading) {
        unsigned pulses = 0;
        CW_UNROLL
        for (int slot = 1; slot < lastSlot; ++slot) {
            pulses = pulses << 1U | (reading.slots >> slot & 1U);
        }
        Reply& reply = replies_.emplace_back();
        reply.time = timeOf(reading);
        reply.mode = Mode::ac;
        reply.code = codeOfPulses(static_cast<std::uint16_t>(pulses));
        reply.hasIdent = hasIdent(meter_, reading);
        reply.level = 20 * std::log10(reading.first.amplitude);
        reply.snr = reply.level - noiseLevel_;
        reply.isGarbled = reading.isGarbled;
    }

    PulseMeter meter_;
    std::span<const double> brackets_;
    /// An amplitude.
    float threshold_;
    float noiseLevel_;
    /// Pulses that are fewer microseconds apart look like one.
    float blur_;
    /// The time of the latest reply that `separate` found.
    double latest_ = -HUGE_VAL;
    Patience patience_;
    std::vector<Reply> replies_;
};

std::vector<Reply> readBrackets(const Video& video, std::span<const double> brackets,
                                std::span<const Blanket> modeS, double snr) {
    return BracketReader(video, brackets, snr).read(modeS);
}

} // namespace
} // namespace cw::transponder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw::transponder {

HWY_EXPORT(readBrackets);

std::vector<Reply> readModeAc(const Video& video, std::span<const double> brackets,
                              std::span<const Reply> modeS, double snr) {
    std::vector<Reply> replies = HWY_DYNAMIC_DISPATCH(readBrackets)(
        video, brackets, findBlankets(video, brackets, modeS), snr);
    for (std::size_t i = 0; i < replies.size(); ++i) {
        // A weak reply adds too little energy to a strong one's bracket to show there.
        if (i > 0 && replies[i].time - replies[i - 1].time < replySeconds) {
            replies[i].isGarbled = replies[i - 1].isGarbled = true;
        }
        measureChannels(video, replies[i]);
    }
    return replies;
}

} // namespace cw::transponder
#endif
