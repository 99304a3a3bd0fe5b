#pragma once

// Raw samples state neither rate nor format, but Mode S parity holds only with the right ones.

#include "core/transponder/files/recording.hpp"

namespace cw::transponder {

/// The samples that are tried together.
inline constexpr std::size_t soundingSamples = 1 << 17;

/// The usual rate at which these samples hold Mode S messages. `info` needs no rate.
std::optional<double> soundRate(std::span<const std::byte> samples, const SignalInfo& info);
/// The same for up to `stretches` of a file, from all over it.
std::optional<double> soundRate(const Recording& recording, std::size_t stretches);

/// The options with which the first bytes of a recording do hold messages, such as "--rate 8MHz".
/// Empty if there are none.
std::string optionsThatDecode(std::span<const std::byte> start, const Recording& recording);

/// Misread samples give no Mode S message, and false Mode A/C replies. So until the first message,
/// this tries ever rarer stretches in other ways, and throws InputError if one of those gives some.
class Lookout {
public:
    /// `info` is how the recording is being read. Without a rate, any usual one is right.
    Lookout(const Recording& recording, const SignalInfo& info);

    /// Whole samples, from the first on.
    void add(std::span<const std::byte> samples);
    /// Tries those that have not filled a stretch.
    void finish();

    /// Another way to read the samples.
    struct Guess {
        SignalInfo info;
        /// What follows "with" in a message.
        std::string mend;
        std::size_t skippedBytes = 0;
        int evidence = 0;
    };

private:
    std::string name_;
    SignalInfo info_;
    /// Empty once a message has come.
    std::vector<Guess> guesses_;
    std::vector<std::byte> stretch_;
    /// These two count bytes.
    std::size_t passed_ = 0;
    std::size_t nextStretch_ = 0;
};

} // namespace cw::transponder
