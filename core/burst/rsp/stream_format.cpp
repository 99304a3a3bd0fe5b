#include "core/burst/rsp/stream_format.hpp"

namespace cw::burst::rsp {

const char* StreamFormat::mismatch(const Header& header) const {
    const LaneFormat* lane = find(header.lane);
    if (lane == nullptr) {
        return "its lane is not among the set-up's";
    }
    if (lane->station && header.station != *lane->station) {
        return "it is from another station";
    }
    if (header.clock != clock) {
        return "its clock is not the set-up's";
    }
    if (header.bits != bits) {
        return "its samples have other bits than the set-up's";
    }
    if (header.beamlets != lane->beamlets || header.blocks != lane->blocks) {
        return "it has other numbers of beamlets or blocks than the set-up";
    }
    return nullptr;
}

} // namespace cw::burst::rsp
