#include "core/stream/fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::stream {

Condition Fields::streamed() const {
    return {&source, {"simulation", "loopback", "udp", "dpdk", "files"}};
}

void declare(Fields& f, Schema& schema, Origin initial, const char* ports) {
    SectionBuilder s(schema, "stream", "Packets", {});
    s.choice(f.source, "source", "Source",
             {"simulation", "loopback", "udp", "dpdk", "files", "none"},
             "Where packets come from. Loopback sends the simulation to this program's own "
             "sockets, in real time.");
    f.source.initial = f.source.choices[static_cast<std::size_t>(initial)];
    if (initial != Origin::none) {
        f.source.choices.pop_back();
    }
    const Condition network{&f.source, {"udp", "dpdk"}};
    const Condition simulated{&f.source, {"simulation", "loopback"}};
    s.add(f.listen, "listen", "Listen on", FieldType::text, ports,
          "PORT, FIRST-LAST or either after ADDRESS:, with commas between several. Without an "
          "address, only this machine can send. A multicast address joins that group.")
        .when = network;
    s.add(f.interface, "interface", "Interface", FieldType::text, "lo",
          "The network interface on which multicast groups are joined.")
        .when = {&f.source, {"udp"}};
    s.add(f.dpdk, "dpdk", "DPDK device", FieldType::text, "",
          "A PCI address, or a virtual device such as net_pcap0,iface=eth1.")
        .when = {&f.source, {"dpdk"}};
    s.add(f.files, "files", "Files", FieldType::paths, std::vector<std::string>(),
          "Captures as pcap or pcapng, or packets back to back.")
        .when = {&f.source, {"files"}};
    s.quantity(f.loss, "loss", "Share lost", Unit::none, 0, {0, 1},
               "Of the simulated packets, at random.")
        .when = simulated;
    s.quantity(f.reorder, "reorder", "Share out of order", Unit::none, 0, {0, 1},
               "Of the simulated packets, each up to 16 places late.")
        .when = simulated;
    s.quantity(f.duration, "duration", "Duration", Unit::second, {}, {1e-6, 1e9},
               "How much of the stream to take. Auto goes on to its end, or until stopped.")
        .when = f.streamed();
    s.quantity(f.silence, "silence", "End after silence of", Unit::second, {}, {0.05, 1e9},
               "Ends a stream that has begun and then falls silent. Auto waits until stopped.")
        .when = network;
    s.quantity(f.ring, "ring", "Ring", Unit::byte, {}, {1024, 0x1p40},
               "Holds packets while the processing lags. Auto holds a second of them, up to "
               "2 GiB.")
        .when = f.streamed();
}

Origin originOf(const Scenario& scenario, const Fields& f) {
    return chosen<Origin>(scenario, f.source);
}

bool isLive(const Scenario& scenario, const Fields& f) {
    const Origin origin = originOf(scenario, f);
    return origin == Origin::loopback || origin == Origin::udp || origin == Origin::dpdk;
}

} // namespace cw::stream
