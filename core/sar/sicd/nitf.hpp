#pragma once

// The part of NITF 2.1 that SICD uses: one image in segments of whole rows, and then its XML.

#include "core/geometry/geodetic.hpp"
#include "core/geometry/instant.hpp"
#include "core/io/sample_file.hpp"

#include <array>

namespace cw::sar::sicd {

inline constexpr const char* writtenNamespace = "urn:SICD:1.4.0";
/// What the ten digits of a segment's length allow.
inline constexpr std::uint64_t largestSegment = 9'999'999'998;

/// What the headers say of an image of complex floats.
struct NitfLabel {
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// First row and first column, first row and last column, and so on around.
    std::array<Geodetic, 4> corners{};
    Instant collected{};
    Instant created{};
    std::string title{};
    std::string collector{};
    std::string classification{};
};

/// A file but for its pixels.
struct NitfFrame {
    struct Segment {
        std::string header;
        std::size_t rows = 0;
    };

    std::string header;
    /// The pixels follow each one's header.
    std::vector<Segment> segments;
    std::string trailer;
    std::uint64_t bytes = 0;
};

NitfFrame frameNitf(const NitfLabel& label, const std::string& xml,
                    std::uint64_t segmentBytes = largestSegment);

/// Where a file's parts lie.
struct NitfContents {
    struct Segment {
        std::uint64_t offset = 0;
        std::size_t rows = 0;
        std::size_t columns = 0;
        std::size_t pixelBytes = 0;
    };

    /// From the first row on. Each lies whole in the file.
    std::vector<Segment> segments;
    std::string xml;
};

/// By its first bytes.
bool isNitfFile(const std::filesystem::path& path);

/// Throws InputError unless the file holds SICD's XML and plain pixels.
NitfContents readNitf(const SampleFile& file);

} // namespace cw::sar::sicd
