#include "ui/launch.hpp"

#include "core/base/stop.hpp"
#include "ui/figure/png.hpp"
#include "ui/playback/playback.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/notice.hpp"

#include <QApplication>
#include <QMessageBox>
#include <QOpenGLContext>
#include <QPointer>
#include <QTimer>

#include <iostream>

namespace cw::ui {
namespace {

/// What the handler of an event throws, as when memory runs out, would end the program.
class Application : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        try {
            return QApplication::notify(receiver, event);
        } catch (const std::exception& error) {
            if (watched_.isNull()) {
                throw;
            }
            handOver(watched_, [window = watched_, message = Failure::of(error).message] {
                showNotice(*window, "failureNotice", "That did not work. " + sentence(message));
            });
            return true;
        }
    }

    static void tellFailuresIn(QMainWindow& window) {
        dynamic_cast<Application&>(*instance()).watched_ = &window;
    }

private:
    /// Mutable, since Qt hands the application out however it was declared.
    mutable QPointer<QMainWindow> watched_;
};

/// Without a display Qt would abort.
void requireDisplay() {
    if (!hasDisplay()) {
        throw std::runtime_error("the window needs a display; start it under xvfb-run, or use "
                                 "`chirpwright run SCENARIO -o FILE.png`");
    }
}

/// Without OpenGL the whole window would stay blank.
void requireOpenGL() {
    const QOpenGLContext* context = QOpenGLContext::globalShareContext();
    if (context == nullptr || !context->isValid() ||
        context->format().version() < ImageView::requiredFormat().version()) {
        throw std::runtime_error(
            "the window needs OpenGL 3.3, which this display lacks; install "
            "a graphics driver, or use `chirpwright run SCENARIO -o FILE.png`");
    }
}

Study firstStudy(const WindowOptions& options) {
    Study study = studyOf(options.scenario, options.inputs);
    if (options.altered) {
        study.file.clear();
        study.name += " altered";
    }
    return study;
}

int report(const Failure& failure) {
    std::cerr << "chirpwright: " << failure.message.toStdString() << '\n';
    return failure.badInput ? 2 : 1;
}

int takeScreenshot(MainWindow& window, const WindowOptions& options) {
    std::optional<Failure> failure;
    const QObject listener;
    QObject::connect(&window.runs(), &RunController::failed, &listener,
                     [&](const Failure& why) { failure = why; });
    QObject::connect(&window.runs(), &RunController::cancelled, &listener,
                     [&] { failure = {"the run was cancelled"}; });
    QObject::connect(&window.result().view(), &ImageView::failed, &listener,
                     [&](const QString& message) { failure = {message}; });
    QObject::connect(&window, &MainWindow::editorFailed, &listener,
                     [&](const Failure& why) { failure = why; });
    Player& player = window.result().playback().player();
    player.setPlaying(false);
    QObject::connect(
        &window.runs(), &RunController::finished, &listener,
        [&](const RunResult& result) { player.seek(result.reel ? result.reel->bestFrame() : 0); });
    QObject::connect(&player, &Player::failed, &listener,
                     [&](const Failure& why) { failure = why; });
    QObject::connect(&window.runner(), &Runner::deviceLost, &listener, [&](const QString& cause) {
        std::cerr << "chirpwright: the GPU failed, so the CPU goes on (" << cause.toStdString()
                  << ")\n";
        failure.reset();
        player.setPlaying(false);
    });
    if (!window.runner().hasRun()) { // the option asks for one, wherever it listens
        window.runner().run();
    }
    // Not every worker ends its job with an event.
    QTimer pulse;
    pulse.start(20);
    const auto isSettled = [&] { return window.isIdle() && !Worker::anyBusy(); };
    // Drawing can ask for more work, and the first picture uploads the last frame, which the
    // status bar then reports.
    for (int calm = 0; !failure && calm < 2; calm = isSettled() ? calm + 1 : 0) {
        if (calm > 0) {
            window.grab();
        }
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents(QEventLoop::AllEvents, 100); // until none are left
        throwIfStopped(options.stop);
    }
    const QImage picture = window.grab().toImage();
    if (failure) {
        return report(*failure);
    }
    savePng(picture, options.screenshot);
    return 0;
}

int showWindow(const WindowOptions& options) {
    MainWindow window(firstStudy(options), {options.backend, options.threads, options.memory},
                      options.screenshot.empty() ? Profile::ofUser() : Profile());
    window.show();
    QTimer::singleShot(0, &window, &MainWindow::offerRecovery);
    // Unlike quit(), exit() asks nothing, and ends the loops of open dialogs too.
    const std::stop_callback leave(options.stop, [&window] {
        QMetaObject::invokeMethod(&window, [] { QApplication::exit(); }, Qt::QueuedConnection);
    });
    if (!options.screenshot.empty()) {
        return takeScreenshot(window, options);
    }
    Application::tellFailuresIn(window);
    const int status = QApplication::exec();
    // Before the workers are waited for, which a second signal cuts short.
    if (const QString news = window.keepEdits(); !news.isEmpty()) {
        std::cerr << "chirpwright: " << news.toStdString() << '\n';
    }
    return status;
}

} // namespace

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") ||
           !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

void withDisplay(const std::function<void()>& work) {
    requireDisplay();
    QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QSurfaceFormat::setDefaultFormat(ImageView::requiredFormat());
    QApplication::setOrganizationName("chirpwright");
    QApplication::setApplicationName("chirpwright");
    QApplication::setDesktopFileName("chirpwright");
    std::string name = "chirpwright";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    const Application application(count, arguments.data());
    requireOpenGL();
    work();
}

void tellDesktop(const std::exception& error) {
    // The launcher sets one of these for a desktop entry with StartupNotify.
    if (hasDisplay() && (qEnvironmentVariableIsSet("DESKTOP_STARTUP_ID") ||
                         qEnvironmentVariableIsSet("XDG_ACTIVATION_TOKEN"))) {
        withDisplay([&] {
            QMessageBox box(QMessageBox::Warning, "Cannot Open", Failure::of(error).message);
            box.setTextFormat(Qt::PlainText);
            box.exec();
        });
    }
}

int runWindow(const WindowOptions& options) {
    try {
        int status = 0;
        withDisplay([&] { status = showWindow(options); });
        return status;
    } catch (const std::exception& error) {
        return report(Failure::of(error));
    }
}

} // namespace cw::ui
