#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

/// What the packets of LOFAR and NenuFAR do not say of themselves.
struct RspFields {
    Field parset, beam, subbands, zone, station, mirrored;
    Field lanes, laneNumbers, beamlets, blocks, bits, clock, stationId;
};

/// `source` is `stream.source`.
void declare(RspFields& f, const Field& source, SectionBuilder s);

} // namespace cw::burst
