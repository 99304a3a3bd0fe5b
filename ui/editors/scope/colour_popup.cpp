#include "ui/editors/scope/colour_popup.hpp"

#include "ui/editors/scope/scope_canvas.hpp"
#include "ui/view/coloured.hpp"
#include "ui/view/look_panel.hpp"

#include <QBoxLayout>
#include <QFrame>
#include <QScreen>

namespace cw::ui {
namespace {

class ColourPopup : public QFrame, public Coloured {
public:
    ColourPopup(ScopeCanvas& canvas, ui::Panel panel)
        : QFrame(&canvas, Qt::Popup), canvas_(canvas), panel_(panel) {
        setObjectName("scope.colourPopup");
        setAttribute(Qt::WA_DeleteOnClose);
        setAttribute(Qt::WA_NoMouseReplay); // so that a second click on the bar closes it
        setFrameShape(StyledPanel);
        read();
        auto* controls = new LookPanel(*this);
        (new QVBoxLayout(this))->addWidget(controls);
        connect(&canvas, &ScopeCanvas::changed, controls, [this, controls] {
            if (read()) {
                controls->refresh();
            } else {
                close();
            }
        });
    }

    [[nodiscard]] const Depiction& depiction() const override { return depiction_; }
    [[nodiscard]] const Distribution& distribution() const override { return distribution_; }
    [[nodiscard]] const Stretch& stretch() const override { return stretch_; }
    [[nodiscard]] const QImage& colours() const override { return canvas_.colours(); }
    [[nodiscard]] bool showsFrames() const override { return true; }

    void setLook(const Look& look) override {
        canvas_.change([&](ScopeScene& scene) { scene.looks[panel_] = look; });
        if (look.palette != canvas_.paletteName()) {
            canvas_.setPaletteName(look.palette);
        }
    }

private:
    /// False once the panel has no raster.
    bool read() {
        const ScopeScene& scene = canvas_.scene();
        const Tile* tile = scene.setup ? canvas_.frame().tile(panel_) : nullptr;
        if (tile != nullptr) {
            depiction_ = {tile->raster,
                          scene.looks.contains(panel_) ? scene.looks.at(panel_) : Look()};
            depiction_.look.palette = canvas_.paletteName();
            distribution_ = tile->distribution;
            stretch_ = canvas_.frame().stretch(panel_);
        }
        return tile != nullptr;
    }

    ScopeCanvas& canvas_;
    ui::Panel panel_;
    Depiction depiction_;
    Distribution distribution_;
    Stretch stretch_;
};

} // namespace

void offerColours(ScopeCanvas& canvas, Panel panel) {
    if (!canvas.scene().setup || !canvas.frame().has(panel) ||
        canvas.frame().tile(panel) == nullptr) {
        return;
    }
    auto* popup = new ColourPopup(canvas, panel);
    const QSize size(18 * canvas.fontMetrics().height(), popup->sizeHint().height());
    const QPoint corner =
        canvas.mapToGlobal(QPoint(canvas.width(), qRound(canvas.frame()[panel].area.top())));
    const QRect screen = canvas.screen()->availableGeometry();
    popup->setGeometry({{std::min(corner.x(), screen.right() - size.width()),
                         std::min(corner.y(), screen.bottom() - size.height())},
                        size});
    popup->show();
}

} // namespace cw::ui
