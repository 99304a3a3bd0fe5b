#include "core/burst/rsp/block_spectrometer.hpp"

#include "core/burst/kernels.hpp"
#include "core/burst/rsp/power_kernel.hpp"
#include "core/burst/voltage/voltages.hpp"

#include <limits>

namespace cw::burst::rsp {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t cacheLine = 64;

/// A lane's packets need not begin on a multiple of their blocks. Its last packet in a block then
/// also holds the first samples of the next block, and is kept for that.
struct LaneState {
    LaneFormat format;
    /// The first beamlet that is wanted.
    int firstPlace = 0;
    Buffer<std::byte> kept{};
    /// The sample with which that packet begins.
    std::optional<std::int64_t> keptSample{};
};

/// A beamlet among the kernel's powers.
struct Column {
    int lane = 0;
    int column = 0;
};

class Spectrometer final : public BlockSpectrometer {
public:
    Spectrometer(const ChosenBeamlets& chosen, const Resolution& resolution, Backend& backend)
        : backend_(&backend), format_(chosen.format) {
        plan_.shape = {format_.bits, resolution.fine, resolution.average, resolution.spectra};
        placeLanes(chosen);
        const PowerShape& shape = plan_.shape;
        for (const Subband& subband : chosen.subbands) {
            std::vector<Column>& columns = subbands_.emplace_back();
            for (const Beamlet& beamlet : subband.beamlets) {
                const std::size_t lane = chosen.laneOf(beamlet);
                columns.push_back(
                    {static_cast<int>(lane),
                     plan_.lanes[lane].firstColumn + beamlet.place - lanes_[lane].firstPlace});
            }
        }
        channelOfBin_.resize(shape.fine);
        for (int k = 0; k < shape.fine; ++k) {
            const int rising = (k + shape.fine / 2) % shape.fine;
            channelOfBin_[k % shape.passes() * shape.passLength() + k / shape.passes()] =
                chosen.mirrored ? rising : shape.fine - 1 - rising;
        }
        for (int pass = 0; pass < shape.passes(); ++pass) {
            for (int t = 0; t < shape.fine; ++t) {
                const double angle = -twoPi * t * (pass + 0.5) / shape.fine;
                plan_.weights.push_back(static_cast<float>(std::cos(angle)));
                plan_.weights.push_back(static_cast<float>(std::sin(angle)));
            }
        }
        rows_.resize(lanes_.size() * shape.samples());
        levels_.assign(shape.placeOf(1, 0, 0), missing);
        const auto values = static_cast<std::size_t>(shape.placeOf(shape.spectra, 0, 0));
        powers_ = backend.allocate<float>(values);
        hostPowers_ =
            backend.sharesHostMemory() ? powers_ : backend.allocate<float>(values, Memory::host);
        kernel_ = backend.burstKernels().powerKernel(plan_);
    }

    void apply(const stream::Block& block, float* spectra) override {
        const std::byte* bytes = onDevice(block.bytes);
        std::ranges::fill(rows_, nullptr);
        for (const stream::LaneSlots& slots : block.lanes) {
            pointToSamples(block, slots, bytes);
        }
        kernel_->sum(rows_, powers_.data());
        if (!backend_->sharesHostMemory()) {
            backend_->copy(hostPowers_.data(), powers_.data(), powers_.size());
        }
        for (const stream::LaneSlots& slots : block.lanes) {
            keepLastPacket(block, slots);
        }
        const std::ptrdiff_t channels = std::ssize(subbands_) * plan_.shape.fine;
        for (int spectrum = 0; spectrum < plan_.shape.spectra; ++spectrum) {
            arrange(spectrum, spectra + spectrum * channels);
        }
    }

private:
    void placeLanes(const ChosenBeamlets& chosen) {
        for (const LaneFormat& lane : format_.lanes) {
            int first = lane.beamlets;
            int end = 0;
            for (const Subband& subband : chosen.subbands) {
                for (const Beamlet& beamlet : subband.beamlets) {
                    if (beamlet.lane == lane.number) {
                        first = std::min(first, beamlet.place);
                        end = std::max(end, beamlet.place + 1);
                    }
                }
            }
            lanes_.push_back(
                {lane, first, backend_->allocate<std::byte>(format_.headerOf(lane).packetBytes())});
            plan_.lanes.push_back({end - first, format_.toNextBeamlet(lane), plan_.shape.columns});
            plan_.shape.columns += roundUp(end - first, columnGroup);
        }
        scales_.resize(lanes_.size());
    }

    const std::byte* onDevice(std::span<const std::byte> bytes) {
        if (backend_->sharesHostMemory()) {
            return bytes.data();
        }
        if (copy_.size() < bytes.size() + cacheLine) {
            copy_ = backend_->allocate<std::byte>(bytes.size() + cacheLine);
        }
        // The payloads stay aligned.
        std::byte* first =
            copy_.data() + reinterpret_cast<std::uintptr_t>(bytes.data()) % cacheLine;
        backend_->copy(first, bytes.data(), bytes.size());
        return first;
    }

    /// Each packet goes where its own header says.
    void pointToSamples(const stream::Block& block, const stream::LaneSlots& slots,
                        const std::byte* bytes) {
        const LaneState& lane = lanes_[slots.lane];
        const std::int64_t samples = plan_.shape.samples();
        const std::ptrdiff_t step = format_.toNextSample(lane.format);
        const std::size_t skipped =
            headerBytes + static_cast<std::size_t>(lane.firstPlace) *
                              static_cast<std::size_t>(format_.toNextBeamlet(lane.format));
        const auto point = [&](const std::byte* packet, std::int64_t sample) {
            const std::int64_t first = sample - block.number * samples;
            const std::int64_t end = std::min(first + lane.format.blocks, samples);
            for (std::int64_t t = std::max<std::int64_t>(first, 0); t < end; ++t) {
                rows_[slots.lane * samples + t] = packet + skipped + (t - first) * step;
            }
        };
        if (lane.keptSample && !block.followsBreak) {
            point(lane.kept.data(), *lane.keptSample);
        }
        for (int index = 0; index < slots.packets; ++index) {
            const std::span<const std::byte> packet = block.packet(slots, index);
            if (const std::optional<Header> header = readHeader(packet)) {
                point(bytes + (packet.data() - block.bytes.data()), header->sample());
            }
        }
    }

    void keepLastPacket(const stream::Block& block, const stream::LaneSlots& slots) {
        LaneState& lane = lanes_[slots.lane];
        const std::span<const std::byte> packet = block.packet(slots, slots.packets - 1);
        const std::optional<Header> header = readHeader(packet);
        lane.keptSample.reset();
        if (header && header->sample() % header->blocks != 0) {
            backend_->copy(lane.kept.data(), packet.data(), packet.size());
            lane.keptSample = header->sample();
        }
    }

    void arrange(int spectrum, float* out) {
        const PowerShape& shape = plan_.shape;
        for (std::ptrdiff_t lane = 0; lane < std::ssize(lanes_); ++lane) {
            const auto first = rows_.begin() + lane * shape.samples() + spectrum * shape.hop();
            const auto came = shape.hop() - std::count(first, first + shape.hop(), nullptr);
            scales_[lane] =
                static_cast<double>(came) < leastShareHeld * static_cast<double>(shape.hop())
                    ? missing
                    : 1 / static_cast<float>(came);
        }
        for (std::ptrdiff_t bin = 0; bin < shape.fine; ++bin) {
            const float* powers =
                hostPowers_.data() + shape.placeOf(spectrum, 0, 0) + bin * shape.columns;
            float* channel = out + channelOfBin_[bin];
            for (const std::vector<Column>& columns : subbands_) {
                *channel = columns.size() == 1
                               ? powers[columns[0].column] * scales_[columns[0].lane]
                               : meanOfBeams(columns, powers, &levels_[bin * shape.columns]);
                channel += shape.fine;
            }
        }
    }

    /// Beams differ in level. So one that is lost counts with its recent mean, or the loss would
    /// make a step.
    float meanOfBeams(const std::vector<Column>& columns, const float* powers,
                      float* levels) const {
        constexpr float memory = 1.0F / 64;
        float sum = 0;
        int known = 0;
        bool came = false;
        for (const auto [lane, column] : columns) {
            float power = powers[column] * scales_[lane];
            float& level = levels[column];
            if (std::isnan(power)) {
                power = level;
            } else {
                level = std::isnan(level) ? power : level + memory * (power - level);
                came = true;
            }
            if (!std::isnan(power)) {
                sum += power;
                ++known;
            }
        }
        return came ? sum / static_cast<float>(known) : missing;
    }

    Backend* backend_;
    StreamFormat format_;
    PowerPlan plan_;
    std::vector<LaneState> lanes_;
    std::vector<std::vector<Column>> subbands_;
    /// In the kernel's order: the place among a sub-band's descending channels.
    std::vector<int> channelOfBin_;
    std::vector<const std::byte*> rows_;
    /// For each lane, what takes a spectrum's sums to means.
    std::vector<float> scales_;
    /// [bin][column]
    std::vector<float> levels_;
    Buffer<std::byte> copy_;
    Buffer<float> powers_;
    Buffer<float> hostPowers_;
    std::unique_ptr<PowerKernel> kernel_;
};

} // namespace

Band bandOf(const ChosenBeamlets& chosen, const Resolution& resolution) {
    const double rate = chosen.format.rate();
    Band band{{}, rate / resolution.fine, resolution.hop() / rate};
    for (const Subband& subband : chosen.subbands) {
        for (int k = 0; k < resolution.fine; ++k) {
            band.frequencies.push_back(subband.frequency +
                                       ((resolution.fine - 1) / 2.0 - k) * band.channelWidth);
        }
    }
    return band;
}

std::unique_ptr<BlockSpectrometer> makeBlockSpectrometer(const ChosenBeamlets& chosen,
                                                         const Resolution& resolution,
                                                         Backend& backend) {
    return std::make_unique<Spectrometer>(chosen, resolution, backend);
}

} // namespace cw::burst::rsp
