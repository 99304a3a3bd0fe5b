#pragma once

#include "core/base/plot.hpp"

#include <optional>
#include <string_view>

namespace cw {

/// A derived or measured number, in SI units or in what `unit` names ("deg", "dB", "B").
struct Figure {
    std::string key;
    std::string label;
    double value = 0;
    std::string unit;
    /// What theory expects of a measured value.
    std::optional<double> predicted{};
    /// A word that is shown in place of the value, which then numbers it among the choices.
    std::string word{};
};

/// What a raster shows of one target.
struct Measurement {
    std::string title;
    /// Where it was found, on the raster's axes.
    double x = 0;
    double y = 0;
    std::vector<Figure> figures;
    /// Such as cuts through the peak. A run's report leaves them out.
    std::vector<Plot> plots{};
    /// Why a figure is missing or not to be trusted.
    std::vector<std::string> notes{};
};

/// Rows of numbers, such as a run's detections.
struct Listing {
    struct Column {
        /// Its name in files, such as "range_m".
        std::string key;
        std::string label;
        std::string unit;
        /// The places after the point that are worth showing.
        int decimals = 0;
        /// If there are any, the column holds text: a value is the index of a word, or NaN for
        /// none.
        std::vector<std::string> words{};
    };

    std::string title;
    std::vector<Column> columns;
    /// [row][column]
    std::vector<std::vector<double>> rows{};
};

/// How long a run should take, by a model and not by a clock.
struct Cost {
    /// On one core that shares the work with others, and on a data-centre GPU.
    double coreSeconds = 0;
    double gpuSeconds = 0;

    /// On this machine's threads, or on its GPU. `backend` is Backend::name().
    [[nodiscard]] double seconds(std::string_view backend) const;
};

struct Report {
    std::vector<Figure> figures;
    std::vector<std::string> warnings;
    /// After a run, one for each target that the scenario lists, in its order.
    std::vector<Measurement> targets{};
    Cost cost{};
};

} // namespace cw
