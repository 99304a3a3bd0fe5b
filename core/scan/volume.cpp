#include "core/scan/volume.hpp"

#include "core/io/hdf5_writer.hpp"
#include "core/run/blocks.hpp"
#include "core/run/provenance.hpp"
#include "core/sar/omegak/omega_k.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::scan {
namespace {

constexpr std::size_t largestBatch = std::size_t{256} << 20;

} // namespace

Volume::Volume(std::shared_ptr<const Scan> scan, bool quickly)
    : scan_(std::move(scan)), depths_(scan_->setup().depths()),
      triesOmegaK_(quickly || scan_->settings().method == sar::Method::omegaK) {}

std::size_t Volume::slicesInBatch(const RunContext& context) const {
    const std::size_t room =
        context.memory > 0 ? std::min(largestBatch, context.memory / 4) : largestBatch;
    return std::max<std::size_t>(room / (scan_->settings().grid.pixels() * sizeof(Complex)), 1);
}

Volume::Slices Volume::form(std::size_t first, std::size_t count, const RunContext& context) const {
    // The context for some slices, whose progress is a share of the whole volume's.
    const auto contextOf = [&](std::size_t from, std::size_t some) {
        RunContext part = scan_->remainderOf(context);
        part.onFrame = nullptr;
        if (context.onProgress) {
            part.onProgress = [&, from, some](double fraction) {
                context.onProgress(
                    (static_cast<double>(from) + static_cast<double>(some) * fraction) /
                    static_cast<double>(depths_.count));
            };
        }
        return part;
    };
    sar::FocusSettings settings = scan_->settings();
    settings.keepPairs = false;
    Slices all(count);
    try {
        if (const double top = depths_.at(first); triesOmegaK_) {
            all = sar::focusSlices(*scan_->reader(top), settings, {0, -depths_.step, count},
                                   scan_->imageInfo(top), contextOf(first, count));
        }
    } catch (const InputError&) {
        // Backprojection takes uneven positions, and less memory.
        if (settings.method == sar::Method::omegaK) {
            throw;
        }
        triesOmegaK_ = false;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const double depth = depths_.at(first + i);
        if (!all[i]) {
            const auto reader = scan_->reader(depth);
            all[i] = sar::process({reader.get(), settings, scan_->imageInfo(depth)},
                                  contextOf(first + i, 1))
                         .sum;
        }
        all[i] = std::make_shared<HostRaster>(scan_->imageInfo(depth), all[i]->values());
    }
    return all;
}

Volume::Slices Volume::slices(std::size_t first, std::size_t count,
                              const RunContext& context) const {
    const std::size_t most = slicesInBatch(context);
    std::unique_lock lock(mutex_);
    if (kept_.empty()) {
        // Not while computing, which would keep another thread from stopping.
        lock.unlock();
        if (most < depths_.count || (count == 1 && !triesOmegaK_)) {
            return form(first, std::min(count, most), context);
        }
        Slices all = form(0, depths_.count, context);
        lock.lock();
        kept_ = std::move(all);
    }
    const auto wanted = std::span(kept_).subspan(first, count);
    return {wanted.begin(), wanted.end()};
}

void Volume::forEachSlice(const RunContext& context,
                          const std::function<void(std::size_t, const Raster&)>& visit) const {
    for (std::size_t index = 0; index < depths_.count;) {
        for (const auto& slice : slices(index, depths_.count - index, context)) {
            throwIfStopped(context);
            visit(index++, *slice);
        }
    }
}

double Volume::bestDepth(const RunContext& context) const {
    std::vector<double> peaks;
    forEachSlice(context, [&](std::size_t /*index*/, const Raster& slice) {
        peaks.push_back(slice.peak());
    });
    const auto best = std::ranges::max_element(peaks);
    const double depth = depths_.at(best - peaks.begin());
    if (best == peaks.begin() || best + 1 == peaks.end()) {
        return depth;
    }
    // The top of a parabola through three slices.
    return depth + depths_.step * (best[1] - best[-1]) / (2 * (2 * *best - best[-1] - best[1]));
}

void Volume::write(const std::filesystem::path& file, const RunContext& context) const {
    hdf5::Writer out(file);
    writeProvenance(provenanceOf(scan_->setup().scenario(), context), out.file, out.output);
    {
        const sar::ImageGrid& grid = scan_->setup().settings().grid;
        const hdf5::Object group = out.file.createGroup("/volume");
        const hdf5::Dataset depth = out.storeAxis("/volume", "depth", depths_, "m");
        const hdf5::Dataset y = out.storeAxis("/volume", "y", grid.y, "m");
        const hdf5::Dataset x = out.storeAxis("/volume", "x", grid.x, "m");
        const hdf5::Dataset samples = out.create(
            "/volume/samples", hdf5::Element::complex64, "1",
            {{"depth", depths_.count, &depth}, {"y", grid.y.count, &y}, {"x", grid.x.count, &x}});
        forEachSlice(context, [&](std::size_t index, const Raster& slice) {
            const std::vector<Complex> values = slice.values();
            samples.write({{index, 0, 0}, {1, grid.y.count, grid.x.count}},
                          std::as_bytes(std::span(values)));
        });
    }
    out.file.close();
    out.output.commit();
}

std::shared_ptr<const Raster> Volume::project(bool fromSide, const std::string& title,
                                              const RunContext& context) const {
    RasterInfo info = scan_->imageInfo(0);
    info.title = title;
    info.hasPhase = false;
    if (fromSide) {
        info.y = {"Depth", "m", depths_};
    }
    const std::size_t width = info.x.values.count;
    std::vector<float> powers(width * info.y.values.count);
    forEachSlice(context, [&](std::size_t index, const Raster& slice) {
        const std::vector<Complex> values = slice.values();
        for (std::size_t i = 0; i < values.size(); ++i) {
            float& power = powers[fromSide ? index * width + i % width : i];
            power = std::max(power, std::norm(values[i]));
        }
    });
    std::vector<Complex> amplitudes(powers.size());
    std::ranges::transform(powers, amplitudes.begin(),
                           [](float power) { return std::sqrt(power); });
    return std::make_shared<HostRaster>(std::move(info), std::move(amplitudes));
}

std::vector<LazyRaster> Volume::views(const std::shared_ptr<const Volume>& volume) {
    std::vector<LazyRaster> views;
    for (const bool fromSide : {false, true}) {
        const std::string title = fromSide ? "Strongest along y" : "Strongest at any depth";
        views.push_back({"Projections", title, [=](const RunContext& context) {
                             return volume->project(fromSide, title, context);
                         }});
    }
    for (std::size_t i = 0; i < volume->depths_.count; ++i) {
        views.push_back(
            {"Slices", volume->scan_->imageInfo(volume->depths_.at(i)).title,
             [=](const RunContext& context) { return volume->slices(i, 1, context)[0]; }});
    }
    return views;
}

std::optional<Description> describeVolume(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (!file.has("/volume/samples")) {
        return std::nullopt;
    }
    Description lines = describeProvenance(file);
    lines.emplace_back(
        "Volume",
        fmt::format("{} (depth, y, x)", fmt::join(file.dataset("/volume/samples").shape(), " x ")));
    return lines;
}

} // namespace cw::scan
