#pragma once

#include "core/burst/live/packet_spectra.hpp"
#include "core/burst/rsp/beamlets.hpp"

namespace cw::burst::rsp {

/// A spectrum takes `fine` x `average` samples, and a block `spectra` times as many.
struct Resolution {
    int fine = 1;
    int average = 1;
    int spectra = 1;

    [[nodiscard]] int hop() const { return fine * average; }
    [[nodiscard]] int samplesPerBlock() const { return hop() * spectra; }
};

/// Each sub-band in `fine` equal parts.
Band bandOf(const ChosenBeamlets& chosen, const Resolution& resolution);

/// Block n gives the samples from n x samplesPerBlock on, in every lane alike.
std::unique_ptr<BlockSpectrometer>
makeBlockSpectrometer(const ChosenBeamlets& chosen, const Resolution& resolution, Backend& backend);

} // namespace cw::burst::rsp
