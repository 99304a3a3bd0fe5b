#pragma once

#include "core/burst/rsp/header.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cw::burst::rsp {

/// Takes a whole packet's header and its place in the file, which it lacks if a capture holds it in
/// fragments. It returns whether to go on.
using PacketVisitor = std::function<bool(const Header& header, std::optional<std::uint64_t> byte)>;

/// Visits a file's packets of RSP_CEP in their order, and gives warnings about the file. Throws
/// InputError.
std::vector<std::string> walkPackets(const std::filesystem::path& file, const PacketVisitor& visit);

} // namespace cw::burst::rsp
