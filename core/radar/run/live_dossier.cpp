#include "core/radar/run/live_dossier.hpp"

#include "core/radar/files/outputs.hpp"
#include "core/run/pageless_dossier.hpp"
#include "core/scenario/words.hpp"

namespace cw::radar {
namespace {

class LiveDossier final : public PagelessDossier {
public:
    LiveDossier(std::shared_ptr<const Setup> setup, Listing detections)
        : setup_(std::move(setup)), detections_(std::move(detections)) {}

    void writeDatasets(const Scenario& scenario, const RunContext& context) const override {
        for (const std::filesystem::path& file : context.datasets) {
            const std::string extension = lowerCase(file.extension().string());
            if (extension != ".csv" && extension != ".h5" && extension != ".hdf5") {
                throw InputError(file.string() +
                                 ": a stream's samples have passed, and only its reports are left; "
                                 "choose CSV or HDF5, or record with `chirpwright run -o`");
            }
        }
        RunContext ofReports = context;
        ofReports.products = {"reports"};
        Outputs(scenario, ofReports, setup_->design).commit(detections_, {});
    }

private:
    std::shared_ptr<const Setup> setup_;
    Listing detections_;
};

} // namespace

std::shared_ptr<const Dossier> liveDossier(std::shared_ptr<const Setup> setup, Listing detections) {
    return std::make_shared<LiveDossier>(std::move(setup), std::move(detections));
}

} // namespace cw::radar
