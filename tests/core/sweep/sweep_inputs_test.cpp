#include "core/burst/files/recording.hpp"
#include "core/io/atomic_file.hpp"
#include "core/run/inputs.hpp"
#include "core/scatter/kind.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
namespace fs = std::filesystem;

class SweepInputsTest : public QObject {
    Q_OBJECT

private slots:
    static void knowsSmallFilesByContentsAndLargeOnesByDate() {
        const test::Scratch scratch;
        const fs::path file = scratch / "a.fil";
        const fs::file_time_type date = fs::last_write_time(scratch.path());
        const auto keyAfter = [&](std::string_view contents, std::uintmax_t bytes, int hours) {
            writeFile(file, contents);
            fs::resize_file(file, bytes);
            fs::last_write_time(file, date + std::chrono::hours(hours));
            Inputs inputs;
            inputs.add(burst::recordingScenario({file}));
            return inputs.key("", {});
        };
        const std::uint64_t small = keyAfter("a", 10, 0);
        QCOMPARE(keyAfter("a", 10, 1), small);
        QVERIFY(keyAfter("b", 10, 0) != small);
        const std::uint64_t large = keyAfter("a", 300'000'000, 0);
        QCOMPARE(keyAfter("b", 300'000'000, 0), large);
        QVERIFY(keyAfter("a", 300'000'000, 1) != large);
    }

    static void countsTheBuffersOfAGltf() {
        const test::Scratch scratch;
        writeFile(scratch / "m.gltf", R"({"buffers": [{"uri": "my%20mesh.bin"}]})");
        const auto keyWith = [&](std::string_view buffer) {
            writeFile(scratch / "my mesh.bin", buffer);
            Inputs inputs;
            inputs.add(scatter::scenarioOfBodies({scratch / "m.gltf"}));
            return inputs.key("", {});
        };
        QVERIFY(keyWith("a") != keyWith("b"));
    }
};

CW_TEST_SUITE(SweepInputsTest)
#include "sweep_inputs_test.moc"
