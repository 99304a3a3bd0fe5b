// GUPPI raw: blocks of samples, each after a header of 80-character cards.

#include "core/burst/files/observation.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/burst/voltage/keywords.hpp"
#include "core/io/signature.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

constexpr std::size_t cardBytes = 80;
constexpr std::size_t mostCards = 2560;

struct Header {
    Keywords cards;
    /// Where its samples begin in the file.
    std::uint64_t end = 0;
};

bool hasValue(std::string_view card) {
    return card.size() >= cardBytes && card.substr(8, 2) == "= ";
}

/// A string is in quotes, and a comment follows a slash.
std::string_view valueOf(std::string_view card) {
    const std::string_view value = trimmed(card.substr(10));
    return value.starts_with('\'') ? value.substr(1, value.find('\'', 1) - 1)
                                   : value.substr(0, value.find('/'));
}

/// Nothing if the file ends first.
std::optional<Header> readHeader(const SampleFile& file, std::uint64_t start) {
    constexpr std::size_t batch = 128 * cardBytes;
    Header header{Keywords(file.path())};
    std::string text;
    for (std::size_t at = 0; start + at + cardBytes <= file.bytes(); at += cardBytes) {
        if (at % batch == 0) {
            text.resize(std::min(batch, file.bytes() - start - at));
            file.readBytes(start + at, text);
        }
        const std::string_view card = std::string_view(text).substr(at % batch, cardBytes);
        if (card.starts_with("END ")) {
            const bool padded = header.cards.ifNumber("DIRECTIO").value_or(0) != 0;
            header.end = start + roundUp<std::size_t>(at + cardBytes, padded ? 512 : 1);
            return header;
        }
        if (hasValue(card)) {
            header.cards.add(card.substr(0, 8), valueOf(card));
        } else if (at == 0 || at >= mostCards * cardBytes) {
            file.refuse(fmt::format("has no header at byte {}, where BLOCSIZE and DIRECTIO put "
                                    "one; cut it there, or copy it again",
                                    start));
        }
    }
    return std::nullopt;
}

/// How every block of a file is stored.
struct Blocks {
    SampleFormat format;
    std::int64_t bytes = 0;
    std::int64_t samples = 0;
    /// Without those that the next block repeats.
    std::int64_t newSamples = 0;
};

Blocks readSetup(const Keywords& header, VoltageFile& file) {
    if (header.whole("NANTS", 1, 1e6, 1) > 1) {
        header.refuse("NANTS", "and only one antenna or beam can be searched; form a beam first");
    }
    const double bandwidth = header.number("OBSBW", -1e6, 1e6) * 1e6;
    const double step = header.number("TBIN", 1e-12, 1);
    file.bandwidth = std::abs(bandwidth);
    file.lowerSideband = bandwidth < 0;
    file.rate = 1 / step;
    file.frequency = header.number("OBSFREQ", 0, 1e7) * 1e6;
    const auto channels = static_cast<int>(header.whole("OBSNCHAN", 1, 65536));
    // Two polarizations count as 2 or 4.
    const int polarizations = header.whole("NPOL", 1, 4) == 1 ? 1 : 2;
    const auto bits = static_cast<int>(header.whole("NBITS", 1, 64, 8));
    const bool isReal = channels == 1 && std::abs(std::abs(bandwidth) * step - 0.5) < 0.01;
    if (bits != 8 && bits != 16 && (isReal || (bits != 2 && bits != 4))) {
        header.refuse("NBITS", "and only 8 or 16 bits are read, or 2 or 4 of complex samples");
    }
    if (header.text("PKTFMT") == "VDIF") {
        header.refuse("PKTFMT", "which is not read; convert the file");
    }
    Blocks blocks{{SampleFormat::Number::signedInteger, bits == 16 ? 2U : 1U, bits > 4 && !isReal},
                  header.whole("BLOCSIZE", 1, 0x1p40)};
    const std::int64_t sampleBits =
        std::int64_t{channels} * polarizations * bits * (isReal ? 1 : 2);
    if (8 * blocks.bytes % sampleBits != 0) {
        header.refuse("BLOCSIZE", "which is no whole number of samples; check OBSNCHAN, NPOL and "
                                  "NBITS");
    }
    blocks.samples = 8 * blocks.bytes / sampleBits;
    blocks.newSamples =
        blocks.samples - header.whole("OVERLAP", 0, static_cast<double>(blocks.samples - 1), 0);
    file.layout = VoltageLayout::byTime(channels, polarizations);
    file.layout.packedBits = bits < 8 ? bits : 0;
    if (header.text("PKTFMT") != "SIMPLE") {
        file.layout.toNextSample = polarizations;
        file.layout.toNextChannel = polarizations * blocks.samples;
    }
    return blocks;
}

Observation observationOf(const Keywords& header) {
    Observation observation{header.text("SRC_NAME"),
                            header.text("TELESCOP"),
                            header.ifNumber("STT_IMJD"),
                            rightAscensionOf(header.text("RA_STR")),
                            declinationOf(header.text("DEC_STR")),
                            {}};
    if (observation.startMjd) {
        *observation.startMjd +=
            (header.ifNumber("STT_SMJD").value_or(0) + header.ifNumber("STT_OFFS").value_or(0)) /
            secondsPerDay;
    }
    return observation;
}

/// From each block's PKTIDX to its first sample. Recorders count packets in several ways, so the
/// smallest step between blocks tells how many make one.
void placeBlocks(const Keywords& header, const Blocks& blocks, std::vector<VoltageBlock>& all) {
    const auto length = static_cast<double>(blocks.newSamples);
    std::optional<double> step;
    for (std::size_t i = 1; i < all.size(); ++i) {
        if (const auto packets = static_cast<double>(all[i].first - all[i - 1].first);
            packets > 0) {
            step = std::min(step.value_or(packets), packets);
        }
    }
    if (const double size = header.ifNumber("PKTSIZE").value_or(0); all.size() == 1 && size >= 1) {
        step = header.ifNumber("PIPERBLK")
                   .value_or(static_cast<double>(blocks.bytes) / size * length /
                             static_cast<double>(blocks.samples));
    }
    const double origin = header.ifNumber("PKTSTART").value_or(0);
    for (std::size_t i = 0; i < all.size(); ++i) {
        const double place =
            step ? (static_cast<double>(all[i].first) - origin) / *step : static_cast<double>(i);
        if (!(std::abs(place * length) < 0x1p60)) {
            header.refuse("PKTIDX", "which is no time in an observation; mend the header");
        }
        all[i].first = std::llround(place * length);
    }
}

} // namespace

bool isGuppi(const std::filesystem::path& file) {
    const std::string text = firstBytes(file, 256 * cardBytes);
    return hasValue(text) && !text.starts_with("SIMPLE") &&
           text.find("BLOCSIZE= ") != std::string::npos;
}

VoltageFile openGuppi(const std::filesystem::path& path) {
    SampleFile samples(path);
    VoltageFile file{path, "GUPPI raw"};
    const std::optional<Header> first = readHeader(samples, 0);
    if (!first) {
        return file;
    }
    const Blocks blocks = readSetup(first->cards, file);
    file.observation = observationOf(first->cards);
    const auto bytes = static_cast<std::size_t>(blocks.bytes);
    const bool padded = first->cards.ifNumber("DIRECTIO").value_or(0) != 0;
    for (std::uint64_t at = 0; at < samples.bytes();) {
        const std::optional<Header> header = readHeader(samples, at);
        if (!header || header->end + bytes > samples.bytes()) {
            file.warnings.push_back(
                fmt::format("{} is cut off, and is read up to its last whole block.",
                            path.filename().string()));
            break;
        }
        if (header->cards.whole("BLOCSIZE", 1, 0x1p40) != blocks.bytes) {
            header->cards.refuse("BLOCSIZE", fmt::format("at byte {}, unlike the first; cut the "
                                                         "file there",
                                                         at));
        }
        samples.setLayout({blocks.format, {bytes / blocks.format.size()}, {{0, header->end}}});
        file.blocks.push_back(
            {samples, header->cards.whole("PKTIDX", 0, 0x1p52, 0), blocks.samples});
        at = header->end + roundUp<std::size_t>(bytes, padded ? 512 : 1);
    }
    placeBlocks(first->cards, blocks, file.blocks);
    return file;
}

} // namespace cw::burst
