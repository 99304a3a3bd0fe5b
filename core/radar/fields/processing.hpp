#pragma once

#include "core/scenario/field.hpp"

namespace cw {
class SectionBuilder;
}

namespace cw::radar {

struct ProcessingFields {
    Field rangeWindow, dopplerWindow, oversampling, mti, doppler, minVelocity, maxVelocity,
        minAcceleration, maxAcceleration, bankLoss, velocityStep, accelerationStep, stopAndHop,
        channels, secondLook, maxRange, minBursts;
};

void declare(ProcessingFields& f, SectionBuilder s);

} // namespace cw::radar
