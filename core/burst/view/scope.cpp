#include "core/burst/view/scope.hpp"

#include "core/burst/kernels.hpp"
#include "core/burst/view/dedispersed.hpp"
#include "core/burst/view/sample_store.hpp"

#include <array>
#include <mutex>

namespace cw::burst {
namespace {

// The kept samples in a column. A new store has the usual number, so the span can grow and shrink
// a little before the source must be read again.
constexpr int usualPerColumn = 4;
constexpr int mostPerColumn = 8;

/// For each of two stores, with room left for their streams and cut-outs.
std::size_t storeBytes(const RunContext& context) {
    const Backend& backend = *context.backend;
    const std::size_t most = std::size_t{backend.sharesHostMemory() ? 512U : 4096U} << 20;
    const std::size_t free = std::min(most, backend.freeMemory() / 8);
    return context.memory > 0 ? std::min(free, context.memory / 4) : free;
}

CleanSettings withoutCleaning(const CleanSettings& settings) {
    return {.clip = false,
            .findBadChannels = false,
            .zeroDm = false,
            .baselineSamples = settings.baselineSamples,
            .highestDm = settings.highestDm};
}

Plot bandpassOf(const Band& band, const CleanRecord& record) {
    Curve level{"Level", {}, {}};
    Curve masked{"Masked", {}, {}, Curve::Style::points};
    for (std::size_t channel = record.level.size(); channel-- > 0;) {
        level.x.push_back(band.frequencies[channel]);
        level.y.push_back(record.level[channel]);
        if (record.masked[channel] > 0.5) {
            masked.x.push_back(level.x.back());
            masked.y.push_back(level.y.back());
        }
    }
    return {"Bandpass", {frequencyLabel, "Hz"}, {"Level", ""}, {level, masked}};
}

SpectrogramCells cellsOf(const OpenCutout& cutout, int firstColumn) {
    return {cutout.sums() + firstColumn, cutout.counts() + firstColumn, cutout.request.columns};
}

} // namespace

class Scope::State {
public:
    State(std::shared_ptr<const Source> from, CleanSettings cleaning)
        : source(std::move(from)), settings(std::move(cleaning)) {}

    Pictures show(const Aim& aim, const Sightings& sightings, const RunContext& context) {
        const std::scoped_lock turn(mutex_);
        const Band& band = source->info().band;
        Kept& kept = kept_.at(aim.cleaned ? 1 : 0);
        const Framing framing = prepare(kept, aim, context);
        SampleStore& store = *kept.store;
        store.cover(samplesFor(framing, aim, store.decimation()), context);

        const CutoutRequest raw = framing.raw(aim.wholeSweep);
        if (raw != kept.rawRequest) {
            kept.raw = store.gather(raw);
            kept.rawRequest = raw;
        }
        const OpenCutout cutout = store.gather(framing.dedispersed());
        const Dedispersed dedispersed(framing, store.fetch(cutout));
        const int boxcar = dedispersed.boxcar();
        const Candidate peak = dedispersed.peak(boxcar);
        const auto kernel = context.backend->burstKernels().pictureKernel();
        const Axis rawTimes =
            columnTimes(source->info(), raw.first, raw.samplesPerColumn, raw.columns);
        return {kernel->spectrogram(spectrogramInfo("Not dedispersed", band, rawTimes,
                                                    framing.subbands, 0, sightings),
                                    cellsOf(kept.raw, 0), framing.subbands.edges),
                kernel->spectrogram(dedispersed.spectrogramInfo(sightings),
                                    cellsOf(cutout, framing.margin), framing.subbands.edges),
                dedispersed.plane(boxcar, sightings),
                dedispersed.series(boxcar),
                dedispersed.spectrum(boxcar, std::isnan(aim.pulseTime) ? peak.time : aim.pulseTime),
                bandpassOf(band, store.record()),
                peak};
    }

    void forget() {
        const std::scoped_lock turn(mutex_);
        for (Kept& kept : kept_) {
            kept.clear();
        }
    }

    std::shared_ptr<const Source> source;
    CleanSettings settings;

private:
    struct Kept {
        std::unique_ptr<SampleStore> store;
        /// Its budget, which must not shrink because the store itself takes memory.
        std::size_t bytes = 0;
        /// The last raw spectrogram, which another DM leaves as it is.
        CutoutRequest rawRequest;
        OpenCutout raw;

        void clear() {
            raw = {};
            rawRequest = {};
            store.reset();
        }
    };

    /// Within the source. A decimated sweep may round to a later sample.
    [[nodiscard]] SampleRange samplesFor(const Framing& framing, const Aim& aim,
                                         int decimation) const {
        const SourceInfo& info = source->info();
        const SampleRange raw = samplesOf(framing.raw(aim.wholeSweep), info.band);
        const SampleRange rest = samplesOf(framing.dedispersed(), info.band);
        return {
            std::clamp<std::int64_t>(std::min(raw.first, rest.first), 0, info.samples),
            std::clamp<std::int64_t>(std::max(raw.end, rest.end + decimation), 0, info.samples)};
    }

    /// Keeps the store if it serves, and otherwise makes the finest that is of use and fits.
    Framing prepare(Kept& kept, const Aim& aim, const RunContext& context) const {
        const SourceInfo& info = source->info();
        const auto framingAt = [&](int decimation) {
            return Framing(aim, info, settings.highestDm, decimation);
        };
        const auto neededAt = [&](int decimation) {
            const SampleRange range = samplesFor(framingAt(decimation), aim, decimation);
            return range.end - range.first;
        };
        const bool isHere = kept.store && kept.store->backend() == context.backend;
        const std::size_t bytes = isHere ? kept.bytes : storeBytes(context);
        const int perColumn = framingAt(1).samplesPerColumn;
        int decimation = std::max(perColumn / usualPerColumn, 1);
        while (neededAt(decimation) > SampleStore::capacityOf(info.band, bytes, decimation)) {
            decimation *= 2;
        }
        if (isHere) {
            const int held = kept.store->decimation();
            if (held <= std::max(perColumn, decimation) && held >= perColumn / mostPerColumn &&
                neededAt(held) <= kept.store->capacity()) {
                return framingAt(held);
            }
        }
        // Room for the highest DM, and for scrolling to and fro.
        const auto wanted = static_cast<std::int64_t>(std::min(
            4.0 * static_cast<double>(neededAt(decimation)) +
                4 * std::abs(aim.span) / info.band.sampleTime + info.band.sweep(settings.highestDm),
            static_cast<double>(info.samples)));
        kept.clear();
        kept.bytes = bytes;
        kept.store = std::make_unique<SampleStore>(
            *source, aim.cleaned ? settings : withoutCleaning(settings), context, decimation,
            wanted, bytes);
        return framingAt(decimation);
    }

    std::mutex mutex_;
    /// Not cleaned, and cleaned.
    std::array<Kept, 2> kept_;
};

Scope::Scope(std::shared_ptr<const Source> source, CleanSettings settings)
    : state_(std::make_unique<State>(std::move(source), std::move(settings))) {}

Scope::~Scope() = default;

const Source& Scope::source() const {
    return *state_->source;
}

const CleanSettings& Scope::settings() const {
    return state_->settings;
}

Pictures Scope::show(const Aim& aim, const Sightings& sightings, const RunContext& context) const {
    return state_->show(aim, sightings, context);
}

void Scope::forget() const {
    state_->forget();
}

} // namespace cw::burst
