#pragma once

#include "core/scenario/scenario.hpp"
#include "core/transponder/secondary/interrogator.hpp"

namespace cw::transponder {

/// The section [interrogator], for simulations and recordings alike.
struct InterrogatorFields {
    Field enabled;
    Field prf;
    Field first;
    Field pattern;
    Field azimuth;
    Field turn;
    Field beamwidth;
};

/// Appends the section.
void declare(InterrogatorFields& f, Schema& schema);

/// Nothing while the receiver only listens. Throws FieldError.
std::optional<Interrogator> interrogatorOf(const Scenario& scenario, const InterrogatorFields& f);

} // namespace cw::transponder
