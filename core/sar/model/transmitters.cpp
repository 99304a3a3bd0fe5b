#include "core/sar/model/transmitters.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/scenario/units.hpp"
#include "core/signal/pulse_file.hpp"

#include <fmt/format.h>

#include <array>

namespace cw::sar {
namespace {

/// The share of its energy that a pulse which fits has in its band. A built-in code has 90 %.
constexpr double fittingShare = 0.88;
/// With less in its band, too little is left of a pulse to call it the same one.
constexpr double leastShare = 0.4;

Playback readPlayback(const Scenario& scenario, std::size_t row) {
    const SatelliteFields& f = fields().satellite;
    const std::string& file = scenario.word(f.waveformFile, row);
    if (file.empty()) {
        scenario.reject(f.waveformFile, "is empty; name a .csv, .npy or .sigmf-meta file", row);
    }
    std::shared_ptr<const SampledPulse> pulse;
    try {
        pulse = readPulse(file);
    } catch (const InputError& error) {
        scenario.reject(f.waveformFile, error.what(), row);
    }
    if (!scenario.isAuto(f.waveformRate, row)) {
        return {pulse, scenario.quantity(f.waveformRate, row)};
    }
    const std::optional<double> stated = pulse->statedRate();
    if (!stated) {
        scenario.reject(f.waveformRate,
                        fmt::format("needs a value such as \"120 MHz\", because {} does not give "
                                    "its sample rate",
                                    std::filesystem::path(file).filename().string()),
                        row);
    }
    return {pulse, *stated};
}

Modulation readModulation(const Scenario& scenario, std::size_t row) {
    // In the order of the field's choices, of which the last is a file.
    const std::array<Modulation, 8> builtIn{
        Sweep::up,        Sweep::down,       Sweep::nonlinear, CodeFamily::barker,
        CodeFamily::gold, CodeFamily::frank, CodeFamily::p4,   CodeFamily::zadoffChu};
    const auto choice = chosen<std::size_t>(scenario, fields().satellite.waveform, row);
    return choice < builtIn.size() ? builtIn.at(choice) : readPlayback(scenario, row);
}

/// Warns of an imported pulse that its band cuts, and takes off the energy that is lost.
void fitToBand(const Scenario& scenario, Transmitter& transmitter, const Playback& playback) {
    const double width = transmitter.waveform.bandwidth;
    const EnergySpread& spread = playback.pulse->spread();
    const double share = spread.between(-width / 2 / playback.rate, width / 2 / playback.rate);
    if (share >= fittingShare) {
        return;
    }
    const bool isPart = width < scenario.quantity(fields().radar.bandwidth);
    const std::string problem = fmt::format(
        "has {:.0f} % of its energy outside its band of ±{}, as it spans {} to {} when sampled at "
        "{}; {}raise radar.bandwidth, or check the sample rate",
        100 * (1 - share), formatFigure(width / 2, "Hz"),
        formatFigure(spread.quantile(0.01) * playback.rate, "Hz"),
        formatFigure(spread.quantile(0.99) * playback.rate, "Hz"),
        formatFigure(playback.rate, "Hz"), isPart ? "set radar.bands to shared, " : "");
    if (share < leastShare) {
        scenario.reject(fields().satellite.waveformFile, problem, transmitter.satellite);
    }
    transmitter.warning =
        fmt::format("The pulse of satellite {} {}.", transmitter.satellite + 1, problem);
    transmitter.energy *= share / fittingShare;
}

Transmitter readTransmitter(const Scenario& scenario, std::size_t row, const Waveform& waveform) {
    const Fields& f = fields();
    Transmitter transmitter{row, waveform};
    const double longest = f.radar.frequencies.maximum / readSampleRate(scenario);
    if (transmitter.allottedTime() > longest) {
        transmitter.rejectLength(
            scenario, fmt::format("takes more than {} samples; keep it below {}",
                                  f.radar.frequencies.maximum, formatFigure(longest, "s")));
    }
    if (waveform.duration() == 0) {
        scenario.reject(f.satellite.waveform,
                        fmt::format("has no code as short as {} at {} a chip; lengthen the pulse "
                                    "or widen the band",
                                    scenario.text(f.radar.pulseLength),
                                    formatFigure(waveform.chipLength(), "s")),
                        row);
    }
    transmitter.energy =
        scenario.quantity(f.satellite.power, row) * waveform.meanPower() * waveform.duration();
    if (const auto* playback = std::get_if<Playback>(&waveform.modulation)) {
        fitToBand(scenario, transmitter, *playback);
    }
    return transmitter;
}

} // namespace

double Transmitter::allottedTime() const {
    return std::holds_alternative<Playback>(waveform.modulation) ? waveform.duration()
                                                                 : waveform.longestDuration;
}

void Transmitter::rejectLength(const Scenario& scenario, const std::string& problem) const {
    if (const auto* playback = std::get_if<Playback>(&waveform.modulation)) {
        scenario.reject(fields().satellite.waveformFile,
                        fmt::format("lasts {} when sampled at {}, and so {}",
                                    formatFigure(waveform.duration(), "s"),
                                    formatFigure(playback->rate, "Hz"), problem),
                        satellite);
    }
    scenario.reject(fields().radar.pulseLength, problem);
}

double readSampleRate(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const bool automatic = scenario.isAuto(f.sampleRate);
    const double rate =
        automatic ? 1.2 * scenario.quantity(f.bandwidth) : scenario.quantity(f.sampleRate);
    if (rate < scenario.quantity(f.bandwidth)) {
        scenario.reject(f.sampleRate, fmt::format("must be auto or at least the bandwidth of {}",
                                                  scenario.text(f.bandwidth)));
    }
    if (rate >= 2 * scenario.quantity(f.carrier)) {
        scenario.reject(automatic ? f.bandwidth : f.sampleRate,
                        fmt::format("reaches below 0 Hz around a carrier of {}; lower it or raise "
                                    "the carrier",
                                    scenario.text(f.carrier)));
    }
    return rate;
}

std::vector<Transmitter> readTransmitters(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const std::vector<std::size_t> rows = transmittingSatellites(scenario);
    const std::size_t bands = scenario.word(f.bands) == "split" ? rows.size() : 1;
    const double total = scenario.quantity(f.bandwidth);
    const double width = total / static_cast<double>(bands);
    const Axis centers{scenario.quantity(f.carrier) - (total - width) / 2, width, bands};
    std::vector<Transmitter> transmitters;
    for (const std::size_t row : rows) {
        const std::size_t n = transmitters.size();
        transmitters.push_back(
            readTransmitter(scenario, row,
                            {readModulation(scenario, row), centers.at(n % bands), width,
                             scenario.quantity(f.pulseLength), n}));
    }
    return transmitters;
}

} // namespace cw::sar
