#pragma once

#include "core/io/sample_file.hpp"

namespace cw::transponder {

/// I and Q as the two channels of a WAV file, as SDR#, SDR++ and SDRuno record them.
struct WavRecording {
    SampleFile samples;
    double rate = 0;
};

bool isWav(const std::filesystem::path& file);
/// Throws InputError.
WavRecording openWav(const std::filesystem::path& file);

} // namespace cw::transponder
