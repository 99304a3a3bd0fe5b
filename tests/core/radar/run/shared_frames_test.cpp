#include "core/io/hdf5.hpp"
#include "core/radar/files/recording.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

#include <numeric>

using namespace cw;
using namespace cw::test;

namespace {

Scenario busy(std::string_view more = {}) {
    return with(smallRadar(threeTargets + std::string("radar.frames=29 radar.frame_period=0.1")),
                more);
}

std::vector<double> numbersOf(const RunResult& result) {
    std::vector<double> numbers;
    const auto add = [&](const std::vector<Figure>& figures) {
        for (const Figure& figure : figures) {
            numbers.push_back(figure.key == "seconds" ? 0 : figure.value);
        }
    };
    add(result.report.figures);
    for (const Measurement& target : result.report.targets) {
        add(target.figures);
    }
    for (const std::vector<double>& row : result.found.rows) {
        numbers.insert(numbers.end(), row.begin(), row.end());
    }
    for (const Marker& marker : result.rasters.at(0)->info().markers) {
        for (const Marker::Place& place : marker.trail) {
            numbers.insert(numbers.end(), {place.x, place.y});
        }
    }
    return numbers;
}

std::vector<double> valuesIn(const std::filesystem::path& file, const std::string& name) {
    const hdf5::Dataset dataset = hdf5::File::open(file).dataset(name);
    const hdf5::Shape& shape = dataset.shape();
    std::vector<Complex> values(std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies()));
    dataset.read(dataset.whole(), values);
    std::vector<double> parts;
    for (const Complex value : values) {
        parts.insert(parts.end(), {value.real(), value.imag()});
    }
    return parts;
}

void compare(const std::vector<double>& shared, const std::vector<double>& alone) {
    QVERIFY(!alone.empty());
    QCOMPARE(shared.size(), alone.size());
    for (std::size_t i = 0; i < alone.size(); ++i) {
        CW_COMPARE_NEAR(shared[i], alone[i], 0.01);
    }
}

} // namespace

class SharedFramesTest : public QObject {
    Q_OBJECT

private slots:
    static void aTeamSimulatesWhatOneProcessDoes_data() {
        QTest::addColumn<QString>("more");
        QTest::newRow("false alarms") << "cfar.pfa=1e-4";
        QTest::newRow("staggered") << "radar.prf=5000,5600,6100 radar.frames=5 clutter.ground=true";
        QTest::newRow("fewer frames than processes") << "radar.frames=2 processing.doppler=bank";
    }

    static void aTeamSimulatesWhatOneProcessDoes() {
        QFETCH(const QString, more);
        const Scenario scenario = busy(more.toStdString());
        const Scratch scratch;
        RunContext context = contextFor(backends().front());
        context.datasets = {scratch / "alone.h5", scratch / "alone.sigmf-meta"};
        const RunResult alone = radar::kind().run(scenario, context);
        context.datasets = {scratch / "team.h5", scratch / "team.sigmf-meta"};
        const RunResult team = runAsTeam(scenario, context, 3);
        QCOMPARE(team.report.warnings, alone.report.warnings);
        QCOMPARE(team.rasters.at(0)->info().title, alone.rasters.at(0)->info().title);
        compare(numbersOf(team), numbersOf(alone));
        for (const char* name :
             {"/recording/samples", "/maps/0/level", "/reports/range_m", "/truth/snr_db"}) {
            compare(valuesIn(scratch / "team.h5", name), valuesIn(scratch / "alone.h5", name));
        }
        QVERIFY(contentsOf(scratch / "team.sigmf-data") ==
                contentsOf(scratch / "alone.sigmf-data"));
    }

    static void aTeamDetectsWhatOneProcessDoes() {
        const Scratch scratch;
        RunContext context = contextFor(backends().back());
        context.datasets = {scratch / "a.sigmf-meta"};
        radar::kind().run(busy(), context);
        const Scenario recorded = radar::recordingScenario({scratch / "a.sigmf-meta"});
        context.datasets.clear();
        const RunResult team = runAsTeam(recorded, context, 2);
        QCOMPARE(team.found.rows.size(), 3U * 29);
        compare(numbersOf(team), numbersOf(radar::kind().run(recorded, context)));
    }

    static void oneProcessTakesWhatCannotBeCut() {
        for (const char* more : {"radar.frames=1", "radar.frames=3 stream.source=simulation"}) {
            const RunContext context = contextFor(backends().front());
            QCOMPARE(runAsTeam(busy(more), context, 2).found.rows,
                     radar::kind().run(busy(more), context).found.rows);
        }
    }
};

CW_TEST_SUITE(SharedFramesTest)
#include "shared_frames_test.moc"
