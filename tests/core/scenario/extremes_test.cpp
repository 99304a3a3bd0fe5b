#include "core/run/catalog.hpp"
#include "tests/support/memory_cap.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;

namespace {

using Place = std::pair<const Field*, std::size_t>;

/// The numbers that have an effect, each with an item of its list.
std::vector<Place> numbersOf(const Scenario& scenario) {
    std::vector<Place> places;
    for (const Section& section : scenario.schema().sections) {
        for (const Field* field : section.fields) {
            if ((field->type == FieldType::integer || field->type == FieldType::quantity) &&
                scenario.items(section.key) > 0 && scenario.applies(*field)) {
                places.emplace_back(field, scenario.items(section.key) - 1);
            }
        }
    }
    return places;
}

Value extremeOf(const Field& field, bool high) {
    const double end = high ? field.maximum : field.minimum;
    if (field.type == FieldType::integer) {
        return static_cast<std::int64_t>(std::clamp(end, -9e18, 9e18));
    }
    return std::clamp(end, -1e300, 1e300);
}

} // namespace

class ExtremesTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { test::capMemory(); }

    static void aCheckAcceptsOrRefusesAnyValuesInRange_data() {
        QTest::addColumn<QString>("example");
        for (const char* name : {"dsar", "radar", "fmcw", "burst", "coherent", "cylinder", "lunar",
                                 "isar", "field-profile", "secondary-radar", "wavefront"}) {
            QTest::newRow(name) << "example:" + QString(name);
        }
    }

    static void aCheckAcceptsOrRefusesAnyValuesInRange() {
        QFETCH(const QString, example);
        const Scenario base = openInputs({example.toStdString()});
        const std::vector<Place> places = numbersOf(base);
        const int rounds = std::max(25, qEnvironmentVariableIntValue("CHIRPWRIGHT_MUTATIONS"));
        std::mt19937 random(1);
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            Scenario scenario = base;
            std::string changes;
            for (auto count = 1 + random() % 2; count > 0; --count) {
                const auto [field, item] = places[random() % places.size()];
                scenario.set(*field, extremeOf(*field, random() % 2 == 0), item);
                changes += field->key + '=' + scenario.text(*field, item) + "; ";
            }
            const std::array schemas{&scenario.schema()};
            QVERIFY2(fromToml(toToml(scenario), schemas, "again") == scenario, changes.c_str());
            if (qEnvironmentVariableIsSet("CHIRPWRIGHT_MUTATIONS")) {
                qInfo("%s", changes.c_str());
            }
            try {
                kindOf(scenario).check(scenario, {});
                ++accepted;
            } catch (const InputError& refusal) {
                QVERIFY2(*refusal.what() != 0, changes.c_str());
            } catch (const std::exception& failure) {
                QFAIL((changes + failure.what()).c_str());
            }
        }
        QVERIFY(accepted > 0);
    }
};

CW_TEST_SUITE(ExtremesTest)
#include "extremes_test.moc"
