#include "tests/fuzz/targets.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw::test;

namespace {

std::string mutated(std::string input, std::mt19937& random) {
    for (auto edits = 1 + random() % 3; edits > 0 && !input.empty(); --edits) {
        const std::size_t place = random() % input.size();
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
    static void parsersKeepTheirContracts() {
        constexpr int rounds = 3000;
        std::mt19937 random(1);
        for (const FuzzTarget& target : fuzzTargets()) {
            for (const std::string& seed : target.seeds) {
                QVERIFY2(target.feed(bytesOf(seed)), target.name.c_str());
            }
            int ofUse = 0;
            for (int round = 0; round < rounds; ++round) {
                const std::string input =
                    mutated(target.seeds[random() % target.seeds.size()], random);
                try {
                    ofUse += target.feed(bytesOf(input)) ? 1 : 0;
                } catch (const std::exception& failure) {
                    QFAIL(QByteArray::fromStdString(target.name + ": " + failure.what() + ": ") +
                          QByteArray::fromStdString(input).toHex());
                }
            }
            // Otherwise the mutations would reach only one side of the parser.
            QVERIFY2(ofUse > 0 && ofUse < rounds, target.name.c_str());
        }
    }
};

CW_TEST_SUITE(MutationTest)
#include "mutation_test.moc"
