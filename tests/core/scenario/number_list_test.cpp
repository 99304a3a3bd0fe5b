#include "core/scenario/scenario.hpp"
#include "core/scenario/section_builder.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using cw::test::refusal;

namespace {

using Numbers = std::vector<double>;

struct Map {
    Map() {
        schema.kind = "map";
        SectionBuilder section(schema, "line", "Line", {});
        section.numbers(path, "path", "Path", Unit::metre, 2, {}, {-1e4, 1e4}, "Path.");
        section.numbers(gains, "gains", "Gains", Unit::none, 1, {1}, {0, 9}, "Gains.");
    }

    [[nodiscard]] Scenario read(const std::string& toml) const {
        return fromToml(toml, std::array{&schema}, "a.toml");
    }
    [[nodiscard]] Numbers pathIn(const std::string& value) const {
        return read("kind = 'map'\n[line]\npath = " + value).numbers(path);
    }

    Field path, gains;
    Schema schema;
};

} // namespace

class NumberListTest : public QObject {
    Q_OBJECT

private slots:
    static void readsEverySpelling() {
        const Map map;
        const Numbers expected{0, -2.5, 1000, 4};
        for (const char* value :
             {"[[0, -2.5], [1e3, 4]]", "[0, -2.5, 1000, 4]",
              "[\r\n [0, '-250 cm'], # start\r\n ['1 km', 4],\r\n]", "'0, -2.5; 1 km, 4'"}) {
            QCOMPARE(map.pathIn(value), expected);
        }
        for (const std::string text : {"0,-2.5,1km,4", "[[0,-2.5],[1000,4]]",
                                       "\"[0, −2.5], [1000, 4]\"", "0,-2.5;1000,4;"}) {
            Scenario scenario(map.schema);
            applyAssignment(scenario, "line.path=" + text);
            QCOMPARE(scenario.numbers(map.path), expected);
        }
    }

    static void readsRangesOfWholeNumbers() {
        const Map map;
        const auto gains = [&](const std::string& value) {
            return map.read("kind = 'map'\n[line]\ngains = " + value).numbers(map.gains);
        };
        QCOMPARE(gains("'0-2, 5, 7 : 8, 1e-3'"), (Numbers{0, 1, 2, 5, 7, 8, 1e-3}));
        QCOMPARE(gains("['3-3', 1]"), (Numbers{3, 1}));
        CW_VERIFY_CONTAINS(refusal([&] { gains("'5-2'"); }), "the lower first");
        CW_VERIFY_CONTAINS(refusal([&] { gains("'0-9223372036854775807'"); }), "is too long");
    }

    static void survivesBeingSavedAndRetyped() {
        const Map map;
        for (const Numbers& path : {Numbers{}, Numbers{1, 2}, Numbers{0.1, 1 / 3.0, -1e-9, 1e4}}) {
            Scenario scenario(map.schema);
            scenario.set(map.path, path);
            scenario.set(map.gains, Numbers{1, 0.5, 3});
            QVERIFY(map.read(toToml(scenario)) == scenario);
            scenario.setText(map.path, scenario.text(map.path));
            QCOMPARE(scenario.numbers(map.path), path);
        }
    }

    static void saysWhatIsWrong() {
        const Map map;
        const auto problem = [&](const std::string& value) {
            return refusal([&] { return map.pathIn(value); });
        };
        CW_VERIFY_CONTAINS(problem("[1, 2, 3]"), "a.toml:3: line.path: cannot be a list of 3");
        CW_VERIFY_CONTAINS(problem("[[1, 2, 3], [4]]"), "is not 2 long");
        CW_VERIFY_CONTAINS(problem("[[1, 2, 3, 4]]"), "is not 2 long");
        CW_VERIFY_CONTAINS(problem("'1,5, 2,5; 3, 4'"), "decimals with a point");
        CW_VERIFY_CONTAINS(problem("['1,5', '2,5']"), "not one number");
        CW_VERIFY_CONTAINS(problem("[true, 1]"), "not one number");
        CW_VERIFY_CONTAINS(problem("[nan, 1]"), "not a finite number");
        CW_VERIFY_CONTAINS(problem("[1, 2e4]"), "cannot be 20 km");
        CW_VERIFY_CONTAINS(problem("['1 s', 2]"), "is a time");
        CW_VERIFY_CONTAINS(problem("'[1, 2'"), "bracket");
        CW_VERIFY_CONTAINS(problem("5"), "write a list");
    }

    static void hasALimit() {
        const Map map;
        std::string rows;
        for (std::size_t i = 0; i < mostNumbers / 2; ++i) {
            rows += "[1,2],";
        }
        QCOMPARE(map.pathIn("[" + rows + "]").size(), mostNumbers);
        CW_VERIFY_CONTAINS(refusal([&] { return map.pathIn("[" + rows + "[1,2]]"); }),
                           "up to 32768 rows");
    }
};

CW_TEST_SUITE(NumberListTest)
#include "number_list_test.moc"
