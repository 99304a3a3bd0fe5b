#include "core/transponder/run/dossier.hpp"

#include "core/run/blocks.hpp"
#include "core/transponder/run/pipeline.hpp"
#include "core/transponder/run/views.hpp"

namespace cw::transponder {
namespace {

class HearingDossier final : public TrafficDossier {
public:
    HearingDossier(Hearing hearing, const Setup& setup)
        : hearing_(std::move(hearing)), signal_(setup.signal), planRange_(setup.planRange) {}

    [[nodiscard]] const Traffic& traffic() const override { return hearing_.traffic; }

    [[nodiscard]] std::optional<std::size_t> bestRow() const override {
        const std::vector<Aircraft>& all = traffic().aircraft;
        if (all.empty()) {
            return std::nullopt;
        }
        const auto rank = [](const Aircraft& one) {
            return std::pair(!one.trail.empty(), one.replies);
        };
        return std::ranges::max_element(all, {}, rank) - all.begin();
    }

    [[nodiscard]] std::vector<std::size_t> pagedRows(const Scenario& /*scenario*/) const override {
        return {};
    }

    [[nodiscard]] std::vector<Sheet> portray(std::span<const std::size_t> rows,
                                             const RunContext& context) const override {
        std::vector<Sheet> sheets;
        for (const std::size_t row : rows) {
            throwIfStopped(context);
            sheets.push_back(sheetOf(traffic(), row, planRange_));
        }
        return sheets;
    }

    void writeDatasets(const Scenario& scenario, const RunContext& context) const override {
        if (signal_.samples) {
            RunContext quiet = context;
            quiet.onBulletin = {};
            quiet.onLines = {};
            quiet.onFrame = {};
            decode(scenario, quiet);
            return;
        }
        const auto samples = std::ranges::find_if(context.datasets, isSampleFile);
        if (samples != context.datasets.end()) {
            throw InputError(samples->string() + ": a pipe's samples are not kept; to record them, "
                                                 "name the file with -o before the run");
        }
        Outputs outputs(scenario, signal_, context);
        std::vector<Figure> figures = hearing_.figures;
        Figure& kept = figures.emplace_back("replies_kept", "Replies kept", 0, "");
        for (const auto& page : hearing_.replies) {
            throwIfStopped(context);
            outputs.addReplies(*page);
            kept.value += static_cast<double>(page->size());
        }
        for (const auto& aircraft : hearing_.gone) {
            outputs.addAircraft({aircraft.get(), 1});
        }
        outputs.addAircraft(traffic().aircraft);
        outputs.commit({}, figures);
    }

private:
    Hearing hearing_;
    SignalInfo signal_;
    std::optional<double> planRange_;
};

} // namespace

std::shared_ptr<const TrafficDossier> dossierOf(Hearing hearing, const Setup& setup) {
    return std::make_shared<HearingDossier>(std::move(hearing), setup);
}

} // namespace cw::transponder
