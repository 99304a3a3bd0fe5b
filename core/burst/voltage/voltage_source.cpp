#include "core/burst/voltage/voltage_source.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/files/observation.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/files/stored_file.hpp"
#include "core/burst/model/simulation.hpp"
#include "core/burst/relabelled.hpp"
#include "core/burst/rsp/description.hpp"
#include "core/burst/rsp/packet_voltages.hpp"
#include "core/burst/rsp/station_plan.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/burst/voltage/simulated_voltages.hpp"
#include "core/burst/voltage/spectrometer.hpp"
#include "core/io/file_type.hpp"
#include "core/io/sigmf.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

namespace fs = std::filesystem;

SpectrometerSettings settingsOf(const Scenario& scenario) {
    const VoltageFields& f = fields().voltage;
    const auto countOr0 = [&](const Field& field) {
        return scenario.isAuto(field) ? 0 : static_cast<int>(scenario.integer(field));
    };
    return {scenario.quantity(f.dm), countOr0(f.channels), countOr0(f.average)};
}

/// A setting that had no effect would pass for one that had.
void rejectUnless(bool applies, const Scenario& scenario, const Field& field,
                  const std::string& problem) {
    if (!applies && scenario.value(field) != field.initial) {
        scenario.reject(field, problem);
    }
}

bool hasHeader(const fs::path& file) {
    return !isRecording(file) && (isDada(file) || isGuppi(file));
}

VoltageFile openHeaded(const fs::path& path, const std::string& order) {
    VoltageFile file = isDada(path) ? openDada(path, order) : openGuppi(path);
    requireWithin(SampleFile(path), "a start in MJD", file.observation.startMjd.value_or(0), 0,
                  1e6);
    file.observation.target = printable(file.observation.target);
    file.observation.telescope = printable(file.observation.telescope);
    return file;
}

VoltageFile openFile(const fs::path& path, const Scenario& scenario) {
    const VoltageFields& f = fields().voltage;
    const SampleFile whole(path);
    if (whole.bytes() == 0) {
        whole.refuse("is empty; write or copy it again");
    }
    const bool dada = isDada(path);
    const bool headed = dada || isGuppi(path);
    const bool raw = !headed && typeOf(path) == FileType::raw;
    const bool streams = raw || isSigmfFile(path);
    const std::string idle = "is for files that do not give it, and this one does; leave it out";
    rejectUnless(raw, scenario, f.format, idle);
    rejectUnless(raw, scenario, f.polarizations, idle);
    rejectUnless(streams, scenario, f.coarseChannels, idle);
    rejectUnless(streams || dada, scenario, f.order, idle);
    VoltageFile file =
        headed ? openHeaded(path, scenario.word(f.order)) : openSampleArray(path, scenario);
    if (!scenario.isAuto(f.rate)) {
        file.rate = scenario.quantity(f.rate);
    }
    if (!scenario.isAuto(f.frequency)) {
        file.frequency = scenario.quantity(f.frequency);
    }
    if (scenario.word(f.sideband) != "auto") {
        file.lowerSideband = scenario.word(f.sideband) == "lower";
    }
    if (!file.rate) {
        scenario.reject(f.rate, "is missing, and the file does not give it; add one, as in --set "
                                "voltage.rate=2.4MHz");
    }
    if (!file.frequency) {
        scenario.reject(f.frequency, "is missing, and the file does not give it; add one, as in "
                                     "--set voltage.frequency=1420MHz");
    }
    requireWithin(whole, "a sample rate in Hz", file.rate, 1, 1e12);
    requireWithin(whole, "a frequency in Hz", file.frequency, 0, 1e13);
    return file;
}

VoltageFile openFiles(const Scenario& scenario) {
    std::vector<std::string> paths = scenario.paths(fields().inputFiles);
    // The shell's `name.*` gives both files of a SigMF pair.
    if (paths.size() == 2 && isSigmfFile(paths[0]) &&
        filesWrittenAs(paths[0]) == filesWrittenAs(paths[1])) {
        paths.pop_back();
    }
    std::vector<VoltageFile> files;
    for (const std::string& path : paths) {
        if (paths.size() > 1 && !hasHeader(path)) {
            throw InputError(path + ": is neither PSRDADA nor GUPPI raw, and other voltages cannot "
                                    "be joined; search one file at a time");
        }
        files.push_back(openFile(path, scenario));
    }
    return joinVoltageFiles(std::move(files));
}

std::shared_ptr<const Voltages> openPackets(const Scenario& scenario) {
    const VoltageFields& f = fields().voltage;
    for (const Field* field : {&f.rate, &f.frequency, &f.sideband, &f.format, &f.coarseChannels,
                               &f.polarizations, &f.order}) {
        rejectUnless(false, scenario, *field,
                     "is not for packets, which [rsp] describes; leave it out");
    }
    const std::vector<std::string>& paths = scenario.paths(fields().inputFiles);
    // What is missing from the scenario is told before a long file has been read through.
    const rsp::PacketIndex heads = rsp::indexPackets(paths, rsp::Reach::head);
    rsp::zoneOf(scenario, rsp::stationPlanOf(scenario, &heads).format.station, &heads);
    rsp::PacketIndex index = rsp::indexPackets(paths, rsp::Reach::whole);
    const rsp::ChosenBeamlets chosen = rsp::chooseBeamlets(scenario, &index);
    return rsp::packetVoltages(paths, std::move(index), chosen);
}

SpectrometerPlan planForFiles(const VoltageInfo& voltages, const Scenario& scenario) {
    try {
        return planSpectrometer(voltages, settingsOf(scenario));
    } catch (const InputError& error) {
        throw InputError(scenario.paths(fields().inputFiles).front() + ": " + error.what());
    }
}

} // namespace

bool namesPackets(const Scenario& scenario) {
    const std::vector<std::string>& paths = scenario.paths(fields().inputFiles);
    return !paths.empty() && !isRecording(paths.front()) && rsp::isPacketFile(paths.front());
}

bool isTelescopeVoltages(const fs::path& file) {
    return hasHeader(file) || (!isRecording(file) && rsp::isPacketFile(file));
}

bool namesVoltages(const Scenario& scenario) {
    const std::vector<std::string>& paths = scenario.paths(fields().inputFiles);
    if (paths.empty()) {
        return false;
    }
    const FileType type = typeOf(paths.front());
    return type == FileType::sigmf || type == FileType::npy || isTelescopeVoltages(paths.front()) ||
           !formatOfExtension(paths.front()).empty() ||
           scenario.word(fields().voltage.format) != "auto";
}

std::shared_ptr<const Source> openVoltageRecording(const Scenario& scenario) {
    const InputFields& f = fields().input;
    rejectUnless(false, scenario, f.coherentDm, "is for spectra; for voltages give voltage.dm");
    rejectUnless(false, scenario, f.flipBand, "is for spectra; for voltages give voltage.sideband");
    rejectUnless(false, scenario, f.isSigned, "is for spectra; leave it out");
    rejectUnless(false, scenario, f.polarization, "is for spectra; voltages give Stokes I");
    const std::shared_ptr<const Voltages> voltages =
        namesPackets(scenario) ? openPackets(scenario) : storedVoltages(openFiles(scenario));
    const std::shared_ptr<const Source> whole =
        makeSpectrometer(voltages, planForFiles(voltages->info(), scenario));
    SourceInfo part = whole->info();
    choosePart(scenario, part);
    return std::make_shared<Relabelled>(whole, std::move(part));
}

std::shared_ptr<const Source> openVoltageSimulation(const Scenario& scenario,
                                                    const Simulation& simulation) {
    rejectUnless(false, scenario, fields().telescope.coherentDm,
                 "is for spectra; for voltages give voltage.dm");
    const Band& coarse = simulation.band;
    const double duration = static_cast<double>(simulation.samples) * coarse.sampleTime;
    VoltageInfo info{.frequencies = coarse.frequencies,
                     .rate = coarse.channelWidth,
                     .polarizations = 2,
                     .samples =
                         std::llround(std::clamp(duration * coarse.channelWidth, 1.0, 0x1p52)),
                     .observation = simulation.observation};
    if (!simulation.interference.empty()) {
        info.warnings.emplace_back("Simulated voltages leave out the interference.");
    }
    const SpectrometerPlan plan = planSpectrometer(info, settingsOf(scenario));
    return makeSpectrometer(simulateVoltages(info, simulation.sky, plan.band.frequencies.front()),
                            plan);
}

void warnOfIdleVoltageFields(const Scenario& scenario, std::vector<std::string>& warnings) {
    const RspFields& rsp = fields().rsp;
    for (const Field* field :
         {&rsp.parset, &rsp.beam, &rsp.subbands, &rsp.zone, &rsp.station, &rsp.mirrored}) {
        if (scenario.value(*field) != field->initial && !namesPackets(scenario)) {
            warnings.push_back(field->key + " has no effect, since the data are not packets.");
        }
    }
    const VoltageFields& f = fields().voltage;
    if (scenario.applies(f.simulate) ? scenario.flag(f.simulate) : namesVoltages(scenario)) {
        return;
    }
    for (const Field* field : {&f.dm, &f.channels, &f.average}) {
        if (scenario.value(*field) != field->initial) {
            warnings.push_back(field->key + " has no effect, since the data are not voltages.");
        }
    }
}

std::optional<Description> describeVoltages(const fs::path& file) {
    if (!isTelescopeVoltages(file)) {
        return std::nullopt;
    }
    if (!hasHeader(file)) {
        return rsp::describePackets(file);
    }
    const VoltageFile stored = joinVoltageFiles({openHeaded(file, "auto")});
    const double rate = stored.rate.value_or(0);
    const std::int64_t samples = stored.blocks.back().first + stored.blocks.back().count;
    const int bits = stored.layout.packedBits;
    Description lines{{"Format", stored.format + " voltages"},
                      {"Samples", fmt::format("{} at {}", samples, formatFigure(rate, "Hz"))},
                      {"Duration", formatFigure(static_cast<double>(samples) / rate, "s")},
                      {"Values", bits > 0 ? fmt::format("complex, {}-bit", bits)
                                          : inWords(stored.blocks.front().file.format())},
                      {"Polarizations", std::to_string(stored.layout.polarizations)},
                      {"Coarse channels", std::to_string(stored.layout.channels)},
                      {"Bandwidth", fmt::format("{}, {} sideband",
                                                formatFigure(stored.bandwidth.value_or(0), "Hz"),
                                                stored.lowerSideband ? "lower" : "upper")}};
    if (stored.frequency) {
        lines.emplace_back("Frequency", fmt::format("{:.10g} MHz", *stored.frequency / 1e6));
    }
    describeObservation(stored.observation, lines);
    for (const std::string& warning : stored.warnings) {
        lines.emplace_back("Warning", warning);
    }
    return lines;
}

} // namespace cw::burst
