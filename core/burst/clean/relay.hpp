#pragma once

#include "core/burst/clean/sieve.hpp"

#include <memory>

namespace cw::burst {

/// When sieves take over from each other. Running means never quite forget, so with one sieve no
/// stretch could be cleaned alike without all that comes before it.
class Shifts {
public:
    explicit Shifts(const CleanSettings& settings);

    /// The tiles that a sieve watches before it takes over.
    [[nodiscard]] std::int64_t lead() const { return lead_; }
    /// Sieves take over on the multiples of this.
    [[nodiscard]] std::int64_t period() const { return 4 * lead_; }
    /// The latest tile at which a stream may begin, and give the same values from `tile` on as one
    /// that begins at `firstTile`.
    [[nodiscard]] std::int64_t startFor(std::int64_t tile, std::int64_t firstTile) const;

private:
    std::int64_t lead_;
};

/// The sieves of a stream, each in its shift.
class Relay {
public:
    /// The source, the settings and the cells' values outlive it. Unless it `changes`, the first
    /// sieve stays.
    Relay(const SourceInfo& source, const CleanSettings& settings, const MeasuredRing& cells,
          bool changes);

    /// As Sieve::decide, for the tiles from `first` to before `end`. Without remedies, as
    /// Sieve::watch.
    void decide(std::int64_t first, std::int64_t end, const CellTable<Remedy>* remedies);

    [[nodiscard]] const Sieve& present() const { return present_->sieve; }
    static double bytesFor(const SourceInfo& source, const CleanSettings& settings);

private:
    struct Shift {
        Shift(const SourceInfo& source, const CleanSettings& settings, const MeasuredRing& own)
            : cells(own), sieve(source, settings, cells) {}

        MeasuredRing cells;
        Sieve sieve;
    };

    [[nodiscard]] std::int64_t changeAfter(std::int64_t tile) const;

    const SourceInfo* source_;
    const CleanSettings* settings_;
    Shifts shifts_;
    std::unique_ptr<Shift> present_;
    /// It watches until the tile `change_`.
    std::unique_ptr<Shift> coming_;
    std::int64_t change_;
};

} // namespace cw::burst
