#include "core/burst/model/injection.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/lost_spectra.hpp"
#include "core/burst/model/channel_noise.hpp"
#include "core/burst/model/sky_painter.hpp"

#include <tbb/task_arena.h>

#include <mutex>

namespace cw::burst {
namespace {

class Injection final : public Source {
public:
    Injection(std::shared_ptr<const Source> source, Sky sky)
        : source_(std::move(source)), sky_(std::move(sky)), info_(source_->info()),
          band_(info_.band) {
        // A time series has lost the whole sweep of its own DM.
        band_.coherentDm = info_.observation.dm.value_or(band_.coherentDm);
        info_.layout.type = SampleType::float32;
        info_.secondsPerSample +=
            0.5e-9 * band_.channels() + paintingSeconds(sky_, band_, info_.samples);
    }

    [[nodiscard]] const SourceInfo& info() const override { return info_; }

    void read(std::int64_t first, std::span<std::byte> bytes) const override {
        const int channels = info_.layout.channels;
        const std::span spectra(reinterpret_cast<float*>(bytes.data()),
                                bytes.size() / sizeof(float));
        const std::int64_t samples = std::ssize(spectra) / channels;
        const SkyPainter& sky = painter();
        if (!sky.touches(first, first + samples)) {
            readFloats(*source_, first, spectra);
            return;
        }
        // With its neighbours, so that a gap is the same however reads cut it.
        const int margin = divideUp(valuesToAGap, channels);
        const std::int64_t begin = std::max<std::int64_t>(first - margin, 0);
        std::vector<float> wider((std::min(first + samples + margin, info_.samples) - begin) *
                                 channels);
        readFloats(*source_, begin, wider);
        std::copy_n(wider.begin() + (first - begin) * channels, spectra.size(), spectra.begin());
        const std::vector<std::uint8_t> lost = lostAmong(wider, channels);
        forEachPatch(first, samples, channels, [&](const Patch& patch) {
            sky.paint(patch);
            for (std::int64_t sample = patch.first; sample < patch.end; ++sample) {
                if (lost[sample - begin] == 0) {
                    add(patch, sample, &spectra[(sample - first) * channels]);
                }
            }
        });
    }

private:
    /// The noise is measured at the first read, so that opening stays quick.
    [[nodiscard]] const SkyPainter& painter() const {
        const std::scoped_lock lock(measuring_);
        if (!painter_) {
            // While it waits for the source's tasks, this thread must not take up another read.
            noise_ = tbb::this_task_arena::isolate([&] { return measureNoise(*source_); });
            painter_ = std::make_unique<SkyPainter>(sky_, band_, noise_);
        }
        return *painter_;
    }

    void add(const Patch& patch, std::int64_t sample, float* spectrum) const {
        for (int channel = patch.firstChannel; channel < patch.endChannel; ++channel) {
            spectrum[info_.layout.placeOf(channel)] += noise_[channel] * patch.at(sample, channel);
        }
    }

    std::shared_ptr<const Source> source_;
    Sky sky_;
    SourceInfo info_;
    Band band_;
    mutable std::mutex measuring_;
    mutable std::vector<float> noise_;
    mutable std::unique_ptr<const SkyPainter> painter_;
};

} // namespace

std::shared_ptr<const Source> inject(std::shared_ptr<const Source> source, Sky sky) {
    if (sky.isEmpty()) {
        return source;
    }
    return std::make_shared<Injection>(std::move(source), std::move(sky));
}

} // namespace cw::burst
