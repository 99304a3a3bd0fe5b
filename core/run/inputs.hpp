#pragma once

#include "core/io/file_cache.hpp"
#include "core/scenario/scenario.hpp"

#include <map>
#include <stop_token>

namespace cw {

/// The files that a long run reads, to tell when one has changed.
class Inputs {
public:
    void add(const Scenario& scenario);
    /// Of the files' contents, the program itself and `text`.
    [[nodiscard]] std::uint64_t key(std::string_view text, const std::stop_token& stop) const;
    /// Throws std::runtime_error if a file of the scenario was written since add().
    void requireUnchanged(const Scenario& scenario) const;
    [[nodiscard]] bool anyChanged() const;
    [[nodiscard]] std::vector<std::string> files() const;

private:
    /// The files behind each name in a scenario.
    std::map<std::string, std::vector<FileStamp>> stamps_;
};

} // namespace cw
