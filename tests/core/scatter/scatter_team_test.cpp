#include "core/io/csv.hpp"
#include "tests/core/scatter/rcs/rcs_runs.hpp"
#include "tests/support/field_profiles.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/thread_team.hpp"

using namespace cw;
using namespace cw::test;

namespace {

/// Levels in decibels become amplitudes, so that the rounding of nulls does not count.
std::vector<Complex> amplitudesIn(const std::filesystem::path& file, const std::string& column) {
    const CsvTable table(file);
    std::vector<Complex> values;
    for (const double value : table.numbers(table.column({column}))) {
        values.emplace_back(column.ends_with("dbsm") ? std::pow(10, value / 20) : value);
    }
    return values;
}

void compareWithOneProcess(const Scenario& scenario, const std::vector<std::string>& products,
                           const std::string& column) {
    const Scratch scratch;
    RunContext context = contextFor(backends().back());
    context.products = products;
    if (!column.empty()) {
        context.datasets = {scratch / "alone.csv"};
    }
    const RunResult alone = scatter::kind().run(scenario, context);
    context.datasets.assign(context.datasets.size(), scratch / "team.csv");
    const RunResult team = runAsTeam(scenario, context, 3);

    if (!column.empty()) {
        CW_VERIFY_BELOW(relativeError(amplitudesIn(scratch / "team.csv", column),
                                      amplitudesIn(scratch / "alone.csv", column)),
                        1e-4);
    }
    QCOMPARE(team.rasters.size(), alone.rasters.size());
    for (std::size_t i = 0; i < alone.rasters.size(); ++i) {
        CW_VERIFY_BELOW(relativeError(team.rasters[i]->values(), alone.rasters[i]->values()), 1e-4);
    }
    QCOMPARE(team.views.size(), alone.views.size());
    for (const Figure& figure : alone.report.figures) {
        if (figure.key == "currents" || figure.key == "peak_rcs" || figure.key == "median_field") {
            const auto own = std::ranges::find(team.report.figures, figure.key, &Figure::key);
            CW_COMPARE_NEAR(own->value, figure.value, 1e-3);
        }
    }
}

} // namespace

class ScatterTeamTest : public QObject {
    Q_OBJECT

private slots:
    static void sharesDirections_data() {
        QTest::addColumn<QString>("settings");
        for (const char* settings :
             {"", "aspect.phi_stop=-7", "band.bandwidth=1GHz rays.split=true",
              "aspect.theta=80 aspect.theta_stop=82 aspect.theta_step=1",
              "bistatic.mode=fixed-transmitter", "bistatic.mode=fixed-angle bistatic.angle=40",
              "bistatic.mode=fixed-angle bistatic.angle=130"}) {
            QTest::newRow(settings) << settings;
        }
    }

    static void sharesDirections() {
        QFETCH(const QString, settings);
        compareWithOneProcess(
            rcsStudy("body.shape=cylinder body.radius=0.04 body.height=0.2 body.roll=20 "
                     "rays.edges=true aspect.phi_start=-7 aspect.phi_stop=21 aspect.phi_step=1 " +
                     settings.toStdString()),
            {}, "hh_dbsm");
    }

    static void sharesSourcesAndFrequencies() {
        const Scenario corner = fieldProfile(
            "body.shape=dihedral body.width=5 body.height=6 source=2 plane.columns=23 "
            "plane.rows=19 field.frequencies=0.25GHz,0.3GHz field.sources=apart rays.split=true");
        compareWithOneProcess(corner, {}, "total_z_re");
        compareWithOneProcess(corner, {"scattered"}, "bounce_2_z_im");
        compareWithOneProcess(with(corner, "field.frequencies=0.3GHz field.sources=summed"), {},
                              "total_z_re");
    }

    static void sharesBandsOfRows() {
        compareWithOneProcess(fieldProfile("body=0 plane.columns=1031 plane.rows=1049"), {"total"},
                              "");
    }
};

CW_TEST_SUITE(ScatterTeamTest)
#include "scatter_team_test.moc"
