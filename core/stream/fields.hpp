#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::stream {

/// In the order of `stream.source`'s choices.
enum class Origin {
    simulation, ///< handed over as fast as it is taken
    loopback,   ///< the simulation, sent to this program's own sockets in real time
    udp,
    dpdk,
    files,
    none
};

/// The section [stream], which is the same in every kind that takes packets.
struct Fields {
    Field source;
    Field listen;
    Field interface;
    Field dpdk;
    Field files;
    Field loss;
    Field reorder;
    Field duration;
    Field silence;
    Field ring;

    /// Holds while packets are the input.
    [[nodiscard]] Condition streamed() const;
};

/// Appends the section. With `initial` other than none, the kind has no other input. `ports` is the
/// default of `listen`.
void declare(Fields& f, Schema& schema, Origin initial, const char* ports);

Origin originOf(const Scenario& scenario, const Fields& f);
/// For Kind::isLive.
bool isLive(const Scenario& scenario, const Fields& f);

} // namespace cw::stream
