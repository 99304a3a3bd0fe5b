#include "ui/run/own_backend.hpp"

#include "ui/picture_reader.hpp"

namespace cw::ui {

RunContext OwnBackend::contextFor(const std::stop_token& stop) {
    if (!backend_) {
        backend_ = openBackend(options_.backend, options_.threads).backend;
    }
    RunContext context;
    context.backend = backend_;
    context.readPicture = readPicture;
    context.memory = options_.memory;
    context.stop = stop;
    return context;
}

} // namespace cw::ui
