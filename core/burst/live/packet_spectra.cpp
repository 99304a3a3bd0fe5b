#include "core/burst/live/packet_spectra.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/model/sky_settings.hpp"
#include "core/burst/model/telescope.hpp"
#include "core/burst/rsp/protocol.hpp"
#include "core/burst/rsp/resolution.hpp"
#include "core/burst/rsp/simulated_packets.hpp"

namespace cw::burst {
namespace {

using stream::Origin;

std::optional<rsp::PacketIndex> headsOfFiles(const Scenario& scenario) {
    const stream::Fields& f = fields().stream;
    if (stream::originOf(scenario, f) != Origin::files) {
        return std::nullopt;
    }
    if (scenario.paths(f.files).empty()) {
        scenario.reject(f.files, "names no file; give packets of RSP_CEP, raw or as pcap");
    }
    return rsp::indexPackets(scenario.paths(f.files), rsp::Reach::head);
}

} // namespace

class PacketSetup::State {
public:
    explicit State(const Scenario& scenario) : State(scenario, headsOfFiles(scenario)) {}

    rsp::ChosenBeamlets chosen;
    rsp::Resolution resolution;
    std::shared_ptr<const stream::Protocol> protocol;
    Sky sky;
    SourceInfo info;

private:
    State(const Scenario& scenario, const std::optional<rsp::PacketIndex>& files)
        : chosen(rsp::chooseBeamlets(scenario, files ? &*files : nullptr)),
          resolution(rsp::chooseResolution(
              scenario, chosen, files && files->isWhole ? files->end() - files->first() : 0)),
          protocol(
              rsp::makeProtocol(chosen.format, resolution.samplesPerBlock(), chosen.idleLanes)),
          sky(skyOf(scenario)) {
        info.band = rsp::bandOf(chosen, resolution);
        info.layout = {SampleType::float32, info.band.channels()};
        info.observation = chosen.observation;
        info.warnings = chosen.warnings;
        info.samples = blocksOf(scenario, files) * resolution.spectra;
        double beamlets = 0;
        for (const rsp::Subband& subband : chosen.subbands) {
            beamlets += static_cast<double>(subband.beamlets.size());
        }
        info.secondsPerSample = beamlets * resolution.hop() * (1.5e-9 + resolution.fine * 3e-11);
        const Origin origin = stream::originOf(scenario, fields().stream);
        if (origin == Origin::simulation || origin == Origin::loopback) {
            if (info.observation.target.empty()) {
                info.observation.target = "Simulation";
            }
            // For its refusals. What is cut off depends on how much the run takes.
            checkSky(scenario, sky, info);
        }
    }

    /// 0 where the end is not known.
    [[nodiscard]] std::int64_t blocksOf(const Scenario& scenario,
                                        const std::optional<rsp::PacketIndex>& files) const {
        const stream::Fields& f = fields().stream;
        const std::int64_t samples = resolution.samplesPerBlock();
        const bool isShort = files && files->isWhole;
        const std::int64_t held =
            isShort ? divideUp(files->end(), samples) - files->first() / samples : 0;
        if (!scenario.isAuto(f.duration)) {
            const std::int64_t wanted = std::llround(
                std::ceil(scenario.quantity(f.duration) / protocol->layout().blockSeconds));
            return isShort ? std::min(wanted, held) : wanted;
        }
        if (stream::originOf(scenario, f) == Origin::simulation) {
            // More than years, so that a pulse without end is refused by its own field.
            constexpr double most = 0x1p40;
            return std::llround(
                std::ceil(std::min(samplesToHold(sky, info.band), most) / resolution.spectra));
        }
        return held;
    }
};

PacketSetup::PacketSetup(const Scenario& scenario) : state_(std::make_unique<State>(scenario)) {}

PacketSetup::~PacketSetup() = default;

std::shared_ptr<const stream::Protocol> PacketSetup::protocol() const {
    return state_->protocol;
}

const SourceInfo& PacketSetup::info() const {
    return state_->info;
}

int PacketSetup::spectraPerBlock() const {
    return state_->resolution.spectra;
}

int PacketSetup::fineChannels() const {
    return state_->resolution.fine;
}

double PacketSetup::timeOf(std::int64_t blockNumber) const {
    const rsp::Resolution& resolution = state_->resolution;
    return (static_cast<double>(blockNumber * resolution.samplesPerBlock()) +
            resolution.hop() / 2.0) /
           state_->chosen.format.rate();
}

std::unique_ptr<BlockSpectrometer> PacketSetup::spectrometer(Backend& backend) const {
    return rsp::makeBlockSpectrometer(state_->chosen, state_->resolution, backend);
}

stream::PacketSources PacketSetup::simulate() const {
    return rsp::simulatePackets(state_->sky, state_->chosen, state_->resolution,
                                state_->info.samples / state_->resolution.spectra);
}

std::shared_ptr<const stream::Protocol> protocolOfFiles(const std::vector<std::string>& files) {
    const rsp::StreamFormat format = rsp::indexPackets(files, rsp::Reach::head).format;
    return rsp::makeProtocol(format, static_cast<int>(rsp::commonSamples(format)));
}

} // namespace cw::burst
