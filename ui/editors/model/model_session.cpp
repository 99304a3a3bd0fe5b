#include "ui/editors/model/model_session.hpp"

#include "core/scatter/engine/stage.hpp"
#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/parts.hpp"
#include "ui/figure/depiction.hpp"
#include "ui/figure/peaks.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/run/device_watch.hpp"
#include "ui/text.hpp"
#include "ui/view/coloured.hpp"

namespace cw::ui::model {
namespace {

using scatter::fields;

/// Works out the currents, the rays and the edges, where they are wanted and still missing.
void complete(Lighting& lighting, const std::array<bool, 3>& wanted, const RunContext& context) {
    constexpr std::size_t raysTried = 600;
    const Illumination& light = lighting.light;
    const auto [currents, rays, edges] = wanted;
    if (currents && !lighting.currents) {
        lighting.currents = std::make_shared<const CurrentMap>(mapCurrents(light, context));
    }
    if (rays && !lighting.rays) {
        scatter::Solver solver(light.world, light.tracing, context.backend);
        lighting.rays = std::make_shared<const Strokes>(rayStrokes(
            solver.sampleRays(light.source, raysTried, context), light.world->bounds, light.order));
    }
    if (edges && !lighting.edges) {
        // A stage finds the tree and the edges that the run has made.
        scatter::Tracing tracing = light.tracing;
        tracing.hasEdges = true;
        const scatter::Stage stage(light.world, tracing, context.backend, context.stop);
        lighting.edges = std::make_shared<const Strokes>(
            edgeStrokes(stage.edges(), light.world->bounds.center()));
    }
}

Drape drapeOf(const Depiction& depiction, const Stretch& stretch, const QImage& colours,
              const std::stop_token& stop) {
    const std::shared_ptr<const Raster> whole = depiction.shown();
    const std::shared_ptr<const Raster> raster =
        reduced(*whole, allCells(whole->info()), {1024, 1024}, stop);
    const std::vector<Complex> cells = raster->values();
    QImage image(sizeOf(allCells(raster->info())), colours.format());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        std::copy_n(colours.constBits() + 4 * std::ptrdiff_t{stretch.colourIndex(cells[i])}, 4,
                    image.bits() + 4 * i);
    }
    const QString unit =
        depiction.meaning().isEmpty() ? toQt(depiction.unit()) : depiction.meaning();
    return {image, {depiction.title() + " (" + unit + ')', {stretch.low, stretch.high}, colours}};
}

Vec3 placeOfBody(const Scenario& scenario, std::size_t body) {
    const scatter::BodyFields& f = fields().body;
    return {scenario.quantity(f.x, body), scenario.quantity(f.y, body),
            scenario.quantity(f.z, body)};
}

/// The middle of a sweep. A full turn has none, and starts from the front, +x.
Vec3 usualWay(const std::vector<scatter::Aspect>& aspects) {
    const auto [first, last] = std::ranges::minmax(aspects, {}, &scatter::Aspect::phi);
    const scatter::Aspect middle{(aspects.front().theta + aspects.back().theta) / 2,
                                 last.phi - first.phi > 1.5 * pi ? 0 : (first.phi + last.phi) / 2};
    return middle.outward();
}

/// An edit may renumber the aspects, so the wave keeps its direction and not its number.
std::size_t lightIn(const Staging& next, const Showing& showing,
                    const std::optional<Vec3>& chosen) {
    if (next.aspects.empty()) {
        return showing.staging && showing.staging->sources.empty() ? 0 : showing.choice.light;
    }
    const auto nearness = [way = chosen.value_or(usualWay(next.aspects))](
                              const scatter::Aspect& aspect) { return dot(aspect.outward(), way); };
    return static_cast<std::size_t>(std::ranges::max_element(next.aspects, {}, nearness) -
                                    next.aspects.begin());
}

} // namespace

ModelSession::ModelSession(Document& document)
    : QObject(&document), document_(document),
      backend_(std::make_shared<OwnBackend>(RunOptions())) {
    connect(&document, &Document::replaced, this, [this] {
        for (Errand* errand : {&staging_, &lighting_, &draping_}) {
            errand->cancel();
        }
        showing_ = {.choice = showing_.choice};
        showing_.choice.light = showing_.choice.order = 0;
        chosenWay_.reset();
        asked_.reset();
        stagingProblem_ = lightingProblem_ = {};
    });
    connect(&document, &Document::changed, this, &ModelSession::follow);
    connect(&document, &Document::selected, this, &ModelSession::noteSelection);
    connect(&lighting_, &Errand::failed, this, [this](const QString& message) {
        lightingProblem_ = sentence(message);
        asked_.reset(); // so that the next run tries again
        showing_.lighting.reset();
        emit changed();
    });
    connect(&draping_, &Errand::failed, this, [this] { drape(nullptr); });
    onDeviceLoss(*this, [this](const QString& /*cause*/) {
        if (awake_) {
            lighting_.cancel();
            asked_.reset();
            light();
        }
    });
}

void ModelSession::retire() {
    document_.disconnect(this);
    awake_ = false;
    for (Errand* errand : {&staging_, &lighting_, &draping_}) {
        errand->cancel();
        errand->submit([this](const std::stop_token&) -> Errand::Reply {
            return [this] {
                if (!isBusy()) {
                    deleteLater();
                }
            };
        });
    }
}

QString ModelSession::problem() const {
    return stagingProblem_.isEmpty() ? lightingProblem_ : stagingProblem_;
}

QString ModelSession::activity() const {
    if (lighting_.isBusy()) {
        return "Tracing rays…";
    }
    return staging_.isBusy() ? "Reading the bodies…" : "";
}

bool ModelSession::isBusy() const {
    return staging_.isBusy() || lighting_.isBusy() || draping_.isBusy();
}

bool ModelSession::isCurrent() const {
    const auto hasSameItems = [this](std::string_view list) {
        return showing_.staging->scenario.items(list) == document_.scenario().items(list);
    };
    return showing_.staging && hasSameItems(scatter::bodySection) &&
           hasSameItems(scatter::sourceSection);
}

void ModelSession::setOptions(const RunOptions& options) {
    backend_ = std::make_shared<OwnBackend>(options);
}

void ModelSession::setAwake(bool awake) {
    awake_ = awake;
    follow();
}

void ModelSession::follow() {
    if (!awake_ || &document_.scenario().schema() != &fields().schema) {
        return;
    }
    staging_.submit(
        [this, scenario = document_.scenario()](const std::stop_token& stop) -> Errand::Reply {
            try {
                scatter::readMeshFiles(scenario, 0, stop);
                const auto next =
                    std::make_shared<const Staging>(stage(scenario, lastStaged_.lock().get()));
                lastStaged_ = next;
                return [this, next] { take(next); };
            } catch (const std::exception& error) {
                return [this, problem = problemOf(error, scenario)] {
                    stagingProblem_ = problem;
                    emit changed();
                };
            }
        });
    moveAnchors();
    emit changed();
}

void ModelSession::take(std::shared_ptr<const Staging> staging) {
    stagingProblem_ = staging->problem;
    if (showing_.staging && showing_.staging->surface != staging->surface) {
        showing_.lighting.reset();
        asked_.reset();
    }
    if (showing_.staging == nullptr || showing_.staging->aspects != staging->aspects) {
        showing_.choice.light = lightIn(*staging, showing_, chosenWay_);
    }
    showing_.staging = std::move(staging);
    moveAnchors();
    if (std::ranges::count(showing_.things(), showing_.selected) == 0) {
        showing_.selected.reset();
    }
    emit staged();
    choose(showing_.choice);
}

/// A large world takes a while to remake, and a dragged body must keep up with the pointer.
void ModelSession::moveAnchors() {
    if (!showing_.staging) {
        return;
    }
    showing_.anchors = showing_.staging->anchors;
    for (std::size_t body = 0; isCurrent() && body < showing_.anchors.size(); ++body) {
        showing_.anchors[body] = showing_.anchors[body] + placeOfBody(document_.scenario(), body) -
                                 placeOfBody(showing_.staging->scenario, body);
    }
}

void ModelSession::choose(Choice choice) {
    if (const Staging* staging = showing_.staging.get(); staging != nullptr) {
        choice.light = std::min(choice.light, std::max<std::size_t>(staging->lights(), 1) - 1);
        if (choice.light != showing_.choice.light && !staging->aspects.empty()) {
            chosenWay_ = staging->aspects[choice.light].outward();
        }
        choice.order = std::cmp_greater(choice.order, staging->tracing.bounces) ? 0 : choice.order;
    }
    showing_.choice = choice;
    light();
    emit changed();
}

void ModelSession::select(std::optional<Thing> thing) {
    if (thing) {
        document_.select(*findSection(fields().schema, thing->section()), thing->item);
    } else {
        noteSelection(nullptr, 0);
    }
}

void ModelSession::noteSelection(const Section* section, std::size_t item) {
    showing_.selected.reset();
    Choice choice = showing_.choice;
    for (const Thing::Sort sort : {Thing::body, Thing::source, Thing::plane}) {
        if (const Thing thing{sort, item}; section != nullptr && section->key == thing.section()) {
            showing_.selected = thing;
            choice.light = sort == Thing::source ? item : choice.light;
        }
    }
    // A new item is selected before it is staged, which then settles the choice.
    showing_.choice = choice;
    if (isCurrent()) {
        light();
    }
    emit changed();
}

void ModelSession::light() {
    const std::shared_ptr<const Staging> staging = showing_.staging;
    const std::optional<scatter::Source> source = staging ? showing_.source() : std::nullopt;
    const Choice& choice = showing_.choice;
    const std::array wanted{choice.colouring == Colouring::currents, choice.rays, choice.edges};
    if (!source || staging->world->triangles.empty() || wanted == std::array<bool, 3>{}) {
        lighting_.cancel();
        showing_.lighting.reset();
        asked_.reset();
        lightingProblem_.clear();
        return;
    }
    Lighting next{staging,
                  {staging->world, *source, staging->frequency, staging->tracing, choice.order}};
    const auto before = std::exchange(asked_, std::pair(next.light, wanted));
    if (before == asked_) {
        return;
    }
    // Otherwise the job in hand may finish, so that pictures keep coming during a drag.
    if (before && before->first.world != staging->world && !document_.inGesture()) {
        lighting_.cancel();
    }
    if (const Lighting* known = showing_.lighting.get(); known != nullptr) {
        next.edges = known->light.world == staging->world ? known->edges : nullptr;
        next = known->light == next.light ? *known : next;
    }
    lighting_.submit([this, next, wanted, backend = backend_](const std::stop_token& stop) {
        const auto lighting = std::make_shared<Lighting>(next);
        complete(*lighting, wanted, backend->contextFor(stop));
        return [this, lighting] {
            lightingProblem_.clear();
            if (lighting->staging->surface == showing_.staging->surface) {
                showing_.lighting = lighting;
            }
            emit changed();
        };
    });
}

void ModelSession::drape(const Coloured* image) {
    if (image == nullptr || !image->depiction().raster) {
        draping_.cancel();
        if (std::exchange(showing_.drape, nullptr)) {
            emit changed();
        }
        return;
    }
    draping_.submit([this, depiction = image->depiction(), stretch = image->stretch(),
                     colours = image->colours()](const std::stop_token& stop) {
        return [this,
                made = std::make_shared<const Drape>(drapeOf(depiction, stretch, colours, stop))] {
            showing_.drape = made;
            emit changed();
        };
    });
}

} // namespace cw::ui::model
