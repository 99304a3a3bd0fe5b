#pragma once

#include "core/lunar/focus/processor.hpp"

namespace cw::bench {

/// The relative L2 error of some columns' complex images, at about `pixels` random pixels. Their
/// right answers are sums in double over every pulse and frequency, with the gain summed likewise.
double lunarError(const lunar::Processor& processor, lunar::Columns columns, std::size_t pixels,
                  const RunContext& context);

} // namespace cw::bench
