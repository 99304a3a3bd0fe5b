#include "core/sar/fields.hpp"
#include "core/sar/files/dataset_writer.hpp"
#include "core/sar/files/output.hpp"
#include "core/scenario/keys.hpp"

namespace cw::sar {
namespace {

class DatasetOutput final : public Output {
public:
    DatasetOutput(const std::filesystem::path& path, const Subject& subject)
        : subject_(&subject), writer_(path, provenanceOf(subject.scenario, subject.context)) {
        if (subject.products.cube) {
            const Field* domain = findField(subject.scenario.schema(), fields().cubeDomain.key);
            writer_.beginCube(subject.collection,
                              domain != nullptr ? chosen<SampleDomain>(subject.scenario, *domain)
                                                : SampleDomain::frequency);
        }
        if (subject.products.scene) {
            writer_.writeScene(subject.simulation->scene, subject.simulation->time);
        }
    }

    [[nodiscard]] bool takesSamples() const override { return subject_->products.cube; }

    void writeSamples(PulseBlock block, std::span<const Complex> samples) override {
        writer_.writeSamples(block, samples);
    }

    void commit(const Images& images) override {
        if (images.sum) {
            writer_.writeImage(*images.sum, subject_->collection.frame,
                               subject_->settings.grid.surface);
            writer_.writeGround(subject_->collection, subject_->settings);
            writer_.writeCorrections(subject_->collection, subject_->settings.corrections);
        }
        if (subject_->products.pairs) {
            writer_.writePairImages(images.pairs, subject_->collection.receivers);
        }
        writer_.commit();
    }

private:
    const Subject* subject_;
    DatasetWriter writer_;
};

} // namespace

std::unique_ptr<Output> openDatasetOutput(const std::filesystem::path& path,
                                          const Subject& subject) {
    return std::make_unique<DatasetOutput>(path, subject);
}

} // namespace cw::sar
