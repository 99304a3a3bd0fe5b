#include "core/burst/fields/rsp.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(RspFields& f, SectionBuilder s) {
    s.add(f.parset, "parset", "Parset", FieldType::path, "",
          "NenuFAR's plan of the observation, which gives the lanes and the sub-bands.");
}

} // namespace cw::burst
