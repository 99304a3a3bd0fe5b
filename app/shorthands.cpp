#include "app/shorthands.hpp"

#include "core/scatter/mesh/bodies.hpp"
#include "core/scenario/toml_text.hpp"

#include <fmt/format.h>

namespace cw::app {
namespace {

using Words = std::vector<std::string>;

/// Adds options that stand for fields.
struct ShorthandAdder {
    CLI::App& app;
    Options& options;

    /// The option takes `count` values: one for each key, or one for all of them.
    CLI::Option* operator()(const std::string& name, const std::string& placeholder, int count,
                            const Words& keys, const std::string& help) const {
        const auto take = [&all = options.shorthands, name, keys](const Words& values) {
            for (std::size_t i = 0; i < keys.size(); ++i) {
                all.push_back({name, keys[i], values[i % values.size()]});
            }
        };
        return app.add_option_function<Words>(name, take, help)
            ->expected(count)
            ->take_last()
            ->default_str(keys.front()) // not shown; completion finds the field's choices by it
            ->allow_extra_args(false)
            ->option_text(placeholder);
    }

    /// The option takes no value, and turns a field on.
    [[nodiscard]] CLI::Option* flag(const std::string& name, const std::string& key,
                                    const std::string& help) const {
        return app.add_flag_callback(
            name, [&all = options.shorthands, name, key] { all.push_back({name, key, "true"}); },
            help);
    }
};

void addScanOptions(CLI::App& app, Options& options) {
    const ShorthandAdder adder{app, options};
    const char* group = "Scans";
    const auto add = [&](const char* name, const char* placeholder, const char* key,
                         const char* help) {
        adder(name, placeholder, 1, {key}, help)->group(group);
    };
    add("--step", "M", "scan.step", "Between positions, where the files do not tell them");
    add("--length", "M", "scan.length", "From the first position to the last, in place of --step");
    add("--start", "M", "scan.start", "The first position (default: the scan is centred on 0)");
    adder("--band", "FIRST LAST", 2, {"band.start", "band.stop"},
          "The frequencies of an array, or the part of the files' to use")
        ->group(group);
    const auto subtract = [&all = options.shorthands](const Words& words) {
        Words files = words;
        if (std::erase(files, "mean") > 0) {
            all.push_back({"--background", "background.mean", "true"});
        }
        if (!files.empty()) {
            all.push_back({"--background", "background.files", tomlStrings(files)});
        }
    };
    app.add_option_function<Words>(
           "--background", subtract,
           "Subtract a scan or a sweep of the empty scene, or the mean over positions")
        ->allow_extra_args(false)
        ->option_text("FILE|mean")
        ->group(group);
    add("--delay", "T", "path.delay", "Of the cables, there and back; the time zero of traces");
    add("--permittivity", "E", "path.permittivity", "Relative, of the ground (default: 1)");
    add("--rows", "N", "scan.rows", "The rows of a planar scan");
    adder.flag("--serpentine", "scan.serpentine", "Every second row runs backwards")->group(group);
    add("--depth", "M", "volume.depth", "Of a planar scan's image (default: the strongest echo's)");
    group = "Files of scans";
    add("--parameter", "NAME", "input.parameter", "Such as S11 (default: S21 if it has echoes)");
    add("--positions", "FILE", "input.positions", "CSV or .npy with a row for each sweep");
    add("--unit", "NAME", "input.unit", "Of positions that state none: m, cm, mm, um or in");
    add("--dataset", "NAME", "input.dataset", "The array in a MAT file");
    add("--axes", "A,B", "input.axes", "An array's axes, such as frequency,position");
    add("--rate", "F", "input.rate", "Samples a second, of real traces in time");
}

/// Takes START STOP STEP, or leaves the step open, or takes one angle.
void addAngles(CLI::App& app, Options& options, const std::string& name, const Words& keys,
               const std::string& help) {
    const auto take = [&all = options.shorthands, name, keys](Words values) {
        if (values.size() == 1) {
            values.push_back(values.front());
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (scatter::isMeshFile(values[i])) {
                throw InputError(fmt::format("{}: would take {} for an angle; name the meshes "
                                             "before the options",
                                             name, values[i]));
            }
            all.push_back({name, keys.at(i), values[i]});
        }
    };
    app.add_option_function<Words>(name, take, help)
        ->expected(1, 3)
        ->allow_extra_args(false)
        ->option_text("START STOP STEP");
}

} // namespace

void addFocusOptions(CLI::App& app, Options& options) {
    const ShorthandAdder add{app, options};
    add("--method", "NAME", 1, {"image.method"},
        "exact, factorized or omega-k (default: the fastest within the tolerance)");
    add("--tolerance", "DB", 1, {"image.tolerance"}, "The error allowed (default: -60)");
    add("--spacing", "M", 1, {"image.spacing"}, "Distance between pixels");
    add("--size", "NX NY", 2, {"image.width", "image.height"}, "Pixels along x and y");
    add("--center", "X Y", 2, {"image.center_x", "image.center_y"}, "Middle of the image");
    add("--window", "NAME", 1, {"image.range_window", "image.azimuth_window"},
        "Range and azimuth window, such as none");
    add("--dem", "FILE", 1, {"terrain.file"}, "An elevation model to focus onto");
    add("--crs", "NAME", 1, {"map.crs"}, "The image's map, such as EPSG:32611 or utm");
    add("--autofocus", "NAME", 1, {"autofocus.method"}, "pga, satellites or both");
    add("--channel", "NAME", 1, {"cphd.channel"}, "The channel of a CPHD file");
    addScanOptions(app, options);
}

void addDetectOptions(CLI::App& app, Options& options) {
    const char* group = "Radar";
    const auto add = [&](const char* name, const char* placeholder, const char* key,
                         const char* help) {
        ShorthandAdder{app, options}(name, placeholder, 1, {key}, help)->group(group);
    };
    add("--waveform", "FILE", "input.waveform", "The pulse at the same rate (.npy, CSV or SigMF)");
    add("--slope", "HZ_PER_S", "input.slope", "The sweep of dechirped FMCW, such as 60MHz/us");
    add("--rate", "F", "input.rate", "Samples a second");
    add("--prf", "F[,F...]", "input.prf", "Pulses a second; several take turns, a burst each");
    add("--carrier", "F", "input.carrier", "The middle of the band");
    add("--first-range", "M", "input.first_range", "The range of the first sample (default: 0)");
    group = "Detection";
    add("--pfa", "P", "cfar.pfa", "False alarms for each cell (default: 1e-6)");
    add("--cfar", "NAME", "cfar.method",
        "cell-averaging, greatest-of, smallest-of or ordered-statistic");
    add("--pulses", "N", "input.pulses", "Pulses in one map (default: all, up to 4096)");
    group = "Layout";
    add("--samples", "N", "input.samples", "Samples of each pulse (default: rate / PRF)");
    ShorthandAdder{app, options}
        .flag("--continuous", "input.continuous",
              "The capture has no gaps, and may stop in the middle of a pulse")
        ->group(group);
    add("--skip", "N", "input.skip", "Samples before the first pulse");
    add("--format", "NAME", "input.format", "Raw samples: cu8, cs8, cs16, cf16, cf32, rs16, ...");
    add("--channels", "N", "input.channels", "The channels of raw samples");
    add("--header-bytes", "N", "input.header_bytes", "Bytes before raw samples");
    add("--dataset", "NAME", "input.dataset", "The array in an HDF5 file");
    add("--axes", "A,B,C", "input.axes", "An array's axes (default: pulse,channel,sample)");
}

void addSearchOptions(CLI::App& app, Options& options) {
    const ShorthandAdder add{app, options};
    add("--dm", "MIN MAX", 2, {"search.min_dm", "search.max_dm"},
        "Dispersion measures to try (default: 0 to 2000, or what suits the data)")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    add("--snr", "S", 1, {"search.snr"}, "The least S/N of a candidate (default: 7 or a bit more)");
}

void addRcsOptions(CLI::App& app, Options& options) {
    const ShorthandAdder add{app, options};
    std::vector<Shorthand>& all = options.shorthands;
    add("--frequency", "F", 1, {"band.frequency"},
        "Such as 10GHz (default: the reference's, or what suits the body's size)");
    addAngles(app, options, "--phi", {"aspect.phi_start", "aspect.phi_stop", "aspect.phi_step"},
              "Degrees from +x, with STOP, or one angle (default: a full turn)");
    CLI::Option* theta =
        add("--theta", "DEG", 1, {"aspect.theta"}, "Degrees from +z (default: 90)");
    add("--scale", "METRES_PER_UNIT", 1, {"body.scale"}, "Such as 0.001 or 1mm (default: 1)");
    addAngles(app, options, "--thetas", {"aspect.theta", "aspect.theta_stop", "aspect.theta_step"},
              "Sweep theta");
    theta->excludes("--thetas");
    add("--bandwidth", "F", 1, {"band.bandwidth"}, "Adds range profiles and an ISAR image");
    add("--material", "NAME", 1, {"body.material"}, "Such as concrete (default: conductor)");
    add("--bounces", "N", 1, {"rays.bounces"}, "The most on a ray's path");
    std::ignore = add.flag("--split", "rays.split", "Also give each number of bounces apart");
    const auto setsMode = [&all](const char* mode) {
        return [&all, mode](const std::string& /*value*/) {
            all.push_back({"", "bistatic.mode", mode});
        };
    };
    CLI::Option* transmitter =
        add("--transmitter", "THETA PHI", 2, {"bistatic.theta", "bistatic.phi"},
            "Fix the transmitter, and sweep the receiver")
            ->each(setsMode("fixed-transmitter"));
    add("--bistatic-angle", "DEG", 1, {"bistatic.angle"}, "Sweep both, this far apart")
        ->each(setsMode("fixed-angle"))
        ->excludes(transmitter);
    const auto refer = [&all](const Words& files) {
        for (const std::string& file : files) {
            all.push_back({"--reference", "reference.file", file, true});
        }
    };
    app.add_option_function<Words>("--reference", refer,
                                   "A table to lay over the curves and score them by; repeatable")
        ->allow_extra_args(false)
        ->option_text("FILE");
}

void addDecodeOptions(CLI::App& app, Options& options) {
    const ShorthandAdder add{app, options};
    add("--rate", "F", 1, {"input.rate"}, "Samples a second, from 2 MHz up");
    add("--format", "NAME", 1, {"input.format"}, "Of raw samples: cu8, cs8, cs16, cf32 and others");
    add("--receiver", "LAT LON", 2, {"receiver.latitude", "receiver.longitude"},
        "Where the antenna stands, in degrees");
}

void addStreamOptions(CLI::App& app, Options& options) {
    ShorthandAdder{app, options}("--listen", "[HOST:]PORTS", 1, {"stream.listen"},
                                 "Take packets from UDP ports, such as 4346-4349")
        ->each([&all = options.shorthands](const std::string& /*ports*/) {
            all.push_back({"--listen", "stream.source", "udp"});
        });
}

} // namespace cw::app
