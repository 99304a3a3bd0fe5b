#pragma once

#include "tests/ui/editors/scope/observer.hpp"
#include "tests/ui/window/random_moves.hpp"

namespace cw::test {

/// The storm's moves in a search for bursts. They do not wait for the window's work.
class ScopeMoves : RandomMoves {
public:
    using RandomMoves::RandomMoves;

    /// Puts the search in place of the window's study, and makes some moves. True if a burst was
    /// shown and judged.
    bool observe() {
        user().window.document().replace(burstStudy());
        user().find<QAction>("editorOnly").trigger();
        user().find<QAction>("run").trigger();
        const bool found = QTest::qWaitFor(
            [this] {
                const auto* table = user().window.findChild<ui::CandidateTable*>();
                return table != nullptr && table->current();
            },
            120'000);
        if (!found) {
            return false;
        }
        user().find<QAction>("scope.keep").trigger();
        const bool judged = !user().scenario().numbers(burst::fields().output.verdicts).empty();
        constexpr std::array moves{&ScopeMoves::command, &ScopeMoves::command, &ScopeMoves::edit,
                                   &ScopeMoves::drag,    &ScopeMoves::drag,    &ScopeMoves::zoom};
        for (int move = 0; move < 40; ++move) {
            (this->*moves.at(below(moves.size())))();
            QTest::qWait(static_cast<int>(below(20)));
        }
        return judged;
    }

private:
    [[nodiscard]] ui::ScopeView& scope() const { return user().find<ui::ScopeView>(); }

    void command() {
        scope().setFocus();
        const QKeySequence keys(oneOf(
            {"Space", "K",   "R",  "U",      "N",      "Up",     "<",      ">",      "}",
             "C",     "W",   "H",  "X",      "Del",    "F",      "P",      "1",      "End",
             "Z",     "Esc", "F5", "Ctrl+Z", "Ctrl+P", "Ctrl+E", "Ctrl+B", "Ctrl+L", "Alt+Left"}));
        QTest::keySequence(scope().isVisible() ? static_cast<QWidget*>(&scope()) : &user().window,
                           keys);
    }

    void edit() {
        assign(user().window.document(),
               oneOf({"telescope.channels=1", "telescope.channels=32", "telescope.channels=64",
                      "telescope.duration=0.1 s", "telescope.duration=6 s", "search.snr=5",
                      "search.min_dm=500", "search.min_dm=0", "clean.zero_dm=false", "seed=2"}));
    }

    void drag() {
        const std::array<QWidget*, 4> surfaces{&scope(), &scope(), &user().find("scope.dmSlider"),
                                               user().find<ui::CandidateTable>().viewport()};
        if (QWidget* surface = surfaces.at(below(surfaces.size())); surface->isVisible()) {
            const QPoint from = pointIn(*surface);
            dragAcross(*surface, from, below(3) == 0 ? from : pointIn(*surface));
        }
    }

    void zoom() { turnWheel(scope(), pointIn(scope()), static_cast<int>(below(21)) - 10); }
};

} // namespace cw::test
