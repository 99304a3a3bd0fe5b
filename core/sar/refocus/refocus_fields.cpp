#include "core/sar/refocus/refocus_fields.hpp"

namespace cw::sar {

void declareRefocus(Schema&, const Field&) {}

} // namespace cw::sar
