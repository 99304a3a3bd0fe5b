#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/kind.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/terrain_files.hpp"
#include "ui/picture_reader.hpp"

using namespace cw;

namespace {

std::vector<Complex> imageOf(const Scenario& scenario, const std::filesystem::path& dataset = {},
                             std::vector<std::string> products = {}) {
    RunContext context = test::sarContext();
    context.readPicture = ui::readPicture;
    context.products = std::move(products);
    if (!dataset.empty()) {
        context.datasets = {dataset};
    }
    return sar::kind().run(scenario, context).rasters.at(0)->values();
}

} // namespace

class ProvenanceTest : public QObject {
    Q_OBJECT

private slots:
    static void anExportReopensAndReproduces() {
        const test::Scratch folder;
        const Scenario scenario = test::smallSar(
            "satellite=2 seed=7 effects.thermal_noise=true scene.point.velocity_x=0.1234567891");
        const std::vector<Complex> image = imageOf(scenario, folder / "a.h5", {"image"});
        const Scenario reopened = openInputs({folder / "a.h5"});
        QVERIFY(reopened == scenario);
        QVERIFY(imageOf(reopened) == image);
    }

    static void aPictureTravelsWithTheExport() {
        const test::Scratch folder;
        qputenv("XDG_DATA_HOME", (folder / "data").c_str());
        const Field& field = sar::fields().scene.picture;
        const auto picture = folder / "mark.pgm";
        writeFile(picture, "P2\n# taken at home\n2 2 255 255 0 40 130\n");
        Scenario scenario = test::smallSar("scene.pattern=picture scene.size=40 radar.pulses=64");
        scenario.set(field, picture.string());
        const std::vector<Complex> image = imageOf(scenario, folder / "a.h5");
        QVERIFY(openInputs({folder / "a.h5"}) == scenario);
        QVERIFY(!exists(folder / "data"));
        QVERIFY(test::contentsOf(folder / "a.h5").find("taken at home") == std::string::npos);

        writeFile(picture, "P2 2 2 255 0 255 40 130\n");
        QVERIFY(imageOf(openInputs({folder / "a.h5"})) == image);
        QCOMPARE(test::contentsOf(picture), "P2 2 2 255 0 255 40 130\n");
        remove(picture);
        const Scenario reopened = openInputs({folder / "a.h5"});
        QVERIFY(reopened.word(field).starts_with((folder / "data").string()));
        QVERIFY(imageOf(reopened) == image);
    }

    static void aSigmfPulseTravelsWhateverItsSamplesAreCalled() {
        const test::Scratch folder;
        qputenv("XDG_DATA_HOME", (folder / "data").c_str());
        const auto pulse = test::writeSigmf(
            folder / "pulse",
            R"("core:datatype": "cf32_le", "core:sample_rate": 1.2e8, "core:dataset": "raw.dat")",
            "");
        writeFile(folder / "raw.dat", test::bytesOf(test::chirpSamples(8e7, 1e-6, 1.2e8)));
        const std::vector<Complex> image =
            imageOf(test::smallSar("radar.pulses=16 satellite.waveform=file "
                                   "satellite.waveform_file=" +
                                   pulse.string()),
                    folder / "a.h5", {"image"});
        writeFile(folder / "raw.dat", test::bytesOf(test::chirpSamples(2e7, 2e-6, 1.2e8)));
        QVERIFY(imageOf(openInputs({folder / "a.h5"})) == image);
        remove(pulse);
        QVERIFY(imageOf(openInputs({folder / "a.h5"})) == image);
    }

    static void aLargeElevationModelIsStampedAndNotCopied() {
        CW_REQUIRE_MAPS();
        const test::Scratch folder;
        const auto model = folder / "hills.tif";
        test::writeHeights(
            model,
            {.width = 11,
             .height = 11,
             .placement = maps::Placement::onAxes("EPSG:4326", {7, 0.1, 11}, {45, 0.1, 11})},
            [](maps::Point point) { return 100 * point.x; });
        resize_file(model, 17 << 20);
        const Scenario scenario =
            test::smallSar("radar.pulses=16 scene.latitude=45.5 scene.longitude=7.5 terrain.file=" +
                           model.string());
        imageOf(scenario, folder / "a.h5", {"image"});
        QVERIFY(file_size(folder / "a.h5") < 1 << 20);
        QVERIFY(openInputs({folder / "a.h5"}) == scenario);
        resize_file(model, 18 << 20);
        QCOMPARE(openInputs({folder / "a.h5"}).schema().kind, "image");
    }

    static void aCopyOfARecordingOpensWithoutIt() {
        const test::Scratch folder;
        imageOf(test::smallSar("radar.pulses=64"), folder / "first.h5");
        const Scenario focus =
            test::with(openAsData({folder / "first.h5"}), "image.width=16 image.height=16");
        const std::vector<Complex> image = imageOf(focus, folder / "copy.h5", {"cube", "image"});
        remove(folder / "first.h5");
        const Scenario opened = openInputs({folder / "copy.h5"});
        QCOMPARE(opened.schema().kind, "image");
        QVERIFY(kindOf(opened).run(opened, test::sarContext()).rasters.at(0)->values() == image);
        QVERIFY(imageOf(test::with(openAsData({folder / "copy.h5"}),
                                   "image.width=16 image.height=16")) == image);
    }
};

CW_TEST_SUITE(ProvenanceTest)
#include "provenance_test.moc"
