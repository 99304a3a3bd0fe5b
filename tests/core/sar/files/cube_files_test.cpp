#include "core/sar/files/recording.hpp"
#include "tests/core/sar/files/cubes.hpp"
#include "tests/core/sar/files/small_mat.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <limits>

namespace fs = std::filesystem;
using namespace cw;
using namespace cw::sar;
using namespace cw::test;

namespace {

std::vector<fs::path> gotchaFiles() {
    std::vector<fs::path> paths(fs::directory_iterator(dataFolder() / "sar/gotcha"), {});
    std::ranges::sort(paths);
    return paths;
}

/// The unscaled image sum of a monostatic cube, in double.
std::complex<double> imageSum(const Cube& cube, Vec3 point) {
    const Collection& collection = cube.collection;
    std::complex<double> sum;
    for (std::size_t q = 0; q < collection.pulses; ++q) {
        const double path =
            distance(collection.txPosition[q], point) + distance(collection.rxPosition[q], point);
        const double delay = path / speedOfLight - collection.referenceDelay[q];
        for (std::size_t k = 0; k < collection.frequency.count; ++k) {
            sum += std::complex<double>(cube.samples[q * collection.frequency.count + k] *
                                        std::conj(collection.waveform[k])) *
                   std::polar(1.0, twoPi * collection.frequency.at(k) * delay);
        }
    }
    return sum;
}

} // namespace

class CubeFilesTest : public QObject {
    Q_OBJECT

private slots:
    static void gotchaGivesTheKnownSums() {
        CW_REQUIRE_DATA();
        const Cube cube = load(gotchaFiles());
        QCOMPARE(cube.collection.pulses, 469U);
        QCOMPARE(cube.collection.frequency.count, 424U);
        using Sum = std::complex<double>;
        CW_VERIFY_BELOW(std::abs(imageSum(cube, {-15.6, 21.6, 0}) - Sum(15.94854, 70.56149)), 1e-4);
        CW_VERIFY_BELOW(std::abs(imageSum(cube, {-27.8, 38.8, 0}) - Sum(3.22854, 36.63057)), 1e-4);
        CW_VERIFY_BELOW(std::abs(imageSum(cube, {14.0, -16.2, 0}) - Sum(15.25885, 1.18698)), 1e-4);
    }

    static void matAndHdf5FilesJoin() {
        const Scratch folder;
        SmallMat().save(folder / "a.mat");
        Cube copy = load({folder / "a.mat"});
        copy.samples[0] = 9;
        save(copy, folder / "b.h5");
        const auto reader = openCube({folder / "a.mat", folder / "b.h5"});
        QCOMPARE(readBlock(*reader, {1, 2}),
                 (std::vector<Complex>{{4, -4}, {5, -5}, {6, -6}, 9, {2, -2}, {3, -3}}));
    }

    static void readsEveryMatVersionAndRefusesEveryCut() {
        const Scratch folder;
        const fs::path path = folder / "a.mat";
        for (const auto& [version, compression] : {std::pair{MAT_FT_MAT5, MAT_COMPRESSION_NONE},
                                                   std::pair{MAT_FT_MAT5, MAT_COMPRESSION_ZLIB},
                                                   std::pair{MAT_FT_MAT73, MAT_COMPRESSION_NONE}}) {
            SmallMat().save(path, version, compression);
            const Cube cube = load({path});
            QCOMPARE(cube.samples[4], Complex(5, -5));
            QCOMPARE(cube.collection.rxPosition[1], (Vec3{200, 200, 200}));
            QCOMPARE(lineOf(describeCube(path), "Frequencies"), "3");

            const auto size = static_cast<std::intmax_t>(fs::file_size(path));
            for (std::intmax_t kept = size - 1; kept >= 0; kept -= 1 + size / 600) {
                fs::resize_file(path, kept);
                // The header alone is a whole file, with no variables.
                CW_VERIFY_CONTAINS(refusalOf({path}), kept == 128 ? "a.mat: "
                                                      : kept == 0 ? "is empty"
                                                                  : "is cut off");
            }
        }
    }

    static void namesWhatIsWrongInAMatFile() {
        const Scratch folder;
        const auto attempt = [&](SmallMat mat) {
            mat.save(folder / "a.mat");
            return refusalOf({folder / "a.mat"});
        };
        const double nan = std::numeric_limits<double>::quiet_NaN();
        CW_VERIFY_CONTAINS(attempt({.variable = "other"}), "a.mat: data is missing");
        CW_VERIFY_CONTAINS(attempt({.fields = {"fp", "freq", "x", "y", "h"}}), "data.z is missing");
        CW_VERIFY_CONTAINS(attempt({.frequency = {1e9, 2e9}}), "data.freq is 2 x 1");
        CW_VERIFY_CONTAINS(attempt({.frequency = {3e9, 2e9, 1e9}}), "data.freq does not ascend");
        CW_VERIFY_CONTAINS(attempt({.coordinate = {1, nan}}), "data.x is NaN or infinite at [1]");
        CW_VERIFY_CONTAINS(attempt({.real = {1, 2, 3, 4, 5, nan}}), "infinite at [1, 2]");
    }

    static void anyCubeReadsAsItWasWritten() {
        const Scratch folder;
        std::mt19937 random(1);
        for (int round = 0; round < 40; ++round) {
            const Cube cube = randomCube(1 + random() % 20, 2 + random() % 70);
            const auto domain = static_cast<SampleDomain>(round % 2);
            save(cube, folder / "é ü.h5", domain);
            const Cube read = load({folder / "é ü.h5"});
            CW_VERIFY_BELOW(relativeError(read.samples, cube.samples),
                            domain == SampleDomain::time ? 1e-6 : 1e-30);
            QCOMPARE(read.collection.txPosition, cube.collection.txPosition);
            QCOMPARE(read.collection.rxPosition, cube.collection.rxPosition);
            QCOMPARE(read.collection.referenceDelay, cube.collection.referenceDelay);
            QCOMPARE(read.collection.waveform, cube.collection.waveform);
            QCOMPARE(read.collection.frequency, cube.collection.frequency);
        }
    }

    static void blocksSpanJoinedFilesInTheOrderGiven() {
        const Scratch folder;
        const std::array parts{randomCube(4, 6), randomCube(1, 6), randomCube(3, 6)};
        const std::vector paths{folder / "c.h5", folder / "a.h5", folder / "b.h5"};
        for (std::size_t part = 0; part < parts.size(); ++part) {
            save(parts.at(part), paths[part]);
        }
        const auto reader = openCube(paths);
        const Collection& joined = reader->collection();
        QCOMPARE(joined.pulses, 8U);
        QCOMPARE(joined.txPosition[2 * 8 + 4], parts[1].collection.txPosition[2]);
        QCOMPARE(joined.rxPosition[8 + 6], parts[2].collection.rxPosition[3 + 1]);
        QCOMPARE(joined.referenceDelay[8], parts[0].collection.referenceDelay[4]);

        // Pulses 3 to 5 are the last of the first file, the second file and the first of the third.
        const std::vector<Complex> block = readBlock(*reader, {3, 3});
        for (std::size_t m = 0; m < 2; ++m) {
            for (std::size_t k = 0; k < 6; ++k) {
                QCOMPARE(block[(m * 3) * 6 + k], parts[0].samples[(m * 4 + 3) * 6 + k]);
                QCOMPARE(block[(m * 3 + 1) * 6 + k], parts[1].samples[m * 6 + k]);
                QCOMPARE(block[(m * 3 + 2) * 6 + k], parts[2].samples[(m * 3) * 6 + k]);
            }
        }

        save(randomCube(2, 6), paths[0]);
        CW_VERIFY_CONTAINS(refusal([&] { readBlock(*reader, {0, 1}); }), "c.h5: the file changed");
    }

    static void refusesToJoinUnlikeFiles() {
        const Scratch folder;
        save(randomCube(2, 6), folder / "a.h5");
        const auto attempt = [&](void (*change)(Collection&)) {
            Cube other = randomCube(2, 6);
            change(other.collection);
            save(other, folder / "b.h5");
            return refusalOf({folder / "a.h5", folder / "b.h5"});
        };
        CW_VERIFY_CONTAINS(attempt([](Collection& c) { c.frequency.step += 1e4; }), "frequencies");
        CW_VERIFY_CONTAINS(attempt([](Collection& c) { c.waveform[3] = 0; }), "in waveform");
        CW_VERIFY_CONTAINS(attempt([](Collection& c) { c.sceneCenter.x = 5; }), "scene centre");
        SmallMat().save(folder / "b.mat");
        CW_VERIFY_CONTAINS(refusalOf({folder / "a.h5", folder / "b.mat"}), "number of receivers");
    }

    static void refusesEarthFixedPositionsWithoutTheirFrame() {
        const Scratch folder;
        Cube cube = randomCube(2, 2);
        cube.collection.sceneCenter = {4448958, 784471, 4487348};
        save(cube, folder / "a.h5");
        CW_VERIFY_CONTAINS(refusalOf({folder / "a.h5"}), "frame = 'earth'");
        // Map coordinates are as large, and are on the ground.
        cube.collection.sceneCenter = {500e3, 6350e3, 0};
        save(cube, folder / "a.h5");
        QCOMPARE(load({folder / "a.h5"}).collection.sceneCenter, cube.collection.sceneCenter);
    }

    static void knowsCubesByNameOrContent() {
        const Scratch folder;
        save(randomCube(2, 2), folder / "cube.dat");
        SmallMat().save(folder / "pass.dat");
        writeFile(folder / "scenario.toml", "kind = \"sar\"");
        writeFile(folder / "text.h5", "not what its name says");
        QVERIFY(isCubeFile(folder / "cube.dat"));
        QVERIFY(isCubeFile(folder / "pass.dat"));
        QVERIFY(isCubeFile(folder / "text.h5"));
        QVERIFY(!isCubeFile(folder / "scenario.toml"));
        QVERIFY(!isCubeFile(folder.path()));
        CW_VERIFY_CONTAINS(refusalOf({folder / "text.h5"}), "text.h5: the file is not in HDF5");
        CW_VERIFY_CONTAINS(refusalOf({folder / "absent.h5"}), "No such file");
        CW_VERIFY_CONTAINS(refusalOf({folder.path()}), "is a folder");
    }

    static void refusesACutHdf5File() {
        const Scratch folder;
        save(randomCube(8, 8), folder / "a.h5");
        fs::resize_file(folder / "a.h5", fs::file_size(folder / "a.h5") - 1);
        CW_VERIFY_CONTAINS(refusalOf({folder / "a.h5"}), "a.h5: the file is cut off");
    }

    static void makesRoundedFrequenciesUniformButSeesAGap() {
        const auto axisOf = [](const std::vector<double>& hertz) {
            return uniformFrequencies({"a.h5", "/cube/frequency"}, hertz);
        };
        // These steps are only nine times the rounding of float32.
        const Axis exact{9.6e9, 9192, 1000};
        std::vector<double> rounded(exact.count);
        for (std::size_t k = 0; k < exact.count; ++k) {
            rounded[k] = static_cast<float>(exact.at(k));
        }
        CW_COMPARE_NEAR(axisOf(rounded).at(500), exact.at(500), 512);
        rounded.erase(rounded.begin() + 500);
        CW_VERIFY_CONTAINS(refusal([&] { axisOf(rounded); }), "is not uniform");
    }
};

CW_TEST_SUITE(CubeFilesTest)
#include "cube_files_test.moc"
