#include "core/signal/pulse_reader.hpp"

#include "core/scenario/units.hpp"
#include "core/signal/pulse_file.hpp"

#include <fmt/format.h>

#include <array>

namespace cw {
namespace {

/// The share of its energy that a pulse which fits has in its band. A built-in code has 90 %.
constexpr double fittingShare = 0.88;
/// With less in its band, too little is left of a pulse to call it the same one.
constexpr double leastShare = 0.4;

} // namespace

double readSampleRate(const Scenario& scenario, const BandFields& f) {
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

double allottedTime(const Waveform& waveform) {
    return std::holds_alternative<Playback>(waveform.modulation) ? waveform.duration()
                                                                 : waveform.longestDuration;
}

Playback PulseReader::playback() const {
    const PulseFields& f = *pulse_;
    const std::string& file = scenario_->word(f.waveformFile, item_);
    if (file.empty()) {
        scenario_->reject(f.waveformFile, "is empty; name a .csv, .npy or .sigmf-meta file", item_);
    }
    std::shared_ptr<const SampledPulse> pulse;
    try {
        pulse = readPulse(file);
    } catch (const InputError& error) {
        scenario_->reject(f.waveformFile, error.what(), item_);
    }
    if (!scenario_->isAuto(f.waveformRate, item_)) {
        return {pulse, scenario_->quantity(f.waveformRate, item_)};
    }
    const std::optional<double> stated = pulse->statedRate();
    if (!stated) {
        scenario_->reject(f.waveformRate,
                          fmt::format("needs a value such as \"120 MHz\", because {} does not give "
                                      "its sample rate",
                                      std::filesystem::path(file).filename().string()),
                          item_);
    }
    return {pulse, *stated};
}

Modulation PulseReader::modulation() const {
    // In the order of the field's choices, of which the last is a file.
    const std::array<Modulation, 8> builtIn{
        Sweep::up,        Sweep::down,       Sweep::nonlinear, CodeFamily::barker,
        CodeFamily::gold, CodeFamily::frank, CodeFamily::p4,   CodeFamily::zadoffChu};
    const auto choice = chosen<std::size_t>(*scenario_, pulse_->waveform, item_);
    return choice < builtIn.size() ? builtIn.at(choice) : playback();
}

/// Notes an imported pulse that its band cuts, and takes off the energy that is lost.
void PulseReader::fitToBand(const Waveform& waveform, std::string_view widening,
                            PulseEnergy& energy) const {
    const auto& [pulse, rate] = std::get<Playback>(waveform.modulation);
    const double width = waveform.bandwidth;
    const EnergySpread& spread = pulse->spread();
    const double share = spread.between(-width / 2 / rate, width / 2 / rate);
    if (share >= fittingShare) {
        return;
    }
    energy.misfit = fmt::format(
        "has {:.0f} % of its energy outside its band of ±{}, as it spans {} to {} when sampled at "
        "{}; {}raise radar.bandwidth, or check the sample rate",
        100 * (1 - share), formatFigure(width / 2, "Hz"),
        formatFigure(spread.quantile(0.01) * rate, "Hz"),
        formatFigure(spread.quantile(0.99) * rate, "Hz"), formatFigure(rate, "Hz"), widening);
    if (share < leastShare) {
        scenario_->reject(pulse_->waveformFile, energy.misfit, item_);
    }
    energy.joules *= share / fittingShare;
}

PulseEnergy PulseReader::energy(const Waveform& waveform, double mostSamples,
                                std::string_view widening) const {
    const double longest = mostSamples / readSampleRate(*scenario_, *band_);
    if (allottedTime(waveform) > longest) {
        rejectLength(waveform, fmt::format("takes more than {} samples; keep it below {}",
                                           mostSamples, formatFigure(longest, "s")));
    }
    if (waveform.duration() == 0) {
        scenario_->reject(pulse_->waveform,
                          fmt::format("has no code as short as {} at {} a chip; lengthen the pulse "
                                      "or widen the band",
                                      scenario_->text(band_->pulseLength),
                                      formatFigure(waveform.chipLength(), "s")),
                          item_);
    }
    PulseEnergy energy{scenario_->quantity(pulse_->power, item_) * waveform.meanPower() *
                       waveform.duration()};
    if (std::holds_alternative<Playback>(waveform.modulation)) {
        fitToBand(waveform, widening, energy);
    }
    return energy;
}

void PulseReader::checkInterval(const Waveform& waveform, double interval) const {
    if (allottedTime(waveform) > interval) {
        rejectLength(waveform, fmt::format("is longer than the {} between pulses; shorten it or "
                                           "lower the pulse rate",
                                           formatFigure(interval, "s")));
    }
}

void PulseReader::rejectLength(const Waveform& waveform, const std::string& problem) const {
    if (const auto* played = std::get_if<Playback>(&waveform.modulation)) {
        scenario_->reject(pulse_->waveformFile,
                          fmt::format("lasts {} when sampled at {}, and so {}",
                                      formatFigure(waveform.duration(), "s"),
                                      formatFigure(played->rate, "Hz"), problem),
                          item_);
    }
    scenario_->reject(band_->pulseLength, problem);
}

} // namespace cw
