#include "core/burst/voltage/spectrometer.hpp"

#include "core/base/recent.hpp"
#include "core/burst/voltage/channelizer.hpp"

#include <tbb/concurrent_queue.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <cstring>

namespace cw::burst {
namespace {

/// What the threads of one read work in together, and what is kept of the spectra, unless one
/// thread or two pieces need more.
constexpr std::size_t workBytes = std::size_t{512} << 20;
constexpr std::size_t keptBytes = std::size_t{64} << 20;

/// [channel][spectrum]
using Piece = std::vector<float>;

double secondsPerSpectrum(const VoltageInfo& voltages, const SpectrometerPlan& plan, int groups) {
    const double passes = std::log2(static_cast<double>(plan.segmentSize()) * plan.length);
    const double values = static_cast<double>(plan.hop()) * voltages.channels() *
                          voltages.polarizations * plan.length / plan.keptLength();
    const double rereading = voltages.interleaved ? 0.2e-9 * (groups - 1) : 0;
    return values *
           (voltages.secondsPerValue + rereading + (plan.transforms() ? 0.08e-9 * passes : 0.2e-9));
}

/// The spectra that a gap or an end reaches. They would be dim, and a strong tone would click in
/// all their channels.
std::vector<Gap> lostSpectra(const VoltageInfo& voltages, const SpectrometerPlan& plan) {
    const std::int64_t margin = std::int64_t{plan.margin} * plan.stride;
    const auto firstFrom = [&](std::int64_t voltage) {
        return divideUp(std::max<std::int64_t>(voltage, 0), plan.hop());
    };
    const std::int64_t before = margin + plan.lead();
    const std::int64_t after = margin + plan.hop() - plan.stride - plan.lead();
    std::vector<Gap> lost{{0, firstFrom(before)},
                          {firstFrom(voltages.samples - after), plan.spectra}};
    for (const Gap& gap : voltages.gaps) {
        lost.push_back({firstFrom(gap.first - after), firstFrom(gap.end + before)});
    }
    return lost;
}

class Spectrometer final : public Source {
public:
    Spectrometer(std::shared_ptr<const Voltages> voltages, SpectrometerPlan plan)
        : voltages_(std::move(voltages)), plan_(std::move(plan)), channelizer_(*voltages_, plan_),
          info_{.band = plan_.band,
                .layout = {SampleType::float32, plan_.band.channels()},
                .samples = plan_.spectra,
                .observation = voltages_->info().observation,
                .warnings = voltages_->info().warnings,
                .secondsPerSample =
                    secondsPerSpectrum(voltages_->info(), plan_, channelizer_.groups())},
          lost_(lostSpectra(voltages_->info(), plan_)),
          pieces_(std::clamp<std::size_t>(keptBytes / (pieceValues() * sizeof(float)), 2, 256)) {
        // As many pieces may be in the making as are kept. The transforms' tables are no larger
        // than a workspace.
        const auto pieces = std::min<std::size_t>(
            2 * pieces_.capacity(), divideUp<std::int64_t>(plan_.spectra, plan_.pieceSpectra));
        info_.workBytes = static_cast<double>((threads() + 1) * channelizer_.workspaceBytes() +
                                              pieces * pieceValues() * sizeof(float));
    }

    [[nodiscard]] const SourceInfo& info() const override { return info_; }

    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        const auto bytes = static_cast<std::int64_t>(info_.layout.bytes());
        const std::int64_t end = first + std::ssize(spectra) / bytes;
        const std::int64_t length = plan_.pieceSpectra;
        for (std::int64_t next = first; next < end;) {
            const std::int64_t count = std::min(divideUp(end, length) - next / length,
                                                static_cast<std::int64_t>(pieces_.capacity()));
            for (const std::shared_ptr<const Piece>& piece : piecesFrom(next / length, count)) {
                const std::int64_t taken = std::min(end - next, length - next % length);
                copy(piece->data() + next % length, taken, &spectra[(next - first) * bytes]);
                next += taken;
            }
        }
        if (voltages_->info().hasHoles) {
            zeroEmptySpectra(spectra);
        }
        for (const Gap& gap : lost_) {
            const std::int64_t from = std::max(first, gap.first);
            if (const std::int64_t to = std::min(end, gap.end); from < to) {
                std::fill_n(&spectra[(from - first) * bytes], (to - from) * bytes, std::byte{});
            }
        }
    }

private:
    using Work = std::vector<std::pair<std::int64_t, std::shared_ptr<Piece>>>;

    /// One with a hole in every channel is lost.
    void zeroEmptySpectra(std::span<std::byte> spectra) const {
        const std::span values(reinterpret_cast<float*>(spectra.data()),
                               spectra.size() / sizeof(float));
        const auto channels = static_cast<std::size_t>(plan_.band.channels());
        for (std::size_t first = 0; first < values.size(); first += channels) {
            const std::span spectrum = values.subspan(first, channels);
            if (std::ranges::all_of(spectrum, [](float value) { return std::isnan(value); })) {
                std::ranges::fill(spectrum, 0.0F);
            }
        }
    }

    [[nodiscard]] std::size_t pieceValues() const {
        return static_cast<std::size_t>(plan_.pieceSpectra) * plan_.band.channels();
    }

    [[nodiscard]] std::size_t threads() const {
        using Control = tbb::global_control;
        return std::min({static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                         Control::active_value(Control::max_allowed_parallelism),
                         std::max<std::size_t>(workBytes / channelizer_.workspaceBytes(), 1)});
    }

    [[nodiscard]] std::vector<std::shared_ptr<const Piece>> piecesFrom(std::int64_t first,
                                                                       std::int64_t count) const {
        std::vector<std::shared_ptr<const Piece>> pieces;
        Work work;
        const auto order = [&](std::int64_t index) {
            return work.emplace_back(index, std::make_shared<Piece>(pieceValues())).second;
        };
        std::int64_t index = first;
        for (; index < first + count; ++index) {
            const std::shared_ptr<const Piece> known = pieces_.find(index);
            pieces.push_back(known ? known : order(index));
        }
        // Threads that would be idle work ahead.
        while (!work.empty() && (work.size() + 1) * channelizer_.groups() <= threads() &&
               work.size() < pieces_.capacity() && index * plan_.pieceSpectra < plan_.spectra) {
            order(index++);
        }
        compute(work);
        return pieces;
    }

    void compute(const Work& work) const {
        const std::size_t groups = channelizer_.groups();
        const std::size_t tasks = work.size() * groups;
        std::atomic<std::size_t> next = 0;
        tbb::parallel_for(std::size_t{0}, std::min(tasks, threads()), [&](std::size_t /*thread*/) {
            Channelizer::Workspace workspace;
            workspaces_.try_pop(workspace);
            for (std::size_t task = next++; task < tasks; task = next++) {
                const auto& [index, piece] = work[task / groups];
                channelizer_.add(index, static_cast<int>(task % groups), workspace, piece->data());
            }
            workspaces_.push(std::move(workspace));
        });
        for (const auto& [index, piece] : work) {
            pieces_.put(index, piece);
        }
    }

    void copy(const float* rows, std::ptrdiff_t count, std::byte* spectra) const {
        constexpr std::ptrdiff_t strip = 16;
        const std::ptrdiff_t channels = plan_.band.channels();
        for (std::ptrdiff_t first = 0; first < channels; first += strip) {
            for (std::ptrdiff_t i = 0; i < count; ++i) {
                for (std::ptrdiff_t c = first; c < std::min(first + strip, channels); ++c) {
                    std::memcpy(spectra + (i * channels + c) * sizeof(float),
                                rows + c * plan_.pieceSpectra + i, sizeof(float));
                }
            }
        }
    }

    std::shared_ptr<const Voltages> voltages_;
    SpectrometerPlan plan_;
    Channelizer channelizer_;
    SourceInfo info_;
    std::vector<Gap> lost_;
    mutable Recent<Piece> pieces_;
    mutable tbb::concurrent_queue<Channelizer::Workspace> workspaces_;
};

} // namespace

std::shared_ptr<const Source> makeSpectrometer(std::shared_ptr<const Voltages> voltages,
                                               SpectrometerPlan plan) {
    return std::make_shared<Spectrometer>(std::move(voltages), std::move(plan));
}

} // namespace cw::burst
