#include "core/sar/refocus/phase_errors.hpp"

#include "core/sar/refocus/sightline.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar {
namespace {

constexpr std::size_t usualProbeBytes = std::size_t{256} << 20;
/// A point and its two gates.
constexpr std::size_t gates = 3;
/// Radians rms. A smaller error of one pair costs little, and may be clutter.
constexpr double leastOwnError = 0.2;
/// Pairs are many, so each is judged by the brightest points alone.
constexpr std::size_t pointsForOnePair = 32;
/// What mending a true blur raises the peaks' power by. A fit to clutter gains less.
constexpr double blurredGain = 2;

std::span<const History> brightestOf(std::span<const History> points) {
    return points.first(std::min(points.size(), pointsForOnePair));
}

void takeOut(std::vector<History>& points, const Phases& error) {
    if (error.empty()) {
        return;
    }
    const History correction = phasorsOf(error, -1);
    for (History& history : points) {
        multiply(history, correction);
    }
}

bool isBlurred(std::span<const History> pair, const RunContext& context) {
    const auto brightest = brightestOf(pair);
    std::vector<History> points(brightest.begin(), brightest.end());
    const Doppler doppler(points.front().size());
    const auto peakPower = [&] {
        double sum = 0;
        for (const History& point : points) {
            sum += powerOf(doppler.strongest(point).value);
        }
        return sum;
    };
    const double before = peakPower();
    takeOut(points, findPhaseError(brightest, {}, context).phases);
    return peakPower() > blurredGain * before;
}

/// Adds to a pair's error the line that brings its points into phase with `image`.
void align(Phases& error, std::vector<History>& points, std::span<const Complex> image) {
    History agreement(error.size());
    for (std::size_t p = 0; p < points.size(); ++p) {
        for (std::size_t q = 0; q < error.size(); ++q) {
            agreement[q] += points[p][q] * std::conj(image[p]);
        }
    }
    const Tone tone = Doppler(error.size()).strongest(agreement);
    Phases line(error.size());
    for (std::size_t q = 0; q < error.size(); ++q) {
        line[q] = tone.phaseAt(q, error.size());
        error[q] += line[q];
    }
    takeOut(points, line);
}

/// A pair with an error of its own has an unknown mean and trend too. Those are taken from the
/// pairs that are nearer to their paths.
std::vector<Phases> findOwnErrors(const PairHistories& histories,
                                  std::span<const std::size_t> pairs, const Phases& common,
                                  const RunContext& context) {
    struct Found {
        std::size_t pair = 0;
        std::vector<History> points;
        double offPath = 0;
    };
    std::vector<Phases> own(histories.size());
    std::vector<Found> all(pairs.size());
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t i) {
        const auto brightest = brightestOf(histories[pairs[i]]);
        all[i] = {pairs[i], {brightest.begin(), brightest.end()}};
        Phases error = findPhaseError(brightest, {}, context).phases;
        if (rmsOf(error) > leastOwnError) {
            takeOut(all[i].points, error);
            own[pairs[i]] = error;
            std::ranges::transform(error, common, error.begin(), std::plus());
            all[i].offPath = rmsOf(error);
        }
    });
    std::ranges::sort(all, {}, [](const Found& one) { return std::pair(one.offPath, one.pair); });
    std::vector<Complex> image(all.front().points.size());
    for (Found& found : all) {
        if (!own[found.pair].empty()) {
            align(own[found.pair], found.points, image);
        }
        for (std::size_t p = 0; p < image.size(); ++p) {
            image[p] += meanOf(found.points[p]);
        }
    }
    return own;
}

/// Gives each other pair half the error of the own echo at each of its ends.
void shareOut(std::vector<Phases>& own, const Clocks& clocks, std::size_t pulses) {
    for (std::size_t pair = 0; pair < own.size(); ++pair) {
        for (const std::size_t echo : clocks.ownEchoes()) {
            const bool fromIt = clocks.ofTransmitter(pair) == clocks.ofReceiver(echo);
            const bool toIt = clocks.ofReceiver(pair) == clocks.ofReceiver(echo);
            if (fromIt != toIt && !own[echo].empty()) {
                own[pair].resize(pulses);
                std::ranges::transform(own[pair], own[echo], own[pair].begin(),
                                       [](double sum, double error) { return sum + error / 2; });
            }
        }
    }
}

} // namespace

int PhaseErrors::freedom() const {
    if (!std::ranges::all_of(own, &Phases::empty)) {
        return 2;
    }
    return rmsOf(common) > 0 ? 1 : 0;
}

Phases PhaseErrors::ofPath(std::size_t pair, std::size_t pulses) const {
    Phases sum = common.empty() ? Phases(pulses) : common;
    if (!own.empty() && !own[pair].empty()) {
        std::ranges::transform(own[pair], sum, sum.begin(), std::plus());
    }
    return sum;
}

struct ErrorFinder::Probed {
    PairHistories pairs;
    /// Over the pairs whose errors are taken to be the same.
    GatedHistories sum;
};

ErrorFinder::ErrorFinder(const Scenario& scenario, const Source& source)
    : source_(&source), method_(chosen<AutofocusMethod>(scenario, refocusFields().method)),
      mostPoints_(countOf(scenario, refocusFields().points)), clocks_(scenario, source),
      walk_(source.collection(), source.settings()) {}

std::vector<Vec3> ErrorFinder::choosePoints(const ImageSurvey& image,
                                            const RunContext& context) const {
    const Collection& c = source_->collection();
    const std::size_t bytes = context.memory > 0 ? context.memory / 4 : usualProbeBytes;
    const std::size_t bytesEach = ((gates + 1) * c.pairs() + gates) * c.pulses * sizeof(Complex);
    std::vector<Vec3> points;
    for (const auto& [x, y] : image.brightPoints(
             std::clamp<std::size_t>(bytes / bytesEach, 1, mostPoints_), walk_.separation())) {
        const Vec3 point = source_->settings().positionAt(x, y);
        points.push_back(point);
        if (findsPaths()) {
            points.insert(points.end(),
                          {point + walk_.gateStep(point), point - walk_.gateStep(point)});
        }
    }
    return points;
}

ErrorFinder::Probed ErrorFinder::gather(std::span<const Complex> values, std::size_t probes) const {
    const Collection& c = source_->collection();
    const std::size_t each = findsPaths() ? gates : 1;
    const std::vector blank(probes / each, History(c.pulses));
    Probed probed{PairHistories(c.pairs(), blank), {}};
    if (findsPaths()) {
        probed.sum = {blank, blank, blank};
    }
    // Near 1, so that float holds their products whatever the samples' scale.
    const double largest = std::sqrt(powerOf(std::ranges::max(values, {}, powerOf)));
    const double scale = largest > 0 ? 1 / largest : 0;
    tbb::parallel_for(std::size_t{0}, blank.size(), [&](std::size_t p) {
        for (std::size_t pair = 0; pair < c.pairs(); ++pair) {
            const bool isSummed =
                findsPaths() &&
                (!findsClocks() || std::ranges::count(clocks_.ownEchoes(), pair) > 0);
            for (std::size_t q = 0; q < c.pulses; ++q) {
                const auto at = [&](std::size_t gate) {
                    const Complex value = values[(pair * c.pulses + q) * probes + p * each + gate];
                    return Complex(scale * std::complex<double>(value));
                };
                probed.pairs[pair][p][q] = at(0);
                if (isSummed) {
                    probed.sum.points[p][q] += at(0);
                    probed.sum.early[p][q] += at(1);
                    probed.sum.late[p][q] += at(2);
                }
            }
        }
    });
    return probed;
}

std::vector<PhaseErrors> ErrorFinder::find(Job job, const ImageSurvey& image,
                                           const PhaseErrors& known,
                                           const RunContext& context) const {
    const std::vector<Vec3> points = choosePoints(image, context);
    if (points.empty()) {
        return {};
    }
    job.focus = source_->settings();
    job.focus->rangeWindow = probeWindow;
    job.focus->azimuthWindow = Taper::none;
    Probed probed = gather(probe(job, points, context), points.size());
    std::vector<PhaseErrors> estimates;
    const auto offer = [&](PhaseErrors errors) {
        if (findsClocks() && clocks_.count() > 1) {
            errors.clocks =
                clocks_.estimate(probed.pairs, imageCentre(source_->settings()), context);
        }
        estimates.push_back(std::move(errors));
    };
    // Clocks that are judged against a blurred echo would take its error for their own.
    const auto blurs = [&](std::size_t pair) { return isBlurred(probed.pairs[pair], context); };
    if (findsClocks() && (findsPaths() || std::ranges::none_of(clocks_.ownEchoes(), blurs))) {
        offer({});
    }
    if (!findsPaths()) {
        return estimates;
    }
    PhaseErrors errors{
        walk_.place(findPhaseError(probed.sum.points, known.common, context), probed.sum)};
    if (errors.freedom() == 1) {
        for (std::vector<History>& pair : probed.pairs) {
            takeOut(pair, errors.common);
        }
        offer(errors);
    }
    errors.own = ownErrors(probed.pairs, errors.common, context);
    if (errors.freedom() == 2) {
        for (std::size_t pair = 0; pair < errors.own.size(); ++pair) {
            takeOut(probed.pairs[pair], errors.own[pair]);
        }
        offer(errors);
    }
    return estimates;
}

std::vector<Phases> ErrorFinder::ownErrors(const PairHistories& histories, const Phases& common,
                                           const RunContext& context) const {
    // With clocks to find, only the own echoes show the paths' errors alone.
    std::vector<std::size_t> judged = clocks_.ownEchoes();
    if (!findsClocks()) {
        judged.resize(histories.size());
        std::iota(judged.begin(), judged.end(), 0);
    }
    if (judged.size() < 2) {
        return {};
    }
    std::vector<Phases> own = findOwnErrors(histories, judged, common, context);
    if (findsClocks()) {
        shareOut(own, clocks_, common.size());
    }
    return own;
}

Phases ErrorFinder::clockError(const PhaseErrors& errors, std::size_t pair) const {
    Phases error(source_->collection().pulses);
    if (!errors.clocks.phases.empty()) {
        std::ranges::transform(errors.clocks.phases[clocks_.ofTransmitter(pair)],
                               errors.clocks.phases[clocks_.ofReceiver(pair)], error.begin(),
                               std::minus());
    }
    return error;
}

std::vector<double> ErrorFinder::corrections(const PhaseErrors& errors) const {
    const Collection& c = source_->collection();
    std::vector<double> all;
    for (std::size_t pair = 0; pair < c.pairs(); ++pair) {
        std::ranges::transform(errors.ofPath(pair, c.pulses), clockError(errors, pair),
                               std::back_inserter(all),
                               [](double path, double clock) { return -(path + clock); });
    }
    return all;
}

} // namespace cw::sar
