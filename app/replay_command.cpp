#include "app/commands.hpp"

namespace cw::app {

void replayCommand(const Options& options) {
    throw InputError(options.inputs.front() + ": holds no packets");
}

} // namespace cw::app
