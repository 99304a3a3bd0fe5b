#include "core/io/hdf5_writer.hpp"
#include "core/lunar/files/recording.hpp"
#include "tests/support/lunar_collects.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::lunar;

namespace {

void save(const std::filesystem::path& path, const std::function<void(hdf5::Writer&)>& write) {
    hdf5::Writer writer(path);
    write(writer);
    writer.file.close();
    writer.output.commit();
}

Scenario shortScenario(const std::string& converter) {
    return test::collectScenario({"collect.duration=0.2", "point=1", "station.sweep=down",
                                  "receiver.converter=" + converter});
}

void record(const Collect& collect, const std::filesystem::path& path) {
    save(path, [&](hdf5::Writer& writer) { collect.record(writer, test::cpuContext()); });
}

Collect opened(const std::filesystem::path& path) {
    Scenario scenario(test::collectSchema().schema);
    scenario.set(test::collectFields().inputFiles, std::vector{path.string()});
    return {scenario, test::collectFields()};
}

std::vector<Complex> allSamples(const Collect& collect) {
    return test::samplesOf(*collect.pulses(0, 1, test::cpuContext()));
}

} // namespace

class CollectRecording : public QObject {
    Q_OBJECT

private slots:
    static void givesThePulsesOfItsSimulation() {
        const test::Scratch scratch;
        for (const char* converter : {"8-bit", "16-bit"}) {
            const Collect simulated(shortScenario(converter), test::collectFields());
            record(simulated, scratch / "a.h5");
            QVERIFY(isRecording(scratch / "a.h5"));
            const Collect recorded = opened(scratch / "a.h5");
            QVERIFY(!recorded.simulated() && recorded.calibrated());
            const std::vector<Complex> expected = allSamples(simulated);
            QVERIFY(!expected.empty());
            CW_VERIFY_BELOW(test::relativeError(allSamples(recorded), expected), 1e-6);
            record(recorded, scratch / "copy.h5");
            QVERIFY(test::contentsOf(scratch / "a.h5") == test::contentsOf(scratch / "copy.h5"));
        }
        const Description lines = describeRecording(scratch / "a.h5").value_or(Description());
        QCOMPARE(
            std::ranges::count(lines, Description::value_type("Start", "2012-10-30T04:45:00.000Z")),
            1);
    }

    static void refusesAHeaderThatCannotBeRight() {
        const test::Scratch scratch;
        record(Collect(shortScenario("8-bit"), test::collectFields()), scratch / "good.h5");
        const auto scale = [](std::vector<Vec3>& column, double factor) {
            std::ranges::for_each(column, [&](Vec3& v) { v = factor * v; });
        };
        const std::vector<std::pair<std::function<void(Header&)>, const char*>> damages{
            {[](Header& h) { h.carrier = 2380; }, "carrier = 2380; store a number of hertz"},
            {[](Header& h) { h.pulseInterval = std::nan(""); }, "pulse_interval = nan"},
            {[](Header& h) { h.sampleRate = 1e6; }, "sample_rate that is below the bandwidth"},
            {[](Header& h) { h.samples = 1000; }, "too short to follow"},
            {[&](Header& h) { scale(h.states.receiver, 1e-3); },
             "receiver_position has a vector of length 1787"},
            {[&](Header& h) { scale(h.states.boresight, -1); }, "misses the Moon"},
            {[](Header& h) { h.states.station[3].y = std::nan(""); }, "in row 3"},
            {[](Header& h) { h.states.station.clear(); }, "has no /collect/station_position"},
            {[](Header& h) { h.states.time[4] = h.states.time[3]; }, "at row 4"},
            {[](Header& h) { std::ranges::for_each(h.states.time, [](double& t) { t += 5; }); },
             "cover -1.5 to 0.2"},
            {[](Header& h) { h.states.antennaAxis = h.states.boresight; }, "antenna_axis"},
            {[](Header& h) { h.sweep = Sweep::up; }, "no direct signal was found"},
            {[](Header& h) { h.pulseInterval = 1.5e-3; }, "no direct signal was found"}};
        for (const auto& [damage, part] : damages) {
            Recording recording = openRecording(scratch / "good.h5");
            damage(recording.header);
            save(scratch / "bad.h5", [&](hdf5::Writer& writer) {
                writeRecording(writer, recording.header, *recording.samples, test::cpuContext());
            });
            const QString message =
                test::refusal([&] { return allSamples(opened(scratch / "bad.h5")); });
            CW_VERIFY_CONTAINS(message, "bad.h5");
            CW_VERIFY_CONTAINS(message, part);
        }
    }

    static void refusesAFileThatIsCutShort() {
        const test::Scratch scratch;
        record(Collect(shortScenario("8-bit"), test::collectFields()), scratch / "cut.h5");
        resize_file(scratch / "cut.h5", file_size(scratch / "cut.h5") / 2);
        CW_VERIFY_CONTAINS(test::refusal([&] { return allSamples(opened(scratch / "cut.h5")); }),
                           "cut.h5");
    }
};

CW_TEST_SUITE(CollectRecording)
#include "collect_recording_test.moc"
