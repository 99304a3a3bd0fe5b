#pragma once

#include "core/cpu/cpu_backend.hpp"
#include "core/transponder/engine/receiver.hpp"

#include <algorithm>

namespace cw::transponder::secondary_test {

/// All the replies in a signal. `read` is as Signal::read.
template <class Read>
std::vector<Reply> heardIn(const SignalInfo& info, Read read, ReceiverSettings settings = {}) {
    const auto backend = cpu::open(1);
    Receiver receiver(info, settings, *backend, std::size_t{1} << 28U);
    std::vector<Reply> replies;
    while (const std::size_t count = read(receiver.input())) {
        std::ranges::move(receiver.push(count), std::back_inserter(replies));
    }
    std::ranges::move(receiver.drain(), std::back_inserter(replies));
    return replies;
}

inline std::vector<Reply> heardIn(Signal& signal, ReceiverSettings settings = {}) {
    return heardIn(
        signal.info(), [&](std::span<std::byte> bytes) { return signal.read(bytes); }, settings);
}

inline std::vector<Reply> heardIn(const SignalInfo& info, std::span<const std::byte> stored) {
    return heardIn(info, [&](std::span<std::byte> bytes) {
        const std::size_t count = std::min(bytes.size(), stored.size()) / info.sampleBytes();
        std::ranges::copy(stored.first(count * info.sampleBytes()), bytes.begin());
        stored = stored.subspan(count * info.sampleBytes());
        return count;
    });
}

} // namespace cw::transponder::secondary_test
