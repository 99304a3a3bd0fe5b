#include "core/io/hdf5.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/outputs.hpp"
#include "tests/core/radar/files/feeding.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using radar::Block;

namespace {

/// Two frames of two bursts on three beams, on their way to files in a folder of their own.
struct Export {
    explicit Export(const std::vector<std::string>& names) {
        radar::Sensor& sensor = design.sensor;
        sensor = {1e9, 1e6, {1e4, 9e3}, 2, 3, 8, 90, 0.01, 1500, {{1, 0}, {0, 0.1F}, {-1, 0}}};
        sensor.beamAzimuths = {-0.1, 0, 0.1};
        context.products = {names.size() > 1 ? "samples" : "reports"};
        for (const std::string& name : names) {
            context.datasets.push_back(scratch / name);
        }
        outputs =
            std::make_unique<radar::Outputs>(Scenario(radar::fields().schema), context, design);
    }

    void writeSamples() const {
        for (const Block& block : {Block{0, 0, 2, 0, 3}, {1, 0, 2, 2, 1}, {1, 0, 2, 0, 2}}) {
            outputs->writeSamples(block, blockOf(design.sensor, block, labelOf));
        }
    }

    Scratch scratch;
    radar::Design design;
    RunContext context = contextFor(backends().front());
    std::unique_ptr<radar::Outputs> outputs;
};

} // namespace

class OutputsTest : public QObject {
    Q_OBJECT

private slots:
    static void samplesComeBackWhateverTheBlocks() {
        const Export run({"a.sigmf-meta", "a.h5", "a.npy"});
        run.writeSamples();
        run.outputs->commit({}, {});
        const radar::Sensor& sensor = run.design.sensor;
        Backend& backend = *run.context.backend;
        for (const auto& file : run.context.datasets) {
            const bool bare = file.extension() == ".npy";
            const auto recording = bare ? recordingOf(file, {"prf=1e4,9e3", "pulses=8"})
                                        : radar::openRecording(radar::recordingScenario({file}));
            const radar::Sensor& read = recording->sensor();
            QVERIFY(bare || (read.pulse == sensor.pulse && read.prfs == sensor.prfs &&
                             read.firstRange == 1500 && read.framePeriod == 0.01 &&
                             read.beamAzimuths.size() == 3));
            for (const Block& block : {Block{0, 0, 2, 0, 3}, {1, 0, 2, 0, 3}}) {
                QVERIFY(fed(*recording->open(backend), read, backend, block) ==
                        blockOf(sensor, block, labelOf));
            }
        }
        CW_VERIFY_CONTAINS(refusal([&] { recordingOf(run.scratch / "a.h5", {"pulses=4"}); }),
                           "bursts have 8 pulses");
    }

    static void writesReportsAsCsv() {
        const Export run({"a.csv"});
        QVERIFY(!run.outputs->wanted().samples && !run.outputs->wanted().levels);
        const std::vector<Listing::Column> columns{{"range_m", "", "m"}, {"frame", "", ""}};
        run.outputs->commit({"", columns, {{-2.5, 100000}, {NAN, 0}}}, {});
        QCOMPARE(contentsOf(run.scratch / "a.csv"), "range_m,frame\r\n-2.5,100000\r\n,0\r\n");
    }

    static void aLiveRunLeavesOutFramesWhileTheDiskLags() {
        const Scratch scratch;
        radar::Design design{{1e9, 1e6, {1e3}, 0, 1, 64, 512, 0.1}, {{}}};
        design.bursts[0].plan = {.pulses = 64, .samples = 512, .range{}, .fft{}, .bank{}, .cfar{}};
        Scenario scenario(radar::fields().schema);
        applyAssignment(scenario, "stream.source=loopback");
        RunContext context = contextFor(backends().front(), 96 << 20);
        context.datasets = {scratch / "a.h5"};
        context.products = {"samples"};
        radar::Outputs outputs(scenario, context, design);
        std::vector<std::size_t> taken;
        std::size_t frame = 0;
        const auto offerFrame = [&] {
            outputs.beginFrame(frame, {});
            if (const Block block{.firstFrame = frame}; outputs.wanted().samples) {
                outputs.writeSamples(block, blockOf(design.sensor, block, labelOf));
                taken.push_back(frame);
            }
            ++frame;
        };
        // Nothing can be written while the lock is held.
        auto stalled = hdf5::lock();
        for (int i = 0; i < 40; ++i) {
            offerFrame();
        }
        stalled.unlock();
        const std::size_t before = taken.size();
        QVERIFY(before > 1 && before < 20);
        for (; taken.size() < before + 3; QTest::qSleep(1)) {
            offerFrame();
        }
        outputs.commit({}, {});

        std::vector<std::string> warnings;
        outputs.addWarnings(warnings);
        CW_VERIFY_CONTAINS(warnings.at(0).c_str(), QString(" %1 frames").arg(frame - taken.size()));
        const hdf5::File file = hdf5::File::open(scratch / "a.h5");
        const hdf5::Dataset samples = file.dataset("/recording/samples");
        QCOMPARE(samples.shape().front(), 64 * taken.size());
        for (std::size_t place = 0; place < taken.size(); ++place) {
            Complex sample;
            double time = 0;
            samples.read({{64 * place + 5, 0, 7}, {1, 1, 1}}, std::span(&sample, 1));
            file.dataset("/recording/time").read({{64 * place + 5}, {1}}, std::span(&time, 1));
            QCOMPARE(sample, labelOf(64 * taken[place] + 5, 0, 7));
            CW_COMPARE_NEAR(time, 0.1 * static_cast<double>(taken[place]) + 0.005, 1e-9);
        }
    }

    static void leavesNothingWhenAbandoned() {
        Export run({"a.sigmf-data", "a.h5", "a.npy", "a.csv"});
        run.writeSamples();
        run.outputs.reset();
        QCOMPARE(run.scratch.entries(), 0);
    }

    static void oneFailureKeepsEveryFileBack() {
        Export run({"a.csv", "a.sigmf-meta"});
        {
            const FileSizeLimit limit(20'000);
            CW_VERIFY_CONTAINS(refusal<std::runtime_error>([&] {
                                   run.writeSamples();
                                   run.outputs->commit({}, {});
                               }),
                               "a.sigmf-data: writing failed");
        }
        run.outputs.reset();
        QCOMPARE(run.scratch.entries(), 0);
    }
};

CW_TEST_SUITE(OutputsTest)
#include "outputs_test.moc"
