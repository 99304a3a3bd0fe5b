#include "core/burst/live/catalogue.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/detection/kept_cutouts.hpp"
#include "core/burst/run/dataset.hpp"
#include "core/burst/view/portrait.hpp"

#include <ranges>
#include <system_error>

namespace cw::burst {
namespace {

constexpr std::size_t mostLatest = 200;
constexpr std::size_t latestPictured = 16;
/// Each takes about a megabyte.
constexpr std::size_t mostStrongest = 1000;

void require(bool succeeded) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category(),
                                "the candidates cannot be kept in a temporary file");
    }
}

} // namespace

Catalogue::Catalogue(Findings blank, std::size_t strongest)
    : blank_(std::move(blank)), strongest_(std::clamp<std::size_t>(strongest, 1, mostStrongest)),
      spool_(std::tmpfile(), std::fclose) {
    require(spool_ != nullptr);
}

void Catalogue::add(std::span<const Candidate> found, const Source& spectra,
                    const RunContext& context) {
    require(std::fwrite(found.data(), sizeof(Candidate), found.size(), spool_.get()) ==
            found.size());
    for (const Candidate& candidate : found) {
        pictured_.push_back({candidate, count_++});
        latest_.push_back(candidate);
        if (latest_.size() > mostLatest) {
            latest_.pop_front();
        }
    }
    std::ranges::sort(pictured_, std::greater(),
                      [](const Pictured& one) { return std::pair(one.candidate.snr, one.number); });
    const auto gone = std::ranges::remove_if(
        std::views::drop(pictured_, static_cast<std::ptrdiff_t>(strongest_)),
        [&](const Pictured& one) { return one.number + latestPictured < count_; });
    pictured_.erase(gone.begin(), gone.end());
    picture(spectra, context);
}

void Catalogue::picture(const Source& spectra, const RunContext& context) {
    const Setup& setup = *blank_.setup;
    std::vector<CutoutRequest> requests;
    std::vector<std::size_t> owners;
    for (std::size_t place = 0; place < pictured_.size(); ++place) {
        if (const Pictured& one = pictured_[place]; one.cutouts.empty()) {
            requests.push_back(portraitRequest(setup.info(), setup.clean, one.candidate));
            requests.push_back(datasetRequest(setup, one.candidate));
            owners.resize(requests.size(), place);
        }
    }
    gatherCutouts(spectra, setup.clean, requests, context, [&](std::size_t index, Cutout cutout) {
        pictured_[owners[index]].cutouts.push_back(
            std::make_shared<const Cutout>(std::move(cutout)));
    });
}

Findings Catalogue::findingsOf(SourceInfo info, std::vector<Candidate> candidates) const {
    Findings findings{.setup = nullptr,
                      .scope = nullptr,
                      .candidates = std::move(candidates),
                      .known = blank_.known};
    std::ranges::sort(findings.candidates, isEarlier);
    findings.earlier = count_ - findings.candidates.size();
    std::vector<std::shared_ptr<const Cutout>> cutouts;
    for (const Pictured& one : pictured_) {
        if (one.number >= findings.earlier) {
            findings.pictured.push_back(
                std::ranges::lower_bound(findings.candidates, one.candidate, isEarlier) -
                findings.candidates.begin());
            cutouts.insert(cutouts.end(), one.cutouts.begin(), one.cutouts.end());
        }
    }
    std::ranges::sort(findings.pictured);
    findings.setup = std::make_shared<const Setup>(
        *blank_.setup, std::make_shared<KeptCutouts>(std::move(info), std::move(cutouts)));
    findings.scope = std::make_shared<const Scope>(findings.setup->source, findings.setup->clean);
    return findings;
}

Findings Catalogue::latest(SourceInfo info) const {
    return findingsOf(std::move(info), {latest_.begin(), latest_.end()});
}

Findings Catalogue::all(SourceInfo info) {
    std::vector<Candidate> candidates(count_);
    require(std::fseek(spool_.get(), 0, SEEK_SET) == 0 &&
            (count_ == 0 ||
             std::fread(candidates.data(), sizeof(Candidate), count_, spool_.get()) == count_));
    return findingsOf(std::move(info), std::move(candidates));
}

} // namespace cw::burst
