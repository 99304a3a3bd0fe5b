#include "tests/support/suite.hpp"

#include <QApplication>
#include <QStandardPaths>
#include <tbb/global_control.h>

#include <iostream>
#include <map>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace cw::test {
namespace {

std::map<std::string, SuiteFactory>& suites() {
    static std::map<std::string, SuiteFactory> all;
    return all;
}

} // namespace

bool registerSuite(const char* name, SuiteFactory factory) {
    return suites().emplace(name, factory).second;
}

std::filesystem::path dataFolder() {
    return qEnvironmentVariable("CHIRPWRIGHT_TEST_DATA").toStdString();
}

} // namespace cw::test

/// `chirpwright-tests [PREFIX [QT_TEST_ARGS...]]` runs the suite of that name, or else every
/// suite whose name starts with PREFIX.
int main(int argc, char** argv) {
#ifdef __SANITIZE_THREAD__
    // TBB is not instrumented, so each task that it passed to another thread would look like a
    // race.
    const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
#endif
    if (qEnvironmentVariableIsEmpty("DISPLAY")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    QStandardPaths::setTestModeEnabled(true);
    QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    const QApplication application(argc, argv);

    QStringList arguments = QApplication::arguments();
    const std::string prefix = arguments.size() > 1 ? arguments.takeAt(1).toStdString() : "";
    // From the second suite on, Qt 6.4's handler passes a signal on to itself, without end.
    arguments << "-nocrashhandler";
    const bool exact = cw::test::suites().contains(prefix);
    int passed = 0;
    int failed = 0;
    for (const auto& [name, factory] : cw::test::suites()) {
        if (exact ? name == prefix : name.starts_with(prefix)) {
            ++(QTest::qExec(factory().get(), arguments) == 0 ? passed : failed);
        }
    }
    std::cout << "suites: " << passed << " passed, " << failed << " failed\n" << std::flush;
#ifdef __SANITIZE_ADDRESS__
    // Now and not at exit, when Mesa has been unloaded and what it keeps would look lost.
    __lsan_do_leak_check();
#endif
    return passed > 0 && failed == 0 ? 0 : 1;
}
