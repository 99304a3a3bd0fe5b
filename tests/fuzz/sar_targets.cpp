#include "tests/fuzz/targets.hpp"

#include "core/base/error.hpp"
#include "core/geometry/ephemeris.hpp"
#include "core/geometry/tle.hpp"
#include "core/io/csv.hpp"
#include "core/signal/pulse_table.hpp"
#include "tests/support/orbits.hpp"

#include <sstream>

namespace cw::test {
namespace {

/// For a parser that may refuse its text.
FuzzTarget textTarget(const char* name, void (*parse)(const std::string&), const Strings& seeds) {
    const auto feed = [parse](Bytes bytes) {
        try {
            parse(textOf(bytes));
        } catch (const InputError& refusal) {
            require(*refusal.what() != '\0', "a refusal says why");
            return false;
        }
        return true;
    };
    return {name, feed, seeds};
}

void fly(const Ephemeris& orbit) {
    for (const Instant time : {orbit.epoch(), orbit.last()}) {
        const Motion motion = orbit.path(time)(0);
        require(std::isfinite(length(motion.position) + length(motion.velocity)) &&
                    !orbit.format(time).empty(),
                "an orbit is finite where it is known");
    }
}

/// Few mutations would get past the checksums.
std::string withChecksums(const std::string& text) {
    std::istringstream lines(text);
    std::string mended;
    for (std::string line; std::getline(lines, line); mended += line + '\n') {
        if (line.size() == 69) {
            int sum = 0;
            for (const char c : line.substr(0, 68)) {
                sum += c >= '0' && c <= '9' ? c - '0' : static_cast<int>(c == '-');
            }
            line.back() = static_cast<char>('0' + sum % 10);
        }
    }
    return mended;
}

void parseElementSets(const std::string& text) {
    const TleFile file(withChecksums(text), "a.tle");
    fly(Ephemeris(file.find(std::to_string(file.sets().front().number))));
}

void parseStateVectors(const std::string& text) {
    fly(Ephemeris(std::make_shared<const StateVectors>(CsvTable(text, "a.csv"), "a.csv"),
                  OrbitFrame::earthFixed, "a.csv"));
}

void parsePulse(const std::string& text) {
    const CsvTable table(text, "a.csv");
    const StoredPulse pulse = pulseOfTable(table);
    require(!pulse.samples.empty() && pulse.samples.size() <= text.size(),
            "a pulse has the samples of its table");
    require(!pulse.rate || (*pulse.rate > 0 && std::isfinite(*pulse.rate)), "a rate is positive");
}

std::string datedStates() {
    std::string text = "UTC;X (m);Y (m);Z (m);vx;vy;vz\n";
    for (const int second : {10, 20, 30}) {
        const Motion m = sampleOrbit()(second);
        text += fmt::format("2024-03-01T12:00:{}Z;{:.3f};{:.3f};{:.3f};{:.3f};{:.3f};{:.3f}\n",
                            second, m.position.x, m.position.y, m.position.z, m.velocity.x,
                            m.velocity.y, m.velocity.z);
    }
    return text;
}

std::vector<FuzzTarget> sarTargets() {
    const std::string sets = sampleTle;
    return {textTarget("element-sets", parseElementSets, {sets.substr(0, 148), sets.substr(148)}),
            textTarget("state-vectors", parseStateVectors,
                       {"time,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 8, 10), datedStates()}),
            textTarget("pulse-table", parsePulse,
                       {"Time (us),I,Q\n0,1,0\n0.01,0,1\n0.02,-1,0\n", "1+2j\n0.5\n(3-1j)\n",
                        "0 1 0\n1e-8 0 1\n2e-8 -1 0\n3e-8 0 -1\n", "1,-1,1,1\n"})};
}

const bool added = addFuzzTargets(sarTargets);

} // namespace
} // namespace cw::test
