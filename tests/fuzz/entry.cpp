// What libFuzzer calls. CHIRPWRIGHT_FUZZ names the target, whose seeds go to the working folder.
// Without that name, the program lists the targets.

#include "tests/fuzz/targets.hpp"

#include <fstream>
#include <iostream>

namespace {

cw::test::FuzzTarget chosen;

} // namespace

// NOLINTBEGIN(readability-identifier-naming, concurrency-mt-unsafe): libFuzzer's names and thread
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    const char* name = std::getenv("CHIRPWRIGHT_FUZZ");
    for (const cw::test::FuzzTarget& target : cw::test::fuzzTargets()) {
        if (name == nullptr) {
            std::cout << target.name << '\n';
        } else if (target.name == name) {
            chosen = target;
        }
    }
    if (!chosen.feed) {
        std::exit(name == nullptr ? 0 : 2);
    }
    for (std::size_t i = 0; i < chosen.seeds.size(); ++i) {
        std::ofstream("seed-" + std::to_string(i)) << chosen.seeds[i];
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen.feed(std::as_bytes(std::span(data, size)));
    return 0;
}
// NOLINTEND(readability-identifier-naming, concurrency-mt-unsafe)
