#include "tests/app/damage.hpp"
#include "tests/core/sar/files/cubes.hpp"
#include "tests/core/sar/files/small_mat.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/suite.hpp"

#include <QBuffer>
#include <QImage>

using namespace cw;
using namespace cw::test;

namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

QByteArray bytes(const std::string& text) {
    return QByteArray::fromStdString(text);
}

QByteArray fileOf(const Cube& cube) {
    const Scratch folder;
    save(cube, folder / "a.h5");
    return bytes(contentsOf(folder / "a.h5"));
}

QByteArray fileOf(SmallMat mat) {
    const Scratch folder;
    mat.save(folder / "a.mat");
    return bytes(contentsOf(folder / "a.mat"));
}

/// One input of a command, which must work while the file is whole.
class Input {
public:
    Input(QString name, const QByteArray& whole, const QString& command)
        : name_(std::move(name)), line_(command.arg('"' + name_ + '"') + " -o out.h5") {
        shell_.write("small.toml", smallScenario);
        shell_.write(name_, whole);
        CW_VERIFY_STATUS(shell_.run(line_, {"--backend", "cpu"}), 0);
        QFile::remove(shell_.path("out.h5"));
    }

    void refusesDamage(qsizetype cut) { verifyRefusesDamage(shell_, line_, name_, cut); }
    void refuses(const QByteArray& content, const char* cause) {
        verifyRefused(shell_, line_, name_, content, cause, cause);
    }
    void isNotOverwritten() {
        const QByteArray whole = shell_.read(name_);
        CW_VERIFY_STATUS(shell_.run(line_, {"-o", name_}), 2);
        QCOMPARE(shell_.read(name_), whole);
    }

private:
    Shell shell_;
    QString name_;
    QString line_;
};

const QString focusing = "focus %1 --size 8 8";
const QString sending = "run small.toml --set satellite.waveform=file "
                        "--set satellite.waveform_rate=50MHz --set satellite.waveform_file=%1";
const QString painting = "run small.toml --set scene.pattern=picture --set scene.size=50 "
                         "--set scene.picture=%1";
const QString flying = "run small.toml --set platform.path=imported --set orbit.file=%1";

} // namespace

class SarInputTest : public QObject {
    Q_OBJECT

private slots:
    static void cubes() {
        const Cube cube = randomCube(23, 37);
        const auto changed = [&](const auto& change) {
            Cube copy = cube;
            change(copy);
            return fileOf(copy);
        };
        Input input("vol d'été.h5", fileOf(cube), focusing);
        input.refusesDamage(9000);
        input.refuses(changed([](Cube& c) { c.samples[40] = static_cast<float>(notANumber); }),
                      "/cube/samples is NaN or infinite at [0, 1, 3]");
        input.refuses(changed([](Cube& c) { c.collection.txPosition[2].y = notANumber; }),
                      "/cube/tx_position is NaN or infinite at [0, 2, 1]");
        input.refuses(changed([](Cube& c) { c.collection.rxPosition[2].y = 1e300; }),
                      "give positions in metres");
        input.refuses(changed([](Cube& c) { c.collection.sceneCenter.x = -1e200; }),
                      "give positions in metres");
        input.refuses(changed([](Cube& c) { c.collection.referenceDelay[5] = -1e9; }),
                      "give delays in seconds");
        input.refuses(changed([](Cube& c) { c.collection.frequency.step = 1e300; }),
                      "give absolute frequencies in hertz");
        // Each extent stands in the header as it is, and then as the most that it may become.
        for (const std::uint64_t pulses : {std::uint64_t{1} << 24, std::uint64_t{1} << 50}) {
            input.refuses(fileOf(cube).replace(bytes(bytesOf<std::uint64_t>({2, 23, 37})),
                                               bytes(bytesOf<std::uint64_t>({2, pulses, 37}))),
                          "/cube/");
        }
        input.isNotOverwritten();
    }

    static void gotchaFiles() {
        const QByteArray whole = fileOf(SmallMat());
        Input input("pass 1.mat", whole, focusing);
        input.refusesDamage(400);
        input.refuses(fileOf({.real = {1, 2, notANumber, 4, 5, 6}}), "is NaN or infinite");
        input.refuses(fileOf({.coordinate = {1, 1e300}}), "give positions in metres");
        input.refuses(QByteArray(whole).replace(bytes(bytesOf<std::int32_t>({3, 2})),
                                                bytes(bytesOf<std::int32_t>({16384, 16384}))),
                      "");
    }

    static void elementSets() {
        const QByteArray whole = QByteArray(sampleTle).first(148);
        Input input("éléments.txt", whole, flying);
        input.refusesDamage(120);
        input.refuses(QByteArray(whole).replace("97.4400", "97.4401"), "checksum");
        input.refuses(QByteArray(whole).replace("70.0000", "nan   7"), "not an ascending node");
        input.refuses(QByteArray(65 << 20, '1'), "at most 64 MiB");
    }

    static void stateVectors() {
        const QByteArray whole =
            bytes("time,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 1500, 60));
        Input input("orbite à 630 km.csv", whole, flying);
        input.refusesDamage(100);
        input.refuses(QByteArray(whole).replace("\n120,", "\nnan,"), ":4:");
        input.refuses(QByteArray(whole).replace("\n120,", "\n1e300,"), "more than 4e9 seconds");
        input.refuses(QByteArray(whole).replace("_km", "_m"), "in no orbit");
        // A number that has lost its end is still a number.
        input.refuses(whole.first(whole.lastIndexOf('.') - 1), "");
        input.isNotOverwritten();
    }

    static void pulses() {
        Input table("impulsion é.csv", "I,Q\n1,0\n1,0.5\n1,0\n1,-0.5\n1,0\n", sending);
        table.refusesDamage(6);
        table.refuses("I,Q\n1,0\nnan,0\n", ":3:");
        table.refuses("I,Q\n1,0\n1e300,0\n", "too large");
        table.refuses("I,Q\n0,0\n0,0\n", "no sample other than zero");
        table.isNotOverwritten();

        const auto array = [](const char* shape, float value) {
            return bytes(npyOf(npyHeader("<f4", shape), bytesOf(std::vector<float>(16, value))));
        };
        Input npy("pulse.npy", array("(16,)", 1), sending);
        npy.refusesDamage(100);
        npy.refuses(array("(16,)", static_cast<float>(notANumber)), "not a number");
        npy.refuses(array("(4, 4)", 1), "save one pulse");
        npy.refuses(array("(4000000000000,)", 1), "");
    }

    static void pictures() {
        QImage picture(40, 30, QImage::Format_Grayscale8);
        picture.fill(Qt::gray);
        QBuffer png;
        QVERIFY(picture.save(&png, "png"));
        Input input("île.png", png.data(), painting);
        input.refusesDamage(60);
        input.isNotOverwritten();

        Input pgm("a.pgm", "P5 2 2 255 abcd", painting);
        pgm.refuses("P5 30000 30000 255 abcd", "");
    }
};

CW_TEST_SUITE(SarInputTest)
#include "sar_input_test.moc"
