#include "core/run/catalog.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

Report run(const std::string& name, std::string_view assignments = {}) {
    const Scenario scenario = with(openInputs({"example:" + name}), assignments);
    return kindOf(scenario).run(scenario, sarContext()).report;
}

} // namespace

class BurstExamplesTest : public QObject {
    Q_OBJECT

private slots:
    static void eachFindsWhatItHoldsAndNothingElse_data() {
        QTest::addColumn<int>("pulses");
        QTest::newRow("burst") << 5;
        QTest::newRow("nenufar") << 3;
        QTest::newRow("chime") << 3;
        QTest::newRow("pulsar") << 33;
    }

    static void eachFindsWhatItHoldsAndNothingElse() {
        QFETCH(const int, pulses);
        const Report report = run(QTest::currentDataTag());
        QVERIFY(report.warnings.empty());
        QCOMPARE(figure(report, "pulses"), pulses);
        QCOMPARE(figure(report, "completeness"), 1);
        QCOMPARE(figure(report, "other_candidates"), 0);
        CW_COMPARE_NEAR(figure(report, "recovered"), 1.075, 0.125);
    }

    static void thePeriodIsFoundAcrossLongNulls() {
        CW_COMPARE_NEAR(figure(run("pulsar", "pulsar.nulling=0.8"), "period"), 0.71452, 1e-4);
    }
};

CW_TEST_SUITE(BurstExamplesTest)
#include "burst_examples_test.moc"
