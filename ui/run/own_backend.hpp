#pragma once

#include "ui/run/run_controller.hpp"

namespace cw::ui {

/// A back end for one worker, opened when it is first needed. Only that worker may touch it.
class OwnBackend {
public:
    explicit OwnBackend(const RunOptions& options) : options_(options) {}

    [[nodiscard]] RunContext contextFor(const std::stop_token& stop);

private:
    RunOptions options_;
    std::shared_ptr<Backend> backend_;
};

} // namespace cw::ui
