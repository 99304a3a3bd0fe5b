#include "tests/fuzz/targets.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/io/npy.hpp"
#include "core/io/sigmf.hpp"
#include "core/radar/files/recording.hpp"
#include "tests/support/sample_files.hpp"

namespace cw::test {
namespace {

void readWhole(const SampleFile& file) {
    require(file.count() * file.format().size() <= file.bytes(), "the samples lie in the file");
    std::vector<Complex> samples(file.count());
    file.read(0, samples);
}

/// Its first and its last burst.
void readAsRadar(const std::string& file, const Strings& settings) {
    static const std::shared_ptr<Backend> backend = cpu::open(1);
    Scenario scenario = radar::recordingScenario({file});
    for (const std::string& setting : settings) {
        applyAssignment(scenario, "input." + setting);
    }
    std::ignore = radar::describeRecording(file);
    const auto recording = radar::openRecording(scenario);
    const radar::Sensor& sensor = recording->sensor();
    require(sensor.frames > 0 && sensor.pulses > 1 && sensor.samples > 3, "there is a map");
    require(std::isfinite(sensor.framePeriod) && sensor.framePeriod > 0, "frames take time");
    std::vector<Complex> samples(sensor.channels * sensor.pulses * sensor.samples);
    require(samples.size() < 1 << 20, "a small file has few samples");
    const std::unique_ptr<radar::Feed> feed = recording->open(*backend);
    feed->fill({.channels = sensor.channels}, samples.data());
    feed->fill({sensor.bursts() - 1, sensor.frames - 1, 1, 0, sensor.channels}, samples.data());
}

bool feedNpy(Bytes bytes) {
    return asFile(bytes, ".npy", [](const std::string& file) {
        readWhole(openNpy(file));
        readAsRadar(file, {"rate=1e6", "prf=125e3", "carrier=1e9"});
        return true;
    });
}

Strings npySeeds() {
    const std::string values(512, '\x3c');
    return {npyOf(npyHeader("<c8", "(4, 2, 8)"), values),
            npyOf(npyHeader(">i2", "(2, 4, 2, 8, 2)", "True"), values, 2),
            npyOf(npyHeader("<f8", "(64,)"), values, 3),
            npyOf(npyHeader("<f2", "(16L, 16L)", "True"), values)};
}

bool feedSigmf(Bytes bytes) {
    [[maybe_unused]] static const bool written =
        (writeFile(fuzzFolder() / "echoes", std::string(1024, '\x3c')), true);
    return asFile(bytes, ".sigmf-meta", [](const std::string& file) {
        readWhole(openSigmf(file).samples);
        std::ignore = essentialMetadata(file);
        readAsRadar(file, {});
        return true;
    });
}

Strings sigmfSeeds() {
    const auto seed = [](const std::string& global, const std::string& captures) {
        return R"({"global": {"core:dataset": "echoes", "core:sample_rate": 1000, )" + global +
               R"(}, "captures": [{"core:sample_start": 0, "core:frequency": 9000})" + captures +
               R"(], "annotations": [{"core:label": "a"}]})";
    };
    return {seed(R"("core:datatype": "ci16_le", "chirpwright:prf": 61.3, "core:offset": 0)", ""),
            seed(R"("core:datatype": "cf32_be", "core:trailing_bytes": 504)",
                 R"(, {"core:sample_start": 32, "core:global_index": 90, "core:header_bytes": 8})"),
            seed(R"("core:datatype": "ru8", "chirpwright:prf": 50, "chirpwright:slope": -9000,
                    "chirpwright:frame_period": 0.3, "chirpwright:pulses_per_burst": 4)",
                 ""),
            seed(R"("core:datatype": "ci8", "core:num_channels": 2, "chirpwright:prf": [50, 60],
                    "chirpwright:samples_per_pulse": 16, "chirpwright:pulses_per_burst": 4,
                    "chirpwright:waveform": [1, 0, 0, 1], "chirpwright:azimuths": [-1, 1],
                    "chirpwright:scenario": "kind = 'radar'\ncfar.pfa = 0.01")",
                 "")};
}

std::vector<FuzzTarget> radarTargets() {
    return {{"npy", feedNpy, npySeeds()}, {"sigmf", feedSigmf, sigmfSeeds()}};
}

const bool added = addFuzzTargets(radarTargets);

} // namespace
} // namespace cw::test
