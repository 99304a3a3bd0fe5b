#pragma once

#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

struct Products {
    bool cube = false;
    bool scene = false;
    bool image = false;
    bool pairs = false;
};

/// What a run's files are about. All of it outlives them.
struct Subject {
    const Scenario& scenario;
    const RunContext& context;
    const Collection& collection;
    const FocusSettings& settings;
    /// Null for a recording.
    const Simulation* simulation;
    Products products;
};

/// One file that a run writes. Opening it throws InputError, before any computing, if its format
/// cannot hold the subject. One thread at a time uses it.
class Output {
public:
    virtual ~Output() = default;

    [[nodiscard]] virtual bool takesSamples() const { return false; }
    /// Where the file differs from what was asked for.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
    /// Blocks come in order.
    virtual void writeSamples(PulseBlock /*block*/, std::span<const Complex> /*samples*/) {}
    /// The file appears now. `images` is empty unless the products hold one.
    virtual void commit(const Images& images) = 0;
};

std::unique_ptr<Output> openDatasetOutput(const std::filesystem::path& path,
                                          const Subject& subject);

} // namespace cw::sar
