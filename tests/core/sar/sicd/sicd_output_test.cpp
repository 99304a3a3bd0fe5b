#include "core/image/image_file.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/sicd/plan.hpp"
#include "core/sar/sicd/sicd_file.hpp"
#include "core/sar/sicd/sicd_output.hpp"
#include "core/sar/source.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::sar;
namespace fs = std::filesystem;

namespace {

/// A simulation whose collection and settings a test may change.
struct Setup {
    explicit Setup(std::string_view assignments)
        : scenario(test::smallSar(assignments)), source(scenario, {}),
          collection(source.collection()), settings(source.settings()) {}

    [[nodiscard]] Images focus() const {
        Job job = source.job();
        job.focus = settings;
        job.imageInfo = source.imageInfo();
        return process(job, context);
    }

    Scenario scenario;
    Source source;
    Collection collection;
    FocusSettings settings;
    RunContext context = test::sarContext();
    Subject subject{scenario, context, collection, settings, source.simulation(), {.image = true}};
};

/// [column][row]
std::vector<Complex> pixelsOf(const fs::path& path) {
    const auto file = image::openImage(path);
    const RasterInfo& info = file->contents().info();
    std::vector<Complex> values(info.x.values.count * info.y.values.count);
    file->read(0, {0, 0, info.x.values.count, info.y.values.count}, values);
    return values;
}

class Level final : public Ground {
    void place(const Axis& /*x*/, const Axis& /*y*/, std::span<Vec3> /*positions*/) const override {
    }
};

} // namespace

class SicdOutputTest : public QObject {
    Q_OBJECT

private slots:
    static void segmentsAndStripsChangeNoPixel() {
        const test::Scratch folder;
        Setup setup("image.spacing=1.5 image.width=150 image.height=70");
        const Images images = setup.focus();
        openSicdOutput(folder / "one.nitf", setup.subject)->commit(images);
        setup.context.memory = 1 << 16;
        openSegmentedSicdOutput(folder / "many.nitf", setup.subject, sizeof(Complex) * 70 * 40)
            ->commit(images);
        QCOMPARE(sicd::SicdFile(folder / "one.nitf").segments(), 1U);
        QCOMPARE(sicd::SicdFile(folder / "many.nitf").segments(), 4U);

        const std::vector<Complex> image = images.sum->values();
        const std::vector<Complex> one = pixelsOf(folder / "one.nitf");
        const std::vector<Complex> many = pixelsOf(folder / "many.nitf");
        QCOMPARE(one.size(), image.size());
        for (std::size_t i = 0; i < image.size(); ++i) {
            CW_COMPARE_NEAR(std::abs(one[i]), std::abs(image[i]), 1e-6);
            CW_VERIFY_BELOW(std::abs(many[i] - one[i]), 1e-5);
        }
    }

    /// Backprojection onto the flat plane is what SICD's grid stands for.
    static void resamplingGivesTheImageOfThePlane() {
        const test::Scratch folder;
        Setup setup("radar.prf=300 scene.pattern=points scene.point.y=3400 platform.squint=10 "
                    "image.spacing=1.4 image.width=64 image.height=5000 image.center_x=0 "
                    "image.center_y=0 image.method=exact");
        const sicd::Plan plan = sicd::planSicd("a.nitf", setup.subject);
        QVERIFY(plan.resamples);
        openSicdOutput(folder / "a.nitf", setup.subject)->commit(setup.focus());
        const std::vector<Complex> written = pixelsOf(folder / "a.nitf");

        setup.settings.grid.surface.body = {};
        const std::vector<Complex> plane = setup.focus().sum->values();
        double error = 0;
        double energy = 0;
        for (std::size_t i = 0; i < plane.size(); ++i) {
            const double turns = plan.row.carrier * plan.row.values.at(i % 64) +
                                 plan.column.carrier * plan.column.values.at(i / 64);
            if (i % 64 >= 12 && i % 64 < 52) {
                error += powerOf(written[i] * Complex(std::polar(1.0, twoPi * turns)) - plane[i]);
                energy += powerOf(plane[i]);
            }
        }
        CW_VERIFY_BELOW(toDecibels(error / energy), -40);
    }

    static void theSpacingSuitsTheBandwidth() {
        for (const std::string spacing : {"auto", "0.2", "1", "2.3", "5"}) {
            const Setup setup("radar.pulses=32 image.width=64 image.height=640 image.spacing=" +
                              spacing);
            const sicd::Plan plan = sicd::planSicd("a.nitf", setup.subject);
            for (const sicd::Direction& direction : {plan.row, plan.column}) {
                const double oversampling = 1 / (direction.bandwidth * direction.values.step);
                QVERIFY2(oversampling >= 1.1 && oversampling <= 2.2, spacing.c_str());
            }
        }
    }

    static void theMarkingReachesEveryHeader() {
        const test::Scratch folder;
        Setup setup("image.spacing=1 image.width=8 image.height=8");
        const Images images = setup.focus();
        for (const auto& [marking, level] : {std::pair{"UNCLASSIFIED//<TEST> & CO", 'U'},
                                             {"TOP SECRET//TEST", 'T'},
                                             {"S//TEST", 'S'},
                                             {"Company private", 'R'}}) {
            setup.collection.circumstances.classification = marking;
            openSicdOutput(folder / "a.nitf", setup.subject)->commit(images);
            const std::string bytes = test::contentsOf(folder / "a.nitf");
            QCOMPARE(bytes[119], level);
            QCOMPARE(bytes[bytes.find("IMSICD000") + 123], level);
            QCOMPARE(bytes[bytes.find("DEXML_DATA_CONTENT") + 29], level);
            QCOMPARE(sicd::SicdFile(folder / "a.nitf").root().text("CollectionInfo/Classification"),
                     marking);
        }
    }

    static void anyNameStaysText() {
        const test::Scratch folder;
        Setup setup("image.spacing=1 image.width=8 image.height=8");
        setup.collection.circumstances.coreName = "Zürich <&>\f\n\xff";
        openSicdOutput(folder / "a.nitf", setup.subject)->commit(setup.focus());
        QCOMPARE(test::contentsOf(folder / "a.nitf").substr(39, 21), "SICD: Z?\?rich <&>?\?? ");
        QCOMPARE(sicd::SicdFile(folder / "a.nitf").root().text("CollectionInfo/CoreName"),
                 "Zürich <&> \n?");
    }

    static void refusesWhatItCannotDescribe() {
        const test::Scratch folder;
        const auto refusal = [&](const std::function<void(Setup&)>& change) {
            Setup setup("image.spacing=1 image.width=8 image.height=8");
            change(setup);
            return test::refusal([&] { openSicdOutput(folder / "a.nitf", setup.subject); });
        };
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.collection.frame = Frame::local; }), "local");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.collection.frame = Frame::moon; }), "Moon");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.settings.ground = std::make_shared<Level>(); }),
                           "terrain");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.subject.products = {}; }), "--products");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.settings.grid.y.count = 1; }), "2 x 2");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.settings.grid.x.step = 20; }), "too coarse");
        CW_VERIFY_CONTAINS(refusal([](Setup& s) { s.settings.pulses = {5, 1}; }), "moves");
        QCOMPARE(folder.entries(), 0);
    }

    static void aCancelledOrFailedFileLeavesNothing() {
        const test::Scratch folder;
        Setup setup("image.spacing=1 image.width=64 image.height=64");
        const Images images = setup.focus();
        {
            const auto output = openSicdOutput(folder / "a.nitf", setup.subject);
            const test::FileSizeLimit limit(10'000);
            CW_VERIFY_CONTAINS(test::refusal<std::runtime_error>([&] { output->commit(images); }),
                               "writing failed");
        }
        const std::stop_source stop;
        stop.request_stop();
        setup.context.stop = stop.get_token();
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 openSicdOutput(folder / "a.nitf", setup.subject)->commit(images));
        QCOMPARE(folder.entries(), 0);
    }
};

CW_TEST_SUITE(SicdOutputTest)
#include "sicd_output_test.moc"
