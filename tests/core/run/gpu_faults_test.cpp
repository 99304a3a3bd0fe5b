#include "core/run/backends.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/cuda_faults.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

constexpr std::array exampleOfEachKind{"example:dsar",          "example:radar", "example:burst",
                                       "example:cylinder",      "example:lunar", "example:isar",
                                       "example:field-profile", "example:adsb"};

/// Runs an example over an earlier file, which must outlive a failure. Gives the error, if any.
QString outcomeOf(const char* example, RunContext context) {
    const Scratch folder;
    context.datasets = {folder / "out.h5"};
    std::ofstream(folder / "out.h5") << "precious";
    const Scenario scenario = openInputs({example});
    QString error = refusal<std::runtime_error>([&] { kindOf(scenario).run(scenario, context); });
    if (error == "(accepted)") {
        return {};
    }
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
        if (file.path().extension() != ".resume" && contentsOf(file) != "precious") {
            return "a file was left or harmed";
        }
    }
    return error;
}

} // namespace

class GpuFaultsTest : public QObject {
    Q_OBJECT

    static inline RunContext context;

private slots:
    static void initTestCase() {
        context.backend = openBackend(BackendChoice::automatic).backend;
        if (context.backend->name() != "cuda") {
            QSKIP("there is no CUDA device");
        }
    }

    static void cleanupTestCase() { context = {}; }

    static void aFullCardEndsTheRunAndServesTheNext() {
        for (const char* example : exampleOfEachKind) {
            {
                const std::shared_ptr<void> taken = takeDeviceMemory();
                const QString error = outcomeOf(example, context);
                CW_VERIFY_CONTAINS(error, "memory");
                CW_VERIFY_CONTAINS(error, "--backend cpu");
            }
            QCOMPARE(outcomeOf(example, context), "");
        }
    }

    // It comes last, since the process cannot use CUDA afterwards.
    static void aFailedLaunchEndsTheRunAndLeavesTheCpu() {
        RunContext breaking = context;
        bool broken = false;
        breaking.onProgress = [&](double fraction) {
            if (fraction > 0 && !std::exchange(broken, true)) {
                breakDevice();
            }
        };
        CW_VERIFY_CONTAINS(outcomeOf("example:radar", breaking), "--backend cpu");
        for (const char* example : exampleOfEachKind) {
            CW_VERIFY_CONTAINS(outcomeOf(example, context), "--backend cpu");
        }
        RunContext fresh;
        fresh.backend = openBackend(BackendChoice::automatic).backend;
        QCOMPARE(fresh.backend->name(), "cpu");
        QCOMPARE(outcomeOf("example:point", fresh), "");
    }
};

CW_TEST_SUITE(GpuFaultsTest)
#include "gpu_faults_test.moc"
