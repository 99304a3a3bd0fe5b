#pragma once

#include "core/burst/rsp/beamlets.hpp"
#include "core/burst/voltage/voltages.hpp"

namespace cw::burst::rsp {

/// The chosen beamlets of these files, from the first sample of any lane to the last. Beams that
/// share a sub-band count as further polarizations of it. Throws InputError.
std::shared_ptr<const Voltages> packetVoltages(const std::vector<std::string>& files,
                                               PacketIndex index, const ChosenBeamlets& chosen);

} // namespace cw::burst::rsp
