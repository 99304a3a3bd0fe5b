#include "core/lunar/signal/recovery.hpp"

#include "core/io/packing.hpp"
#include "core/lunar/signal/smoothing.hpp"
#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace cw::lunar {
namespace {

constexpr double pulsesInSegment = 512;
/// Beyond this a pulse's phase error costs more than 0.3 dB of a point's peak.
constexpr double worryingPhaseError = 15;

struct SegmentTally {
    std::int64_t segment = 0;
    Tally tally;
};

class HeldPulses final : public Pulses {
public:
    HeldPulses(const Geometry& geometry, const Gate& gate,
               std::vector<std::shared_ptr<const Segment>> segments, double from, double to)
        : segments_(std::move(segments)) {
        const std::size_t bins = gate.frequency().count;
        for (const auto& segment : segments_) {
            for (std::size_t q = 0; q < segment->sights.size(); ++q) {
                if (const Sight& sight = segment->sights[q];
                    sight.time >= from && sight.time < to) {
                    sights_.push_back(sight);
                    spectra_.push_back(&segment->spectra[q * polarisations * bins]);
                    collection_.referenceDelay.push_back(segment->referenceDelay[q]);
                }
            }
        }
        describe(geometry, gate);
        collection_.sceneCenter =
            geometry.echo(std::clamp((from + to) / 2, 0.0, geometry.header().duration())).sight.aim;
    }

    [[nodiscard]] const sar::Collection& collection() const override { return collection_; }
    [[nodiscard]] std::span<const Sight> sights() const override { return sights_; }

    void read(sar::PulseBlock block, std::span<Complex> samples) override {
        const std::size_t bins = collection_.frequency.count;
        tbb::parallel_for(std::size_t{0}, polarisations * block.count, [&](std::size_t row) {
            std::copy_n(spectra_[block.first + row % block.count] + row / block.count * bins, bins,
                        &samples[row * bins]);
        });
    }

private:
    void describe(const Geometry& geometry, const Gate& gate) {
        sar::Collection& c = collection_;
        c.frame = Frame::moon;
        c.transmitters = 1;
        c.receivers = polarisations;
        c.pulses = sights_.size();
        c.frequency = gate.frequency();
        c.waveform = gate.waveform();
        c.groundHeight = geometry.groundHeight();
        c.circumstances.start = geometry.header().start;
        c.circumstances.mode = "STRIPMAP";
        for (const Sight& sight : sights_) {
            c.txPosition.push_back(sight.tx);
            c.rxPosition.push_back(sight.rx);
            c.beams.push_back(sight.beam);
            c.circumstances.time.push_back(sight.time -
                                           distance(sight.tx, sight.rx) / speedOfLight);
        }
        const auto repeatForV = [&](auto& list) {
            list.resize(polarisations * c.pulses);
            std::copy_n(list.begin(), c.pulses, list.begin() + std::ssize(sights_));
        };
        repeatForV(c.rxPosition);
        repeatForV(c.beams);
        repeatForV(c.referenceDelay);
    }

    std::vector<std::shared_ptr<const Segment>> segments_;
    std::vector<Sight> sights_;
    std::vector<const Complex*> spectra_;
    sar::Collection collection_;
};

} // namespace

Recovery::Recovery(const Geometry& geometry, Samples& samples, const EchoWindow& window,
                   bool follows, std::string source)
    : geometry_(&geometry), samples_(&samples), window_(window), follows_(follows),
      source_(std::move(source)) {
    const Header& header = geometry.header();
    segmentSamples_ = std::llround(pulsesInSegment * header.pulseInterval * header.sampleRate);
    marginSamples_ = std::llround(
        std::max(smoothingReach * header.pulseInterval, window.lag + 2 * header.pulseInterval) *
        header.sampleRate);
    // The last one takes up what is left over.
    segmentCount_ =
        std::max<std::int64_t>((header.samples + segmentSamples_ / 2) / segmentSamples_, 1);
}

SampleRange Recovery::ownRange(std::int64_t segment) const {
    return {segment * segmentSamples_, segment + 1 == segmentCount_
                                           ? geometry_->header().samples
                                           : (segment + 1) * segmentSamples_};
}

SampleRange Recovery::wideRange(std::int64_t segment) const {
    const SampleRange own = ownRange(segment);
    return SampleRange{own.first - marginSamples_, own.end + marginSamples_}.within(
        {0, geometry_->header().samples});
}

void Recovery::lockOn(const RunContext& context) {
    const Header& header = geometry_->header();
    for (std::int64_t segment = 0; segment < segmentCount_; ++segment) {
        throwIfStopped(context);
        const SampleRange range = wideRange(segment);
        samples_->prepare(range, context);
        if (const std::optional<Lock> lock =
                findLock(*geometry_, Stretch(*samples_, range), range)) {
            lock_ = *lock;
            cutter_ = std::make_unique<EchoCutter>(
                *geometry_, follows_ ? lock_.oscillator : Oscillator{header.sampleRate, 0}, window_,
                1 / (header.calibration.value_or(1) * samples_->conversion().scale));
            return;
        }
    }
    throw InputError(fmt::format(
        "{}: no direct signal was found, as {} of {} and {} every {}; check those, the sample rate "
        "and the order of I and Q, and that the signal is 8 dB above the noise once compressed",
        source_, header.sweep == Sweep::up ? "up-chirps" : "down-chirps",
        formatFigure(header.bandwidth, "Hz"), formatFigure(header.pulseLength, "s"),
        formatQuantity(header.pulseInterval, Unit::second)));
}

Segment Recovery::recover(std::int64_t segment) const {
    const SampleRange range = wideRange(segment);
    const Stretch stretch(*samples_, range);
    const std::vector<DirectPulse> pulses = follows_
                                                ? trackPulses(*geometry_, lock_, stretch, range)
                                                : assumePulses(*geometry_, lock_, range);
    Segment result = cutter_->cut(pulses, stretch, ownRange(segment));
    if (pulses.empty()) {
        const Header& header = geometry_->header();
        result.tally.pulses[static_cast<std::size_t>(Fate::lost)] =
            std::round(static_cast<double>(ownRange(segment).count()) / header.sampleRate /
                       header.pulseInterval);
    }
    return result;
}

// Neighbours are recovered side by side, as many as there are threads and as memory allows.
void Recovery::recoverAll(std::span<const std::int64_t> segments, const RunContext& context) {
    const std::size_t bytes =
        polarisations * wideRange(0).count() * samples_->conversion().format.size();
    const std::size_t room = context.memory > 0 ? context.memory / 8 : std::size_t{256} << 20;
    const auto most =
        std::clamp<std::size_t>(room / bytes, 1, tbb::this_task_arena::max_concurrency());
    for (std::size_t done = 0; done < segments.size();) {
        std::size_t count = 1;
        while (count < most && done + count < segments.size() &&
               segments[done + count] == segments[done + count - 1] + 1) {
            ++count;
        }
        const auto share = [&](std::size_t n) {
            return static_cast<double>(n) / static_cast<double>(segments.size());
        };
        const std::span<const std::int64_t> batch = segments.subspan(done, count);
        samples_->prepare({wideRange(batch.front()).first, wideRange(batch.back()).end},
                          partOf(context, share(done), share(done + count)));
        std::vector<std::shared_ptr<const Segment>> results(count);
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
            throwIfStopped(context);
            results[i] = std::make_shared<Segment>(recover(batch[i]));
        });
        for (std::size_t i = 0; i < count; ++i) {
            tallies_[batch[i]] = results[i]->tally;
            held_[batch[i]] = results[i];
        }
        done += count;
        if (context.onProgress) {
            context.onProgress(share(done));
        }
    }
}

std::unique_ptr<Pulses> Recovery::pulses(double from, double to, const RunContext& context) {
    if (!cutter_) {
        lockOn(partOf(context, 0, 0));
    }
    const auto segmentAt = [&](double time) {
        const double sample = std::round(time * cutter_->gate().rate());
        return static_cast<std::int64_t>(std::clamp(sample / static_cast<double>(segmentSamples_),
                                                    0.0, static_cast<double>(segmentCount_ - 1)));
    };
    const std::int64_t first = segmentAt(from);
    const std::int64_t last = segmentAt(to);
    std::erase_if(held_, [&](const auto& held) { return held.first < first || held.first > last; });
    std::vector<std::int64_t> absent;
    for (std::int64_t segment = first; segment <= last; ++segment) {
        if (!held_.contains(segment)) {
            absent.push_back(segment);
        }
    }
    recoverAll(absent, context);
    std::vector<std::shared_ptr<const Segment>> segments(held_.size());
    std::ranges::transform(held_, segments.begin(), [](const auto& held) { return held.second; });
    return std::make_unique<HeldPulses>(*geometry_, cutter_->gate(), std::move(segments), from, to);
}

std::string Recovery::findings() const {
    std::vector<SegmentTally> tallies;
    tallies.reserve(tallies_.size());
    for (const auto& [segment, tally] : tallies_) {
        tallies.push_back({segment, tally});
    }
    return packed(lock_, tallies);
}

void Recovery::adopt(std::string_view findings) {
    Lock lock;
    std::vector<SegmentTally> tallies;
    unpackInto(findings, lock, tallies);
    // Every process that read anything found the same lock.
    for (const auto& [segment, tally] : tallies) {
        tallies_[segment] = tally;
        lock_ = lock;
    }
}

Report Recovery::report() const {
    Tally all;
    for (const auto& [index, tally] : tallies_) {
        all += tally;
    }
    const double usable = all.of(Fate::heard) + all.of(Fate::bridged);
    Report report;
    if (!follows_ || tallies_.empty()) {
        return report;
    }
    report.figures = {{"pulses_heard", "Pulses heard", all.of(Fate::heard), ""},
                      {"pulses_bridged", "Pulses bridged in fades", all.of(Fate::bridged), ""},
                      {"pulses_missing", "Pulses not sent", all.of(Fate::missing), ""},
                      {"pulses_lost", "Pulses lost", all.of(Fate::lost), ""},
                      {"clock_drift_ppm", "Clock drift, in ppm",
                       1e6 * (lock_.oscillator.rate / geometry_->header().sampleRate - 1), ""},
                      {"mixer_offset", "Mixer's offset", lock_.oscillator.offset, "Hz"}};
    if (all.of(Fate::heard) > 0) {
        const double phaseError = 360 * std::sqrt(all.wanderVariance / usable);
        report.figures.insert(
            report.figures.end(),
            {{"direct_snr", "Direct S/N of a pulse", toDecibels(all.snr / all.of(Fate::heard)),
              "dB"},
             {"timing_error", "Timing error left", std::sqrt(all.timeVariance / usable), "s"},
             {"phase_error", "Phase error left", phaseError, "deg"}});
        if (phaseError > worryingPhaseError) {
            report.warnings.push_back(fmt::format(
                "The direct signal is so faint that pulses keep phase errors of {:.0f}°, "
                "which dim points and raise the background.",
                phaseError));
        }
    }
    if (all.of(Fate::lost) > 0.001 * usable) {
        report.warnings.push_back(
            fmt::format("The direct signal was lost for {}, and those pulses are left out. The "
                        "ground that they "
                        "saw is noisier, or blank.",
                        formatFigure(all.of(Fate::lost) * geometry_->header().pulseInterval, "s")));
    }
    return report;
}

} // namespace cw::lunar
