#pragma once

#include "core/burst/detection/cutout.hpp"
#include "core/burst/source.hpp"

#include <algorithm>

namespace cw::burst {

/// Stands for a stream, whose spectra are yet to come or have gone, and so read as lost. It may
/// have some of its cut-outs, which gatherCutouts hands over as they are.
class KeptCutouts final : public Source {
public:
    explicit KeptCutouts(SourceInfo info, std::vector<std::shared_ptr<const Cutout>> cutouts = {})
        : info_(std::move(info)), cutouts_(std::move(cutouts)) {}

    [[nodiscard]] const SourceInfo& info() const override { return info_; }
    void read(std::int64_t /*first*/, std::span<std::byte> spectra) const override {
        std::ranges::fill(spectra, std::byte{});
    }

    /// Null if it has none for the request.
    [[nodiscard]] const Cutout* find(const CutoutRequest& request) const {
        const auto found = std::ranges::find(cutouts_, request, &Cutout::request);
        return found == cutouts_.end() ? nullptr : found->get();
    }

private:
    SourceInfo info_;
    std::vector<std::shared_ptr<const Cutout>> cutouts_;
};

} // namespace cw::burst
