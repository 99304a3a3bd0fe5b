#include "core/base/numbers.hpp"
#include "core/sar/sicd/nitf.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::sar::sicd {
namespace {

constexpr std::size_t mostOffsetRows = 99'999;
constexpr std::size_t largestBlock = 8192;

/// Cut or padded, in the printable ASCII that headers allow.
std::string field(std::string_view text, std::size_t width) {
    std::string plain(text);
    std::ranges::replace_if(plain, [](char c) { return c < ' ' || c > '~'; }, '?');
    plain.resize(width, ' ');
    return plain;
}

/// CCYYMMDDhhmmss
std::string dateField(Instant instant) {
    std::string digits = formatInstant(instant);
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    return digits.substr(0, 14);
}

/// A marking that is not understood must not pass for unclassified.
char levelOf(const std::string& marking) {
    const std::string level(trimmed(lowerCase(marking.substr(0, marking.find("//", 1)))));
    for (const auto& [word, initials] : {std::pair{"top secret", "ts"},
                                         {"secret", "s"},
                                         {"confidential", "c"},
                                         {"restricted", "r"},
                                         {"unclassified", "u"}}) {
        if (level == initials || level.find(word) != std::string::npos) {
            return static_cast<char>(*word - 'a' + 'A');
        }
    }
    return marking.empty() ? 'U' : 'R';
}

/// The level, and the whole marking as the classification text.
std::string securityFields(const std::string& marking) {
    const char level = levelOf(marking);
    const bool isPlain = marking.empty() || marking == "UNCLASSIFIED";
    return level + field("", 58) + field(isPlain ? "" : marking, 43) + field("", 65);
}

std::string sexagesimal(double angle, int digits, const char* hemispheres) {
    const long seconds = std::lround(std::abs(angle / degree) * 3600);
    return fmt::format("{:0{}}{:02}{:02}{}", seconds / 3600, digits, seconds / 60 % 60,
                       seconds % 60, hemispheres[angle < 0 ? 1 : 0]);
}

/// A segment's outline ends where the next begins.
std::string outlineField(const NitfLabel& label, std::size_t firstRow, std::size_t rows) {
    const auto between = [&](std::size_t near, std::size_t far, std::size_t row) {
        const auto at = [&](std::size_t corner) {
            const Geodetic place = label.corners.at(corner);
            return toCartesian(wgs84, {place.latitude, place.longitude, 0});
        };
        const double share = static_cast<double>(row) / static_cast<double>(label.rows - 1);
        const Geodetic place = toGeodetic(wgs84, (1 - share) * at(near) + share * at(far));
        return sexagesimal(place.latitude, 2, "NS") + sexagesimal(place.longitude, 3, "EW");
    };
    const std::size_t end = std::min(firstRow + rows, label.rows - 1);
    return between(0, 3, firstRow) + between(1, 2, firstRow) + between(1, 2, end) +
           between(0, 3, end);
}

/// Every segment before this one has `fullRows`.
std::string imageHeader(const NitfLabel& label, std::size_t index, std::size_t fullRows,
                        std::size_t rows) {
    const auto band = [](char name) { return fmt::format("  {:6}N   0", name); };
    const auto block = [](std::size_t pixels) { return pixels > largestBlock ? 0 : pixels; };
    return fmt::format("IMSICD{:03}   ", rows == label.rows ? 0 : index + 1) +
           dateField(label.collected) + field("", 17) + field(label.title, 80) +
           securityFields(label.classification) + '0' + field(label.collector, 42) +
           fmt::format("{:08}{:08}R  NODISPLYSAR     32RG", rows, label.columns) +
           outlineField(label, index * fullRows, rows) + "0NC2" + band('I') + band('Q') +
           fmt::format("0P00010001{:04}{:04}32{:03}{:03}{:05}000001.0 0000000000",
                       block(label.columns), block(rows), index + 1, index,
                       index == 0 ? 0 : fullRows);
}

std::string xmlHeader(const NitfLabel& label) {
    std::string outline;
    for (std::size_t i = 0; i <= label.corners.size(); ++i) {
        const Geodetic corner = label.corners.at(i % label.corners.size());
        outline += fmt::format("{:+012.8f}{:+013.8f}", corner.latitude / degree,
                               corner.longitude / degree);
    }
    const std::string own =
        "99999XML     " + formatInstant(label.created).substr(0, 19) + 'Z' + field("", 40) +
        field("SICD Volume 1 Design & Implementation Description Document", 60) +
        field("1.4.0", 10) + "2023-10-26T00:00:00Z" + field(writtenNamespace, 120) + outline +
        field("", 365);
    return "DE" + field("XML_DATA_CONTENT", 25) + "01" + securityFields(label.classification) +
           fmt::format("{:04}", own.size()) + own;
}

/// What the file asks of a reader.
int complexityLevel(const NitfLabel& label, std::uint64_t bytes) {
    const std::size_t side = std::max(label.rows, label.columns);
    constexpr std::uint64_t mebibyte = 1 << 20;
    for (const auto& [level, sideBelow, mebibytesBelow] : {std::tuple{3, 2048U, 50U},
                                                           {5, 8192U, 1024U},
                                                           {6, 65536U, 2048U},
                                                           {7, 100'000'000U, 10240U}}) {
        if (side < sideBelow && bytes < mebibytesBelow * mebibyte) {
            return level;
        }
    }
    return 9;
}

} // namespace

NitfFrame frameNitf(const NitfLabel& label, const std::string& xml, std::uint64_t segmentBytes) {
    const std::uint64_t rowBytes = label.columns * sizeof(Complex);
    const std::size_t fullRows = label.rows * rowBytes <= segmentBytes
                                     ? label.rows
                                     : std::min(segmentBytes / rowBytes, mostOffsetRows);
    NitfFrame frame;
    std::string lengths = fmt::format("{:03}", divideUp(label.rows, fullRows));
    for (std::size_t first = 0; first < label.rows; first += fullRows) {
        const std::size_t rows = std::min(fullRows, label.rows - first);
        const std::string header = imageHeader(label, first / fullRows, fullRows, rows);
        frame.segments.push_back({header, rows});
        lengths += fmt::format("{:06}{:010}", header.size(), rows * rowBytes);
        frame.bytes += header.size() + rows * rowBytes;
    }
    const std::string xmlStart = xmlHeader(label);
    frame.trailer = xmlStart + xml;
    // No graphics, reserved parts or texts; one data extension; and nothing after it.
    lengths += fmt::format("000000000001{:04}{:09}0000000000000", xmlStart.size(), xml.size());

    constexpr std::size_t bytesBeforeLengths = 360;
    const std::size_t headerBytes = bytesBeforeLengths + lengths.size();
    frame.bytes += headerBytes + frame.trailer.size();
    frame.header = fmt::format("NITF02.10{:02}BF01", complexityLevel(label, frame.bytes)) +
                   field("Unknown", 10) + dateField(label.created) +
                   field("SICD: " + label.title, 80) + securityFields(label.classification) +
                   "00000000000" + std::string(3, '\0') + field("", 42) +
                   fmt::format("{:012}{:06}", frame.bytes, headerBytes) + lengths;
    return frame;
}

} // namespace cw::sar::sicd
