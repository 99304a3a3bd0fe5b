#include "core/wavefront/frames.hpp"

#include "core/radar/engine/kernels.hpp"
#include "core/wavefront/rtms.hpp"

namespace cw::wavefront {

radar::Packing packingOf(const Sensor& sensor, const stream::Block& block) {
    const stream::LaneSlots& lane = block.lanes.front();
    const auto width = static_cast<std::size_t>(sensor.pixelBytes);
    const SampleFormat format{.number = SampleFormat::Number::unsignedInteger,
                              .width = width,
                              .isComplex = false,
                              .order = RtmsHeader::read(block.packet(lane, 0)).order};
    return {.conversion = Conversion(format),
            .pulses = sensor.packets,
            .samples = sensor.pixelsPerPacket(),
            .origin = static_cast<std::ptrdiff_t>(
                (lane.offset + RtmsHeader::bytes + sensor.extraBytes) / width),
            .toNextPulse = static_cast<std::ptrdiff_t>(lane.pitch / width)};
}

LatestFrames::LatestFrames(std::vector<Sensor> sensors, Backend& backend)
    : sensors_(std::move(sensors)), backend_(&backend), frames_(sensors_.size()) {}

void LatestFrames::unpack(const stream::Block& block) {
    const auto index = static_cast<std::size_t>(block.lanes.front().lane);
    const Sensor& sensor = sensors_[index];
    if (frames_[index].size() == 0) {
        frames_[index] = backend_->allocate<Complex>(sensor.pixels());
    }
    const std::byte* bytes = block.bytes.data();
    if (!backend_->sharesHostMemory()) {
        if (staging_.size() < block.bytes.size()) {
            staging_ = backend_->allocate<std::byte>(block.bytes.size());
        }
        backend_->copy(staging_.data(), bytes, block.bytes.size());
        bytes = staging_.data();
    }
    backend_->radarKernels().unpack(packingOf(sensor, block), reinterpret_cast<const char*>(bytes),
                                    frames_[index].data());
    backend_->finish();
}

std::vector<float> LatestFrames::pixels(std::size_t sensor) const {
    std::vector<Complex> values(sensors_[sensor].pixels());
    if (frames_[sensor].size() > 0) {
        backend_->copy(values.data(), frames_[sensor].data(), values.size());
    }
    std::vector<float> counts(values.size());
    std::ranges::transform(values, counts.begin(), [](Complex value) { return value.real(); });
    return counts;
}

std::shared_ptr<const Raster> LatestFrames::mosaic() const {
    const std::size_t count = sensors_.size();
    const std::size_t across = count <= 3 ? count : divideUp<std::size_t>(count, 2);
    const std::size_t down = divideUp(count, across);
    const std::size_t tileWidth = std::ranges::max(sensors_, {}, &Sensor::width).width;
    const std::size_t tileHeight = std::ranges::max(sensors_, {}, &Sensor::height).height;
    const std::size_t width = across * tileWidth;
    RasterInfo info{.title = "Latest frames",
                    .x = {"x", "px", {0, 1, width}},
                    .y = {"y", "px", {0, 1, down * tileHeight}},
                    .reference = "counts",
                    .bearings = {},
                    .hasPhase = false,
                    .isLinear = true};
    info.locate = [=](double x, double y) {
        const auto tile = [](double place, std::size_t size, std::size_t tiles) {
            return std::min(static_cast<std::size_t>(std::max(place + 0.5, 0.0)) / size, tiles - 1);
        };
        const std::size_t index =
            (down - 1 - tile(y, tileHeight, down)) * across + tile(x, tileWidth, across);
        return index < count ? "sensor " + std::to_string(index + 1) : "";
    };
    std::vector<Complex> values(width * down * tileHeight);
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t left = index % across * tileWidth;
        const std::size_t bottom = (down - 1 - index / across) * tileHeight;
        const std::size_t rowLength = sensors_[index].width;
        const std::vector<float> frame = pixels(index);
        for (std::size_t y = 0; y * rowLength < frame.size(); ++y) {
            std::copy_n(&frame[y * rowLength], rowLength, &values[(bottom + y) * width + left]);
        }
    }
    return std::make_shared<HostRaster>(std::move(info), std::move(values));
}

} // namespace cw::wavefront
