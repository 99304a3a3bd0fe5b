#include "core/burst/rsp/packet_voltages.hpp"

#include "core/base/error.hpp"
#include "core/burst/rsp/decode.hpp"
#include "core/io/sample_file.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cw::burst::rsp {
namespace {

constexpr double mjdOf1970 = 40587;
/// Recorders start and stop their lanes up to this many samples apart.
constexpr std::int64_t raggedSamples = 4096;

struct LanePackets {
    LaneFormat format;
    std::vector<PacketRun> runs;
    /// For each run, the samples in those before it.
    std::vector<std::int64_t> before{};

    /// The first run that ends after a sample.
    [[nodiscard]] std::size_t runAt(std::int64_t sample) const {
        return static_cast<std::size_t>(
            std::ranges::upper_bound(runs, sample, {}, &PacketRun::end) - runs.begin());
    }

    [[nodiscard]] std::int64_t heldBefore(std::int64_t sample) const {
        const std::size_t run = std::min(runAt(sample), runs.size() - 1);
        return before[run] + std::clamp(sample, runs[run].first, runs[run].end) - runs[run].first;
    }
};

/// A beamlet to read, and where its first polarization goes.
struct Wanted {
    std::ptrdiff_t byte = 0;
    Complex* row = nullptr;
    float scale = 1;
};

/// The files that one read has open. There may be more than can be open at once.
class OpenFile {
public:
    explicit OpenFile(const std::vector<std::string>& files) : files_(&files) {}

    const SampleFile& operator[](std::size_t file) {
        if (!open_ || file != which_) {
            open_.emplace((*files_)[file]);
            which_ = file;
        }
        return *open_;
    }

private:
    const std::vector<std::string>* files_;
    std::optional<SampleFile> open_;
    std::size_t which_ = 0;
};

class PacketVoltages final : public Voltages {
public:
    PacketVoltages(std::vector<std::string> files, PacketIndex index, ChosenBeamlets chosen)
        : files_(std::move(files)), chosen_(std::move(chosen)) {
        PacketIndex used{chosen_.format};
        for (const LaneFormat& lane : chosen_.format.lanes) {
            used.runs.push_back(
                std::move(index.runs[index.format.find(lane.number) - index.format.lanes.data()]));
        }
        first_ = used.first();
        info_ = {.frequencies = {},
                 .rate = chosen_.format.rate(),
                 .samples = used.end() - first_,
                 .lowerSideband = chosen_.mirrored,
                 .interleaved = true,
                 .hasHoles = true,
                 .observation = chosen_.observation,
                 .warnings = std::move(index.warnings),
                 .secondsPerValue = 1.5e-9};
        info_.observation.startMjd =
            mjdOf1970 + static_cast<double>(first_) / info_.rate / secondsPerDay;
        info_.warnings.insert(info_.warnings.end(), chosen_.warnings.begin(),
                              chosen_.warnings.end());
        for (const Subband& subband : chosen_.subbands) {
            info_.frequencies.push_back(subband.frequency);
            info_.polarizations =
                std::max(info_.polarizations, 2 * static_cast<int>(subband.beamlets.size()));
        }
        for (std::size_t lane = 0; lane < used.runs.size(); ++lane) {
            addLane(chosen_.format.lanes[lane], std::move(used.runs[lane]));
        }
        countLoss();
    }

    [[nodiscard]] const VoltageInfo& info() const override { return info_; }

    void read(const VoltageRows& rows) const override {
        for (int row = 0; row < rows.rows; ++row) {
            std::ranges::fill(rows.row(row), Complex());
        }
        std::vector<std::vector<Wanted>> wanted(lanes_.size());
        for (int row = 0; row < rows.rows; row += info_.polarizations) {
            const auto& beamlets =
                chosen_.subbands[rows.firstChannel + row / info_.polarizations].beamlets;
            for (int beam = 0; beam < std::ssize(beamlets); ++beam) {
                const std::size_t lane = chosen_.laneOf(beamlets[beam]);
                wanted[lane].push_back({std::ptrdiff_t{beamlets[beam].place} *
                                            chosen_.format.toNextBeamlet(lanes_[lane].format),
                                        rows.row(row + 2 * beam).data(),
                                        1 / std::sqrt(static_cast<float>(beamlets.size()))});
            }
        }
        OpenFile files(files_);
        for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
            if (!wanted[lane].empty()) {
                readLane(lanes_[lane], wanted[lane], rows, files);
            }
        }
    }

    /// Beams differ in level, so the rest cannot stand in for one that is mostly lost.
    [[nodiscard]] double shareHeld(int channel, std::int64_t first,
                                   std::int64_t end) const override {
        const std::vector<Beamlet>& beamlets = chosen_.subbands[channel].beamlets;
        double sum = 0;
        double least = 1;
        for (const Beamlet& beamlet : beamlets) {
            const LanePackets& lane = lanes_[chosen_.laneOf(beamlet)];
            const double share = static_cast<double>(lane.heldBefore(first_ + end) -
                                                     lane.heldBefore(first_ + first)) /
                                 static_cast<double>(end - first);
            sum += share;
            least = std::min(least, share);
        }
        return least < leastShareHeld ? least : sum / static_cast<double>(beamlets.size());
    }

private:
    void addLane(const LaneFormat& format, std::vector<PacketRun> runs) {
        LanePackets& lane = lanes_.emplace_back(LanePackets{format, std::move(runs)});
        std::int64_t held = 0;
        for (const PacketRun& run : lane.runs) {
            lane.before.push_back(held);
            held += run.end - run.first;
        }
    }

    void countLoss() {
        Gap shared{0, info_.samples};
        for (const LanePackets& lane : lanes_) {
            const Gap own{lane.runs.front().first - first_, lane.runs.back().end - first_};
            if (own.first <= raggedSamples) {
                shared.first = std::max(shared.first, own.first);
            }
            if (own.end >= info_.samples - raggedSamples) {
                shared.end = std::min(shared.end, own.end);
            }
        }
        if (shared.first >= shared.end) {
            shared = {0, info_.samples};
        }
        if (shared.first > 0) {
            info_.gaps.push_back({0, shared.first});
        }
        if (shared.end < info_.samples) {
            info_.gaps.push_back({shared.end, info_.samples});
        }
        const auto due = std::ssize(lanes_) * (shared.end - shared.first);
        std::int64_t held = 0;
        for (const LanePackets& lane : lanes_) {
            held += lane.heldBefore(first_ + shared.end) - lane.heldBefore(first_ + shared.first);
        }
        const double seconds = static_cast<double>(info_.samples) / info_.rate;
        if (held < due / 100 && seconds > 10) {
            throw InputError(fmt::format(
                "{}: its packets span {}, but fill less than a hundredth of that; give the files "
                "of "
                "one stretch, or take them as they came, with stream.source = \"files\"",
                files_.front(), formatFigure(seconds, "s")));
        }
        if (held < due) {
            info_.warnings.push_back(
                fmt::format("{:.3g} % of the packets are missing, and are kept out of the spectra.",
                            100 * static_cast<double>(due - held) / static_cast<double>(due)));
        }
    }

    void readLane(const LanePackets& lane, const std::vector<Wanted>& wanted,
                  const VoltageRows& rows, OpenFile& files) const {
        const std::int64_t first = first_ + rows.first;
        const std::int64_t end = first + rows.count;
        const int blocks = lane.format.blocks;
        const std::ptrdiff_t step = chosen_.format.toNextSample(lane.format);
        std::vector<char> packet(chosen_.format.headerOf(lane.format).packetBytes());
        for (std::size_t i = lane.runAt(first); i < lane.runs.size() && lane.runs[i].first < end;
             ++i) {
            const PacketRun& run = lane.runs[i];
            for (std::int64_t index = std::max<std::int64_t>(first - run.first, 0) / blocks;
                 run.first + index * blocks < std::min(run.end, end); ++index) {
                const std::int64_t begins = run.first + index * blocks;
                const std::int64_t from = std::max(begins, first);
                const std::int64_t count = std::min(begins + blocks, end) - from;
                files[run.file].readBytes(run.byte + static_cast<std::uint64_t>(index) * run.pitch,
                                          packet);
                const char* samples = &packet[headerBytes] + (from - begins) * step;
                for (const Wanted& beamlet : wanted) {
                    for (const int polarization : {0, 1}) {
                        decode(samples + beamlet.byte, step, polarization, beamlet.scale,
                               {beamlet.row + polarization * rows.pitch + (from - first),
                                static_cast<std::size_t>(count)});
                    }
                }
            }
        }
    }

    void decode(const char* sample, std::ptrdiff_t step, int polarization, float scale,
                std::span<Complex> out) const {
        const int bits = chosen_.format.bits;
        const char* at = sample + scalar::endOfPolarization(polarization, bits) - 4;
        for (Complex& value : out) {
            std::int32_t word = 0;
            std::memcpy(&word, at, sizeof word);
            const auto [re, im] = scalar::voltageOf(word, bits);
            value = {scale * re, scale * im};
            at += step;
        }
    }

    std::vector<std::string> files_;
    ChosenBeamlets chosen_;
    /// As in the chosen format.
    std::vector<LanePackets> lanes_;
    /// Sample 0, counted from 1970.
    std::int64_t first_ = 0;
    VoltageInfo info_;
};

} // namespace

std::shared_ptr<const Voltages> packetVoltages(const std::vector<std::string>& files,
                                               PacketIndex index, const ChosenBeamlets& chosen) {
    if (!index.fragmented.empty()) {
        throw InputError(
            index.fragmented +
            ": holds its packets in IP fragments, which can only be read in turn; take "
            "it with stream.source = \"files\", where -o FILE.packets writes them whole");
    }
    return std::make_shared<PacketVoltages>(files, std::move(index), chosen);
}

} // namespace cw::burst::rsp
