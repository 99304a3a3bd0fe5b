#pragma once

#include "core/burst/files/stored_file.hpp"

namespace cw::burst {

/// What a file's polarizations are, as far as their values show it. For headers that do not say.
Products productsFromValues(const StoredFile& stored);

} // namespace cw::burst
