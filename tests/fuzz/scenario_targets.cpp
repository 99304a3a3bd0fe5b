#include "core/run/catalog.hpp"
#include "core/sweep/plan.hpp"
#include "tests/fuzz/targets.hpp"

namespace cw::test {
namespace {

std::vector<const Schema*> schemas() {
    std::vector<const Schema*> all;
    std::ranges::transform(kinds(), std::back_inserter(all), &Kind::schema);
    return all;
}

/// Whether `make` gives a scenario, which must then read as it is written.
bool givesScenario(Bytes typed, const std::function<Scenario()>& make) {
    std::optional<Scenario> scenario;
    try {
        scenario = make();
    } catch (const InputError&) {
        return false;
    }
    const std::string text = toToml(*scenario);
    const std::string again = toToml(fromToml(text, schemas(), "again"));
    // A file's name may be any bytes, and TOML holds only Unicode.
    const auto isAscii = [](std::byte byte) { return byte < std::byte{128}; };
    require(again == text || !std::ranges::all_of(typed, isAscii), "a scenario reads as written");
    return true;
}

const Scenario& pointScenario() {
    static const Scenario scenario = openInputs({"example:point"});
    return scenario;
}

bool feedToml(Bytes bytes) {
    return givesScenario({}, [&] { return fromToml(textOf(bytes), schemas(), "input"); });
}

bool feedAssignment(Bytes bytes) {
    return givesScenario(bytes, [&] {
        Scenario scenario = pointScenario();
        applyAssignment(scenario, textOf(bytes));
        return scenario;
    });
}

bool feedSweep(Bytes bytes) {
    const std::string text = textOf(bytes);
    const std::size_t equals = std::min(text.find('='), text.size());
    const sweep::Request::Entry entry{text.substr(0, equals),
                                      text.substr(std::min(equals + 1, text.size()))};
    const auto lastOf = [&](sweep::Request request) {
        request.limit = 100;
        return givesScenario(bytes, [&] {
            const sweep::Plan plan(pointScenario(), request);
            return plan.scenario(plan.size() - 1);
        });
    };
    const bool varies = lastOf({{entry}});
    return lastOf({{}, {entry}, 2}) || varies;
}

std::vector<FuzzTarget> scenarioTargets() {
    Strings texts;
    for (const Example& example : examples()) {
        texts.emplace_back(example.toml);
    }
    return {{"scenario", feedToml, texts},
            {"assignment",
             feedAssignment,
             {"radar.carrier=5.4 GHz", "satellite=3", "scene.point.2.rcs=-10dBsm",
              "scene.stroke.1.path=[0,0],[50 m,2e1]", "input.files=[\"a,b.mat\"]",
              "scene.picture=caf\xc3\xa9.png"}},
            {"sweep",
             feedSweep,
             {"radar.carrier=9GHz:10GHz:x5", "radar.pulses=64:1024:log5", "satellite=1:3",
              "scene.point.1.rcs=0dBsm:30dBsm:10dB", "image.range_window=none,hann"}}};
}

const bool added = addFuzzTargets(scenarioTargets);

} // namespace
} // namespace cw::test
