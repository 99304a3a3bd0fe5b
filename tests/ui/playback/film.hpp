#pragma once

#include "core/io/atomic_file.hpp"
#include "core/run/reel.hpp"
#include "ui/edit/document.hpp"

#include <QApplication>
#include <QThread>

#include <atomic>
#include <random>
#include <thread>

namespace cw::test {

/// A kind with frames. In frame n a strong mover is at 1000 m + n times the pace, and a faint one
/// at 3000 m. The strong one's level swings by 20 dB from each frame to the next.
struct Film {
    Field pace{.key = "mover.pace",
               .label = "Pace",
               .unit = Unit::metre,
               .initial = 20.0,
               .help = "From frame to frame."};
    Field frames{.key = "mover.frames",
                 .label = "Frames",
                 .type = FieldType::integer,
                 .initial = std::int64_t{40},
                 .minimum = 1,
                 .maximum = 1e6,
                 .help = "How many there are."};
    Schema schema{"film", {{"mover", "Mover", {&pace, &frames}}}};

    std::atomic<bool> holdsRuns = false;
    std::atomic<bool> holdsFrames = false;
    std::atomic<int> millisecondsAFrame = 0;
    std::atomic<int> framesMade = 0;
    std::atomic<int> callsOnTheGuiThread = 0;
    std::atomic<int> texturesLinked = 0;
    std::atomic<int> texturesFilled = 0;
};

inline std::unique_ptr<Film> film;

inline void waitWhile(const std::atomic<bool>& held, const RunContext& context) {
    film->callsOnTheGuiThread += QThread::currentThread() == qApp->thread() ? 1 : 0;
    while (held) {
        if (context.stop.stop_requested()) {
            throw Cancelled();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

/// Counts what a device's raster would be asked to do.
class FilmRaster final : public Raster {
public:
    FilmRaster(const RasterInfo& info, std::vector<Complex> values)
        : Raster(info), host_(info, std::move(values)) {}

    [[nodiscard]] float peak() const override { return host_.peak(); }
    void read(const PixelRect& rect, std::span<Complex> out) const override {
        host_.read(rect, out);
    }
    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        ++film->texturesLinked;
        return std::make_unique<Link>();
    }

private:
    struct Link : TextureLink {
        bool copyFrom(const Raster& /*raster*/) override {
            ++film->texturesFilled;
            return false;
        }
    };

    HostRaster host_;
};

class FilmReel final : public Reel {
public:
    static constexpr Axis ranges{0, 10, 400};
    static constexpr Axis speeds{-16, 1, 32};

    /// Only the reel of a finished run has trails.
    FilmReel(const Scenario& scenario, bool hasRun)
        : pace_(scenario.quantity(film->pace)), frames_(scenario.integer(film->frames)),
          hasRun_(hasRun) {
        if (pace_ < 0) {
            scenario.reject(film->pace, "must not be negative");
        }
    }

    [[nodiscard]] Axis times() const override { return {0, 0.05, frames_}; }
    [[nodiscard]] std::vector<Selector> selectors() const override {
        return {{"Beam", {"Left", "Right"}}};
    }

    [[nodiscard]] Still show(const Cue& cue, const RunContext& context) const override {
        waitWhile(film->holdsFrames, context);
        std::this_thread::sleep_for(std::chrono::milliseconds(film->millisecondsAFrame));
        ++film->framesMade;
        const bool right = !cue.choices.empty() && cue.choices[0] == 1;
        Still still;
        still.places = {strongAt(cue.frame), {3000, right ? 12.0 : -8.0}};
        still.cursor = cue.cursor.value_or(still.places[0]);
        still.found = {"Detections", {{"range_m", "Range", "m", 1}, {"snr_db", "SNR", "dB", 1}}};
        still.found.rows = {{still.places[0].x, cue.frame % 2 == 0 ? 45.0 : 25.0}, {3000, 16}};

        std::mt19937 random(cue.frame);
        std::exponential_distribution<float> power;
        std::vector<Complex> values(ranges.count * speeds.count);
        std::ranges::generate(values, [&] { return std::sqrt(power(random)); });
        RasterInfo info{"Map", {"Range", "m", ranges}, {"Velocity", "m/s", speeds}, "the noise", {},
                        false};
        info.isOverNoise = true;
        for (std::size_t i = 0; i < 2; ++i) {
            const Marker::Place place = still.places[i];
            values[cellOf(speeds, place.y) * ranges.count + cellOf(ranges, place.x)] =
                static_cast<float>(std::pow(10.0, still.found.rows[i][1] / 20));
            info.markers.push_back({Marker::Role::found, "", place});
        }
        for (std::size_t frame = 0; hasRun_ && frame < cue.frame; ++frame) {
            info.markers[0].trail.push_back(strongAt(frame));
        }
        info.markers.push_back({Marker::Role::known, "Mover", still.places[0]});
        still.cuts = {cut(info.x, &values[cellOf(speeds, still.cursor.y) * ranges.count], 1),
                      cut(info.y, &values[cellOf(ranges, still.cursor.x)], ranges.count)};
        still.raster = std::make_shared<FilmRaster>(info, std::move(values));
        return still;
    }

private:
    static std::size_t cellOf(const Axis& axis, double value) {
        return std::lround((axis.clamp(value) - axis.start) / axis.step);
    }

    static Plot cut(const RasterAxis& axis, const Complex* values, std::size_t stride) {
        Plot plot{axis.label, {axis.label, axis.unit}, {"Level", "dB"}, {{"Map", {}, {}}}};
        for (std::size_t i = 0; i < axis.values.count; ++i) {
            plot.curves[0].x.push_back(axis.values.at(i));
            plot.curves[0].y.push_back(toDecibels(powerOf(values[i * stride])));
        }
        plot.curves.push_back(
            {"Threshold", {axis.values.start, axis.values.last()}, {13, 13}, Curve::Style::dashed});
        return plot;
    }

    [[nodiscard]] Marker::Place strongAt(std::size_t frame) const {
        return {1000 + std::fmod(pace_ * static_cast<double>(frame), 1900), 5};
    }

    double pace_;
    std::size_t frames_;
    bool hasRun_;
};

inline RunResult runFilm(const Scenario& scenario, const RunContext& context) {
    const auto reel = std::make_shared<FilmReel>(scenario, true);
    context.onFrame(std::make_shared<HostRaster>(
        RasterInfo{"Progress", {"x", "m", {0, 1, 1}}, {"y", "m", {0, 1, 1}}, {}, {}},
        std::vector<Complex>{1}));
    waitWhile(film->holdsRuns, context);
    for (const std::filesystem::path& file : context.datasets) {
        writeFile(file, file.extension().string());
    }
    RunResult result{{}, {reel->show({}, context).raster}};
    result.reel = reel;
    return result;
}

inline ui::Study filmStudy() {
    static Kind kind;
    kind.schema = &film->schema;
    kind.check = [](const Scenario& scenario, const PictureReader& /*readPicture*/) {
        const FilmReel checked(scenario, false);
        return Report{};
    };
    kind.run = runFilm;
    kind.formats = {{{".h5"}, "Maps"}, {{".csv", ".txt"}, "Reports"}};
    kind.reel = [](const Scenario& scenario) -> std::shared_ptr<const Reel> {
        return std::make_shared<FilmReel>(scenario, false);
    };
    return {&kind, Scenario(film->schema)};
}

} // namespace cw::test
