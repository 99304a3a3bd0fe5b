#pragma once

#include "core/run/kind.hpp"

namespace cw::burst::rsp {

/// For Kind::describe, of a file that isPacketFile. Throws InputError.
Description describePackets(const std::filesystem::path& file);

} // namespace cw::burst::rsp
