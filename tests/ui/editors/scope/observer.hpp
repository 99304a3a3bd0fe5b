#pragma once

#include "core/burst/fields.hpp"
#include "core/run/catalog.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/scope/candidate_table.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/editors/scope/scope_view.hpp"

namespace cw::test {

/// 64 channels of 6.25 MHz, and bursts whose order in time is not that of their strength.
inline constexpr std::string_view threeBursts = R"(kind = "burst"
burst = [{time = 2, dm = 120, snr = 16, width = "4 ms"},
         {time = 5, dm = 300, snr = 40, width = "4 ms"},
         {time = 9, dm = 200, snr = 26, width = "4 ms"}]
search = {max_dm = 400, max_width = "30 ms", snr = 9}
[telescope]
bottom = "1200 MHz"
top = "1600 MHz"
channels = 64
sample_time = "1 ms"
duration = "12 s"
)";

inline ui::Study burstStudy() {
    return {&kindOf(Scenario(burst::fields().schema)),
            fromToml(threeBursts, std::array{&burst::fields().schema}, "bursts")};
}

/// A user of the scope, once the search has ended.
struct Observer : User {
    explicit Observer(ui::Study study = burstStudy()) : User(std::move(study)) {
        QVERIFY(waitUntilIdle());
        QObject::connect(&window.runs(), &ui::RunController::started, &window, [this] { ++runs; });
    }

    [[nodiscard]] ui::ScopeView& scope() const { return find<ui::ScopeView>(); }
    [[nodiscard]] ui::CandidateTable& table() const { return find<ui::CandidateTable>(); }
    [[nodiscard]] burst::Aim aim() const { return scope().navigator().aim(); }

    /// Waits for it.
    const ui::Shot& shot() {
        if (!waitUntilIdle() || !scope().scene().shot) {
            throw std::runtime_error("the scope shows nothing");
        }
        return *scope().scene().shot;
    }

    [[nodiscard]] QPointF pixelOf(ui::Panel panel, QPointF position) const {
        return scope().frame()[panel].toPixel(position);
    }

    /// One column of the table, from the top.
    [[nodiscard]] QStringList column(int index) const {
        QStringList cells;
        for (int row = 0; row < table().model()->rowCount(); ++row) {
            cells << table().model()->index(row, index).data().toString();
        }
        return cells;
    }

    /// Since the first.
    int runs = 0;
};

} // namespace cw::test
