#include "core/scan/sweeps.hpp"

#include "core/sar/model/support.hpp"
#include "core/scan/fields.hpp"
#include "core/scan/files/scan_files.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::scan {
namespace {

/// Below this, a file's numbers are in some other unit than hertz.
constexpr double leastFrequency = 1e5;
/// Above this, they are in some other unit than seconds.
constexpr double longestTimeStep = 1e-6;
/// Zeros after a trace keep far pixels from meeting its start again.
constexpr std::size_t tracePadding = 4;

/// The slack allows for numbers that were written with few digits.
Axis evenSteps(const std::string& source, const std::vector<double>& values, const char* what) {
    const Axis axis{values.front(),
                    (values.back() - values.front()) / static_cast<double>(values.size() - 1),
                    values.size()};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!(std::abs(values[i] - axis.at(i)) < 0.1 * std::abs(axis.step))) {
            refuse(source,
                   fmt::format("its {} are not evenly spaced: number {} is {:.9g}, and even "
                               "steps put it at {:.9g}; use a linear sweep, and save it "
                               "with all its digits",
                               what, i + 1, values[i], axis.at(i)));
        }
    }
    return axis;
}

void requireMatch(const Recording& data, const Recording& reference) {
    const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(a); };
    if (reference.length != data.length || reference.isReal != data.isReal ||
        (!reference.frequency.empty() && !data.frequency.empty() &&
         !std::ranges::equal(data.frequency, reference.frequency, near))) {
        refuse(reference.source,
               fmt::format("has sweeps of {} samples that do not match the {} of the scan; measure "
                           "the background at the scan's frequencies",
                           reference.length, data.length));
    }
    if (reference.count() != 1 && reference.count() != data.count()) {
        refuse(reference.source,
               fmt::format("has {} sweeps; give one, or one for each of the scan's {} positions",
                           reference.count(), data.count()));
    }
    const std::vector<Vec3>& here = data.places.position;
    const std::vector<Vec3>& there = reference.places.position;
    if (here.size() == there.size() && !here.empty() &&
        data.places.hasUnit == reference.places.hasUnit) {
        const double slack = 0.25 * distance(here[0], here[1]);
        if (!std::ranges::equal(here, there,
                                [&](Vec3 a, Vec3 b) { return distance(a, b) <= slack; })) {
            refuse(reference.source, "was not taken at the scan's positions, in their order; "
                                     "measure it there, or give a single sweep");
        }
    }
}

} // namespace

Sweeps::Sweeps(const Scenario& scenario, std::shared_ptr<const Recording> data,
               std::shared_ptr<const Recording> reference)
    : data_(std::move(data)), reference_(std::move(reference)) {
    const Fields& f = fields();
    if (data_->count() < 2 || data_->length < 2) {
        refuse(data_->source, fmt::format("holds {} sweep(s) of {} sample(s), and a scan needs at "
                                          "least 2 of 2; give all its files, or their folder",
                                          data_->count(), data_->length));
    }
    if (reference_) {
        requireMatch(*data_, *reference_);
    }
    if (!data_->isCube && scenario.flag(f.background.mean)) {
        subtractMean();
    }
    if (data_->isReal) {
        chooseBandOfTraces(scenario);
    } else {
        chooseBand(scenario);
    }
    conjugates_ =
        !data_->isCube && scenario.applies(f.input.conjugate) && scenario.flag(f.input.conjugate);
}

void Sweeps::subtractMean() {
    std::vector<std::complex<double>> sum(data_->length);
    std::vector<Complex> sweep(data_->length);
    for (std::size_t q = 0; q < data_->count(); ++q) {
        readCleaned(q, sweep);
        for (std::size_t k = 0; k < sum.size(); ++k) {
            sum[k] += sweep[k];
        }
    }
    for (const std::complex<double> value : sum) {
        mean_.emplace_back(value / static_cast<double>(data_->count()));
    }
}

void Sweeps::chooseBand(const Scenario& scenario) {
    const auto start = given(scenario, fields().band.start);
    const auto stop = given(scenario, fields().band.stop);
    const std::vector<double>& own = data_->frequency;
    const bool inHertz = !own.empty() && std::ranges::max(own) >= leastFrequency;
    if (!inHertz && !(start && stop)) {
        const std::string cause =
            own.empty() ? "does not tell its frequencies"
                        : fmt::format("has frequencies from {:g} to {:g}, which cannot be hertz",
                                      own.front(), own.back());
        scenario.reject(
            start ? fields().band.stop : fields().band.start,
            fmt::format("is needed, as {} {}; give the first and the last, as in --band "
                        "8GHz 12GHz. Real traces in time take --rate, and a radar's "
                        "pulses `chirpwright detect`",
                        data_->source, cause));
    }
    const auto steps = static_cast<double>(data_->length - 1);
    frequency_ = own.empty() ? Axis{} : evenSteps(data_->source, own, "frequencies");
    if (!inHertz) {
        // The file's numbers still tell which end is which.
        const bool reversed = !own.empty() && (frequency_.step < 0) != (*stop < *start);
        frequency_ = {reversed ? *stop : *start, (*stop - *start) / (reversed ? -steps : steps),
                      data_->length};
    }
    descends_ = frequency_.step < 0;
    if (descends_) {
        frequency_ = {frequency_.last(), -frequency_.step, frequency_.count};
    }
    const auto [low, high] = std::minmax({start.value_or(0), stop.value_or(INFINITY)});
    narrow(scenario, low, high);
    longestDelay_ = 1 / frequency_.step;
}

void Sweeps::chooseBandOfTraces(const Scenario& scenario) {
    const Fields& f = fields();
    Axis times = data_->time.empty() ? Axis{} : evenSteps(data_->source, data_->time, "times");
    if (const auto rate = given(scenario, f.input.rate)) {
        times = {times.start / times.step / *rate, 1 / *rate};
    } else if (times.step > longestTimeStep || times.step < 0) {
        scenario.reject(f.input.rate,
                        fmt::format("is needed, as {} holds real numbers and no times in seconds; "
                                    "give --rate for traces in time, "
                                    "and save sweeps in frequency as complex numbers",
                                    data_->source));
    }
    firstTime_ = times.start;
    longestDelay_ = times.at(data_->length) - scenario.quantity(f.path.delay);
    if (longestDelay_ <= 0) {
        scenario.reject(f.path.delay, "lies after the end of the traces; give their time zero");
    }
    transformSize_ = fastFftSize(tracePadding * data_->length);
    transform_.emplace(transformSize_, FftSign::forward);
    frequency_ = {0, 1 / (times.step * static_cast<double>(transformSize_)), transformSize_ / 2};

    std::vector<double> power(frequency_.count);
    std::vector<Complex> spectrum(frequency_.count);
    for (const std::size_t q : sar::samplePulses(data_->count())) {
        read(q, spectrum);
        std::ranges::transform(power, spectrum, power.begin(),
                               [](double sum, Complex value) { return sum + powerOf(value); });
    }
    std::vector<double> sorted = power;
    std::ranges::sort(sorted);
    // Down to 25 dB below the peak, or to the noise if the echoes stand clear of it.
    const double noise = 4 * sorted[sorted.size() / 4];
    const double level =
        std::max(sorted.back() * fromDecibels(-25), noise < sorted.back() / 4 ? noise : 0);
    const auto isUsed = [&](double value) { return value >= level; };
    const auto low = std::ranges::find_if(power, isUsed) - power.begin();
    const auto high = power.rend() - std::ranges::find_if(power.rbegin(), power.rend(), isUsed);
    narrow(scenario, given(scenario, f.band.start).value_or(frequency_.at(low)),
           given(scenario, f.band.stop).value_or(frequency_.at(high)));
}

void Sweeps::narrow(const Scenario& scenario, double low, double high) {
    const Axis all = frequency_;
    const auto indexOf = [&](double hertz) { return (hertz - all.start) / all.step; };
    const double first =
        std::max({0.0, std::ceil(indexOf(low) - 0.01), std::floor(indexOf(0) + 0.01) + 1});
    const double last =
        std::min(static_cast<double>(all.count - 1), std::floor(indexOf(high) + 0.01));
    if (all.step == 0 || !(last > first)) {
        scenario.reject(fields().band.stop,
                        fmt::format("leaves fewer than two of the frequencies from {} to {}; widen "
                                    "the band",
                                    formatFigure(all.start, "Hz"), formatFigure(all.last(), "Hz")));
    }
    first_ = static_cast<std::size_t>(first);
    frequency_ = {all.at(first_), all.step, static_cast<std::size_t>(last - first) + 1};
}

std::size_t Sweeps::bytes() const {
    return (data_->samples.size() + (reference_ ? reference_->samples.size() : 0)) *
           sizeof(Complex);
}

void Sweeps::readCleaned(std::size_t index, std::span<Complex> samples) const {
    std::ranges::copy(data_->sweep(index), samples.begin());
    if (reference_) {
        std::ranges::transform(samples, reference_->sweep(index % reference_->count()),
                               samples.begin(), std::minus());
    }
    std::ranges::transform(samples, mean_, samples.begin(), std::minus());
}

void Sweeps::read(std::size_t index, std::span<Complex> spectrum) const {
    AlignedVector<Complex> all(std::max(data_->length, transformSize_));
    const std::span<Complex> sweep = std::span(all).first(data_->length);
    readCleaned(index, sweep);
    if (transform_) {
        // A converter's offset would otherwise end in a step, and leak into the band.
        const Complex offset =
            std::reduce(sweep.begin(), sweep.end()) / static_cast<float>(sweep.size());
        std::ranges::for_each(sweep, [&](Complex& sample) { sample -= offset; });
        AlignedVector<Complex> transformed(transformSize_);
        (*transform_)(all, transformed);
        for (std::size_t k = 0; k < spectrum.size(); ++k) {
            spectrum[k] = transformed[first_ + k] *
                          Complex(std::polar(1.0, -twoPi * frequency_.at(k) * firstTime_));
        }
        return;
    }
    if (descends_) {
        std::ranges::reverse(sweep);
    }
    std::ranges::transform(sweep.subspan(first_, spectrum.size()), spectrum.begin(),
                           [&](Complex value) { return conjugates_ ? std::conj(value) : value; });
}

std::shared_ptr<const Sweeps> readSweeps(const Scenario& scenario, const std::stop_token& stop) {
    const Fields& f = fields();
    const std::vector<std::string>& references = scenario.paths(f.background.files);
    Reading reading{.parameter = scenario.word(f.input.parameter),
                    .dataset = scenario.word(f.input.dataset),
                    .axes = scenario.word(f.input.axes),
                    .positions = scenario.word(f.input.positions),
                    .hasUnit = scenario.word(f.input.unit) != "auto",
                    .isTraces = !scenario.isAuto(f.input.rate),
                    .leftOut = references};
    const auto data = readScan(scenario.paths(f.input.files), reading, stop);
    if (references.empty() || data->isCube) {
        return std::make_shared<const Sweeps>(scenario, data, nullptr);
    }
    const std::string& own = scenario.word(f.background.dataset);
    reading = {.parameter = data->parameter.empty() ? reading.parameter : data->parameter,
               .dataset = own,
               .axes = reading.axes,
               .hasUnit = reading.hasUnit,
               .isTraces = data->isReal,
               .count = data->count(),
               .length = data->length};
    return std::make_shared<const Sweeps>(scenario, data, readScan(references, reading, stop));
}

} // namespace cw::scan
