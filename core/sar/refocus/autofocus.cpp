#include "core/sar/refocus/autofocus.hpp"

#include "core/run/progress.hpp"
#include "core/sar/refocus/error_report.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr std::size_t fewestPulses = 16;
/// Where the progress stands after the first image, and after each round. Most searches are short.
constexpr std::array roundEnds{0.3, 0.7, 0.88, 0.96, 1.0};
/// Decibels. It changes an image's sharpness by far less than any error worth mending.
constexpr double trialTolerance = -45;

/// How two sets of corrections differ.
struct Change {
    /// Radians rms, without the trend.
    double shape = 0;
    /// The trend, as the resolution cells that it moves the image by.
    double shift = 0;

    Change(std::span<const double> now, std::span<const double> before, std::size_t pulses) {
        History mean(pulses);
        const auto share = static_cast<double>(pulses) / static_cast<double>(now.size());
        for (std::size_t i = 0; i < now.size(); ++i) {
            mean[i % pulses] += std::polar(share, now[i] - (before.empty() ? 0 : before[i]));
        }
        const Tone tone = Doppler(pulses).strongest(mean);
        shape = std::sqrt(std::max(0.0, -std::log(powerOf(tone.value))));
        shift = std::abs(tone.rate) * static_cast<double>(pulses) / twoPi;
    }

    [[nodiscard]] bool isWithin(double radians) const { return shape < radians && shift < 1; }
    /// Mending a true error sharpens points by exp(2 shape^2). A fit to clutter gains far less.
    [[nodiscard]] double leastGain() const {
        return 1 + std::clamp(0.5 * shape * shape, 0.05, 0.15);
    }
};

RunContext unseen(RunContext context) {
    context.onFrame = {};
    return context;
}

} // namespace

bool Autofocus::isWanted(const Scenario& scenario, const Collection& collection,
                         std::vector<std::string>& warnings) {
    const auto method = chosen<AutofocusMethod>(scenario, refocusFields().method);
    if (method == AutofocusMethod::none) {
        return false;
    }
    if (collection.pulses < fewestPulses) {
        warnings.push_back(
            fmt::format("autofocus needs at least {} pulses, and is left out", fewestPulses));
        return false;
    }
    if (method == AutofocusMethod::satellites && collection.pairs() == 1) {
        warnings.emplace_back("one pair has no clocks to compare, so autofocus is left out; set "
                              "autofocus.method to pga for its own phase errors");
        return false;
    }
    return true;
}

Autofocus::Autofocus(const Scenario& scenario, const Source& source, HeldCube& cube,
                     const RunContext& context)
    : source_(&source), finder_(scenario, source) {
    ImageSurvey best(*form(cube.job(), {}, partOf(context, 0, roundEnds[0])), context);
    firstSharpness_ = best.sharpness();
    bool goesOn = true;
    for (std::size_t round = 1; goesOn && round < roundEnds.size(); ++round) {
        const RunContext part = partOf(context, roundEnds.at(round - 1), roundEnds.at(round));
        std::vector<PhaseErrors> estimates =
            finder_.find(cube.job(), best, errors_, unseen(partOf(part, 0, 0.4)));
        ++passes_;
        goesOn = false;
        const double share = 0.6 / static_cast<double>(estimates.size());
        for (std::size_t i = 0; i < estimates.size(); ++i) {
            if (estimates[i].freedom() >= errors_.freedom() || i + 1 == estimates.size()) {
                const double start = 0.4 + share * static_cast<double>(i);
                goesOn |= consider(std::move(estimates[i]), cube, best,
                                   partOf(part, start, std::min(start + share, 1.0)));
            }
        }
    }
}

bool Autofocus::consider(PhaseErrors errors, HeldCube& cube, ImageSurvey& best,
                         const RunContext& context) {
    std::vector<double> corrections = finder_.corrections(errors);
    const Change change(corrections, corrections_, source_->collection().pulses);
    const bool mayFitClutter = errors.freedom() > errors_.freedom();
    bool isSettled = change.isWithin(0.3);
    if (isSettled && !mayFitClutter) { // it bears out what is known, even if it gains nothing
        errors_.clocks.isSure = errors.clocks.isSure;
    }
    // So small a step cannot undo so large a gain, and needs no trial.
    if (mayFitClutter || !isSettled || best.sharpness() < 2 * firstSharpness_) {
        if (change.isWithin(corrections_.empty() && !mayFitClutter ? 0.005 : 0.05)) {
            return false;
        }
        const auto image = form(cube.job(), corrections, unseen(context));
        ImageSurvey trial(*image, context);
        // An image that only moves changes its sharpness a little, as pixels miss its peaks.
        const double needed = mayFitClutter ? change.leastGain() * best.sharpness()
                                            : std::max(firstSharpness_, 0.9 * best.sharpness());
        if (!(trial.sharpness() > needed)) {
            return false;
        }
        isSettled = isSettled || (trial.sharpness() < 1.05 * best.sharpness() && change.shift < 1);
        best = std::move(trial);
        if (context.onFrame) {
            context.onFrame(image);
        }
    }
    errors_ = std::move(errors);
    corrections_ = std::move(corrections);
    return !isSettled;
}

std::shared_ptr<const Raster> Autofocus::form(Job job, std::vector<double> corrections,
                                              const RunContext& context) {
    job.focus = source_->settings();
    job.focus->keepPairs = false;
    job.focus->tolerance = std::max(job.focus->tolerance, trialTolerance);
    job.focus->corrections = std::move(corrections);
    job.imageInfo = source_->imageInfo();
    ++passes_;
    return process(job, context).sum;
}

std::vector<Figure> Autofocus::figures(const Raster& image, const RunContext& context) const {
    const double gain =
        corrections_.empty() ? 1 : ImageSurvey(image, context).sharpness() / firstSharpness_;
    std::vector<Figure> all{
        {"autofocus_rms", "Phase error mended, rms", rmsOf(corrections_) / degree, "deg"},
        {"autofocus_gain", "Gain in sharpness", toDecibels(gain), "dB"},
        {"autofocus_passes", "Passes over the data", passes_ + 1.0, ""}};
    std::ranges::copy(ErrorReport(*source_, finder_, errors_).clockFigures(),
                      std::back_inserter(all));
    return all;
}

std::vector<std::string> Autofocus::warnings() const {
    if (finder_.method() == AutofocusMethod::pga || finder_.clocks().count() == 1 ||
        errors_.clocks.isSure) {
        return {};
    }
    return {
        fmt::format("The clocks' errors do not stand out from noise and blur, so no figures are "
                    "given for them; {}.",
                    finder_.method() == AutofocusMethod::satellites
                        ? "if the paths have errors too, set autofocus.method to both"
                        : "that takes brighter points")};
}

std::vector<Plot> Autofocus::plots() const {
    return ErrorReport(*source_, finder_, errors_).plots();
}

} // namespace cw::sar
