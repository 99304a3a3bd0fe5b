#pragma once

#include "core/base/axis.hpp"
#include "core/scan/files/recording.hpp"
#include "core/scenario/scenario.hpp"
#include "core/signal/fft.hpp"

#include <stop_token>

namespace cw::scan {

/// A recording as spectra over the chosen band, less its background. Any thread may read them.
class Sweeps {
public:
    /// `reference` may be null. Throws InputError.
    Sweeps(const Scenario& scenario, std::shared_ptr<const Recording> data,
           std::shared_ptr<const Recording> reference);

    [[nodiscard]] const Recording& recording() const { return *data_; }
    /// Ascending, in hertz.
    [[nodiscard]] const Axis& frequency() const { return frequency_; }
    /// The latest delay that the data tell apart, with the cables' taken off.
    [[nodiscard]] double longestDelay() const { return longestDelay_; }
    [[nodiscard]] std::size_t bytes() const;
    void read(std::size_t index, std::span<Complex> spectrum) const;

private:
    void subtractMean();
    void chooseBand(const Scenario& scenario);
    void chooseBandOfTraces(const Scenario& scenario);
    /// Keeps the frequencies from `low` to `high`, but not 0 Hz.
    void narrow(const Scenario& scenario, double low, double high);
    /// In the order of the file.
    void readCleaned(std::size_t index, std::span<Complex> samples) const;

    std::shared_ptr<const Recording> data_;
    std::shared_ptr<const Recording> reference_;
    std::vector<Complex> mean_;
    Axis frequency_;
    /// Where the band starts among all frequencies, once they ascend.
    std::size_t first_ = 0;
    bool descends_ = false;
    bool conjugates_ = false;
    double longestDelay_ = 0;
    /// Of traces.
    std::optional<Fft> transform_;
    std::size_t transformSize_ = 0;
    double firstTime_ = 0;
};

/// The files that a scenario names. Throws InputError or Cancelled.
std::shared_ptr<const Sweeps> readSweeps(const Scenario& scenario, const std::stop_token& stop);

} // namespace cw::scan
