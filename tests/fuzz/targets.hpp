#pragma once

// The parsers that the suite fuzz/mutation and the script `run` feed. NAME_targets.cpp adds some,
// and NAME.sources lists the sources that libFuzzer instruments for them. Neither may need Qt.

#include "tests/support/wires.hpp"

#include <filesystem>
#include <functional>

namespace cw::test {

using Bytes = std::span<const std::byte>;

struct FuzzTarget {
    std::string name;
    /// Takes any bytes, and gives whether they held something of use. It throws std::logic_error if
    /// the parser breaks its contract.
    std::function<bool(Bytes)> feed;
    /// Each is of use.
    Strings seeds;
};

/// Call it from a static initialiser.
bool addFuzzTargets(std::vector<FuzzTarget> (*make)());
std::vector<FuzzTarget> fuzzTargets();

/// Throws std::logic_error unless a part of the contract holds.
void require(bool holds, const char* what);

/// A folder of this process, for seeds and inputs.
const std::filesystem::path& fuzzFolder();

/// Whether `use` says so of a file with these bytes and this extension. It may refuse them.
bool asFile(Bytes bytes, const std::string& extension,
            const std::function<bool(const std::string& file)>& use);

} // namespace cw::test
