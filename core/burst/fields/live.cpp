#include "core/burst/fields/live.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(LiveFields& f, SectionBuilder s) {
    s.add(f.dumps, "dumps", "Folder for dumps", FieldType::path, "",
          "Where each candidate's raw voltages are written. Without it, none are.");
}

} // namespace cw::burst
