#include "core/sar/engine/pipeline.hpp"

#include "core/sar/engine/planned_job.hpp"
#include "core/sar/engine/prober.hpp"

namespace cw::sar {

Images process(const Job& job, const RunContext& context) {
    PlannedJob planned(job, context);
    return planned.imagesOf(planned.run(planned.whole(), job.onSamples, context));
}

std::vector<Complex> probe(const Job& job, std::span<const Vec3> points,
                           const RunContext& context) {
    std::vector<Complex> values;
    if (job.focus && !points.empty()) {
        RunContext quiet = context;
        quiet.onFrame = nullptr;
        PlannedJob planned(job, quiet, planProbe(collectionOf(job), *job.focus, points, values));
        planned.run(planned.whole(), job.onSamples, quiet);
    }
    return values;
}

} // namespace cw::sar
