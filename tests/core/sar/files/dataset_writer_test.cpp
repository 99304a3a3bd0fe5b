#include "core/io/hdf5.hpp"
#include "tests/core/sar/files/cubes.hpp"
#include "tests/support/suite.hpp"

#include <future>

using namespace cw;
using namespace cw::sar;
using namespace cw::test;

namespace {

template <class T>
std::vector<T> valuesOf(const std::filesystem::path& path, const char* name, std::size_t count) {
    const hdf5::Dataset dataset = hdf5::File::open(path).dataset(name);
    std::vector<T> values(count);
    dataset.read(dataset.whole(), std::span(values));
    return values;
}

std::shared_ptr<const Raster> ramp(std::size_t width, std::size_t height, float tag) {
    RasterInfo info;
    info.x.values = {-1, 0.5, width};
    info.y.values = {10, 2, height};
    std::vector<Complex> values(width * height);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = {static_cast<float>(index), tag};
    }
    return std::make_shared<HostRaster>(info, values);
}

} // namespace

class DatasetWriterTest : public QObject {
    Q_OBJECT

private slots:
    static void aCubeComesBackAsItWas() {
        const Scratch folder;
        Cube cube = randomCube(8, 5);
        cube.collection.frame = Frame::moon;
        cube.collection.sceneCenter = {0, 0, lunarSphere.polar};
        save(cube, folder / "cube.h5");

        const auto reader = openCube({folder / "cube.h5"});
        const Collection& read = reader->collection();
        QCOMPARE(read.frame, Frame::moon);
        QCOMPARE(read.frequency, cube.collection.frequency);
        QCOMPARE(read.waveform, cube.collection.waveform);
        QCOMPARE(read.txPosition, cube.collection.txPosition);
        QCOMPARE(read.rxPosition, cube.collection.rxPosition);
        QCOMPARE(read.referenceDelay, cube.collection.referenceDelay);
        QCOMPARE(read.sceneCenter, cube.collection.sceneCenter);
        QCOMPARE(readBlock(*reader, {2, 5}), cube.block({2, 5}));
        QCOMPARE(lineOf(describeCube(folder / "cube.h5"), "Transmitters"), "3");
    }

    static void echoesAreTheUnitaryInverseTransform_data() {
        QTest::addColumn<std::size_t>("size");
        QTest::newRow("even") << std::size_t{14};
        QTest::newRow("odd") << std::size_t{15};
    }

    static void echoesAreTheUnitaryInverseTransform() {
        QFETCH(const std::size_t, size);
        const Scratch folder;
        const Cube cube = randomCube(4, size);
        save(cube, folder / "cube.h5", SampleDomain::time);
        QVERIFY(!hdf5::File::open(folder / "cube.h5").has("/cube/samples"));

        const auto time = valuesOf<double>(folder / "cube.h5", "/cube/time", size);
        const auto echoes = valuesOf<Complex>(folder / "cube.h5", "/cube/echoes", 8 * size);
        const std::vector<Complex> back = load({folder / "cube.h5"}).samples;
        const Axis& frequency = cube.collection.frequency;
        QCOMPARE(time[7], 0.0);
        CW_COMPARE_NEAR(time[8] * 1e6 * static_cast<double>(size), 1, 1e-12);
        for (std::size_t index = 0; index < echoes.size(); ++index) {
            const std::size_t t = index % size;
            std::complex<double> sum;
            for (std::size_t k = 0; k < size; ++k) {
                sum += std::complex<double>(cube.samples[index - t + k]) *
                       std::polar(1 / std::sqrt(size),
                                  twoPi * (frequency.at(k) - frequency.at(7)) * time[t]);
            }
            CW_VERIFY_BELOW(std::abs(Complex(sum) - echoes[index]), 1e-6);
            CW_VERIFY_BELOW(std::abs(back[index] - cube.samples[index]), 1e-6);
        }
    }

    static void writesImagesLargerThanItsBuffer() {
        const Scratch folder;
        const auto image = ramp(1500, 1000, 0);
        DatasetWriter writer(folder / "image.h5", {});
        writer.writeImage(*image, Frame::local, {});
        writer.commit();
        QCOMPARE(valuesOf<Complex>(folder / "image.h5", "/image/samples", 1'500'000),
                 image->values());
        QCOMPARE(valuesOf<double>(folder / "image.h5", "/image/y", 1000).back(), 2008.0);
        QCOMPARE(lineOf(describeCube(folder / "image.h5"), "Image"), "1500 x 1000 pixels");
        CW_VERIFY_CONTAINS(refusalOf({folder / "image.h5"}), "holds an image but no /cube/samples");
    }

    static void pairImagesLieByReceiverThenTransmitter() {
        const Scratch folder;
        std::vector<std::shared_ptr<const Raster>> pairs;
        std::vector<Complex> expected;
        for (const float tag : {1.F, 2.F, 3.F, 4.F, 5.F, 6.F}) {
            pairs.push_back(ramp(5, 4, tag));
            std::ranges::copy(pairs.back()->values(), std::back_inserter(expected));
        }
        DatasetWriter writer(folder / "image.h5", {});
        writer.writeImage(*pairs[0], Frame::local, {});
        writer.writePairImages(pairs, 2);
        writer.commit();
        QCOMPARE(hdf5::File::open(folder / "image.h5").dataset("/image/pairs").shape(),
                 (hdf5::Shape{2, 3, 4, 5}));
        QCOMPARE(valuesOf<Complex>(folder / "image.h5", "/image/pairs", 120), expected);
    }

    static void keepsCorrectionsAndBearings() {
        const Scratch folder;
        const auto plain = ramp(5, 4, 0);
        RasterInfo info = plain->info();
        info.bearings = {{"north", 0, 1}, {"look", 0.6, -0.8}};
        Collection collection;
        collection.receivers = 2;
        collection.transmitters = 1;
        collection.pulses = 3;
        const std::vector<double> corrections{0, 1, 2, 3, 4, 5};
        DatasetWriter writer(folder / "image.h5", {});
        writer.writeImage(HostRaster(info, plain->values()), Frame::local, {});
        writer.writeCorrections(collection, corrections);
        writer.commit();
        const hdf5::File file = hdf5::File::open(folder / "image.h5");
        QCOMPARE(file.dataset("/image/corrections").shape(), (hdf5::Shape{2, 1, 3}));
        QCOMPARE(valuesOf<double>(folder / "image.h5", "/image/corrections", 6), corrections);
        QCOMPARE(file.group("/image").numbers("look"), (std::vector{0.6, -0.8}));
        QVERIFY(file.group("/image").numbers("north").empty());
    }

    static void anUnfinishedCubeNeverAppears() {
        const Scratch folder;
        const Cube cube = randomCube(4, 4);
        {
            DatasetWriter writer(folder / "cube.h5", {});
            writer.beginCube(cube.collection);
            writer.writeSamples({0, 2}, cube.block({0, 2}));
            QVERIFY_THROWS_EXCEPTION(std::logic_error, writer.commit());
        }
        QCOMPARE(folder.entries(), 0);
    }

    static void refusesACubeLargerThanTheDiskAtOnce() {
        const Scratch folder;
        Collection huge;
        huge.receivers = huge.transmitters = 1;
        huge.pulses = huge.frequency.count = 1 << 21;
        const auto bytes = huge.pulses * huge.samplesPerPulse() * sizeof(Complex);
        if (std::filesystem::space(folder.path()).available > bytes) {
            QSKIP("this disk has room for 35 TB");
        }
        huge.waveform.resize(huge.frequency.count);
        huge.txPosition = huge.rxPosition = std::vector<Vec3>(huge.pulses);
        huge.referenceDelay.resize(huge.pulses);
        CW_VERIFY_CONTAINS(refusal<std::runtime_error>(
                               [&] { DatasetWriter(folder / "cube.h5", {}).beginCube(huge); }),
                           "cube.h5: needs 35184");
        QCOMPARE(folder.entries(), 0);
    }

    static void aDiskThatFillsUpSparesTheEarlierFile() {
        const Scratch folder;
        const Cube earlier = randomCube(2, 2);
        save(earlier, folder / "cube.h5");
        for (const rlim_t bytes : {10, 1'000, 20'000, 400'000}) {
            const QString message = refusal<std::runtime_error>([&] {
                const FileSizeLimit limit(bytes);
                save(randomCube(64, 512), folder / "cube.h5");
            });
            CW_VERIFY_CONTAINS(message, "cube.h5: writing failed (File too large)");
            QCOMPARE(load({folder / "cube.h5"}).samples, earlier.samples);
            QCOMPARE(folder.entries(), 1);
        }
    }

    static void oneThreadInspectsWhileAnotherWritesAndReads() {
        const Scratch folder;
        const Cube cube = randomCube(6, 8);
        save(cube, folder / "other.h5");
        auto inspections = std::async(std::launch::async, [&] {
            int right = 0;
            for (int round = 0; round < 100; ++round) {
                right += lineOf(describeCube(folder / "other.h5"), "Pulses") == "6" ? 1 : 0;
            }
            return right;
        });
        for (int round = 0; round < 20; ++round) {
            const auto path = folder / (std::to_string(round) + ".h5");
            save(cube, path);
            QCOMPARE(load({path}).samples, cube.samples);
        }
        QCOMPARE(inspections.get(), 100);
    }
};

CW_TEST_SUITE(DatasetWriterTest)
#include "dataset_writer_test.moc"
