#pragma once

// The parsers of what comes from a network, a file of packets or the air. The suite fuzz/mutation
// and the script `run` feed them.

#include "tests/support/wires.hpp"

#include <functional>

namespace cw::test {

struct FuzzTarget {
    std::string name;
    /// Takes any bytes, and gives whether they held something of use. It throws std::logic_error if
    /// the parser breaks its contract.
    std::function<bool(std::span<const std::byte>)> feed;
    /// Each is of use.
    Strings seeds;
};

std::vector<FuzzTarget> fuzzTargets();

} // namespace cw::test
