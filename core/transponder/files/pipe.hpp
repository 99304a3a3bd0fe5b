#pragma once

#include "core/transponder/signal.hpp"

#include <memory>
#include <stop_token>

namespace cw::transponder {

/// Standard input if `path` is "-". It waits for no writer, and ends soon after `stop` asks.
std::unique_ptr<Signal> openPipe(const std::string& path, const std::string& name,
                                 const SignalInfo& info, const std::stop_token& stop);

std::string cutSampleWarning(const std::string& name);

} // namespace cw::transponder
