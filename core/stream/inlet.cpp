#include "core/stream/inlet.hpp"

#include "core/scenario/keys.hpp"
#include "core/stream/transport/dpdk.hpp"
#include "core/stream/transport/packet_files.hpp"
#include "core/stream/transport/sender.hpp"
#include "core/stream/transport/udp.hpp"

#include <fmt/format.h>

namespace cw::stream {
namespace {

std::vector<Endpoint> endpointsOf(const Scenario& scenario, const Field& listen) {
    try {
        return parseEndpoints(scenario.word(listen));
    } catch (const InputError& failure) {
        scenario.reject(listen, failure.what());
    }
}

std::vector<std::shared_ptr<PacketFile>>
openFiles(const Scenario& scenario, const Fields& f,
          const std::shared_ptr<const Protocol>& protocol) {
    checkInlet(scenario, f);
    std::vector<std::shared_ptr<PacketFile>> files;
    for (const std::string& file : scenario.paths(f.files)) {
        files.push_back(openPacketFile(file, protocol));
    }
    return files;
}

PacketSources simulated(const Scenario& scenario, const Fields& f, const Simulate& simulate) {
    Impairment impairment{scenario.quantity(f.loss), scenario.quantity(f.reorder)};
    if (const Field* seed = findField(scenario.schema(), "seed")) {
        impairment.seed = static_cast<std::uint64_t>(scenario.integer(*seed));
    }
    return scenario.applies(f.loss) ? impaired(simulate(), impairment) : simulate();
}

} // namespace

void checkInlet(const Scenario& scenario, const Fields& f) {
    const Origin origin = originOf(scenario, f);
    if (scenario.applies(f.listen)) {
        std::ignore = endpointsOf(scenario, f.listen);
    }
    if (origin == Origin::dpdk && scenario.word(f.dpdk).empty()) {
        scenario.reject(f.dpdk, "is empty; name a card by its PCI address, or a virtual device");
    }
    if (origin == Origin::files && scenario.paths(f.files).empty()) {
        scenario.reject(f.files, "is empty; name a capture, or choose another stream.source");
    }
}

PacketSources packetsOf(const Scenario& scenario, const Fields& f,
                        const std::shared_ptr<const Protocol>& protocol, const Simulate& simulate) {
    if (originOf(scenario, f) != Origin::files) {
        return simulated(scenario, f, simulate);
    }
    const auto files = openFiles(scenario, f, protocol);
    return {files.begin(), files.end()};
}

Inlet::Inlet(const Scenario& scenario, const Fields& f,
             const std::shared_ptr<const Protocol>& protocol, const Simulate& simulate)
    : origin_(originOf(scenario, f)), name_("the simulation") {
    checkInlet(scenario, f);
    if (isOpenToOthers()) {
        name_ = "stream.listen " + scenario.word(f.listen);
        endpoints_ = endpointsOf(scenario, f.listen);
    }
    switch (origin_) {
    case Origin::loopback:
        toSend_ = simulated(scenario, f, simulate);
        endpoints_.resize(toSend_.size());
        listen("lo", protocol->layout());
        break;
    case Origin::udp:
        listen(scenario.word(f.interface), protocol->layout());
        break;
    case Origin::dpdk:
        sources_ = {openDpdk(scenario.word(f.dpdk), endpoints_)};
        break;
    case Origin::files:
        files_ = openFiles(scenario, f, protocol);
        sources_.assign(files_.begin(), files_.end());
        name_ = scenario.paths(f.files).front();
        break;
    default:
        sources_ = simulated(scenario, f, simulate);
    }
}

void Inlet::listen(const std::string& interface, const Layout& layout) {
    const std::size_t longest = std::ranges::max(layout.lanes, {}, &Lane::packetBytes).packetBytes;
    for (Endpoint& endpoint : endpoints_) {
        Listener listener = listenOn(endpoint, interface, longest);
        endpoint = listener.bound;
        sources_.push_back(std::move(listener.packets));
    }
}

std::uint16_t Inlet::portOf(std::size_t source) const {
    constexpr std::size_t usualPort = 4346;
    return isOpenToOthers() ? endpoints_[source].port
                            : static_cast<std::uint16_t>(usualPort + source);
}

bool Inlet::isOpenToOthers() const {
    return origin_ == Origin::udp || origin_ == Origin::dpdk;
}

void Inlet::start() {
    if (origin_ != Origin::loopback) {
        return;
    }
    sender_ = std::async(std::launch::async, [this] {
        try {
            send(toSend_, endpoints_, "lo", {}, stop_.get_token());
        } catch (...) {
            isSpent_ = true;
            throw;
        }
        isSpent_ = true;
    });
}

std::optional<double> Inlet::shareRead() const {
    if (files_.empty()) {
        return std::nullopt;
    }
    double sum = 0;
    for (const std::shared_ptr<PacketFile>& file : files_) {
        sum += file->shareRead();
    }
    return sum / static_cast<double>(files_.size());
}

void Inlet::close(Report& report) {
    stop_.request_stop();
    if (sender_.valid()) {
        sender_.get();
    }
    for (const std::shared_ptr<PacketSource>& source : sources_) {
        for (const std::string& warning : source->warnings()) {
            if (std::ranges::count(report.warnings, warning) == 0) {
                report.warnings.push_back(warning);
            }
        }
    }
}

std::string Inlet::whySilent() const {
    if (origin_ == Origin::udp && endpoints_.front().address == Endpoint().address) {
        return "no packet came; for a sender on another machine, name this one's address, as in "
               "192.0.2.7:4346";
    }
    return isOpenToOthers() ? "no packet came; check the sender's address and ports"
                            : "gave no packet";
}

} // namespace cw::stream
