#pragma once

namespace cw::transponder {

/// All that a back end does in a secondary radar's receiver.
class Kernels {
public:
    virtual ~Kernels() = default;
};

} // namespace cw::transponder
