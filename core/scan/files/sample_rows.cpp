#include "core/scan/files/sample_rows.hpp"

#include <fmt/format.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>

namespace cw::scan {

void gatherSampleRows(Array& array, const std::function<void(std::size_t row)>& refuseRepeat) {
    const Scale& along = *std::ranges::find_if(array.scales, &Label::isOfSamples, &Scale::label);
    const Places places = placesOf(array.scales, array.values.size());
    const std::vector<Vec3>& at = places.position;
    std::vector<std::size_t> order(at.size());
    std::iota(order.begin(), order.end(), 0);
    tbb::parallel_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return std::tie(at[a].z, at[a].y, at[a].x, along.values[a], a) <
               std::tie(at[b].z, at[b].y, at[b].x, along.values[b], b);
    });

    const auto unit = places.hasUnit ? std::optional(1.0) : std::nullopt;
    Scale x{{Role::x, unit}, {}};
    Scale y{{Role::y, unit}, {}};
    Scale z{{Role::z, unit}, {}};
    Scale sweep{along.label, {}};
    std::vector<Complex> values;
    values.reserve(order.size());
    while (values.size() < order.size()) {
        const Vec3 place = at[order[values.size()]];
        std::vector<double> labels;
        while (values.size() < order.size() && at[order[values.size()]] == place) {
            const std::size_t row = order[values.size()];
            if (!labels.empty() && labels.back() == along.values[row]) {
                refuseRepeat(row);
            }
            labels.push_back(along.values[row]);
            values.push_back(array.values[row]);
        }
        if (!sweep.values.empty() && labels != sweep.values) {
            refuse(array.source,
                   fmt::format("has other frequencies at ({:g}, {:g}, {:g}) than at its first "
                               "position; give every position the same ones",
                               place.x, place.y, place.z));
        }
        sweep.values = std::move(labels);
        x.values.push_back(place.x);
        y.values.push_back(place.y);
        z.values.push_back(place.z);
    }
    array.values = std::move(values);
    array.shape = {x.values.size(), sweep.values.size()};
    array.scales = {z, y, x, sweep};
    array.sweepAxis = 1;
}

} // namespace cw::scan
