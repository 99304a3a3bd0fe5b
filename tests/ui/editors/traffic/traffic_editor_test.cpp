#include "core/io/csv.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/editors/traffic/plan_view.hpp"
#include "ui/editors/traffic/traffic_editor.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/listing_table.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLabel>

#include <random>

using namespace cw;
using namespace cw::test;
using namespace cw::transponder;

namespace {

Aircraft flight(std::uint64_t key, std::string callsign, double east, double north) {
    return {.key = key,
            .icao = 0x4d2000 + key,
            .callsign = std::move(callsign),
            .altitude = 10'668,
            .speed = 231.5,
            .track = 90,
            .trail = {{0, east - 5e3, north}, {1, east, north}}};
}

HeardReply squawk(double time, std::uint16_t code, std::optional<std::uint64_t> key) {
    const auto trace = std::make_shared<const Trace>(Trace{0, 2e6, std::vector<float>(50, -20)});
    return {{{.time = time, .mode = Mode::ac, .code = code, .trace = trace}, Standing::stray}, key};
}

Traffic three() {
    return {.time = 2,
            .aircraft = {flight(1, "KLM1023", 30e3, 40e3), flight(2, "AMC421", -50e3, 0),
                         flight(3, "<b>", 0, -20e3)},
            .replies = {squawk(0.1, 01001, 1), squawk(0.2, 02002, 2), squawk(0.3, 01003, 1),
                        squawk(0.4, 07000, {})}};
}

struct Bench {
    Bench() {
        editor.resize(1100, 640);
        activate(editor);
    }

    void show(Traffic traffic, bool afresh = false) {
        editor.setTraffic(std::make_shared<const Traffic>(std::move(traffic)), afresh);
        plan.repaint();
    }

    void click(QPointF place) const {
        QTest::mouseClick(&plan, Qt::LeftButton, {}, plan.viewport().toPixel(place).toPoint());
    }

    static void clickLine(const QTableView& table, int line) {
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          {5, table.rowViewportPosition(line) + 3});
    }

    static QString cell(const QTableView& table, int line, int column) {
        return table.model()->index(line, column).data().toString();
    }

    [[nodiscard]] QString marked() const {
        return cell(aircraft, aircraft.currentIndex().row(), 0);
    }

    Folder folder;
    ui::Document document{folder.study()};
    ui::TrafficEditor editor{document};
    ui::PlanView& plan = *editor.findChild<ui::PlanView*>();
    ui::ListingTable& aircraft = *editor.findChild<ui::ListingTable*>("traffic.aircraft");
    ui::ListingTable& replies = *editor.findChild<ui::ListingTable*>("traffic.replies");
    ui::PlotView& pulses = *editor.findChild<ui::PlotView*>("traffic.pulses");
    QLabel& fields = *editor.findChild<QLabel*>("traffic.fields");
};

} // namespace

class TrafficEditorTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void northIsUpAndTheTableIsInTheUnitsOfAviation() {
        Bench bench;
        bench.show(three());
        const QPointF offset =
            bench.plan.viewport().toPixel({30e3, 40e3}) - QRectF(bench.plan.rect()).center();
        QVERIFY(offset.x() > 0);
        QCOMPARE(offset.y() / offset.x(), -4.0 / 3);
        QStringList cells;
        for (int column = 0; column < 8; ++column) {
            cells << Bench::cell(bench.aircraft, 0, column);
        }
        QCOMPARE(cells.join('|'), "KLM1023|4D2001||35000|450|90|50.0|37");
        QCOMPARE(ui::motionText(three().aircraft[0]), "FL350 450 kt");
    }

    static void planTableAndRepliesShareOneChoice() {
        Bench bench;
        bench.show(three());
        QCOMPARE(bench.replies.listing().rows.size(), 4U);
        bench.click({30e3, 40e3});
        QCOMPARE(bench.marked(), "KLM1023");
        QCOMPARE(bench.replies.listing().rows.size(), 2U);
        QCOMPARE(bench.pulses.plot().title, "Pulses of *1003;");
        Bench::clickLine(bench.replies, 1);
        QCOMPARE(bench.pulses.plot().title, "Pulses of *1001;");
        QVERIFY(bench.fields.text().contains("1001"));

        Bench::clickLine(bench.aircraft, 1);
        QCOMPARE(bench.plan.scene().chosen, 2U);
        QCOMPARE(bench.pulses.plot().title, "Pulses of *2002;");
        bench.plan.repaint();
        QTest::mouseClick(&bench.plan, Qt::LeftButton, {},
                          bench.plan.labels().at(3).box.center().toPoint());
        QCOMPARE(bench.marked(), "<b>");
        bench.click({45e3, -30e3});
        QVERIFY(!bench.aircraft.marked());
        QCOMPARE(bench.replies.listing().rows.size(), 4U);
    }

    static void choicesOutlastUpdatesSortingAndANewRun() {
        Bench bench;
        bench.show(three());
        bench.click({30e3, 40e3});
        Bench::clickLine(bench.replies, 1);
        QTest::mouseClick(bench.aircraft.horizontalHeader()->viewport(), Qt::LeftButton, {},
                          {20, 5});
        QCOMPARE(Bench::cell(bench.aircraft, 1, 0), "AMC421");
        Traffic later = three();
        later.aircraft.insert(later.aircraft.begin(), flight(9, "BAW9", 1e3, 1e3));
        later.replies.push_back(squawk(0.5, 01005, 1));
        bench.show(later);
        QCOMPARE(bench.marked(), "KLM1023");
        QCOMPARE(bench.replies.currentIndex().row(), 2);
        later.replies.erase(later.replies.begin());
        bench.show(later);
        QCOMPARE(bench.pulses.plot().title, "Pulses of *1001;");

        Traffic again = three();
        std::swap(again.aircraft[0].key, again.aircraft[1].key);
        bench.show({}, true);
        bench.show(again);
        QCOMPARE(bench.marked(), "KLM1023");
        QCOMPARE(bench.plan.scene().chosen, 2U);
    }

    static void holdingKeepsThePictureUntilItIsLetGo() {
        Bench bench;
        bench.show(three());
        bench.editor.findChild<QAction*>("play")->trigger();
        bench.show({.time = 3});
        QCOMPARE(bench.aircraft.listing().rows.size(), 3U);
        bench.editor.findChild<QAction*>("play")->trigger();
        QCOMPARE(bench.aircraft.listing().rows.size(), 0U);
    }

    static void zoomAndPanFollowThePointerAndOutlastUpdates() {
        Bench bench;
        bench.show(three());
        const QPointF aim(30e3, 40e3);
        const QPointF pixel = bench.plan.viewport().toPixel(aim);
        const double fitted = bench.plan.viewport().scale;
        turnWheel(bench.plan, pixel, 5);
        QVERIFY(QLineF(bench.plan.viewport().toPixel(aim), pixel).length() < 1e-6);
        dragAcross(bench.plan, {100, 100}, {60, 130});
        Traffic wider = three();
        wider.aircraft.push_back(flight(4, "FAR", 300e3, 0));
        bench.show(wider);
        QVERIFY(QLineF(bench.plan.viewport().toPixel(aim), pixel + QPointF(-40, 30)).length() <
                1e-6);
        QCOMPARE(bench.plan.viewport().scale, fitted * std::pow(1.25, 5));
        bench.plan.fit();
        QVERIFY(bench.plan.viewport().area.contains(bench.plan.viewport().toPixel({300e3, 0})));
    }

    static void labelsCoverNeitherEachOtherNorAnyAircraftAndHoldStill() {
        Bench bench;
        std::mt19937 random(1);
        std::normal_distribution<double> place(0, 60e3);
        Traffic crowd;
        for (std::uint64_t key = 1; key <= 400; ++key) {
            crowd.aircraft.push_back(
                flight(key, "DLH" + std::to_string(key), place(random), place(random)));
        }
        bench.show(crowd);
        const ui::PlanLabels labels = bench.plan.labels();
        QVERIFY(labels.size() > 30);
        for (const auto& [key, label] : labels) {
            for (const auto& [other, rival] : labels) {
                QVERIFY(key == other || !label.box.intersects(rival.box));
            }
            for (const ui::Plan::Blip& blip : bench.plan.scene().plan->blips) {
                QVERIFY(!label.box.contains(bench.plan.viewport().toPixel(blip.place)));
            }
        }
        bench.show(crowd);
        for (const auto& [key, label] : labels) {
            QCOMPARE(bench.plan.labels().at(key).box, label.box);
        }
    }

    static void aStrayLiesWhereItsDelayAndTheAntennaPutIt() {
        // A quarter turn and 250 periods on, and 3 us + 2 x 15 km / c after an interrogation.
        Traffic traffic = three();
        traffic.interrogator = Interrogator{};
        traffic.replies = {squawk(1 + 103.069e-6, 07000, {})};
        traffic.aircraft[0].range = traffic.aircraft[1].range = 50e3;
        traffic.aircraft[0].sendsAdsb = true;
        const ui::Plan plan(std::make_shared<const Traffic>(traffic));
        QVERIFY(QLineF(plan.strays.at(0).place, {15e3, 0}).length() < 5);
        QVERIFY(!plan.blips[0].isRadarOnly && plan.blips[1].isRadarOnly);
    }

    static void theTrailsAreItsNumbers() {
        Bench bench;
        bench.show(three());
        bench.plan.drawing()->writeNumbers(bench.folder.pathOf("trails.csv"));
        const CsvTable table(bench.folder.pathOf("trails.csv"));
        QCOMPARE(table.rows(), 6U);
        QCOMPARE(table.text(3, 0), "AMC421");
        QCOMPARE(table.number(3, table.column({"east_m"})), -50e3);
    }
};

CW_TEST_SUITE(TrafficEditorTest)
#include "traffic_editor_test.moc"
