#include "ui/run/own_backend.hpp"

#include "ui/picture_reader.hpp"
#include "ui/run/device_watch.hpp"

namespace cw::ui {

RunContext OwnBackend::contextFor(const std::stop_token& stop) {
    renewBackend(backend_, options_);
    RunContext context;
    context.backend = backend_;
    context.readPicture = readPicture;
    context.memory = options_.memory;
    context.stop = stop;
    return context;
}

} // namespace cw::ui
