#include "core/transponder/files/wav.hpp"

#include "core/io/file_type.hpp"
#include "core/io/signature.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::transponder {
namespace {

template <class T>
T numberAt(const SampleFile& file, std::uint64_t byte) {
    static_assert(std::endian::native == std::endian::little);
    T number{};
    file.readBytes(byte, {reinterpret_cast<char*>(&number), sizeof number});
    return number;
}

/// Where its contents begin. Its name and its size lie before them.
std::uint64_t findChunk(const SampleFile& file, std::string_view name) {
    constexpr int mostChunks = 1000;
    std::uint64_t byte = 12;
    for (int i = 0; i < mostChunks && byte + 8 <= file.bytes(); ++i) {
        if (std::ranges::equal(numberAt<std::array<char, 4>>(file, byte), name)) {
            return byte + 8;
        }
        byte += 8 + roundUp<std::uint64_t>(numberAt<std::uint32_t>(file, byte + 4), 2);
    }
    file.refuse(fmt::format("is a WAV file with no \"{}\" chunk; record or copy it again", name));
}

SampleFormat formatAt(const SampleFile& file, std::uint64_t byte) {
    constexpr int integers = 1;
    constexpr int floats = 3;
    constexpr int extensible = 0xfffe;
    const bool isExtended = numberAt<std::uint16_t>(file, byte) == extensible;
    const int coding = numberAt<std::uint16_t>(file, byte + (isExtended ? 24 : 0));
    const int channels = numberAt<std::uint16_t>(file, byte + 2);
    const int bits = numberAt<std::uint16_t>(file, byte + 14);
    const char* const integer = bits == 8 ? "cu" : "cs";
    const std::string name = fmt::format("{}{}", coding == floats ? "cf" : integer, bits);
    if (channels != 2 || (coding != integers && coding != floats) ||
        std::ranges::count(rawFormatNames, name) == 0) {
        file.refuse(fmt::format("is a WAV file of {} x {} bits; record I and Q as two channels of "
                                "8, 16 or 32 bits, uncompressed",
                                channels, bits));
    }
    return rawFormatNamed(name);
}

} // namespace

bool isWav(const std::filesystem::path& file) {
    const std::string start = firstBytes(file, 12);
    return (start.starts_with("RIFF") || start.starts_with("RF64")) && start.ends_with("WAVE");
}

WavRecording openWav(const std::filesystem::path& file) {
    SampleFile samples(file);
    const std::uint64_t header = findChunk(samples, "fmt ");
    const SampleFormat format = formatAt(samples, header);
    const std::uint64_t first = findChunk(samples, "data");
    const std::uint64_t rest = samples.bytes() - first;
    // A recorder that was stopped leaves no true size, and none fits past 4 GiB.
    const std::uint64_t stated = numberAt<std::uint32_t>(samples, first - 4);
    constexpr std::uint64_t leastPlaceholder = 0x7f000000;
    if (stated > rest && stated < leastPlaceholder) {
        samples.refuse(fmt::format("is cut off after {} of its {} bytes of samples; copy it again, "
                                   "or pipe `tail -c +{}` of it to `chirpwright decode -` with its "
                                   "--rate and --format",
                                   rest, stated, first + 1));
    }
    const std::uint64_t bytes = stated == 0 || rest > UINT32_MAX ? rest : std::min(stated, rest);
    samples.setLayout({format, {bytes / format.size()}, {{.byte = first}}});
    const double rate = numberAt<std::uint32_t>(samples, header + 4);
    if (rate == 0) {
        samples.refuse("states a sample rate of 0; record or copy it again");
    }
    return {std::move(samples), rate};
}

} // namespace cw::transponder
