#include "core/wavefront/simulation.hpp"

#include "core/base/random.hpp"
#include "core/wavefront/fields.hpp"
#include "core/wavefront/rtms.hpp"

#include <cstring>
#include <functional>

namespace cw::wavefront {
namespace {

constexpr float bias = 200;
constexpr float readNoise = 12;
constexpr float spotPeak = 3000;
constexpr double spotSigma = 0.9;
/// The share of a frame's period over which its packets leave.
constexpr double readout = 0.8;
/// Fixed, so that a simulation's packets are the same in every run.
constexpr std::chrono::seconds firstFrameTime(1'700'000'000);

/// A plane wave of the wavefront's slope, over lenslets and seconds.
struct Ripple {
    double alongX = 0;
    double alongY = 0;
    double rate = 0;
    double phase = 0;
    /// Its most along x and y, in pixels.
    Complex shift;
};

std::vector<Ripple> drawRipples(const Scenario& scenario) {
    constexpr std::uint64_t count = 12;
    const Fields& f = fields();
    const Random random(scenario.integer(f.seed), "turbulence");
    std::vector<Ripple> ripples;
    // Over equal ratios of wavenumber, Kolmogorov's slopes are nearly equally strong.
    const double amplitude =
        2 * scenario.quantity(f.wander) / std::sqrt(static_cast<double>(count));
    for (std::uint64_t i = 0; i < count; ++i) {
        const double wavenumber = 0.08 * std::pow(1.3, static_cast<double>(i));
        const std::complex<double> way = std::polar(1.0, 2 * pi * random.uniform(2 * i));
        ripples.push_back({wavenumber * way.real(), wavenumber * way.imag(),
                           -wavenumber * way.real() * scenario.quantity(f.wind),
                           2 * pi * random.uniform(2 * i + 1), Complex(amplitude * way)});
    }
    return ripples;
}

/// A spot's profile across its lenslet, for each 32nd of a pixel that it may be moved.
class SpotProfiles {
public:
    using Profile = std::array<float, lensletPixels>;

    SpotProfiles() : profiles_(2 * reach + 1) {
        for (int step = -reach; step <= reach; ++step) {
            for (int pixel = 0; pixel < lensletPixels; ++pixel) {
                const double distance = pixel - (lensletPixels - 1) / 2.0 - step / 32.0;
                profiles_[step + reach][pixel] =
                    static_cast<float>(std::exp(-0.5 * std::pow(distance / spotSigma, 2)));
            }
        }
    }

    [[nodiscard]] const Profile& at(float shift) const {
        return profiles_[std::clamp(static_cast<int>(std::floor(32 * shift + 0.5F)), -reach,
                                    reach) +
                         reach];
    }

private:
    static constexpr int reach = 32 * lensletPixels / 2;
    std::vector<Profile> profiles_;
};

class SimulatedSensor final : public stream::PacketSource {
public:
    SimulatedSensor(const Scenario& scenario, const Sensor& sensor)
        : sensor_(sensor), period_(1 / scenario.quantity(fields().frameRate)),
          frames_(std::max(std::llround(scenario.quantity(fields().duration) / period_), 1LL)),
          ripples_(drawRipples(scenario)),
          random_(scenario.integer(fields().seed), "read noise", sensor.id),
          columns_(divideUp(sensor.width, lensletPixels)), noise_(noisePool + rowLength()),
          bytes_((static_cast<std::size_t>(sensor.packets) + 2) * packetBytesOf(sensor)) {
        for (std::size_t i = 0; i < noise_.size(); ++i) {
            noise_[i] = bias + 0.5F +
                        readNoise * std::numbers::sqrt2_v<float> * random_.complexNormal(i).real();
        }
        for (const Ripple& ripple : ripples_) {
            for (int column = 0; column < columns_; ++column) {
                acrossColumns_.emplace_back(std::polar(1.0, ripple.alongX * column));
            }
        }
    }

    std::span<const stream::Packet> receive() override {
        packets_.clear();
        if (frame_ < frames_) {
            sensor_.pixelBytes == 2 ? expose<std::uint16_t>() : expose<std::uint32_t>();
            cutUp();
            ++frame_;
        }
        return packets_;
    }

private:
    static constexpr std::size_t noisePool = 1 << 16;

    [[nodiscard]] std::size_t rowLength() const {
        return static_cast<std::size_t>(columns_) * lensletPixels;
    }

    /// The shifts of one row of spots. Each sensor looks through its own part of the layer.
    void shiftSpots(int row) {
        shifts_.assign(columns_, {});
        const Complex* across = acrossColumns_.data();
        for (const Ripple& ripple : ripples_) {
            const Complex first(
                std::polar(1.0, ripple.alongY * (row + 5 * sensor_.id) + ripple.phase +
                                    ripple.rate * period_ * static_cast<double>(frame_)));
            for (Complex& shift : shifts_) {
                shift +=
                    ripple.shift * (first.real() * across->real() - first.imag() * across->imag());
                ++across;
            }
        }
    }

    /// 0 outside the telescope's pupil, and behind its second mirror.
    [[nodiscard]] float lightAt(int column, int row) const {
        const double x = (column + 0.5) * lensletPixels - sensor_.width / 2.0;
        const double y = (row + 0.5) * lensletPixels - sensor_.height / 2.0;
        const double radius = std::min(sensor_.width, sensor_.height) / 2.0;
        const double share = (x * x + y * y) / (radius * radius);
        return share < 0.95 && share > 0.08 ? spotPeak : 0;
    }

    template <class Pixel>
    void expose() {
        const auto width = static_cast<std::size_t>(sensor_.width);
        image_.resize(static_cast<std::size_t>(sensor_.pixels()) * sizeof(Pixel));
        std::vector<Pixel> line(rowLength());
        std::vector<SpotProfiles::Profile> across(columns_);
        std::vector<SpotProfiles::Profile> down(columns_);
        for (int y = 0; y < sensor_.height; ++y) {
            if (y % lensletPixels == 0) {
                placeSpots(y / lensletPixels, across, down);
            }
            const double draw = random_.uniform(noise_.size() + frame_ * sensor_.height + y);
            const float* noise = &noise_[static_cast<std::size_t>(draw * noisePool)];
            for (std::size_t column = 0; column < across.size(); ++column) {
                const float level = down[column][y % lensletPixels];
                for (std::size_t x = 0; x < lensletPixels; ++x) {
                    line[column * lensletPixels + x] = static_cast<Pixel>(static_cast<int>(
                        level * across[column][x] + noise[column * lensletPixels + x]));
                }
            }
            std::memcpy(&image_[y * width * sizeof(Pixel)], line.data(), width * sizeof(Pixel));
        }
    }

    void placeSpots(int row, std::vector<SpotProfiles::Profile>& across,
                    std::vector<SpotProfiles::Profile>& down) {
        shiftSpots(row);
        for (int column = 0; column < columns_; ++column) {
            across[column] = profiles_.at(shifts_[column].real());
            std::ranges::transform(profiles_.at(shifts_[column].imag()), down[column].begin(),
                                   std::bind_front(std::multiplies(), lightAt(column, row)));
        }
    }

    void cutUp() {
        using enum RtmsHeader::Type;
        const std::size_t longest = packetBytesOf(sensor_);
        const std::size_t pixelBytes = image_.size() / sensor_.packets;
        const int count = sensor_.packets + 2;
        const double start = static_cast<double>(frame_) * period_;
        for (int i = 0; i < count; ++i) {
            const bool isPayload = i > 0 && i + 1 < count;
            const auto packet =
                std::span(bytes_).subspan(i * longest, isPayload ? longest : RtmsHeader::bytes);
            const RtmsHeader::Type marker = i == 0 ? leader : trailer;
            RtmsHeader{.component = sensor_.id,
                       .frame = static_cast<std::uint32_t>(frame_),
                       .time = static_cast<double>(firstFrameTime.count()) + start,
                       .packet = static_cast<std::uint16_t>(i + 1),
                       .packets = static_cast<std::uint16_t>(count),
                       .length = packet.size(),
                       .type = isPayload ? payload : marker,
                       .isSimulated = true,
                       .order = std::endian::native,
                       .extraBytes = static_cast<std::uint8_t>(isPayload ? sensor_.extraBytes : 0)}
                .write(packet);
            if (isPayload) {
                std::memcpy(packet.last(pixelBytes).data(), &image_[(i - 1) * pixelBytes],
                            pixelBytes);
            }
            const std::chrono::duration<double> due(start + readout * period_ * i / count);
            packets_.push_back({packet, stream::Clock::time_point(
                                            firstFrameTime + round<stream::Clock::duration>(due))});
        }
    }

    Sensor sensor_;
    double period_;
    std::int64_t frames_;
    std::int64_t frame_ = 0;
    std::vector<Ripple> ripples_;
    Random random_;
    int columns_;
    /// Each row of pixels takes a stretch of it.
    std::vector<float> noise_;
    SpotProfiles profiles_;
    /// [ripple][column]
    std::vector<Complex> acrossColumns_;
    std::vector<Complex> shifts_;
    std::vector<std::byte> image_;
    std::vector<std::byte> bytes_;
    std::vector<stream::Packet> packets_;
};

} // namespace

stream::PacketSources simulateSensors(const Scenario& scenario,
                                      const std::vector<Sensor>& sensors) {
    stream::PacketSources sources;
    for (const Sensor& sensor : sensors) {
        sources.push_back(std::make_shared<SimulatedSensor>(scenario, sensor));
    }
    return sources;
}

} // namespace cw::wavefront
