#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::burst {

/// Of a search of packets.
struct LiveFields {
    Field backlog;
    Field dumps;
    Field dumpSnr;
    Field dumpMemory;
    Field dumpDisk;
};

void declare(LiveFields& f, SectionBuilder s);

} // namespace cw::burst
