#pragma once

#include "core/lunar/focus/strip.hpp"
#include "core/run/inputs.hpp"
#include "core/run/journal.hpp"

namespace cw::lunar {

using StripVisitor = std::function<void(const Strip&)>;

std::string packStrip(const Strip& strip);
Strip unpackStrip(std::string_view bytes);

/// The finished strips of a run, in a journal beside its first file. They outlive an interruption,
/// and serve only a run with the same scenario, inputs, program and back end.
class Checkpoint {
public:
    /// `inputs` were noted before any was read. It refers to them.
    Checkpoint(const Scenario& scenario, const Inputs& inputs, const TrackGrid& grid,
               bool keepPixels, const RunContext& context);

    /// Reads what earlier runs left. Call it once, before add().
    void recover(const StripVisitor& take);
    /// The columns of pixels that are done, from the first.
    [[nodiscard]] std::size_t columns() const { return columns_; }
    /// Takes the next strip. Throws std::runtime_error if an input has changed.
    void add(const Strip& strip);
    void replay(const StripVisitor& take) const;
    /// Lets the next run remove a temporary file, should a kill leave it behind.
    void noteTemporary(const std::filesystem::path& file) { journal_.noteTemporary(file); }
    /// Once every file is written.
    void discard() { journal_.discard(); }

private:
    const Inputs* inputs_;
    std::stop_token stop_;
    Journal journal_;
    std::size_t strips_ = 0;
    std::size_t columns_ = 0;
};

} // namespace cw::lunar
