#pragma once

#include "core/io/atomic_file.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"

#include <QTemporaryDir>

namespace cw::test {

inline constexpr std::string_view onePoint = R"(kind = "sar"
radar.pulses = 256
scene.pattern = "points"
scene.point = [{x = 12, y = -8, rcs = 1000}]
image = {spacing = 2, width = 64, height = 48, center_x = 0, center_y = 0}
)";

/// A temporary folder for a small SAR study.
struct Folder : QTemporaryDir {
    [[nodiscard]] std::string pathOf(const QString& name) const {
        return filePath(name).toStdString();
    }

    [[nodiscard]] ui::Study study(const std::string& preamble = {}) const {
        writeFile(pathOf("point.toml"), preamble + std::string(onePoint));
        return ui::openStudy({pathOf("point.toml")});
    }
};

inline std::string carrierOf(const Scenario& scenario) {
    return scenario.text(*findField(scenario.schema(), "radar.carrier"));
}

/// One edit, spelt as for `--set`.
inline void assign(ui::Document& document, const std::string& assignment) {
    Scenario next = document.scenario();
    applyAssignment(next, assignment);
    document.change(std::move(next), "Change");
}

} // namespace cw::test
