#include "core/image/inspection.hpp"

#include "core/image/fields.hpp"
#include "core/image/image_writer.hpp"
#include "core/image/point_measure.hpp"
#include "core/image/study.hpp"
#include "core/run/blocks.hpp"
#include "core/signal/coherence.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <list>

namespace cw::image {
namespace {

/// In pixels, from a click to the peak that it means.
constexpr std::size_t clickReach = 8;
/// Around a block. It covers the widest window, and keeps the estimator's tiles in their places.
constexpr std::size_t halo = 32;

/// The files that a run writes.
class Exports {
public:
    Exports() = default;
    Exports(const Scenario& scenario, const RunContext& context, const Study& study) {
        for (const std::filesystem::path& path : context.datasets) {
            writers_.emplace_back(path, provenanceOf(scenario, context), study.site(),
                                  study.view(0)->info());
        }
    }

    [[nodiscard]] bool empty() const { return writers_.empty(); }

    void write(const Layer& layer, const PixelRect& block, std::span<const Complex> values) {
        for (ImageWriter& writer : writers_) {
            writer.write(layer, block, values);
        }
    }

    void commit() { std::ranges::for_each(writers_, &ImageWriter::commit); }

private:
    std::list<ImageWriter> writers_;
};

std::shared_ptr<const Raster> load(const View& view, const RunContext& context, Exports& exports) {
    const Passage passage = planPassage(view, 1, 1, BlockShape::any, context);
    Overview overview(view.info(), passage.reduction);
    std::vector<Complex> values;
    passage.forEach(context, [&](const PixelRect& block) {
        values.resize(block.width * block.height);
        view.readStored(block, values);
        exports.write(view.layer(), block, values);
        view.prepare(values);
        overview.add(block, values);
    });
    return overview.finish();
}

/// It opens the files again, so that a kept result locks none.
LazyRaster lazily(const Scenario& scenario, const char* group, const std::string& title,
                  std::size_t file, std::size_t layer) {
    return {group, title, [scenario, file, layer](const RunContext& context) {
                const Study study(scenario);
                if (layer >= study.contents().layers.size()) {
                    throw InputError("the image has changed and now lacks this layer; run again");
                }
                Exports none;
                return load(*study.view(file, layer), context, none);
            }};
}

void warnIfReduced(const View& view, const Raster& shown, Report& report) {
    if (const long factor = std::lround(shown.info().x.values.step / view.info().x.values.step);
        factor > 1) {
        report.warnings.push_back(fmt::format(
            "The picture is {0} times coarser than the image, to fit memory. Set crop.width and "
            "crop.height to see every pixel; measurements and datasets have them all.",
            factor));
    }
}

void measurePeaks(const std::shared_ptr<const View>& view, RunResult& result) {
    const std::shared_ptr<const Raster> shown = result.rasters.front();
    const Survey peak = shown->survey();
    if (peak.power == 0 || shown->info().isLinear || shown->info().isOfPhase) {
        return;
    }
    const std::size_t reduction = divideUp(view->width(), shown->width());
    const std::shared_ptr<const Raster> fine =
        shown->width() * shown->height() < view->width() * view->height() ? view : shown;
    result.measure = [fine, reach = clickReach * reduction, widths = view->contents().widths](
                         double x, double y) { return measurePoint(*fine, x, y, reach, widths); };
    const RasterInfo& info = shown->info();
    const double x = info.x.values.at(peak.x);
    const double y = info.y.values.at(peak.y);
    result.report.figures.insert(result.report.figures.end(),
                                 {{"peak_level", "Peak level", toDecibels(peak.power), "dB"},
                                  {"peak_x", "Peak x", x, info.x.unit},
                                  {"peak_y", "Peak y", y, info.y.unit}});
    result.report.targets.emplace_back(result.measure(x, y)).plots.clear();
}

void showOne(const Scenario& scenario, const Study& study, const RunContext& context,
             Exports& exports, RunResult& result) {
    const std::vector<Layer>& layers = study.contents().layers;
    const std::shared_ptr<const View> view = study.view(0);
    for (std::size_t layer = 1; layer < layers.size(); ++layer) {
        result.views.push_back(lazily(scenario, "Layers", layers[layer].info.title, 0, layer));
        if (!exports.empty()) {
            load(*study.view(0, layer), context, exports);
        }
    }
    result.rasters = {load(*view, context, exports)};
    measurePeaks(view, result);
}

/// A part of an image with its carrier, so that the phases of two mean the same.
HostRaster withCarrier(const View& view, const PixelRect& rect) {
    const RasterInfo info = cropped(view.info(), rect);
    std::vector<Complex> values(rect.width * rect.height);
    view.read(rect, values);
    if (const Vec3 carrier = view.contents().carrier; carrier != Vec3{}) {
        std::vector<Complex> alongX(rect.width);
        for (std::size_t i = 0; i < rect.width; ++i) {
            alongX[i] = Complex(std::polar(1.0, twoPi * carrier.x * info.x.values.at(i)));
        }
        tbb::parallel_for(std::size_t{0}, rect.height, [&](std::size_t j) {
            const Complex alongY(std::polar(1.0, twoPi * carrier.y * info.y.values.at(j)));
            for (std::size_t i = 0; i < rect.width; ++i) {
                values[j * rect.width + i] *= alongX[i] * alongY;
            }
        });
    }
    return {info, std::move(values)};
}

/// Builds the interferogram and the coherence of two images, a block at a time.
class Interferer {
public:
    Interferer(const Study& study, std::size_t window, const RunContext& context)
        : first_(study.view(0)), second_(study.view(1)), window_(window), context_(&context),
          passage_(planPassage(*first_, 2, 6, BlockShape::square, context)) {}

    void run(Exports& exports, RunResult& result) {
        passage_.forEach(*context_, [&](const PixelRect& block) { add(block, exports); });
        for (Overview& overview : overviews_) {
            result.rasters.push_back(overview.finish());
        }
        result.report.figures.push_back(
            {"mean_coherence", "Mean coherence", filled_ > 0 ? sum_ / filled_ : 0, ""});
    }

private:
    void add(const PixelRect& block, Exports& exports) {
        const std::size_t left = std::min(block.x, halo);
        const std::size_t below = std::min(block.y, halo);
        const PixelRect wider{block.x - left, block.y - below,
                              left + std::min(block.width + halo, first_->width() - block.x),
                              below + std::min(block.height + halo, first_->height() - block.y)};
        const Interference both = interfere(
            withCarrier(*first_, wider), withCarrier(*second_, wider), window_, {}, context_->stop);
        std::vector<Complex> values(block.width * block.height);
        for (std::size_t i = 0;
             const auto& [name, raster] :
             {std::pair{"interferogram", both.interferogram}, {"coherence", both.coherence}}) {
            raster->read({left, below, block.width, block.height}, values);
            if (overviews_.size() == i) {
                RasterInfo info = raster->info();
                info.x = first_->info().x;
                info.y = first_->info().y;
                overviews_.emplace_back(info, passage_.reduction);
            }
            overviews_[i++].add(block, values);
            if (const auto& wanted = context_->products;
                wanted.empty() || std::ranges::count(wanted, name) > 0) {
                exports.write({name, raster->info()}, block, values);
            }
        }
        // Where either image is empty the coherence is 0, which says nothing of the rest.
        for (const Complex coherence : values) {
            sum_ += coherence.real();
            filled_ += coherence.real() > 0 ? 1 : 0;
        }
    }

    std::shared_ptr<const View> first_;
    std::shared_ptr<const View> second_;
    std::size_t window_;
    const RunContext* context_;
    Passage passage_;
    std::vector<Overview> overviews_;
    double sum_ = 0;
    double filled_ = 0;
};

void requireProducts(const RunContext& context, bool isPair) {
    for (const std::string& product : context.products) {
        if ((product == "image") == isPair) {
            throw InputError(isPair ? "--products: two images give interferogram and coherence; "
                                      "leave out image"
                                    : "--products: " + product + " needs two images; name another");
        }
    }
}

} // namespace

RunResult inspect(const Scenario& scenario, const RunContext& context) {
    const Stopwatch stopwatch;
    const Study study(scenario);
    requireProducts(context, study.size() == 2);
    RunResult result{study.report()};
    Exports exports(scenario, context, study);
    if (study.size() == 1) {
        showOne(scenario, study, context, exports, result);
    } else {
        Interferer(study, countOf(scenario, fields().window), context).run(exports, result);
        if (context.products == std::vector<std::string>{"coherence"}) {
            result.rasters.erase(result.rasters.begin());
        }
        result.views = {lazily(scenario, "Images", "First image", 0, 0),
                        lazily(scenario, "Images", "Second image", 1, 0)};
    }
    exports.commit();
    warnIfReduced(*study.view(0), *result.rasters.front(), result.report);
    result.report.figures.push_back(stopwatch.figure());
    return result;
}

} // namespace cw::image
