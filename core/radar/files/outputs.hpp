#pragma once

#include "core/radar/design/design.hpp"
#include "core/run/kind.hpp"

namespace cw::radar {

/// For Kind::formats and Kind::products.
std::vector<Format> outputFormats();
std::vector<std::string> outputProducts();

/// What a run's files want of each frame besides its detections.
struct Extras {
    bool levels = false;
    bool samples = false;
};

/// Opens no file, so any process of a team may ask.
Extras extrasOf(const Scenario& scenario, const RunContext& context);
/// The bytes of one frame's extras.
std::size_t bulkOfFrame(const Design& design, Extras extras);

/// The samples of a lost packet, within their frame.
struct Gap {
    std::size_t burst = 0;
    std::size_t channel = 0;
    std::size_t pulse = 0;
    std::size_t firstSample = 0;
    std::size_t samples = 0;
};

/// The files of RunContext::datasets, of which there may be none. They are written on a thread of
/// their own, so a failure may come from a later call. None appears before commit().
class Outputs {
public:
    /// The design outlives this. Throws InputError for a file or product that cannot be written.
    Outputs(const Scenario& scenario, const RunContext& context, const Design& design);
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    /// Every block or map that is wanted must be given, in any order.
    [[nodiscard]] Extras wanted() const;
    [[nodiscard]] bool wantsTruth() const;

    /// For a stream, whose files grow, before each frame's samples and maps. Those of a live one
    /// are left out while the disk lags.
    void beginFrame(std::size_t frame, std::span<const Gap> gaps);
    /// For a stream: rows that come before those of commit().
    void writeReports(Listing reports);
    void addWarnings(std::vector<std::string>& warnings) const;

    /// Host memory, which is free again when this returns.
    void writeSamples(const Block& block, std::span<const Complex> samples);
    /// As Chain::levels gives them.
    void writeMap(const MapIndex& index, std::vector<float> levels);

    /// The reports' columns begin with range_m, velocity_m_s and snr_db. A recording's truth has no
    /// columns.
    void commit(const Listing& reports, const Listing& truth);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cw::radar
