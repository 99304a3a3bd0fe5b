#include "core/run/catalog.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/run/history.hpp"

using namespace cw;
using namespace cw::test;

namespace {

constexpr std::size_t stairBytes = sizeof(Complex) * 8 * 5;

Scenario defaultWith(const std::vector<std::string>& assignments) {
    Scenario scenario = openInputs({});
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, assignment);
    }
    return scenario;
}

Scenario seeded(int seed) {
    return defaultWith({"seed=" + std::to_string(seed)});
}

ui::SharedOutcome record(ui::History& history, int number, const Scenario& scenario) {
    auto outcome =
        std::make_shared<const ui::Outcome>(ui::Outcome{number, scenario, {{}, {staircase()}}});
    history.add({outcome, {}, ui::fileTimesOf(scenario)});
    return outcome;
}

QList<int> numbersIn(const ui::History& history) {
    QList<int> numbers;
    for (const ui::History::Entry& entry : history.entries()) {
        numbers << entry.outcome->number;
    }
    return numbers;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private slots:
    static void dropsTheLeastRecentlyUsedButNeverThePinned() {
        ui::History history(3 * stairBytes);
        history.pin(record(history, 1, seeded(1)));
        record(history, 2, seeded(2));
        const std::weak_ptr<const Raster> third = record(history, 3, seeded(3))->result.rasters[0];
        QCOMPARE(history.recall(seeded(2))->number, 2);
        record(history, 4, seeded(4));
        QCOMPARE(numbersIn(history), QList({1, 2, 4}));
        QVERIFY(third.expired());
    }

    static void keepsThePinnedAndTheNewestWhateverTheyWeigh() {
        ui::History history(1);
        history.pin(record(history, 1, seeded(1)));
        record(history, 2, seeded(2));
        record(history, 3, seeded(3));
        QCOMPARE(numbersIn(history), QList({1, 3}));
    }

    static void aRunOfFilesThatHaveChangedIsNotRecalled() {
        const Folder folder;
        const std::string picture = folder.pathOf("a.png");
        writeFile(picture, "first");
        const Scenario scenario = defaultWith({"scene.picture=" + picture});
        ui::History history(stairBytes);
        record(history, 1, scenario);
        QVERIFY(history.recall(scenario));
        std::filesystem::last_write_time(picture, std::filesystem::last_write_time(picture) +
                                                      std::chrono::seconds(1));
        QVERIFY(!history.recall(scenario));
    }

    static void aRunOfSigmfSamplesThatHaveChangedIsNotRecalled() {
        const Folder folder;
        const std::string metadata = folder.pathOf("a.sigmf-meta");
        const std::string samples = folder.pathOf("a.sigmf-data");
        writeFile(metadata, "{\"global\": {}}"); // NOLINT(modernize-raw-string-literal): for moc
        writeFile(samples, "first");
        const Scenario scenario = defaultWith({"satellite.1.waveform_file=" + metadata});
        ui::History history(stairBytes);
        record(history, 1, scenario);
        QVERIFY(history.recall(scenario));
        std::filesystem::last_write_time(samples, std::filesystem::last_write_time(samples) +
                                                      std::chrono::seconds(1));
        QVERIFY(!history.recall(scenario));
    }

    static void changesAreNamedAsTheWindowNamesThem() {
        QCOMPARE(ui::describeChanges(
                     defaultWith({}),
                     defaultWith({"radar.carrier=5 GHz", "satellite=2", "satellite.2.power=1 kW"})),
                 QStringList({"Carrier 5 GHz", "Satellites 3 → 2", "Satellite 2: Power 1 kW"}));
    }
};

CW_TEST_SUITE(HistoryTest)
#include "history_test.moc"
