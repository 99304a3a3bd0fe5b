#pragma once

// One CPHD file, as its header, its XML and its per-vector parameters (PVPs) describe it.

#include "core/io/sample_file.hpp"
#include "core/sar/cphd/scene_coordinates.hpp"

namespace cw::sar::cphd {

inline constexpr std::string_view signature = "CPHD/";
inline constexpr std::string_view sectionEnd = "\f\n";
inline constexpr std::size_t wordBytes = 8;
/// Names the parameter by which our files say that samples beyond FX1 and FX2 hold signal.
inline constexpr std::string_view skirtsParameter = "KeepsMatchedFilterSkirts";

struct Channel {
    std::string identifier;
    std::size_t vectors = 0;
    std::size_t samples = 0;
    /// From the start of the file.
    std::uint64_t signalByte = 0;
    std::uint64_t pvpByte = 0;
    /// Empty if they are not known.
    std::string txPolarisation{};
    std::string rxPolarisation{};
    Area area{};
    std::optional<Dwell> dwell{};

    /// Such as "V:H".
    [[nodiscard]] std::string polarisation() const;
};

/// What the file lacks is NaN.
struct Vector {
    std::size_t index = 0;
    Vec3 tx;
    Vec3 rx;
    Vec3 srp;
    double txTime = 0;
    double rxTime = 0;
    double amplitude = 1;
    Axis frequency;
    /// The samples from FX1 to FX2, and those that hold signal.
    FrequencyBand band;
    FrequencyBand kept;
    /// The saved delays, from the SRP's.
    double earliest = 0;
    double latest = 0;
    double troposphere = 0;
    double ionosphere = 0;

    /// To the SRP and back, in a vacuum.
    [[nodiscard]] double delay() const {
        return (distance(tx, srp) + distance(rx, srp)) / speedOfLight;
    }
    [[nodiscard]] double lowest() const { return frequency.at(band.first); }
    [[nodiscard]] double highest() const { return frequency.at(band.first + band.count - 1); }
    /// When the pulse meets the SRP.
    [[nodiscard]] double referenceTime() const {
        return txTime + (rxTime - txTime) * distance(tx, srp) / (speedOfLight * delay());
    }
};

/// Faults throw InputError.
class File {
public:
    /// Reads the header and the XML, and checks that every array lies in the file.
    explicit File(const std::filesystem::path& path);

    /// Throws for signal that is compressed or in the TOA domain.
    void requireFocusable() const;
    /// Those that can be focused, of which there is at least one. Warns of the others.
    [[nodiscard]] std::vector<Vector> readVectors(const Channel& channel,
                                                  std::vector<std::string>& warnings) const;
    [[nodiscard]] std::string name() const { return bytes.path().filename().string(); }

    SampleFile bytes;
    std::string version;
    std::string domain;
    /// Empty for plain samples.
    std::string compression;
    std::string collectType;
    SampleFormat format;
    int sign = -1;
    /// Without times, polarisations or warnings.
    Circumstances circumstances;
    SceneCoordinates scene;
    std::vector<Channel> channels;
    std::size_t referenceChannel = 0;

private:
    struct Header;

    void readGlobals(XmlElement root);
    void readLayout(XmlElement root);
    void readChannels(XmlElement root, const Header& header);
    /// Nothing if it lacks a position, a scale or frequencies.
    [[nodiscard]] std::optional<Vector> parseVector(const char* set, std::size_t samples) const;

    std::size_t pvpBytes_ = 0;
    /// The byte of each parameter within a vector's set, if it is there.
    std::vector<std::optional<std::size_t>> offsets_;
    bool keepsSkirts_ = false;
};

} // namespace cw::sar::cphd
