#include "tests/ui/window/storm.hpp"

#include "core/run/catalog.hpp"
#include "tests/support/suite.hpp"
#include "ui/picture_reader.hpp"

using namespace cw;
using namespace cw::test;

namespace {

int setting(const char* variable, int usual) {
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
}

} // namespace

/// CHIRPWRIGHT_STORM_STEPS and CHIRPWRIGHT_STORM_SEED choose another storm.
class StormTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void theImageEndsAsAFreshRunWouldMakeIt() {
        Storm storm(setting("CHIRPWRIGHT_STORM_SEED", 1));
        const int steps = setting("CHIRPWRIGHT_STORM_STEPS", 60);
        // A move misses its aim while the scenario is impossible, so the storm may have to go on.
        for (int step = 0; step < steps || (!storm.unmet().isEmpty() && step < steps + 400);
             ++step) {
            storm.step();
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(QString("at step %1").arg(step)));
        }
        qInfo() << storm.tally();
        QCOMPARE(storm.unmet().join(", "), "");

        // The last edit, made while the storm's work goes on, leaves a scenario that can run.
        User& user = storm.user();
        ui::Document& document = user.window.document();
        QVERIFY(!document.inGesture());
        user.find<QAction>("live").setChecked(true);
        Scenario last = storm.study().scenario;
        applyAssignment(last, "seed=1000");
        document.change(last, "Change");
        user.find<QAction>("unpin").trigger();
        user.find<QAction>("resultOnly").trigger();
        QTest::keyClick(&user.find("raster"), Qt::Key_Home);
        storm.settle();
        QCOMPARE(user.reads("banner"), "");

        RunContext context;
        context.backend = openBackend(BackendChoice::automatic).backend;
        context.readPicture = ui::readPicture;
        // With frames, the blocks are the window's, and so is the rounding.
        context.onFrame = [](const std::shared_ptr<const Raster>&) {};
        const RunResult fresh = document.kind().run(user.scenario(), context);
        QVERIFY(user.view().raster()->values() == fresh.rasters.front()->values());
    }
};

CW_TEST_SUITE(StormTest)
#include "storm_test.moc"
