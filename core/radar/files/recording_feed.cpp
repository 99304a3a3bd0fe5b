#include "core/radar/files/recording_feed.hpp"

#include "core/base/error.hpp"
#include "core/radar/engine/kernels.hpp"

#include <fmt/format.h>

#include <future>

namespace cw::radar {
namespace {

class RecordingFeed final : public Feed {
public:
    RecordingFeed(const RecordedPulses& pulses, Backend& backend)
        : pulses_(pulses), sensor_(pulses.sensor), backend_(backend) {}

    void expect(const Block& block) override { expected_ = block; }

    void fill(const Block& block, Complex* samples) override {
        if (reading_.valid() && beingRead_ != block) {
            std::exchange(reading_, {}).wait();
        }
        if (!reading_.valid()) {
            startReading(block, std::launch::deferred);
        }
        const Packing packing = reading_.get();
        std::swap(current_, next_);
        if (const std::optional<Block> following = std::exchange(expected_, std::nullopt)) {
            startReading(*following, std::launch::async);
        }
        const char* bytes = current_.data();
        if (!backend_.sharesHostMemory()) {
            makeRoom(onDevice_, block, Memory::device);
            backend_.copy(onDevice_.data(), bytes, bytesOf(block));
            bytes = onDevice_.data();
        }
        if (!backend_.radarKernels().unpack(packing, bytes, samples)) {
            refuseSample(block, packing);
        }
    }

private:
    [[nodiscard]] std::size_t bytesOf(const Block& block) const {
        return block.streams() * pulses_.storedBytesPerStream();
    }

    void makeRoom(Buffer<char>& buffer, const Block& block, Memory where) {
        if (buffer.size() < bytesOf(block)) {
            buffer = {};
            buffer = backend_.allocate<char>(bytesOf(block), where);
        }
    }

    void startReading(const Block& block, std::launch policy) {
        makeRoom(next_, block, Memory::host);
        beingRead_ = block;
        reading_ = std::async(policy, [this, block, bytes = next_.first(bytesOf(block))] {
            return read(block, bytes);
        });
    }

    /// Counts through the whole file.
    [[nodiscard]] std::size_t firstPulseOf(const Block& block, std::size_t frame) const {
        return ((block.firstFrame + frame) * sensor_.bursts() + block.burst) * sensor_.pulses;
    }

    [[nodiscard]] Packing read(const Block& block, std::span<char> bytes) const {
        const SampleArray& array = pulses_.samples;
        // Frames that follow each other in the file are read at once.
        const bool joined = sensor_.bursts() == 1 && !array.has(Role::frame);
        const std::size_t together = joined ? block.frames : 1;
        const std::size_t frameBytes = bytes.size() / block.frames;
        const std::size_t inFrame = array.length(Role::pulse);
        Slab slab = array.whole();
        array.narrow(slab, Role::channel, block.firstChannel, block.channels);
        for (std::size_t frame = 0; frame < block.frames; frame += together) {
            const std::size_t first = firstPulseOf(block, frame);
            array.narrow(slab, Role::frame, first / inFrame, 1);
            array.narrow(slab, Role::pulse, first % inFrame, together * sensor_.pulses);
            array.stored->read(slab, bytes.subspan(frame * frameBytes, together * frameBytes));
        }
        Packing packing = array.packingOf(slab);
        Conversion& conversion = packing.conversion;
        packing.frames = static_cast<int>(block.frames);
        packing.pulses = static_cast<int>(sensor_.pulses);
        packing.toNextFrame =
            joined ? packing.pulses * packing.toNextPulse
                   : static_cast<std::ptrdiff_t>(frameBytes / conversion.format.width);
        conversion.imaginarySign = pulses_.conjugate ? -1 : 1;
        if (pulses_.backwards) {
            packing.origin = (packing.samples - 1) * conversion.toNextSample;
            conversion.toNextSample = -conversion.toNextSample;
        }
        return packing;
    }

    [[noreturn]] void refuseSample(const Block& block, const Packing& packing) const {
        std::vector<Complex> row(sensor_.samples);
        auto found = row.end();
        std::size_t index = 0;
        for (; found == row.end() && std::cmp_less(index, packing.rows()); ++index) {
            const std::ptrdiff_t part = packing.partOf(static_cast<int>(index), 0);
            convertSamples(packing.conversion,
                           current_.data() + part * packing.conversion.format.width, row);
            found = std::ranges::find_if(row, [](Complex sample) {
                return !isUsable(sample.real()) || !isUsable(sample.imag());
            });
        }
        const std::size_t stream = --index / sensor_.pulses;
        const bool huge = found != row.end() && std::isfinite(powerOf(*found));
        throw InputError(fmt::format(
            "{}: pulse {}, channel {}, sample {} (counting from 0) is {}; replace it with 0, or "
            "check the type and byte order of the samples",
            pulses_.file.string(),
            firstPulseOf(block, stream / block.channels) + index % sensor_.pulses,
            block.firstChannel + stream % block.channels,
            pulses_.backwards ? row.end() - found - 1 : found - row.begin(),
            huge ? "vastly larger than the rest" : "NaN or infinite"));
    }

    const RecordedPulses& pulses_;
    const Sensor& sensor_;
    Backend& backend_;
    Buffer<char> current_;
    Buffer<char> next_;
    Buffer<char> onDevice_;
    std::optional<Block> expected_;
    Block beingRead_;
    /// Last, so that it waits for its thread before the buffers go.
    std::future<Packing> reading_;
};

} // namespace

std::size_t RecordedPulses::storedBytesPerStream() const {
    return sensor.pulses * sensor.samples * samples.length(Role::part) *
           samples.stored->format().size();
}

std::unique_ptr<Feed> openFeed(const RecordedPulses& pulses, Backend& backend) {
    return std::make_unique<RecordingFeed>(pulses, backend);
}

} // namespace cw::radar
