#include "core/burst/voltage/channelizer.hpp"

#include "core/cpu/voltage_kernels.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// Each group reads all of interleaved voltages, so groups are few, as far as memory allows.
int channelsInGroup(const VoltageInfo& info, const SpectrometerPlan& plan) {
    const std::size_t values = plan.segmentSize() * info.polarizations;
    const std::size_t all = info.channels();
    const std::size_t wanted = std::clamp(all / 4, (1U << 22) / values, (1U << 24) / values);
    return info.interleaved ? static_cast<int>(std::clamp<std::size_t>(wanted, 1, all)) : 1;
}

/// A root raised cosine. Its square and its neighbours' add up to 1, so no power is lost between
/// channels, and a channel's samples of white noise are independent.
std::vector<Complex> windowOf(const SpectrometerPlan& plan, int skirt) {
    const auto size = static_cast<double>(plan.segmentSize());
    const auto gain = static_cast<float>(1 / std::sqrt(size * plan.length));
    std::vector<Complex> window(plan.length + 2 * skirt, gain);
    for (int i = 0; i < 2 * skirt; ++i) {
        const double angle = pi / 4 * i / skirt;
        window[i] *= static_cast<float>(std::sin(angle));
        window[plan.length + i] *= static_cast<float>(std::cos(angle));
    }
    return window;
}

} // namespace

Channelizer::Channelizer(const Voltages& voltages, const SpectrometerPlan& plan)
    : voltages_(voltages), info_(voltages.info()), plan_(plan),
      pitch_(static_cast<std::ptrdiff_t>(plan.segmentSize()) + cpu::voltagePadding),
      groupChannels_(channelsInGroup(info_, plan)),
      skirt_(plan.stride > 1 ? static_cast<int>(plan.length * fineRollOff / 2) : 0) {
    const std::vector<double>& band = plan.band.frequencies;
    for (const double center : info_.frequencies) {
        const double top = center + info_.channelWidth() / 2;
        tops_.push_back(
            static_cast<int>(std::ranges::lower_bound(band, top, std::greater()) - band.begin()));
    }
}

std::size_t Channelizer::workspaceBytes() const {
    return sizeof(Complex) *
           ((groupChannels_ + 1) * pitch_ * info_.polarizations + std::size_t{3} * plan_.length);
}

void Channelizer::add(std::int64_t piece, int group, Workspace& work, float* power) const {
    std::call_once(planned_, [&] {
        forward_ = std::make_unique<cpu::LongFft>(plan_.segmentSize(), FftSign::forward);
        inverse_ = std::make_unique<cpu::LongFft>(plan_.length, FftSign::inverse);
        window_ = windowOf(plan_, skirt_);
    });
    const int polarizations = info_.polarizations;
    work.voltages.resize(groupChannels_ * pitch_ * polarizations);
    work.spectra.resize(pitch_ * polarizations);
    work.response.resize(window_.size());
    work.bins.resize(plan_.length);
    work.fine.resize(plan_.length + cpu::voltagePadding);

    const int firstChannel = group * groupChannels_;
    const int channels = std::min(groupChannels_, info_.channels() - firstChannel);
    const std::int64_t firstSpectrum = piece * plan_.pieceSpectra;
    const std::int64_t fineSamples =
        std::min<std::int64_t>(plan_.pieceSpectra, plan_.spectra - firstSpectrum) *
        plan_.settings.average;
    const std::int64_t start = firstSpectrum * plan_.hop() - plan_.lead();
    for (std::int64_t first = 0; first < fineSamples; first += plan_.keptLength()) {
        read({start + (first - plan_.margin) * plan_.stride,
              static_cast<std::ptrdiff_t>(plan_.segmentSize()), firstChannel,
              channels * polarizations, work.voltages.data(), pitch_});
        const Kept kept{first, static_cast<int>(std::min<std::int64_t>(plan_.keptLength(),
                                                                       fineSamples - first))};
        for (int channel = 0; channel < channels; ++channel) {
            addSegment(&work.voltages[channel * pitch_ * polarizations], firstChannel + channel,
                       kept, work, power);
        }
    }
    for (int channel = 0; info_.hasHoles && channel < channels; ++channel) {
        makeUpForHoles(piece, firstChannel + channel, power);
    }
}

// A chirp spreads a hole evenly over the sweep that it removes.
void Channelizer::makeUpForHoles(std::int64_t piece, int coarse, float* power) const {
    const std::int64_t hop = plan_.hop();
    const std::ptrdiff_t top = tops_[coarse];
    const std::int64_t spread =
        std::llround(plan_.band.smear(0, tops_[coarse] + plan_.settings.fineChannels / 2) *
                     static_cast<double>(hop) / 2);
    for (int spectrum = 0; spectrum < plan_.pieceSpectra; ++spectrum) {
        const std::int64_t first =
            (piece * plan_.pieceSpectra + spectrum) * hop - plan_.lead() - plan_.stride / 2;
        const double share = voltages_.shareHeld(coarse, first - spread, first + hop + spread);
        const float scale = share < leastShareHeld ? std::numeric_limits<float>::quiet_NaN()
                                                   : static_cast<float>(1 / share);
        for (int fine = 0; share < 1 && fine < plan_.settings.fineChannels; ++fine) {
            power[(top + fine) * plan_.pieceSpectra + spectrum] *= scale;
        }
    }
}

// Past the recording's ends there are zeros.
void Channelizer::read(const VoltageRows& rows) const {
    const std::ptrdiff_t from = std::clamp<std::int64_t>(-rows.first, 0, rows.count);
    const std::ptrdiff_t to = std::clamp(info_.samples - rows.first, from, rows.count);
    if (from < to) {
        voltages_.read(rows.part(from, to - from));
    }
    for (int index = 0; index < rows.rows; ++index) {
        std::ranges::fill(rows.row(index).first(from), Complex());
        std::ranges::fill(rows.row(index).subspan(to), Complex());
    }
}

void Channelizer::addSegment(Complex* voltages, int coarse, Kept kept, Workspace& work,
                             float* power) const {
    const int average = plan_.settings.average;
    const auto detect = [&](const Complex* samples, std::ptrdiff_t channel) {
        cpu::addMeanPowers({samples + plan_.margin, static_cast<std::size_t>(kept.count)},
                           static_cast<int>(kept.first % average), average,
                           power + channel * plan_.pieceSpectra + kept.first / average);
    };
    for (int p = 0; p < info_.polarizations; ++p) {
        if (plan_.transforms()) {
            (*forward_)(voltages + p * pitch_, &work.spectra[p * pitch_]);
        } else {
            detect(voltages + p * pitch_, tops_[coarse]);
        }
    }
    const int fineChannels = plan_.settings.fineChannels;
    const double step = (info_.lowerSideband ? -1 : 1) * plan_.band.channelWidth / plan_.length;
    for (int fine = 0; plan_.transforms() && fine < fineChannels; ++fine) {
        const int channel = tops_[coarse] + (info_.lowerSideband ? fine : fineChannels - 1 - fine);
        const Complex* response = window_.data();
        if (plan_.settings.dm > 0) {
            cpu::applyChirp({-plan_.settings.dm, plan_.band.frequencies[channel],
                             -(plan_.length / 2.0 + skirt_) * step, step},
                            window_, work.response.data());
            response = work.response.data();
        }
        for (int p = 0; p < info_.polarizations; ++p) {
            filter(&work.spectra[p * pitch_], fine, response, work.bins.data());
            (*inverse_)(work.bins.data(), work.fine.data());
            detect(work.fine.data(), channel);
        }
    }
}

// The skirts fold back into the channel, as sampling it at its width makes them.
void Channelizer::filter(const Complex* spectrum, int fine, const Complex* response,
                         Complex* bins) const {
    const int size = static_cast<int>(plan_.segmentSize());
    const int length = plan_.length;
    const int edge = fine * length + (info_.isReal ? 0 : size / 2);
    std::fill_n(bins, length, Complex());
    for (int i = -skirt_; i < length + skirt_;) {
        const int from = wrap(edge + i, size);
        const int to = wrap(i, length);
        const int count = std::min({size - from, length - to, length + skirt_ - i});
        cpu::addProducts(spectrum + from, response + skirt_ + i, count, bins + to);
        i += count;
    }
}

} // namespace cw::burst
