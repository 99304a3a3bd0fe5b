#include "tests/support/cuda_faults.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"

using namespace cw;
using namespace cw::test;

/// Real faults. The last leaves the process without CUDA, so run this suite alone.
class WindowGpuFaultTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() {
        CW_REQUIRE_DISPLAY();
        if (openBackend(BackendChoice::automatic).backend->name() != "cuda") {
            QSKIP("there is no CUDA device");
        }
    }

    static void theWindowOutlivesWantOfMemoryAndAFailedLaunch() {
        const Folder folder;
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        User::press(QKeySequence("Ctrl+P"));
        const ui::SharedOutcome small = user.window.history().pinned();
        {
            const std::shared_ptr<void> taken = takeDeviceMemory();
            Scenario large = user.scenario(); // too large to have a copy on the host
            applyAssignment(large, "image.width=4096");
            applyAssignment(large, "image.height=4096");
            applyAssignment(large, "image.spacing=0.1");
            user.window.document().change(large, "Enlarge");
            QVERIFY(user.waitUntilIdle());
            QVERIFY2(user.reads("banner").contains("memory"), qPrintable(user.reads("banner")));
        }
        User::press(Qt::Key_F5);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QVERIFY(user.reads("backend").startsWith("CUDA"));
        const float peak = user.view().raster()->peak();

        breakDevice();
        QTest::mouseClick(&user.view(), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(user.reads("deviceNotice").contains("CPU"), 60'000);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QVERIFY(user.reads("backend").startsWith("CPU"));
        QVERIFY(std::abs(user.view().raster()->peak() / peak - 1) < 1e-2);
        QVERIFY(small && user.window.history().pinned() == small);
    }
};

CW_TEST_SUITE(WindowGpuFaultTest)
#include "gpu_fault_test.moc"
