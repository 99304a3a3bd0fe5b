#include "core/io/hdf5.hpp"
#include "core/run/catalog.hpp"
#include "core/sar/kind.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::runSar;
using test::smallSar;

namespace {

std::shared_ptr<const Raster> view(const RunResult& result, const std::string& title) {
    const auto found = std::ranges::find(result.views, title, &LazyRaster::title);
    if (found == result.views.end()) {
        throw std::runtime_error("no view is called " + title);
    }
    return found->make(test::sarContext());
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private slots:
    static void rawEchoesAreThoseOfTheExport() {
        const test::Scratch folder;
        RunContext context = test::sarContext();
        context.datasets = {folder / "cube.h5"};
        const RunResult simulated = sar::kind().run(
            smallSar("satellite=3 radar.pulses=32 effects.thermal_noise=true export.domain=time "
                     "scene.point.rcs=1e5"),
            context);
        const hdf5::File file = hdf5::File::open(folder / "cube.h5");
        const hdf5::Dataset echoes = file.dataset("/cube/echoes");
        std::vector<Complex> last(32 * echoes.shape()[2]);
        echoes.read({{2, 0, 0}, {1, 32, echoes.shape()[2]}}, last);
        const RunResult recorded =
            runSar(test::with(openAsData({folder / "cube.h5"}), "image.width=8 image.height=8"));
        for (const RunResult* result : {&simulated, &recorded}) {
            CW_VERIFY_BELOW(
                test::relativeError(view(*result, "Raw echoes, receiver 3")->values(), last), 2e-5);
        }
    }

    static void aPairOnDemandEqualsTheKeptOne() {
        const Scenario scenario = smallSar(
            "satellite=3 radar.pulses=64 effects.thermal_noise=true image.range_window=hann");
        const RunResult kept = runSar(test::with(scenario, "image.keep_pairs=true"));
        const Raster& expected = *kept.rasters.at(1 + 2 * 3 + 1);
        const auto made = view(runSar(scenario), expected.info().title);
        CW_VERIFY_BELOW(test::relativeError(made->values(), expected.values()), 1e-3);
        QVERIFY(std::ranges::count(kept.views, expected.info().title, &LazyRaster::title) == 0);
    }

    static void aMoverLiesAtItsDelayAndDoppler() {
        const RunResult result = runSar(
            smallSar("scene.point.x=150 scene.point.velocity_x=1 scene.point.rcs=4 "
                     "radar.pulses=128 radar.sample_rate=800MHz image.width=8 image.height=8"));
        const double sine = std::sin(test::figure(result.report, "incidence") * degree);
        const auto compressed = view(result, "Compressed pulses, transmitter 1 to receiver 1");
        CW_COMPARE_NEAR(test::findPeak(*compressed).x, 2 * 150 * sine / speedOfLight, 1e-9);
        CW_COMPARE_NEAR(compressed->peak(), 2, 0.02);
        const auto spectrum = view(result, "Doppler spectrum, transmitter 1 to receiver 1");
        CW_COMPARE_NEAR(test::findPeak(*spectrum).y, -2 * sine * 9.6e9 / speedOfLight, 2);
        QVERIFY(spectrum->peak() > 1.2 && spectrum->peak() < 2.01);
    }
};

CW_TEST_SUITE(ViewsTest)
#include "views_test.moc"
