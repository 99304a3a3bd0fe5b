#pragma once

#include "core/base/backend.hpp"
#include "core/sar/engine/former.hpp"
#include "core/sar/omegak/migration_plan.hpp"

namespace cw::sar {

/// Turns a weighted cube into images, in steps short enough to report and to cancel.
class Migration {
public:
    /// The view outlives it.
    Migration(const ScanView& view, MigrationPlan plan, Backend& backend);
    Migration(const Migration&) = delete;

    [[nodiscard]] Migrator& migrator() const { return *migrator_; }
    /// To be filled before the run.
    [[nodiscard]] Sheet cube() const { return cube_; }
    void clearCube() const;

    void run(const Former::Tick& tick);
    /// One after another. They are the sum over the lowest `frequenciesShown`, which may be none.
    [[nodiscard]] const Complex* images() const { return images_.data(); }
    [[nodiscard]] int frequenciesShown() const { return frequenciesShown_; }

private:
    /// Work that can be cut anywhere between its items.
    struct Step {
        int items = 1;
        /// On one nominal core.
        double secondsEach = 0;
        std::function<void(RowRange)> run;
    };

    /// Adding a slab of frequencies to a zone.
    struct Section {
        const Zone& zone;
        int firstFrequency = 0;
        Axis wavenumber;
    };

    [[nodiscard]] Sheet sheetOf(const Zone& zone, MigrationPlan::Role role) const;
    void addSection(const Section& section);
    void addPass(int axis, const Pass& pass, Columns columns);
    void addForward(const Section& section, Sheet in, Sheet out, bool isReplica);
    void addStolt(const Section& section);
    void addStack(const Section& section);
    void addInverse(const Zone& zone, Sheet sheet);
    void addPlacement(const Section& section, Sheet sheet);

    const ScanView* view_;
    MigrationPlan plan_;
    Backend* backend_;
    std::unique_ptr<Migrator> migrator_;
    std::array<Buffer<Complex>, MigrationPlan::roles> sheets_;
    Buffer<Complex> cubeMemory_;
    Sheet cube_;
    Buffer<Complex> images_;
    std::array<Buffer<Complex>, 2> rowWeights_;
    Buffer<float> depthGains_;
    std::vector<Step> steps_;
    int frequenciesShown_ = 0;
};

} // namespace cw::sar
