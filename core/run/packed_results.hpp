#pragma once

// The members of what runs give, for core/io/packing.hpp.

#include "core/base/raster.hpp"
#include "core/io/packing.hpp"
#include "core/run/report.hpp"

namespace cw {

void listMembers(auto& transfer, Is<RasterAxis> auto& axis) {
    transfer(axis.label, axis.unit, axis.values);
}

void listMembers(auto& transfer, Is<Bearing> auto& bearing) {
    transfer(bearing.label, bearing.x, bearing.y);
}

void listMembers(auto& transfer, Is<Marker> auto& marker) {
    transfer(marker.role, marker.label, marker.place.x, marker.place.y, marker.trail);
}

void listMembers(auto& transfer, Is<PlotAxis> auto& axis) {
    transfer(axis.label, axis.unit);
}

void listMembers(auto& transfer, Is<Figure> auto& figure) {
    transfer(figure.key, figure.label, figure.value, figure.unit, figure.predicted, figure.word);
}

template <class Stream>
void listMembers(Transfer<Stream>& transfer, Is<std::shared_ptr<const Raster>> auto& raster) {
    RasterInfo info = raster ? raster->info() : RasterInfo{};
    std::vector<Complex> values = raster ? raster->values() : std::vector<Complex>();
    transfer(info.title, info.x, info.y, info.reference, info.bearings, info.hasPhase, info.markers,
             info.isOverNoise, info.isLinear, values);
    if constexpr (Stream::reading) {
        if (!values.empty()) {
            raster = std::make_shared<HostRaster>(std::move(info), std::move(values));
        }
    }
}

} // namespace cw
