#include "core/io/csv.hpp"
#include "core/io/hdf5.hpp"
#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <QImage>

using namespace cw;
using namespace cw::test;

namespace {

constexpr const char* smallRadar = R"(kind = "radar"
[radar]
pulses = 32
near_range = "10 km"
far_range = "13 km"
[[target]]
range = "11 km"
snr = 40
)";

template <class T = double>
std::vector<T> valuesOf(const hdf5::File& file, const std::string& name) {
    const hdf5::Dataset dataset = file.dataset(name);
    std::size_t count = 1;
    for (const std::size_t length : dataset.shape()) {
        count *= length;
    }
    std::vector<T> values(count);
    dataset.read(dataset.whole(), std::span(values));
    return values;
}

} // namespace

class RadarSweepTest : public QObject {
    Q_OBJECT

private slots:
    static void plotsDetectionAgainstSnrBesideTheory() {
        Shell shell;
        const Answer answer =
            shell.run("sweep example:detection-curve --set radar.frames=500 "
                      "--vary target.1.snr=5:35:10 -o curve.svg -o curve.png -o curve.csv");
        CW_VERIFY_STATUS(answer, 0);
        CW_VERIFY_CONTAINS(answer.out, "target.1.snr  detection_probability  predicted");
        const CsvTable table(shell.path("curve.csv").toStdString());
        const auto measured = table.numbers(table.column({"detection_probability"}));
        const auto theory = table.numbers(table.column({"detection_probability.predicted"}));
        QVERIFY(measured.at(0) < 0.05 && measured.at(3) > 0.95);
        for (std::size_t point = 0; point < measured.size(); ++point) {
            CW_COMPARE_NEAR(measured[point], theory[point], 0.08);
        }
        CW_VERIFY_CONTAINS(shell.read("curve.svg"), "Theory");
        QVERIFY(!QImage(shell.path("curve.png")).isNull());
    }

    static void spreadsFalseAlarmRatesByTheirPowers() {
        Shell shell;
        shell.write("small.toml", smallRadar);
        CW_VERIFY_STATUS(shell.run("sweep small.toml --vary cfar.pfa=1e-8,1e-5 -o roc.svg"), 0);
        CW_VERIFY_CONTAINS(shell.read("roc.svg"), "(power of ten)");
        CW_VERIFY_CONTAINS(shell.read("roc.svg"), "−7");
    }

    static void stacksTheBanksMapsWithTheirTruth() {
        Shell shell;
        shell.write("small.toml", smallRadar);
        CW_VERIFY_STATUS(shell.run("sweep small.toml --set processing.doppler=bank "
                                   "--set radar.pulses=128 --set radar.carrier=10GHz "
                                   "--set processing.max_velocity=2000 --set radar.frames=2 "
                                   "--set processing.velocity_step=1000 "
                                   "--vary target.1.velocity=-1000,0,2000 -o maps.h5"),
                         0);
        const hdf5::File file = hdf5::File::open(shell.path("maps.h5").toStdString());
        const auto x = valuesOf(file, "/image/x");
        const auto y = valuesOf(file, "/image/y");
        const auto offsets = valuesOf(file, "/image/y_offset");
        const auto maps = valuesOf<Complex>(file, "/image/samples");
        const auto truths = valuesOf(file, "/truth/brightness");
        const std::size_t cells = x.size() * y.size();
        for (std::size_t sample = 0; sample < 3; ++sample) {
            const auto map = std::span(maps).subspan(sample * cells, cells);
            const auto truth = std::span(truths).subspan(sample * cells, cells);
            const std::size_t peak = std::ranges::max_element(map, {}, powerOf) - map.begin();
            const auto cell = std::ranges::max_element(truth);
            const std::size_t known = cell - truth.begin();
            CW_COMPARE_NEAR(*cell, 1e4, 10);
            CW_COMPARE_NEAR(y[known / x.size()], y[peak / x.size()], 0.7);
            CW_COMPARE_NEAR(x[known % x.size()], x[peak % x.size()], 26);
            CW_COMPARE_NEAR(y[peak / x.size()] + offsets[sample],
                            valuesOf(file, "/truth/targets/y")[sample], 0.6);
            CW_COMPARE_NEAR(x[peak % x.size()], valuesOf(file, "/truth/targets/x")[sample], 20);
        }
        QVERIFY(offsets[0] < offsets[1] && offsets[1] < offsets[2]);
    }

    static void refusesToStackMapsOfDifferentCells() {
        Shell shell;
        shell.write("small.toml", smallRadar);
        const Answer answer = shell.run("sweep small.toml --vary radar.pulses=32,64 -o maps.h5");
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "one grid");
        CW_VERIFY_STATUS(shell.run("sweep small.toml --vary radar.pulses=32,64 -o table.csv"), 0);
    }

    static void resumesAfterAKill() {
        const QString line = "sweep small.toml --set radar.frames=20 --count 30 "
                             "--draw target.1.snr=10:30 --json -o out.h5 -o out.png";
        Shell shell;
        shell.write("small.toml", smallRadar);
        CW_VERIFY_STATUS(shell.run(line), 0);
        const QByteArray whole = shell.read("out.h5") + shell.read("out.png");
        QVERIFY(QFile::remove(shell.path("out.h5")));
        shell.start(line);
        const auto kept = [&] {
            return QFileInfo(shell.path(shell.files().filter(".resume").value(0, "none"))).size();
        };
        while (kept() < 200'000 && !shell.process.waitForFinished(1)) {
        }
        shell.process.kill();
        QCOMPARE(shell.finish().status, -1);
        const Answer answer = shell.run(line);
        CW_VERIFY_STATUS(answer, 0);
        QVERIFY(answer.json()["resumed"].toInt() >= 2);
        QVERIFY(shell.read("out.h5") + shell.read("out.png") == whole);
    }
};

CW_TEST_SUITE(RadarSweepTest)
#include "radar_sweep_test.moc"
