#pragma once

#include "core/transponder/model/model_fields.hpp"
#include "core/transponder/secondary/interrogator_fields.hpp"

namespace cw::transponder {

/// The settings of a transponder scenario. Their keys, ranges and help are in fields.cpp.
struct Fields {
    Field seed;
    ModelFields model;

    Field inputFiles;
    struct {
        Field format;
        Field rate;
        Field channels;
        Field frequency;
    } input;

    struct {
        Field latitude;
        Field longitude;
        Field modeS;
        Field modeAc;
        Field repair;
        Field modeAcSnr;
    } receiver;

    InterrogatorFields interrogator;
    Field planRange;

    Schema schema;
};

const Fields& fields();

} // namespace cw::transponder
