#pragma once

#include "core/run/dossier.hpp"

namespace cw {

/// Of a live run whose finds have no pages. It only lets them be exported afterwards.
class PagelessDossier : public Dossier {
public:
    [[nodiscard]] std::optional<std::size_t> bestRow() const override { return std::nullopt; }

    [[nodiscard]] std::vector<std::size_t> pagedRows(const Scenario& /*scenario*/) const override {
        return {};
    }

    [[nodiscard]] std::vector<Sheet> portray(std::span<const std::size_t> /*rows*/,
                                             const RunContext& /*context*/) const override {
        return {};
    }
};

} // namespace cw
