#include "core/sar/sicd/sicd_file.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar::sicd {
namespace {

constexpr std::size_t codes = 256;
constexpr std::size_t mostLines = 99'999'999;

std::size_t pixelBytesOf(XmlElement type) {
    for (const auto& [name, bytes] :
         {std::pair{"RE32F_IM32F", 8U}, {"RE16I_IM16I", 4U}, {"AMP8I_PHS8I", 2U}}) {
        if (type.text() == name) {
            return bytes;
        }
    }
    type.refuse("is " + inQuotes(type.text()) +
                "; SICD has RE32F_IM32F, RE16I_IM16I and AMP8I_PHS8I");
}

/// Without a table, an amplitude is its code.
std::vector<Complex> polarTable(XmlElement data) {
    std::vector<double> amplitudes(codes);
    std::iota(amplitudes.begin(), amplitudes.end(), 0.0);
    if (const auto table = data.find("AmpTable")) {
        const std::vector<XmlElement> entries = table->all("Amplitude");
        if (entries.size() != codes) {
            table->refuse(fmt::format("has {} amplitudes, and needs 256", entries.size()));
        }
        for (const XmlElement entry : entries) {
            amplitudes[entry.count("@index", 0, codes - 1)] = entry.number();
        }
    }
    std::vector<Complex> values(codes * codes);
    for (std::size_t phase = 0; phase < codes; ++phase) {
        const auto turn = std::polar(1.0, twoPi * static_cast<double>(phase) / codes);
        for (std::size_t code = 0; code < codes; ++code) {
            values[code * codes + phase] = Complex(amplitudes[code] * turn);
        }
    }
    return values;
}

} // namespace

XmlDocument parseSicd(std::string_view xml, const std::string& source) {
    // Some writers pad it.
    XmlDocument document = XmlDocument::parse(xml.substr(0, xml.rfind('>') + 1), source);
    if (const std::string name = document.root().name(); name != "SICD") {
        throw InputError(fmt::format("{}: holds {} and not SICD; only complex images in SICD can "
                                     "be opened",
                                     source, inQuotes(name)));
    }
    return document;
}

SicdFile::SicdFile(const std::filesystem::path& path)
    : file_(path), contents_(readNitf(file_)), document_(parseSicd(contents_.xml, path.string())),
      pixelBytes_(pixelBytesOf(root().at("ImageData/PixelType"))) {
    const XmlElement data = root().at("ImageData");
    const std::size_t rows = data.count("NumRows", 1, mostLines);
    const std::size_t columns = data.count("NumCols", 1, mostLines);
    std::size_t held = 0;
    for (const NitfContents::Segment& segment : contents_.segments) {
        held += segment.columns == columns && segment.pixelBytes == pixelBytes_ ? segment.rows
                                                                                : rows + 1;
    }
    if (held != rows) {
        file_.refuse(fmt::format("has XML for {} rows of {} pixels of {} bytes, which its image "
                                 "segments do not hold; write it again",
                                 rows, columns, pixelBytes_));
    }
    if (pixelBytes_ == 2) {
        table_ = polarTable(data);
    }
}

void SicdFile::readRow(std::size_t row, std::size_t firstColumn, std::span<char> bytes) const {
    for (const NitfContents::Segment& segment : contents_.segments) {
        if (row < segment.rows) {
            file_.readBytes(segment.offset + (row * segment.columns + firstColumn) * pixelBytes_,
                            bytes);
            return;
        }
        row -= segment.rows;
    }
    throw std::logic_error("the row lies outside the image");
}

void SicdFile::convert(std::span<const char> bytes, std::span<Complex> out) const {
    if (table_.empty()) {
        using Number = SampleFormat::Number;
        const SampleFormat format{pixelBytes_ == 8 ? Number::floating : Number::signedInteger,
                                  pixelBytes_ / 2, true, std::endian::big};
        convertSamples(Conversion(format), bytes.data(), out);
        return;
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = table_[static_cast<std::uint8_t>(bytes[2 * i]) * codes +
                        static_cast<std::uint8_t>(bytes[2 * i + 1])];
    }
}

void SicdFile::read(const PixelRect& rect, std::span<Complex> out) const {
    // So many rows fill whole cache lines when they are transposed.
    constexpr std::size_t together = 16;
    tbb::parallel_for(std::size_t{0}, rect.width, together, [&](std::size_t first) {
        const std::size_t count = std::min(together, rect.width - first);
        std::vector<char> bytes(rect.height * pixelBytes_);
        // The padding keeps the rows out of each other's places in the cache.
        const std::size_t pitch = rect.height + 8;
        std::vector<Complex> rows(count * pitch);
        for (std::size_t i = 0; i < count; ++i) {
            readRow(rect.x + first + i, rect.y, bytes);
            convert(bytes, std::span(rows).subspan(i * pitch, rect.height));
        }
        for (std::size_t j = 0; j < rect.height; ++j) {
            for (std::size_t i = 0; i < count; ++i) {
                out[j * rect.width + first + i] = rows[i * pitch + j];
            }
        }
    });
}

} // namespace cw::sar::sicd
