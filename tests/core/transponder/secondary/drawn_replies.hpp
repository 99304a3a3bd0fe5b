#pragma once

// Replies drawn from the standard's table, apart from the simulator and with another filter.

#include "tests/core/transponder/secondary/heard.hpp"

#include <random>

namespace cw::transponder::secondary_test {

struct Sent {
    double time = 0;
    std::uint16_t code = 0;
    /// In decibels, in a band of 2 MHz.
    double snr = 30;
    double frequency = 0;
    bool hasIdent = false;
    double width = 0.45e-6;
    /// Each pulse after the first is up to this far off its place, and then has any phase.
    double jitter = 0;
    /// Of the difference and the control, over the sum.
    double monopulse = 0;
    double control = 0;
};

/// Each sample is the mean over its own interval.
class Drawing {
public:
    Drawing(double rate, double seconds, int channels = 1)
        : info_{.rate = rate, .channels = channels, .format = {}},
          samples_(static_cast<std::size_t>(seconds * rate) * channels) {
        std::normal_distribution<float> part(0, static_cast<float>(unit * std::sqrt(rate / 4e6)));
        for (Complex& sample : samples_) {
            sample = {part(random_), part(random_)};
        }
    }

    double between(double least, double most) {
        return std::uniform_real_distribution(least, most)(random_);
    }

    std::uint16_t anyCode() { return static_cast<std::uint16_t>(random_() % 010000); }

    /// A pulse with the level, carrier and direction of `like`, which has that phase at time 0.
    void addPulse(const Sent& like, double start, double width, double phase) {
        constexpr int pieces = 64;
        const std::array gains{1.0, like.monopulse, like.control};
        const double area = unit * std::sqrt(fromDecibels(like.snr)) * width * info_.rate / pieces;
        for (int piece = 0; piece < pieces; ++piece) {
            const double time = start + width * (piece + 0.5) / pieces;
            const auto value = std::polar(area, phase + twoPi * like.frequency * time);
            for (int channel = 0; channel < info_.channels; ++channel) {
                samples_.at(std::lround(time * info_.rate) * info_.channels + channel) +=
                    Complex(value * gains.at(channel));
            }
        }
    }

    void add(const Sent& sent) {
        // C1 A1 C2 A2 C4 A4 X B1 D1 B2 D2 B4 D4
        constexpr std::array digits{010,  01000, 020,  02000, 040,  04000, 0,
                                    0100, 1,     0200, 2,     0400, 4};
        const double phase = between(0, twoPi);
        const auto addAt = [&](double offset) {
            addPulse(sent, sent.time + offset + between(-1, 1) * (offset > 0 ? sent.jitter : 0),
                     sent.width, sent.jitter > 0 ? between(0, twoPi) : phase);
        };
        addAt(0);
        addAt(20.3e-6);
        for (std::size_t i = 0; i < digits.size(); ++i) {
            if ((sent.code & digits.at(i)) != 0) {
                addAt(1.45e-6 * static_cast<double>(i + 1));
            }
        }
        if (sent.hasIdent) {
            addAt(24.65e-6);
        }
        sent_.push_back(sent);
    }

    [[nodiscard]] std::vector<Reply> heard() const {
        return heardIn(info_, std::as_bytes(std::span(samples_)));
    }

    /// The one that has its time and its code, or null.
    [[nodiscard]] const Sent* sourceOf(const Reply& reply) const {
        const auto found = std::ranges::find_if(sent_, [&](const Sent& sent) {
            return std::abs(sent.time - reply.time) < 0.3e-6 && sent.code == reply.code;
        });
        return found == sent_.end() ? nullptr : &*found;
    }

    /// As shares of those sent.
    struct Score {
        double right = 0;
        double wrong = 0;
    };

    [[nodiscard]] Score score() const {
        const std::vector<Reply> replies = heard();
        const auto right = std::ranges::count_if(replies, [&](const Reply& reply) {
            const Sent* source = sourceOf(reply);
            return source != nullptr && source->hasIdent == reply.hasIdent;
        });
        const auto count = static_cast<double>(sent_.size());
        return {static_cast<double>(right) / count,
                static_cast<double>(std::ssize(replies) - right) / count};
    }

    /// The amplitude of an S/N of 0 dB.
    static constexpr double unit = 1e-3;

private:
    SignalInfo info_;
    std::vector<Complex> samples_;
    std::vector<Sent> sent_;
    std::mt19937 random_{1};
};

} // namespace cw::transponder::secondary_test
