#include "core/wavefront/captures.hpp"

#include "core/io/signature.hpp"
#include "core/scenario/units.hpp"
#include "core/stream/transport/packet_files.hpp"
#include "core/wavefront/fields.hpp"
#include "core/wavefront/rtms.hpp"

#include <fmt/format.h>

#include <map>

namespace cw::wavefront {
namespace {

namespace fs = std::filesystem;

/// Some frames of every sensor.
constexpr std::size_t packetsSurveyed = 8192;

/// The first and the last packet with pixels, for each component.
using Sample = std::map<std::uint16_t, std::pair<RtmsHeader, RtmsHeader>>;

/// Whether the file's packets are mostly RTMS.
bool survey(const fs::path& file, Sample& sample) {
    const auto protocol = rtmsProtocol({sensorModels.front()}, 1);
    const std::string start = firstBytes(file, RtmsHeader::bytes);
    if (!stream::isCapture(file) && (file.extension() != ".packets" ||
                                     protocol->lengthOf(std::as_bytes(std::span(start))) == 0)) {
        return false;
    }
    const auto source = stream::openPacketFile(file, protocol);
    std::size_t seen = 0;
    std::size_t ours = 0;
    for (auto packets = source->receive(); !packets.empty() && seen < packetsSurveyed;
         packets = source->receive()) {
        seen += packets.size();
        for (const stream::Packet& packet : packets) {
            if (packet.bytes.empty() || protocol->lengthOf(packet.bytes) != packet.bytes.size()) {
                continue;
            }
            ++ours;
            if (const RtmsHeader header = RtmsHeader::read(packet.bytes);
                header.type == RtmsHeader::Type::payload) {
                sample.try_emplace(header.component, header, header).first->second.second = header;
            }
        }
    }
    return 2 * ours > seen && !sample.empty();
}

/// Its place among sensorModels, or their count if it is none of them.
std::size_t modelOf(const RtmsHeader& header) {
    return std::ranges::find_if(sensorModels,
                                [&](const Sensor& model) {
                                    return model.packets + 2 == header.packets &&
                                           packetBytesOf(model) == header.length;
                                }) -
           sensorModels.begin();
}

/// To three digits, or nothing if the time stamps do not tell.
std::optional<double> frameRateOf(const Sample& sample) {
    const auto& [first, last] = sample.begin()->second;
    const double rate = (static_cast<double>(last.frame) - first.frame) / (last.time - first.time);
    const Field& field = fields().frameRate;
    if (!std::isfinite(rate) || rate < field.minimum || rate > field.maximum) {
        return std::nullopt;
    }
    return parseQuantity(fmt::format("{:.3g}", rate), Unit::hertz);
}

} // namespace

std::optional<Scenario> adoptCaptures(const std::vector<fs::path>& files) {
    Sample sample;
    if (!std::ranges::all_of(files, [&](const fs::path& file) { return survey(file, sample); })) {
        return std::nullopt;
    }
    const Fields& f = fields();
    Scenario scenario(f.schema, files.front().string());
    scenario.set(f.stream.source, "files");
    scenario.set(f.stream.files, std::vector<std::string>(files.begin(), files.end()));
    scenario.setItems(sensorSection, sample.size());
    for (std::size_t item = 0; const auto& [component, headers] : sample) {
        const std::size_t model = modelOf(headers.first);
        if (model == sensorModels.size()) {
            throw InputError(fmt::format(
                "{}: packets do not give a frame's width, and component {} is no known model; name "
                "the file in stream.files of a wavefront scenario whose sensor.model is custom",
                files.front().string(), component));
        }
        scenario.set(f.model, f.model.choices[model], item);
        scenario.set(f.id, std::int64_t{component}, item++);
    }
    if (const std::optional<double> rate = frameRateOf(sample)) {
        scenario.set(f.frameRate, *rate);
    }
    return scenario;
}

std::optional<Description> describeCapture(const fs::path& file) {
    Sample sample;
    if (!survey(file, sample)) {
        return std::nullopt;
    }
    Description lines{{"Format", "MUDPI and RTMS packets of wavefront sensors"}};
    for (const auto& [component, headers] : sample) {
        const RtmsHeader& first = headers.first;
        lines.emplace_back(fmt::format("Component {}", component),
                           fmt::format("{}, {} packets of {} bytes in a frame, from frame {}",
                                       fields().model.choices[modelOf(first)], first.packets - 2,
                                       first.length, first.frame));
    }
    if (const std::optional<double> rate = frameRateOf(sample)) {
        lines.emplace_back("Frame rate", formatFigure(*rate, "Hz"));
    }
    return lines;
}

} // namespace cw::wavefront
