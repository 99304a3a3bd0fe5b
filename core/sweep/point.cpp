#include "core/sweep/point.hpp"

#include <cstring>
#include <utility>

namespace cw::sweep {
namespace {

struct Packer {
    static constexpr bool reading = false;
    std::string bytes;

    void copy(const void* data, std::size_t size) {
        bytes.append(static_cast<const char*>(data), size);
    }
};

struct Unpacker {
    static constexpr bool reading = true;
    std::string_view bytes;

    void copy(void* data, std::size_t size) {
        if (size > bytes.size()) {
            throw std::logic_error("a packed sample ends early");
        }
        bytes.copy(static_cast<char*>(data), size);
        bytes.remove_prefix(size);
    }
};

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

/// Lists each type's members once, for packing and unpacking alike.
template <class Stream>
struct Transfer {
    Stream stream;

    void all(auto&... members) { (one(members), ...); }

    template <class T>
    void one(T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || Is<T, Axis>) {
            stream.copy(&value, sizeof(value));
        } else if constexpr (requires { value.data(); }) {
            sequence(value);
        } else if constexpr (requires { value.has_value(); }) {
            optional(value);
        } else {
            members(value);
        }
    }

    void sequence(auto& items) {
        std::size_t size = items.size();
        one(size);
        if constexpr (Stream::reading) {
            items.resize(size);
        }
        if constexpr (std::is_trivially_copyable_v<std::decay_t<decltype(items[0])>>) {
            stream.copy(items.data(), size * sizeof(items[0]));
        } else {
            for (auto& item : items) {
                one(item);
            }
        }
    }

    void optional(auto& value) {
        bool present = value.has_value();
        one(present);
        if constexpr (Stream::reading) {
            if (present) {
                value.emplace();
            }
        }
        if (value) {
            one(*value);
        }
    }

    void members(Is<std::shared_ptr<const Raster>> auto& raster) {
        RasterInfo info = raster ? raster->info() : RasterInfo{};
        std::vector<Complex> values = raster ? raster->values() : std::vector<Complex>();
        all(info.title, info.x, info.y, info.reference, info.bearings, info.hasPhase, info.markers,
            info.isOverNoise, info.isLinear, values);
        if constexpr (Stream::reading) {
            if (!values.empty()) {
                raster = std::make_shared<HostRaster>(std::move(info), std::move(values));
            }
        }
    }

    void members(Is<RasterAxis> auto& axis) { all(axis.label, axis.unit, axis.values); }
    void members(Is<Bearing> auto& bearing) { all(bearing.label, bearing.x, bearing.y); }
    void members(Is<Marker> auto& m) { all(m.role, m.label, m.place.x, m.place.y, m.trail); }
    void members(Is<PlotAxis> auto& axis) { all(axis.label, axis.unit); }
    void members(Is<Figure> auto& f) { all(f.key, f.label, f.value, f.unit, f.predicted); }
    void members(Is<Truth> auto& t) { all(t.brightness, t.unit, t.columns, t.targets); }
    void members(Is<Point> auto& p) { all(p.index, p.figures, p.warnings, p.thumbnail); }
    void members(Is<Sample> auto& s) { all(s.point, s.grid.x, s.grid.y, s.image, s.truth); }
};

} // namespace

std::string pack(const Sample& sample) {
    Transfer<Packer> transfer;
    transfer.one(sample);
    return std::move(transfer.stream.bytes);
}

Sample unpack(std::string_view bytes) {
    Sample sample;
    Transfer<Unpacker>{{bytes}}.one(sample);
    return sample;
}

} // namespace cw::sweep
