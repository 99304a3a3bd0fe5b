#include "tests/fuzz/targets.hpp"

#include "core/burst/files/recording.hpp"
#include "core/burst/rsp/header.hpp"
#include "core/burst/rsp/packet_index.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/burst/voltage/spectrometer_plan.hpp"
#include "core/burst/voltage/voltage_source.hpp"
#include "tests/support/telescope_formats.hpp"

namespace cw::test {
namespace {

using namespace burst;

/// At each end of a recording, since its gaps may be far longer than its file.
constexpr std::int64_t valuesToRead = 4096;

void requireBand(const Band& band) {
    require(band.channels() > 0 && std::ranges::is_sorted(band.frequencies, std::greater()) &&
                band.frequencies.back() > 0 && std::isfinite(band.frequencies.front()),
            "channels descend from a finite frequency, and stay above 0");
    require(band.sampleTime > 0 && std::isfinite(band.sampleTime) && band.channelWidth > 0,
            "samples and channels have a size");
}

bool readSpectra(const std::string& file) {
    const Scenario scenario = recordingScenario({file});
    if (namesVoltages(scenario)) {
        return false;
    }
    const std::shared_ptr<const Source> source = openRecording(scenario);
    const SourceInfo& info = source->info();
    requireBand(info.band);
    require(info.samples > 0 && info.layout.channels == info.band.channels(), "there are spectra");
    const std::int64_t count = std::min(info.samples, valuesToRead / info.layout.channels + 1);
    std::vector<std::byte> spectra(count * info.layout.bytes());
    source->read(0, spectra);
    source->read(info.samples - count, spectra);
    return describeRecording(file).has_value();
}

bool readVoltages(VoltageFile file) {
    const std::shared_ptr<const Voltages> voltages =
        storedVoltages(joinVoltageFiles({std::move(file)}));
    const VoltageInfo& info = voltages->info();
    require(info.samples > 0 && info.rate > 0, "there are voltages");
    const int rows = info.channels() * info.polarizations;
    const std::int64_t count = std::min(info.samples, valuesToRead / rows + 1);
    std::vector<Complex> values(count * rows);
    for (const std::int64_t first : {std::int64_t{0}, info.samples - count}) {
        voltages->read({first, count, 0, rows, values.data(), count});
        require(std::ranges::all_of(values, [](Complex z) { return std::isfinite(z.real()); }),
                "voltages are finite");
    }
    requireBand(planSpectrometer(info, {}).band);
    return true;
}

bool readIndex(const std::string& file) {
    const rsp::PacketIndex index = rsp::indexPackets({file}, rsp::Reach::whole);
    require(index.first() < index.end() && index.loss() >= 0 && index.loss() <= 1,
            "the packets span some time, and none counts twice");
    return rsp::isPacketFile(file);
}

Strings sigprocSeeds() {
    SigprocFile packed;
    packed.integers["nbits"] = 2;
    packed.integers["nifs"] = 4;
    packed.extra = counted("source_name") + counted("B0329+54") + counted("signed") + '\1' +
                   counted("src_raj") + littleEndian(33259.4);
    SigprocFile table;
    table.integers["nbits"] = 32;
    for (const double frequency : {1400, 1410, 1415, 1430}) {
        table.extra += counted("fchannel") + littleEndian(frequency);
    }
    SigprocFile series;
    series.integers["data_type"] = 2;
    series.doubles["refdm"] = 26.8;
    return {SigprocFile().bytes(), packed.bytes(), table.bytes(), series.bytes()};
}

Strings psrfitsSeeds() {
    PsrfitsFile packed;
    packed.subint["NBITS"] = "2";
    packed.subint["NPOL"] = "4";
    packed.subint["ZERO_OFF"] = "1.5";
    return {PsrfitsFile({0.5, 1.5, 4.5}).bytes(), packed.bytes()};
}

Strings dadaSeeds() {
    Strings seeds;
    for (const char* lines : {"ORDER TPF", "NBIT 32\nOBS_OFFSET 100", "NDIM 1\nBW 1.5\nNBIT 16"}) {
        const std::string header = dadaHeader(std::string("HDR_SIZE 256\n") + lines);
        seeds.push_back(header.substr(0, 256) + std::string(240, '\7'));
    }
    return seeds;
}

Strings guppiSeeds() {
    const auto block = [](const char* packet, const char* bits) {
        return guppiHeader(
                   {{"BLOCSIZE", "48"}, {"PKTIDX", packet}, {"NBITS", bits}, {"OVERLAP", "1"}}) +
               std::string(48, '\7');
    };
    return {block("0", "8") + block("4", "8") + block("12", "8"), block("7", "2")};
}

Strings packetSeeds() {
    const rsp::StreamFormat format{.lanes = {{0, 3, 2}, {2, 1, 4}}};
    std::string all;
    for (int i = 0; i < 8; ++i) {
        rsp::Header header = format.headerOf(format.lanes[i % 2]);
        header.setSample(323528554687526 + 4 * std::int64_t{i / 2});
        std::vector<std::byte> packet(header.packetBytes(), std::byte{1});
        rsp::writeHeader(header, packet);
        all += textOf(packet);
    }
    return {all};
}

FuzzTarget fileTarget(const char* name, bool (*use)(const std::string&), Strings seeds) {
    return {name, [use](Bytes bytes) { return asFile(bytes, "", use); }, std::move(seeds)};
}

std::vector<FuzzTarget> burstTargets() {
    return {fileTarget("sigproc", readSpectra, sigprocSeeds()),
            fileTarget("psrfits", readSpectra, psrfitsSeeds()),
            fileTarget(
                "dada",
                [](const std::string& file) { return readVoltages(openDada(file, "auto")); },
                dadaSeeds()),
            fileTarget(
                "guppi", [](const std::string& file) { return readVoltages(openGuppi(file)); },
                guppiSeeds()),
            fileTarget("beamlets", readIndex, packetSeeds())};
}

const bool added = addFuzzTargets(burstTargets);

} // namespace
} // namespace cw::test
