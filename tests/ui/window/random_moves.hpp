#pragma once

#include "tests/ui/window/user.hpp"

#include <random>

namespace cw::test {

/// Says yes to whatever asks, and takes the file name that is offered.
inline void agreeToDialog() {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (const auto* box = qobject_cast<QMessageBox*>(dialog)) {
        for (const auto button : {QMessageBox::Discard, QMessageBox::Yes, QMessageBox::Ok}) {
            if (box->button(button) != nullptr) {
                box->button(button)->click();
                break;
            }
        }
        QVERIFY2(!box->windowTitle().startsWith("Cannot"), qPrintable(box->text()));
    } else if (dialog != nullptr) {
        dialog->accept();
    }
}

/// What the storm's moves for one kind of study start from.
class RandomMoves {
public:
    RandomMoves(User& user, std::mt19937& random) : user_(user), random_(random) {}

protected:
    [[nodiscard]] User& user() const { return user_; }
    std::size_t below(std::size_t limit) { return random_() % limit; }

    const char* oneOf(std::initializer_list<const char*> words) {
        return words.begin()[below(words.size())];
    }

    QPoint pointIn(const QWidget& widget) {
        return {static_cast<int>(below(widget.width() + 1)),
                static_cast<int>(below(widget.height() + 1))};
    }

private:
    User& user_;
    std::mt19937& random_;
};

} // namespace cw::test
