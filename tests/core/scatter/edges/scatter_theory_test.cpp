// The whole solver, with its defaults, against closed forms and series. Each test prints its
// figure for docs/scatter/validation.md.

#include "core/scatter/mesh/shapes.hpp"
#include "tests/core/scatter/engine/sheets.hpp"

using namespace cw;
using namespace cw::scatter;
using namespace cw::test;

namespace {

using Exact = std::complex<double>;

constexpr double frequency = 10e9;
constexpr double wavelength = speedOfLight / frequency;
constexpr double k = twoPi / wavelength;

Scattering echoOf(World world, const std::shared_ptr<Backend>& backend, Aspect aspect = {},
                  const Tracing& tracing = {}) {
    return Solver(std::make_shared<const World>(std::move(world)), tracing, backend)
        .monostatic(std::array{aspect}, {frequency, 0, 1})
        .total(0);
}

double excess(Complex echo, double crossSection) {
    return toDecibels(powerOf(echo) / crossSection);
}

void checkPeak(const char* name, const Mesh& mesh, double crossSection, Aspect aspect = {}) {
    for (const auto& backend : backends()) {
        const Scattering echo = echoOf(worldOf(mesh), backend, aspect);
        qInfo("%s: VV %+.2f, HH %+.2f dB", name, excess(echo.vv, crossSection),
              excess(echo.hh, crossSection));
        CW_COMPARE_NEAR(excess(echo.vv, crossSection), 0, 0.3);
        CW_COMPARE_NEAR(excess(echo.hh, crossSection), 0, 0.3);
    }
}

/// A conducting sphere's monostatic cross-section, from the Riccati-Hankel functions x h(x).
double mie(double x) {
    Exact before = std::polar(1.0, -x);
    Exact now = Exact(0, 1) * before;
    Exact sum = 0;
    for (int n = 1; n < x + 4 * std::cbrt(x) + 10; ++n) {
        before = std::exchange(now, (2 * n - 1) / x * now - before);
        const Exact slope = before - n / x * now;
        sum += (n % 2 == 0 ? 1.0 : -1.0) * (2 * n + 1) / (now * slope);
    }
    return pi * std::norm(sum) / (k * k);
}

/// A long conducting cylinder from the side, with E along its axis and across it.
std::array<double, 2> cylinderSeries(double x, double height) {
    const auto hankel = [x](int n) {
        return Exact(std::cyl_bessel_j(n, x), -std::cyl_neumann(n, x));
    };
    std::array<Exact, 2> sums{};
    for (int n = 0; n < x + 15; ++n) {
        const double weight = (n == 0 ? 1 : 2) * (n % 2 == 0 ? 1 : -1);
        const Exact slope = n / x * hankel(n) - hankel(n + 1);
        sums[0] += weight * hankel(n).real() / hankel(n);
        sums[1] += weight * slope.real() / slope;
    }
    const double scale = 4 * height * height / pi;
    return {scale * std::norm(sums[0]), scale * std::norm(sums[1])};
}

double flat(double area) {
    return 4 * pi * area * area / (wavelength * wavelength);
}

} // namespace

class ScatterTheoryTest : public QObject {
    Q_OBJECT

private slots:
    static void reachesThePeakOfAPlate() { checkPeak("plate", plate(0.3, 0.2), flat(0.06)); }

    static void reachesThePeakOfADihedral() {
        checkPeak("dihedral", dihedral(0.3, 0.3), flat(std::numbers::sqrt2 * 0.09));
    }

    static void reachesThePeaksOfTrihedrals() {
        checkPeak("trihedral", trihedral(0.3), flat(0.09 / std::numbers::sqrt3));
        checkPeak("square trihedral", squareTrihedral(0.3), flat(0.09 * std::numbers::sqrt3));
    }

    /// The formula is the triple bounce's. All three rims face the boresight, and their echo turns
    /// once against it as the seam grows by sqrt(3) / 2 wavelengths.
    static void ripplesAboutTheTrihedralsPeak() {
        for (const auto& backend : backends()) {
            std::vector<double> errors;
            for (int step = 0; step < 8; ++step) {
                const double seam = 0.5 + std::numbers::sqrt3 / 16 * wavelength * step;
                errors.push_back(excess(echoOf(worldOf(trihedral(seam)), backend).hh,
                                        flat(seam * seam / std::numbers::sqrt3)));
            }
            const auto [low, high] = std::ranges::minmax(errors);
            qInfo("trihedrals of 17 wavelengths: %+.2f to %+.2f dB", low, high);
            CW_COMPARE_NEAR((low + high) / 2, 0, 0.3);
            // Keller's coefficients, averaged over the rims, are 1 / (2 cos) of the grazing angle.
            const double rims = 3 * std::sqrt(2 / pi) * 0.5 / (2 * std::sqrt(2.0 / 3));
            const double ripple =
                2 * toDecibels(1 + rims / std::sqrt(flat(0.25 / std::numbers::sqrt3)));
            CW_COMPARE_NEAR((high - low) / 2, ripple, 0.08);
        }
    }

    static void followsMiesSeries() {
        CW_COMPARE_NEAR(mie(1) * k * k / pi, 3.638, 0.002);
        for (const double ka : {30.0, 30.4, 30.8, 31.2, 31.6, 45.0, 100.0}) {
            const std::string name = "sphere of ka " + QString::number(ka).toStdString();
            checkPeak(name.c_str(), sphere(ka / k, frequency), mie(ka), {1.1, ka});
        }
    }

    static void turnsThePolarisationInARolledDihedral() {
        const double peak = flat(std::numbers::sqrt2 * 0.09);
        for (const auto& backend : backends()) {
            const Scattering echo =
                echoOf(worldOf(dihedral(0.3, 0.3), {.roll = 45 * degree}), backend);
            qInfo("rolled dihedral: VH %+.2f, VV %+.1f dB", excess(echo.vh, peak),
                  excess(echo.vv, peak));
            CW_COMPARE_NEAR(excess(echo.vh, peak), 0, 0.3);
            CW_VERIFY_BELOW(excess(echo.vh - echo.hv, peak), -60);
            CW_VERIFY_BELOW(std::max(excess(echo.vv, peak), excess(echo.hh, peak)), -25);
        }
    }

    static void seesAKnifeEdgeOnlyAlongItself() {
        const double edge = 0.6 * 0.6 / pi;
        for (const auto& backend : backends()) {
            const Scattering echo = echoOf(worldOf(plate(0.6, 0.6)), backend, {pi / 2, pi / 2});
            qInfo("plate edge-on: VV %+.2f dB", excess(echo.vv, edge));
            CW_COMPARE_NEAR(excess(echo.vv, edge), 0, 0.5);
            CW_VERIFY_BELOW(excess(echo.hh, edge), -40);
        }
    }

    static void bringsThinCylindersCloserToTheirSeries() {
        for (const auto& backend : backends()) {
            std::array<double, 2> errors{};
            for (const double ka : {0.15, 0.3, 0.6, 1.2, 2.5, 5.0, 10.0}) {
                const World world = worldOf(cylinder(ka / k, 0.6, frequency));
                const auto [along, across] = cylinderSeries(ka, 0.6);
                for (const bool hasEdges : {false, true}) {
                    const Scattering echo = echoOf(world, backend, {}, {.hasEdges = hasEdges});
                    qInfo("cylinder of ka %g, edges %d: VV %+.1f, HH %+.1f dB", ka,
                          hasEdges ? 1 : 0, excess(echo.vv, along), excess(echo.hh, across));
                    errors[hasEdges ? 1 : 0] +=
                        std::abs(excess(echo.vv, along)) + std::abs(excess(echo.hh, across));
                }
            }
            CW_VERIFY_BELOW(errors[1], 0.6 * errors[0]);
        }
    }

    static void inducesTheSameCurvesCurrentsAsItEchoes() {
        const auto world =
            std::make_shared<const World>(worldOf(cylinder(0.5 / k, 0.3, frequency)));
        const Aspect aspect{88 * degree, 0.3};
        for (const auto& backend : backends()) {
            Solver solver(world, {}, backend);
            const Scattering echo =
                solver.monostatic(std::array{aspect}, {frequency, 0, 1}).total(0);
            for (const auto& [axis, expected] :
                 {std::pair{aspect.vertical(), echo.vv}, {aspect.horizontal(), echo.hh}}) {
                Exact sum = 0;
                const auto add = [&, e = axis](const Currents& currents, double /*done*/) {
                    for (const Current& current : currents.surface) {
                        const auto& [x, y, z] = current.electric;
                        const Vec3 place = currents.origin + widened(current.position);
                        sum += (e.x * Exact(x) + e.y * Exact(y) + e.z * Exact(z)) *
                               std::polar(1.0, k * dot(aspect.outward(), place));
                    }
                };
                solver.currents({false, aspect.outward(), axis}, frequency, {}, add);
                // The rims, which are left out here, give a few per cent.
                CW_VERIFY_BELOW(
                    std::abs(Exact(0, -k / std::sqrt(4 * pi)) * sum / Exact(expected) - 1.0), 0.1);
            }
        }
    }
};

CW_TEST_SUITE(ScatterTheoryTest)
#include "scatter_theory_test.moc"
