#pragma once

#include "core/io/sample_file.hpp"
#include "core/scenario/scenario.hpp"
#include "core/transponder/signal.hpp"

#include <stop_token>

namespace cw::transponder {

/// Whether its bytes come only once: "-", a named pipe or a device.
bool isPipe(const std::string& input);

/// The input that a scenario names. Opening it takes nothing from a pipe.
struct Recording {
    /// Throws InputError.
    explicit Recording(const Scenario& scenario);

    /// A pipe's signal also ends when `stop` asks.
    [[nodiscard]] std::unique_ptr<Signal> open(const std::stop_token& stop) const;

    std::string path;
    /// For messages.
    std::string name;
    /// Its rate is 0 unless the scenario or the file states one.
    SignalInfo info;
    /// Nothing for a pipe.
    std::optional<SampleFile> file;
    /// Whether nothing in it tells its format.
    bool isRaw = true;
    std::vector<std::string> warnings;
};

} // namespace cw::transponder
