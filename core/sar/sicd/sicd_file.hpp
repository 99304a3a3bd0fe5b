#pragma once

#include "core/base/raster.hpp"
#include "core/io/xml.hpp"
#include "core/sar/sicd/nitf.hpp"

namespace cw::sar::sicd {

/// Throws InputError, which names `source`, unless the text is SICD's XML, of any version.
XmlDocument parseSicd(std::string_view xml, const std::string& source);

/// A SICD in NITF. Any thread may read it, and faults throw InputError.
class SicdFile {
public:
    explicit SicdFile(const std::filesystem::path& path);

    [[nodiscard]] const std::string& xml() const { return contents_.xml; }
    [[nodiscard]] XmlElement root() const { return document_.root(); }
    [[nodiscard]] std::size_t segments() const { return contents_.segments.size(); }

    /// As a raster is read, with x counting the file's rows and y its columns.
    void read(const PixelRect& rect, std::span<Complex> out) const;

private:
    void readRow(std::size_t row, std::size_t firstColumn, std::span<char> bytes) const;
    void convert(std::span<const char> bytes, std::span<Complex> out) const;

    SampleFile file_;
    NitfContents contents_;
    XmlDocument document_;
    std::size_t pixelBytes_;
    /// Of pixels that are stored as amplitude and phase: the value of each pair of bytes.
    std::vector<Complex> table_;
};

} // namespace cw::sar::sicd
