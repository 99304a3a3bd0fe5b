#pragma once

#include "core/io/atomic_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

namespace cw::test {

template <class T>
std::string bytesOf(const std::vector<T>& values, std::endian order = std::endian::little) {
    std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
    for (auto at = bytes.begin(); order != std::endian::native && at != bytes.end();
         at += sizeof(T)) {
        std::reverse(at, at + sizeof(T));
    }
    return bytes;
}

/// A .npy file with this header's dictionary.
inline std::string npyOf(const std::string& header, const std::string& values, char version = 1) {
    const auto length = static_cast<std::uint32_t>(header.size() + 1);
    return std::string("\x93NUMPY") + version + '\0' +
           bytesOf<std::uint32_t>({length}).substr(0, version == 1 ? 2 : 4) + header + '\n' +
           values;
}

inline std::string npyHeader(const std::string& type, const std::string& shape,
                             const std::string& fortran = "False") {
    return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}", type, fortran,
                       shape);
}

/// `global` and `captures` are what goes between the brackets. Returns the metadata's name.
inline std::filesystem::path writeSigmf(std::filesystem::path file, const std::string& global,
                                        const std::string& data, const std::string& captures = {}) {
    writeFile(file.replace_extension(".sigmf-data"), data);
    writeFile(
        file.replace_extension(".sigmf-meta"),
        R"({"annotations": [{"core:sample_start": 0}], "global": {"core:version": "1.2.0", )" +
            global + R"(}, "captures": [)" + captures + "]}");
    return file;
}

/// A linear sweep about 0 Hz, which falls for a negative bandwidth.
inline std::vector<std::complex<float>> chirpSamples(double bandwidth, double duration,
                                                     double rate) {
    std::vector<std::complex<float>> samples(std::lround(duration * rate));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double t = (static_cast<double>(i) + 0.5) / rate - duration / 2;
        samples[i] = std::polar(1.0, std::numbers::pi * bandwidth / duration * t * t);
    }
    return samples;
}

inline void writeVector(const std::filesystem::path& file,
                        const std::vector<std::complex<float>>& samples) {
    writeFile(file,
              npyOf(npyHeader("<c8", fmt::format("({},)", samples.size())), bytesOf(samples)));
}

} // namespace cw::test
