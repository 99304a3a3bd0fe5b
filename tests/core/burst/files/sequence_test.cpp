#include "tests/support/burst_files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

class SequenceTest : public QObject {
    Q_OBJECT

    RecordingFolder folder_;

    /// Of one channel, starting at the sample `first`.
    static SigprocFile part(double first, const std::vector<int>& values) {
        SigprocFile file;
        file.integers["nchans"] = 1;
        file.doubles["tstart"] += first * 1e-3 / 86400;
        file.data = packed(values, 8, false);
        return file;
    }

    std::shared_ptr<const burst::Source> open(const std::vector<SigprocFile>& parts,
                                              const std::vector<std::string>& settings = {}) {
        std::vector<std::filesystem::path> paths;
        paths.reserve(parts.size());
        for (const SigprocFile& file : parts) {
            paths.push_back(folder_.add(file.bytes()));
        }
        return openFiles(paths, settings);
    }

private slots:
    void ordersByStartTime() {
        const auto source = open({part(5.3, {6, 7}), part(0, {1, 2, 3}), part(2.4, {4, 5})});
        QCOMPARE(valuesOf(*source), asFloats({1, 2, 3, 4, 5, 6, 7}));
        QCOMPARE(source->info().observation.startMjd, 60000);
        QCOMPARE(warningsOf(*source), "");
    }

    void keepsTimeAcrossGapsInEveryRead() {
        const auto source = open({part(0, {1, 2}), part(5, {3, 4}), part(8, {5})});
        CW_VERIFY_CONTAINS(warningsOf(*source), "3 ms of data are missing before it, and 4 ms");
        const std::vector<std::uint8_t> all{1, 2, 0, 0, 0, 3, 4, 0, 5};
        QCOMPARE(source->info().samples, 9);
        for (int first = 0; first < 9; ++first) {
            for (int end = first; end <= 9; ++end) {
                std::vector<std::uint8_t> values(end - first, 99);
                source->read(first, std::as_writable_bytes(std::span(values)));
                QCOMPARE(values, std::vector(all.begin() + first, all.begin() + end));
            }
        }
    }

    void leavesOutAnOverlap() {
        const auto source = open({part(0, {1, 2, 3, 4}), part(2, {9, 9, 5})});
        QCOMPARE(valuesOf(*source), asFloats({1, 2, 3, 4, 5}));
        CW_VERIFY_CONTAINS(warningsOf(*source), "first 2 ms overlap");
    }

    void countsAPartFromTheFirstFile() {
        const auto source = open({part(0, {1, 2}), part(2, {3, 4, 5})}, {"input.start=3ms"});
        QCOMPARE(valuesOf(*source), asFloats({4, 5}));
        QCOMPARE(source->info().startTime(), 3e-3);
    }

    void refusesWhatIsNotOneRecording() {
        const auto after = [&](const SigprocFile& second) {
            return refusal([&] { open({part(0, {1, 2, 3, 4}), second}); });
        };
        CW_VERIFY_CONTAINS(after(part(0, {1, 2})), "start at the same time");
        CW_VERIFY_CONTAINS(after(part(1, {1, 2})), "lies within the first");
        CW_VERIFY_CONTAINS(after(part(1e7, {1, 2})), "the gaps outlast the data");
        SigprocFile second = part(0, {1, 2});
        second.doubles["fch1"] = 1400;
        CW_VERIFY_CONTAINS(after(second), "their bands differ");
        second = part(4, {1, 2});
        second.extra = counted("source_name") + counted("elsewhere");
        CW_VERIFY_CONTAINS(after(second), "their sources differ");
        second.integers["nbits"] = 16;
        CW_VERIFY_CONTAINS(after(second), "their bits or polarizations differ");
        second.doubles["tsamp"] = 2e-3;
        CW_VERIFY_CONTAINS(after(second), "their sample times differ");
        second = part(4, {1, 2});
        second.doubles.erase("tstart");
        CW_VERIFY_CONTAINS(after(second), "has no start time");
    }
};

CW_TEST_SUITE(SequenceTest)
#include "sequence_test.moc"
