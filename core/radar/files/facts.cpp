#include "core/radar/files/facts.hpp"

#include "core/radar/fields.hpp"

namespace cw::radar {

std::vector<std::pair<const char*, const Field*>> fieldFacts() {
    const InputFields& f = fields().input;
    return {{"sample_rate", &f.rate},        {"prf", &f.prf},
            {"carrier", &f.carrier},         {"slope", &f.slope},
            {"first_range", &f.firstRange},  {"samples_per_pulse", &f.samples},
            {"pulses_per_burst", &f.pulses}, {"frame_period", &f.framePeriod},
            {"azimuths", &f.azimuths}};
}

std::vector<double> partsOf(std::span<const Complex> pulse) {
    std::vector<double> parts;
    for (const Complex sample : pulse) {
        parts.insert(parts.end(), {sample.real(), sample.imag()});
    }
    return parts;
}

Facts factsOf(const Sensor& sensor) {
    Facts facts{{"sample_rate", {sensor.sampleRate}},
                {"prf", sensor.prfs},
                {"carrier", {sensor.carrier}},
                {"slope", {sensor.slope}},
                {"first_range", {sensor.firstRange}},
                {"samples_per_pulse", {static_cast<double>(sensor.samples)}},
                {"pulses_per_burst", {static_cast<double>(sensor.pulses)}},
                {"frame_period", {sensor.framePeriod}},
                {waveformFact, partsOf(sensor.pulse)}};
    for (const double azimuth : sensor.beamAzimuths) {
        facts["azimuths"].push_back(azimuth / degree);
    }
    if (sensor.realSamples) {
        facts[realFact] = {1};
    }
    if (sensor.timeReversed) {
        facts[reversedFact] = {1};
    }
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

Scenario withFacts(Scenario scenario, const Facts& facts, const std::string& file) {
    const InputFields& f = fields().input;
    const auto isOpen = [given = scenario](const Field& field) {
        return given.value(field) == field.initial;
    };
    for (const auto& [name, field] : fieldFacts()) {
        const auto fact = facts.find(name);
        // A waveform takes the place of a slope, and other bursts make other frames.
        const bool overtaken = (field == &f.slope && !isOpen(f.waveform)) ||
                               (field == &f.framePeriod && !(isOpen(f.pulses) && isOpen(f.prf)));
        if (fact == facts.end() || !isOpen(*field) || overtaken) {
            continue;
        }
        const std::vector<double>& numbers = fact->second;
        const bool isList = field->type == FieldType::numbers || numbers.size() != 1;
        scenario.set(*field, isList ? Value(numbers) : Value(numbers.front()), 0,
                     file + " (its " + name + ")");
    }
    return scenario;
}

} // namespace cw::radar
