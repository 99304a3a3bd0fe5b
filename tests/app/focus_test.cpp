#include "core/io/hdf5.hpp"
#include "core/io/maps.hpp"
#include "core/run/backends.hpp"
#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <QImage>
#include <QRegularExpression>
#include <hdf5.h>

#include <complex>

using cw::test::Answer;
using cw::test::Shell;

namespace {

/// A dataset in its own type, read with nothing but the HDF5 library; empty if it is absent.
template <class T>
std::vector<T> readDataset(const QString& path, const char* name) {
    const auto held = cw::hdf5::lock();
    const hid_t file = H5Fopen(qPrintable(path), H5F_ACC_RDONLY, H5P_DEFAULT);
    std::vector<T> values;
    H5E_BEGIN_TRY {
        const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
        const hid_t type = H5Dget_type(dataset);
        values.resize(H5Dget_storage_size(dataset) / sizeof(T));
        H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
        H5Tclose(type);
        H5Dclose(dataset);
    }
    H5E_END_TRY;
    H5Fclose(file);
    return values;
}

std::vector<std::complex<float>> readImage(const QString& path) {
    return readDataset<std::complex<float>>(path, "/image/samples");
}

QStringList gotchaFiles() {
    QStringList files;
    const QDir folder(cw::test::dataFolder() / "sar/gotcha");
    for (const QFileInfo& file : folder.entryInfoList({"*.mat"}, QDir::Files, QDir::Name)) {
        files << file.absoluteFilePath();
    }
    return files;
}

} // namespace

class FocusTest : public QObject {
    Q_OBJECT

private slots:
    static void gotchaGivesTheIndependentSums_data() {
        QTest::addColumn<QString>("backend");
        QTest::newRow("cpu") << "cpu";
        if (cw::openBackend(cw::BackendChoice::automatic).backend->name() == "cuda") {
            QTest::newRow("cuda") << "cuda";
        }
    }

    static void gotchaGivesTheIndependentSums() {
        CW_REQUIRE_DATA();
        QFETCH(const QString, backend);
        Shell shell;
        CW_VERIFY_STATUS(shell.run("focus --spacing 0.2 --size 512 512 --center 0 0 --window none "
                                   "-o gotcha.h5 --backend " +
                                       backend,
                                   gotchaFiles()),
                         0);
        const auto image = readImage(shell.path("gotcha.h5"));
        QCOMPARE(image.size(), 512U * 512U);
        struct Sum {
            double x;
            double y;
            std::complex<double> value;
        };
        for (const auto& [x, y, value] :
             {Sum{-15.6, 21.6, {15.94854, 70.56149}}, Sum{-27.8, 38.8, {3.22854, 36.63057}},
              Sum{14.0, -16.2, {15.25885, 1.18698}}}) {
            const std::complex<double> pixel =
                image[(256 + std::lround(y / 0.2)) * 512 + 256 + std::lround(x / 0.2)];
            CW_VERIFY_BELOW(std::abs(pixel * (469.0 * 424) / value - 1.0), 1e-3);
        }
        QVERIFY(readDataset<float>(shell.path("gotcha.h5"), "/cube/samples").empty());
    }

    static void gotchaNeedsNoOptions() {
        CW_REQUIRE_DATA();
        Shell shell;
        CW_VERIFY_STATUS(shell.run("focus -o gotcha.png -o gotcha.h5", gotchaFiles()), 0);
        QVERIFY(!QImage(shell.path("gotcha.png")).isNull());
        const auto image = readImage(shell.path("gotcha.h5"));
        const auto x = readDataset<double>(shell.path("gotcha.h5"), "/image/x");
        const auto y = readDataset<double>(shell.path("gotcha.h5"), "/image/y");
        QVERIFY(!image.empty());
        float nearReflector = 0;
        double power = 0;
        for (std::size_t i = 0; i < image.size(); ++i) {
            power += std::norm(image[i]) / static_cast<double>(image.size());
            if (std::hypot(x[i % x.size()] + 15.6, y[i / x.size()] - 21.6) < 0.3) {
                nearReflector = std::max(nearReflector, std::norm(image[i]));
            }
        }
        CW_VERIFY_BELOW(1000 * power, nearReflector);
    }

    static void optionsPlaceTheGridOverASimulatedCube() {
        Shell shell;
        shell.write("a.toml", cw::test::smallScenario);
        CW_VERIFY_STATUS(shell.run("run a.toml --products cube -o cube.h5 --set radar.pulses=1024 "
                                   "--set scene.point.1.x=-12 --set scene.point.1.y=-6"),
                         0);
        CW_VERIFY_STATUS(shell.run("focus --size 8 9 --spacing 3 " // the last of each counts
                                   "--center -10 -5m --spacing 50cm --size 21 16 cube.h5 "
                                   "--window hann -o image.h5 -o again.toml"),
                         0);
        QCOMPARE(readDataset<double>(shell.path("image.h5"), "/image/x").at(0), -15.0);
        QCOMPARE(readDataset<double>(shell.path("image.h5"), "/image/y").at(0), -9.0);
        const auto image = readImage(shell.path("image.h5"));
        const auto peak = std::ranges::max_element(image, {}, [](auto z) { return std::abs(z); });
        QCOMPARE(peak - image.begin(), 6 * 21 + 6);
        CW_VERIFY_CONTAINS(shell.read("again.toml"), "azimuth_window = \"hann\"");

        CW_VERIFY_STATUS(shell.run("run again.toml -o again.h5"), 0);
        QCOMPARE(readImage(shell.path("again.h5")), image);
        CW_VERIFY_CONTAINS(shell.run("run again.toml -o cube.h5").err, "is an input");
        CW_VERIFY_CONTAINS(shell.run("focus image.h5").err, "is a finished image");
        const Answer refused = shell.run("focus cube.h5 --method omega-k");
        CW_VERIFY_STATUS(refused, 2);
        CW_VERIFY_CONTAINS(refused.err, "use --method factorized");
    }

    static void anImageOnAMapKeepsItsNameAndItsPlace() {
        if (!cw::maps::available()) {
            QSKIP("the GDAL module is absent");
        }
        Shell shell;
        shell.write("a.toml", cw::test::smallScenario);
        const Answer formed = shell.run("run a.toml --set map.crs=utm -o utm.h5");
        CW_VERIFY_STATUS(formed, 0);
        const QRegularExpression northing(R"(Peak y +\d{7}\.\d\d m)");
        QVERIFY2(QString(formed.out).contains(northing), qPrintable(formed.out));
        CW_VERIFY_STATUS(shell.run("run image:utm.h5"), 0);
        QVERIFY(QFile::exists(shell.path("utm.png")));
    }
};

CW_TEST_SUITE(FocusTest)
#include "focus_test.moc"
