#include "tests/fuzz/targets.hpp"
#include "tests/support/memory_cap.hpp"
#include "tests/support/suite.hpp"

#include <array>
#include <random>

using namespace cw::test;

namespace {

/// Puts an extreme in place of the next number that is written as text.
void replaceNumber(std::string& input, std::size_t place, std::mt19937& random) {
    constexpr std::array extremes{
        "0",     "-1",  "2147483647", "4294967296", "1e-300",
        "1e300", "nan", "inf",        "99999999",   "9223372036854775807"};
    if (const std::size_t first = input.find_first_of("0123456789", place);
        first != std::string::npos) {
        input.replace(first, input.find_first_not_of("0123456789.", first) - first,
                      extremes.at(random() % extremes.size()));
    }
}

std::string mutated(std::string input, std::mt19937& random) {
    for (auto edits = 1 + random() % 3; edits > 0 && !input.empty(); --edits) {
        // Headers come first, and decide the most.
        const std::size_t place =
            random() % std::min<std::size_t>(input.size(), random() % 2 == 0 ? 512 : SIZE_MAX);
        const std::size_t length = 1 + random() % 8;
        switch (random() % 8) {
        case 0:
            input.resize(place);
            break;
        case 1:
            input.erase(place, length);
            break;
        case 2:
            input.insert(place, input.substr(random() % input.size(), 8 * length));
            break;
        case 3:
            input.replace(place, length, length, random() % 2 == 0 ? '\0' : '\xff');
            break;
        case 4:
            input[place] = static_cast<char>(random());
            break;
        case 5:
            replaceNumber(input, place, random);
            break;
        default:
            input[place] = static_cast<char>(input[place] ^ 1 << random() % 8);
        }
    }
    return input;
}

} // namespace

class MutationTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { capMemory(); }

    static void parsersKeepTheirContracts_data() {
        QTest::addColumn<FuzzTarget>("target");
        for (const FuzzTarget& target : fuzzTargets()) {
            QTest::newRow(target.name.c_str()) << target;
        }
    }

    static void parsersKeepTheirContracts() {
        QFETCH(const FuzzTarget, target);
        for (const std::string& seed : target.seeds) {
            QVERIFY(target.feed(bytesOf(seed)));
        }
        const int rounds = std::max(1000, qEnvironmentVariableIntValue("CHIRPWRIGHT_MUTATIONS"));
        std::mt19937 random(1);
        int ofUse = 0;
        for (int round = 0; round < rounds; ++round) {
            const std::string input = mutated(target.seeds[random() % target.seeds.size()], random);
            try {
                ofUse += target.feed(bytesOf(input)) ? 1 : 0;
            } catch (const std::exception& failure) {
                QFAIL(QByteArray(failure.what()) + ": " + QByteArray::fromStdString(input).toHex());
            }
        }
        // Otherwise the mutations would reach only one side of the parser.
        QVERIFY(ofUse > 0 && ofUse < rounds);
    }
};

CW_TEST_SUITE(MutationTest)
#include "mutation_test.moc"
