#pragma once

#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/io/atomic_file.hpp"
#include "tests/support/memory_source.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/telescope_formats.hpp"

#include <numeric>

namespace cw::test {

/// Values of up to 16 bits, as SIGPROC packs them or as FITS does.
inline std::string packed(const std::vector<int>& values, int bits, bool highFirst) {
    std::string bytes((values.size() * bits + 7) / 8, '\0');
    for (std::size_t place = 0; place < values.size() * bits; ++place) {
        const int bit = static_cast<int>(place % bits);
        if (((values[place / bits] >> (highFirst ? bits - 1 - bit : bit)) & 1) != 0) {
            bytes[place / 8] =
                static_cast<char>(bytes[place / 8] | 1 << (highFirst ? 7 - place % 8 : place % 8));
        }
    }
    return bytes;
}

/// Values below `limit` without a short period. None is 0 unless `limit` is 2.
inline std::vector<int> scrambled(std::size_t count, int limit) {
    std::vector<int> values(count);
    unsigned state = 1;
    for (int& value : values) {
        state = state * 1664525 + 1013904223;
        value = static_cast<int>(state >> 12U);
        value = limit == 2 ? value % 2 : 1 + value % (limit - 1);
    }
    return values;
}

inline std::vector<float> asFloats(const std::vector<int>& values) {
    return {values.begin(), values.end()};
}

/// `settings` are as `--set` takes them.
inline std::shared_ptr<const burst::Source>
openFiles(const std::vector<std::filesystem::path>& files,
          const std::vector<std::string>& settings = {}) {
    Scenario scenario(burst::fields().schema);
    scenario.set(burst::fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    for (const std::string& setting : settings) {
        applyAssignment(scenario, setting);
    }
    return burst::openRecording(scenario);
}

/// Gives each file a new name, so that none is taken for an earlier one.
class RecordingFolder {
public:
    std::filesystem::path add(const std::string& bytes) {
        std::filesystem::path path = scratch_ / ("part" + std::to_string(++count_));
        writeFile(path, bytes);
        return path;
    }

    std::shared_ptr<const burst::Source> open(const std::string& bytes,
                                              const std::vector<std::string>& settings = {}) {
        return openFiles({add(bytes)}, settings);
    }

private:
    Scratch scratch_;
    int count_ = 0;
};

inline QString warningsOf(const burst::Source& source) {
    const std::vector<std::string>& all = source.info().warnings;
    return QString::fromStdString(std::accumulate(all.begin(), all.end(), std::string()));
}

} // namespace cw::test
