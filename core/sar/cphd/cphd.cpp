#include "core/sar/cphd/cphd.hpp"

#include "core/io/signature.hpp"
#include "core/sar/cphd/selection.hpp"
#include "core/sar/files/recording.hpp"
#include "core/scenario/section_builder.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr std::size_t mostListedChannels = 64;

std::string describeChannel(const cphd::File& file, const cphd::Channel& channel,
                            std::vector<std::string>& warnings) {
    std::string line =
        fmt::format("{}, polarisation {}, {} vectors of {} samples", inQuotes(channel.identifier),
                    channel.polarisation(), channel.vectors, channel.samples);
    if (file.domain != "FX") {
        return line;
    }
    try {
        const std::vector<cphd::Vector> vectors = file.readVectors(channel, warnings);
        const auto lowest = std::ranges::min_element(vectors, {}, &cphd::Vector::lowest);
        const auto highest = std::ranges::max_element(vectors, {}, &cphd::Vector::highest);
        return fmt::format("{}, {} to {}", line, formatFigure(lowest->lowest(), "Hz"),
                           formatFigure(highest->highest(), "Hz"));
    } catch (const InputError& error) {
        warnings.emplace_back(error.what());
        return line;
    }
}

std::string describeArea(const cphd::File& file) {
    const cphd::Area& area = file.channels[file.referenceChannel].area;
    const Geodetic place = toGeodetic(wgs84, file.scene.at(area.middle()));
    return fmt::format("{} x {} around latitude {:.6f}, longitude {:.6f}, height {:.1f} m",
                       formatFigure(area.high.x - area.low.x, "m"),
                       formatFigure(area.high.y - area.low.y, "m"), place.latitude / degree,
                       place.longitude / degree, place.height);
}

} // namespace

void declareCphd(Schema& schema, const Field& inputFiles) {
    cphd::Fields& f = cphd::fields();
    SectionBuilder s(schema, "cphd", "CPHD input", {&inputFiles});
    s.add(f.channel, "channel", "Channels", FieldType::text, std::string(),
          "Identifiers, or numbers from 1, separated by commas. Empty adds all that match the "
          "reference channel.");
    s.integer(f.sign, "sign", "Phase sign", std::nullopt, {-1, 1},
              "Overrides the file's SGN. The wrong sign turns the scene by half a turn.");
    s.choice(f.troposphere, "troposphere", "Troposphere", {"auto", "compensated", "uncompensated"},
             "Whether TDTropoSRP has been taken out of the samples, as the standard asks.");
}

bool isCphdFile(const std::filesystem::path& path) {
    return lowerCase(path.extension().string()) == ".cphd" || fileStartsWith(path, cphd::signature);
}

Description describeCphd(const std::filesystem::path& path) {
    requireReadableFile(path);
    const cphd::File file(path);
    const Circumstances& about = file.circumstances;
    Description lines{{"Format", "CPHD " + file.version},
                      {"Collector", about.collector},
                      {"Core name", about.coreName},
                      {"Classification", about.classification},
                      {"Start", about.start ? formatInstant(*about.start) : ""},
                      {"Geometry", file.collectType},
                      {"Mode", about.mode},
                      {"Image area", describeArea(file)},
                      {"Samples", fmt::format("{}, {} domain, SGN {:+}", inWords(file.format),
                                              file.domain, file.sign)},
                      {"Compression", file.compression},
                      {"Channels", std::to_string(file.channels.size())}};
    std::erase_if(lines, [](const auto& line) { return line.second.empty(); });
    std::vector<std::string> warnings;
    for (std::size_t i = 0; i < std::min(file.channels.size(), mostListedChannels); ++i) {
        lines.emplace_back(fmt::format("Channel {}", i + 1),
                           describeChannel(file, file.channels[i], warnings));
    }
    if (!warnings.empty()) {
        lines.emplace_back("Warnings", fmt::format("{}", fmt::join(warnings, " ")));
    }
    return lines;
}

} // namespace cw::sar
