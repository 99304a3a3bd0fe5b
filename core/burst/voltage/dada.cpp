// PSRDADA: lines of "KEY value # comment", padded with zeros, and then samples in order of time.

#include "core/burst/files/observation.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/burst/voltage/keywords.hpp"
#include "core/io/signature.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <chrono>
#include <iomanip>
#include <sstream>

namespace cw::burst {
namespace {

constexpr std::size_t usualHeader = 4096;

Keywords readHeader(const std::filesystem::path& path, std::size_t bytes) {
    const std::string text = firstBytes(path, bytes);
    std::istringstream lines(text.substr(0, text.find('\0')));
    Keywords header(path);
    for (std::string line; std::getline(lines, line);) {
        const std::string_view entry = trimmed(std::string_view(line).substr(0, line.find('#')));
        const std::size_t space = std::min(entry.find_first_of(" \t"), entry.size());
        header.add(entry.substr(0, space), entry.substr(space));
    }
    return header;
}

SampleFormat formatOf(const Keywords& header) {
    const std::string state = lowerCase(header.text("STATE"));
    if (!state.empty() && state != "analytic" && state != "nyquist") {
        header.refuse("STATE", "so the file holds powers and no voltages; convert it to a "
                               "filterbank, as with digifil");
    }
    for (const char* packed : {"caspsr", "cpsr2", "medusa", "mkbf", "mkbfro", "uwb"}) {
        if (lowerCase(header.text("INSTRUMENT")) == packed) {
            header.refuse("INSTRUMENT", "which packs its samples in a way of its own; convert the "
                                        "file to a filterbank, as with digifil");
        }
    }
    const std::int64_t bits = std::abs(header.whole("NBIT", -64, 64));
    if (bits != 8 && bits != 16 && bits != 32) {
        header.refuse("NBIT", "and only 8, 16 and 32 bits are read; convert the file");
    }
    using Number = SampleFormat::Number;
    return {bits == 32 ? Number::floating : Number::signedInteger,
            static_cast<std::size_t>(bits / 8), header.whole("NDIM", 1, 2, 1) == 2};
}

void readLayout(const Keywords& header, std::string order, VoltageFile& file) {
    const auto channels = static_cast<int>(header.whole("NCHAN", 1, 65536, 1));
    const auto polarizations = static_cast<int>(header.whole("NPOL", 1, 2));
    if (order == "auto") {
        order = lowerCase(header.text("ORDER"));
    }
    if (channels > 1 && !order.empty() && order != "tf" && order != "tfp" && order != "tpf") {
        header.refuse("ORDER", "and only TFP and TPF are read; reorder the samples");
    }
    if (channels > 1 && polarizations > 1 && order.empty()) {
        file.warnings.emplace_back("The header has no ORDER, so polarization is taken to change "
                                   "fastest, as in DSPSR. If Python's baseband wrote the file, set "
                                   "voltage.order to tpf.");
    }
    file.layout = VoltageLayout::byTime(channels, polarizations, order == "tpf");
}

std::optional<double> startOf(const Keywords& header) {
    using namespace std::chrono;
    std::istringstream text(header.text("UTC_START"));
    std::tm date{};
    double seconds = 0;
    if (!(text >> std::get_time(&date, "%Y-%m-%d-%H:%M:") >> seconds)) {
        return header.ifNumber("MJD_START");
    }
    const days whole = sys_days(year(date.tm_year + 1900) / (date.tm_mon + 1) / date.tm_mday) -
                       sys_days(1858y / November / 17);
    seconds +=
        3600 * date.tm_hour + 60 * date.tm_min + header.ifNumber("PICOSECONDS").value_or(0) * 1e-12;
    return static_cast<double>(whole.count()) + seconds / secondsPerDay;
}

} // namespace

bool isDada(const std::filesystem::path& file) {
    const Keywords header = readHeader(file, usualHeader);
    return header.text("HEADER") == "DADA" || header.has("HDR_SIZE") ||
           (header.has("NBIT") && header.has("TSAMP"));
}

VoltageFile openDada(const std::filesystem::path& path, const std::string& order) {
    SampleFile samples(path);
    const auto headerBytes = static_cast<std::size_t>(
        readHeader(path, usualHeader).whole("HDR_SIZE", 1, 1 << 24, usualHeader));
    const Keywords header = readHeader(path, headerBytes);
    if (headerBytes > samples.bytes()) {
        samples.refuse(fmt::format(
            "ends within its header of {} bytes; copy it again, or mend HDR_SIZE", headerBytes));
    }
    const SampleFormat format = formatOf(header);
    VoltageFile file{path, "PSRDADA"};
    readLayout(header, order, file);
    const double bandwidth = header.number("BW", -1e6, 1e6) * 1e6;
    file.bandwidth = std::abs(bandwidth);
    file.lowerSideband = bandwidth < 0;
    file.rate = 1e6 / header.number("TSAMP", 1e-6, 1e6);
    if (header.has("FREQ")) {
        file.frequency = header.number("FREQ", 0, 1e7) * 1e6;
    }
    file.observation = {header.text("SOURCE"),
                        header.text("TELESCOPE"),
                        startOf(header),
                        rightAscensionOf(header.text("RA")),
                        declinationOf(header.text("DEC")),
                        {}};

    const std::size_t sampleBytes = format.size() * file.layout.toNextSample;
    const std::uint64_t bytes = samples.bytes() - headerBytes;
    const auto offset = static_cast<std::size_t>(header.whole("OBS_OFFSET", 0, 0x1p52, 0));
    // A file may begin in the middle of a sample.
    const std::size_t skipped = std::min(roundUp(offset, sampleBytes) - offset, bytes);
    const std::size_t count = (bytes - skipped) / sampleBytes;
    if ((bytes - skipped) % sampleBytes != 0) {
        file.warnings.push_back(fmt::format(
            "{} is cut off, and is read up to its last whole sample.", path.filename().string()));
    }
    if (count > 0) {
        samples.setLayout(
            {format, {count * file.layout.toNextSample}, {{0, headerBytes + skipped}}});
        file.blocks.push_back({samples, static_cast<std::int64_t>(divideUp(offset, sampleBytes)),
                               static_cast<std::int64_t>(count)});
    }
    return file;
}

} // namespace cw::burst
