#pragma once

#include "core/burst/source.hpp"

#include <memory>

namespace cw::burst {

/// Another source's spectra, or a part of them, with an info of its own.
class Relabelled final : public Source {
public:
    Relabelled(std::shared_ptr<const Source> source, SourceInfo info)
        : source_(std::move(source)), info_(std::move(info)) {}

    [[nodiscard]] const SourceInfo& info() const override { return info_; }
    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        source_->read(first + info_.skipped - source_->info().skipped, spectra);
    }

private:
    std::shared_ptr<const Source> source_;
    SourceInfo info_;
};

} // namespace cw::burst
