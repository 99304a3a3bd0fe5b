#include "core/io/hdf5_writer.hpp"
#include "core/io/npy.hpp"
#include "tests/app/damage.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/terrain_files.hpp"

#include <QtEndian>

using namespace cw;
using namespace cw::test;

namespace {

constexpr const char* tinyCollect = "run example:point --set radar.pulses=8 --set "
                                    "radar.pulse_length=1us --set image.width=16 --set "
                                    "image.height=12 --set image.spacing=auto";
constexpr const char* focusArray = "focus scan.npy --axes position,frequency --band 8GHz 12GHz ";

template <class T>
QByteArray bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()),
            std::ssize(std::as_bytes(std::span(values)))};
}

template <class T>
QByteArray npyOf(const std::vector<std::size_t>& shape, const std::vector<T>& values) {
    return QByteArray::fromStdString(NpyWriter<T>::header(shape)) + bytesOf(values);
}

QByteArray replaced(QByteArray bytes, const QByteArray& from, const QByteArray& to) {
    return bytes.replace(from, to);
}

/// A little-endian TIFF that claims another width and height.
QByteArray withSide(QByteArray tiff, quint32 side) {
    const auto directory = qFromLittleEndian<quint32>(tiff.data() + 4);
    for (char* entry : {tiff.data() + directory + 2, tiff.data() + directory + 14}) {
        qToLittleEndian<quint16>(4, entry + 2);
        qToLittleEndian(side, entry + 8);
    }
    return tiff;
}

/// Version 5, with one matrix of 4 x 8 doubles, whose header claims these sides.
QByteArray matOf(qint32 rows, qint32 columns, double value = 1) {
    const QByteArray matrix =
        bytesOf<qint32>({6, 8, 6, 0, 5, 8, rows, columns, 0x10001, 'S', 9, 256}) +
        bytesOf(std::vector<double>(32, value));
    return QByteArray("MATLAB 5.0 MAT-file").leftJustified(124) + QByteArray("\0\1IM", 4) +
           bytesOf<qint32>({14, static_cast<qint32>(matrix.size())}) + matrix;
}

} // namespace

class ImagingInputTest : public QObject {
    Q_OBJECT

    Shell shell_;

private slots:
    void initTestCase() {
        CW_VERIFY_STATUS(shell_.run(tinyCollect, {"-o", "passe à.cphd", "-o", "a.nitf"}), 0);
        shell_.write("a.cphd", shell_.read("passe à.cphd"));
        shell_.write("scan.npy", npyOf({4, 8}, std::vector<Complex>(32, {1, 2})));
    }

    void cphd() {
        const QString line = "focus a.cphd -o out.h5";
        const QByteArray good = shell_.read("a.cphd");
        verifyRefusesDamage(shell_, line, "a.cphd", good.size() - 100);
        verifyRefused(shell_, line, "a.cphd",
                      replaced(good, "      <NumVectors>8<", "<NumVectors>9999999<"),
                      "beyond the PVP block", "absurd");
        verifyRefused(shell_, line, "a.cphd", good.chopped(4) + "\x7f\xc1\1\1", "NaN", "NaN");
    }

    void sicd() {
        const QString line = "run a.nitf -o out.h5";
        const QByteArray good = shell_.read("a.nitf");
        verifyRefusesDamage(shell_, line, "a.nitf", good.size() / 2);
        verifyRefused(shell_, line, "a.nitf", replaced(good, "    <NumRows>", "<NumRows>9999"),
                      "segments do not hold", "absurd");
        const qsizetype spacing = good.indexOf("<SS>") + 4;
        verifyRefused(shell_, line, "a.nitf", QByteArray(good).replace(spacing, 3, "NaN"),
                      "must be a finite number", "NaN");
    }

    void hdf5Image() {
        CW_VERIFY_STATUS(shell_.run("run a.nitf -o image.h5"), 0);
        const QString line = "run image.h5 -o out.h5";
        verifyRefusesDamage(shell_, line, "image.h5", 9000);
        const auto imageOf = [&](std::size_t side, double x) {
            hdf5::Writer out(shell_.path("made.h5").toStdString());
            {
                const hdf5::Object group = out.file.createGroup("/image");
                out.store("/image/x", std::vector{0.0, x}, "m", {{"x", 2}});
                const hdf5::Dataset samples = out.file.createDataset(
                    "/image/samples", hdf5::Element::complex64, {side, side}, {2, 2});
                samples.write({{0, 0}, {2, 2}},
                              std::as_bytes(std::span<const Complex>(std::array<Complex, 4>{})));
            }
            out.file.close();
            out.output.commit();
            return shell_.read("made.h5");
        };
        verifyRefused(shell_, line, "image.h5", imageOf(1 << 20, 1), "/image/samples", "absurd");
        verifyRefused(shell_, line, "image.h5", imageOf(2, NAN), "NaN", "NaN");
    }

    void geoTiffImage() {
        CW_REQUIRE_MAPS();
        CW_VERIFY_STATUS(shell_.run(tinyCollect, {"-o", "a.tif"}), 0);
        const QString line = "run a.tif -o out.h5";
        const QByteArray good = shell_.read("a.tif");
        verifyRefusesDamage(shell_, line, "a.tif", good.size() - 100);
        verifyRefused(shell_, line, "a.tif", withSide(good, 0x7fff'ffff), "limit", "absurd");
        verifyRefused(shell_, line, "a.tif", withSide(good, 60'000), "damaged", "too large");
    }

    void elevationModels() {
        CW_REQUIRE_MAPS();
        // GDAL itself reads the missing part of an ENVI file as zeros.
        shell_.write("dem.hdr", "ENVI\nsamples = 8\nlines = 8\nbands = 1\ndata type = 4\n"
                                "interleave = bsq\nbyte order = 0\nmap info = {Geographic Lat/Lon, "
                                "1, 1, 9.9, 45.1, 0.025, 0.025, WGS-84}\n");
        shell_.write("dem.dat", bytesOf(std::vector<float>(64, 12)));
        const QString line = "focus a.cphd --dem dem.dat -o out.h5";
        CW_VERIFY_STATUS(shell_.run("focus a.cphd --dem dem.dat --json"), 0);
        verifyRefused(shell_, line, "dem.dat", {}, "empty", "empty");
        verifyRefused(shell_, line, "dem.dat", shell_.read("dem.dat").chopped(8), "cut off", "cut");
        shell_.write("dem.dat", bytesOf(std::vector<float>(64, NAN)));
        const Answer voids = shell_.run(line);
        CW_VERIFY_STATUS(voids, 2);
        CW_VERIFY_CONTAINS(voids.err, "has no heights");
    }

    void lunarRecordingAndItsTerrain() {
        CW_VERIFY_STATUS(shell_.run("run example:lunar --set collect.duration=0.2 --set "
                                    "scene.surface=blank --products recording -o raw.h5"),
                         0);
        const QString line = "focus raw.h5 -o out.h5";
        const QByteArray good = shell_.read("raw.h5");
        verifyRefusesDamage(shell_, line, "raw.h5", good.size() / 2);
        for (const double carrier : {1e300, std::nan("")}) {
            verifyRefused(shell_, line, "raw.h5",
                          replaced(good, bytesOf<double>({2.38e9}), bytesOf<double>({carrier})),
                          "carrier", "absurd");
        }
        CW_REQUIRE_MAPS();
        writeLdem(shell_.path("ldem_1.img").toStdString());
        verifyRefusesDamage(shell_, line + " --dem ldem_1.img", "ldem_1.img", 70'000);
    }

    void touchstone() {
        QVERIFY(QDir(shell_.path({})).mkdir("mesures été"));
        const QByteArray good = "# GHz S RI R 50\n8 0.1 0.2\n9 0.3 0.4\n10 0.5 0.6\n";
        for (const char* name : {"p1.s1p", "p2.s1p", "p3.s1p"}) {
            shell_.write(QString("mesures été/") + name, good);
        }
        const QString line = "focus \"mesures été\" --step 5mm --size 8 8 ";
        CW_VERIFY_STATUS(shell_.run(line + "--json"), 0);
        const QString name = "mesures été/p2.s1p";
        verifyRefusesDamage(shell_, line, name, good.size() - 6);
        verifyRefused(shell_, line, name, replaced(good, "0.3", "NaN"), "finite", "NaN");
        verifyRefused(shell_, line, name,
                      "[Version] 2.0\n# RI\n[Number of Ports] 2000000000\n[Network Data]\n8 1 2\n",
                      "number of ports", "absurd");
    }

    void matScan() {
        const QString line = "focus scan.mat --axes position,time --rate 1GHz --step 5mm ";
        shell_.write("scan.mat", matOf(4, 8));
        CW_VERIFY_STATUS(shell_.run(line + "--size 8 8 --json"), 0);
        verifyRefusesDamage(shell_, line, "scan.mat", 300);
        verifyRefused(shell_, line, "scan.mat", matOf(5, 8), "damaged", "a row too many");
        verifyRefused(shell_, line, "scan.mat", matOf(16384, 16384), "damaged", "too large");
        verifyRefused(shell_, line, "scan.mat", matOf(1 << 30, 1 << 30), "damaged", "absurd");
        verifyRefused(shell_, line, "scan.mat", matOf(4, 8, NAN), "NaN", "NaN");
    }

    void numPyScan() {
        const QString line = focusArray + QString("--step 5mm");
        verifyRefusesDamage(shell_, line, "scan.npy", 200);
        verifyRefused(shell_, line, "scan.npy", npyOf({1 << 20, 1 << 20}, std::vector<Complex>(32)),
                      "cut short", "absurd");
        verifyRefused(shell_, line, "scan.npy", npyOf({4, 8}, std::vector<Complex>(32, NAN)), "NaN",
                      "NaN");
    }

    void csvScan() {
        const QByteArray good = "x (mm),freq (GHz),re,im\n0,8,1,2\n0,9,3,4\n5,8,5,6\n5,9,7,8\n";
        shell_.write("scan.csv", good);
        verifyRefusesDamage(shell_, "focus scan.csv", "scan.csv", good.size() - 4);
        verifyRefused(shell_, "focus scan.csv", "scan.csv", replaced(good, "7", "nan"), "finite",
                      "NaN");
    }

    void positionTables() {
        shell_.write("at.csv", "x (mm)\n0\n5\n10\n15\n");
        shell_.write("at.npy", npyOf<double>({4}, {0, 0.005, 0.01, 0.015}));
        const QString line = focusArray + QString("--positions ");
        verifyRefusesDamage(shell_, line + "at.csv", "at.csv", 11);
        verifyRefusesDamage(shell_, line + "at.npy", "at.npy", 140);
        verifyRefused(shell_, line + "at.npy", "at.npy", npyOf<double>({4}, {0, NAN, 0.01, 0.015}),
                      "NaN", "NaN");
    }

    void pictures() {
        const QString line =
            tinyCollect + QString(" --set scene.pattern=picture --set scene.picture=");
        CW_VERIFY_STATUS(shell_.run("run a.nitf -o picture.png"), 0);
        shell_.write("picture.npy", npyOf({4, 8}, std::vector<float>(32, 1)));
        verifyRefusesDamage(shell_, line + "picture.png", "picture.png", 200);
        verifyRefusesDamage(shell_, line + "picture.npy", "picture.npy", 200);
        verifyRefused(shell_, line + "picture.npy", "picture.npy",
                      npyOf({4, 8}, std::vector<float>(32, NAN)), "nan", "NaN");
    }
};

CW_TEST_SUITE(ImagingInputTest)
#include "imaging_input_test.moc"
