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
};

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
    RunContext unseen = context;
    unseen.onFrame = {};
    // A fit to clutter gains a little. The clocks have too few unknowns for that.
    const bool onlyClocks = finder_.method() == AutofocusMethod::satellites;
    const double needed = firstSharpness_ * (onlyClocks ? 1 : 1.01);
    for (std::size_t round = 1; round < roundEnds.size(); ++round) {
        const RunContext part = partOf(unseen, roundEnds.at(round - 1), roundEnds.at(round));
        PhaseErrors errors = finder_.find(cube.job(), best, errors_, partOf(part, 0, 0.4));
        ++passes_;
        std::vector<double> corrections = finder_.corrections(errors);
        const Change change(corrections, corrections_, source.collection().pulses);
        bool isSettled = change.isWithin(0.3);
        // So small a step cannot undo so large a gain, and needs no trial.
        if (!isSettled || best.sharpness() < 2 * firstSharpness_) {
            if (change.isWithin(onlyClocks && round == 1 ? 0.005 : 0.05)) {
                break;
            }
            const auto image = form(cube.job(), corrections, partOf(part, 0.4, 1));
            ImageSurvey trial(*image, context);
            // An image that only moves changes its sharpness a little, as pixels miss its peaks.
            if (!(trial.sharpness() > std::max(needed, 0.9 * best.sharpness()))) {
                break;
            }
            isSettled =
                isSettled || (trial.sharpness() < 1.05 * best.sharpness() && change.shift < 1);
            best = std::move(trial);
            if (context.onFrame) {
                context.onFrame(image);
            }
        }
        errors_ = std::move(errors);
        corrections_ = std::move(corrections);
        if (isSettled) {
            break;
        }
    }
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

std::vector<Plot> Autofocus::plots() const {
    return ErrorReport(*source_, finder_, errors_).plots();
}

} // namespace cw::sar
