#include "core/io/atomic_file.hpp"
#include "core/io/maps.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

void exportAs(User& user, const QString& file) {
    QVERIFY(user.waitUntilIdle());
    user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {file});
    QTRY_VERIFY(QFile::exists(file));
    QVERIFY(user.waitUntilIdle());
}

} // namespace

class ImagesInTheWindowTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void anExportedImageOpensByDropOrMenu() {
        const Folder folder;
        for (const QString name : {"a.nitf", "a.tif", "a.h5"}) {
            if (name == "a.tif" && !maps::available()) {
                qInfo("GeoTIFF is skipped, since the GDAL module is absent");
                continue;
            }
            User user(folder.study());
            exportAs(user, folder.filePath(name));
            if (name == "a.h5") {
                user.pressAnswering(QKeySequence("Ctrl+Alt+I"), {folder.filePath(name)});
            } else {
                user.drop(folder.filePath(name));
            }
            QTRY_COMPARE(user.scenario().schema().kind, "image");
            QVERIFY(user.waitUntilIdle());
            user.view().setFocus();
            User::press(Qt::Key_P);
            QVERIFY2(user.reads("readout").contains("° N"), qPrintable(user.reads("readout")));
        }
    }

    static void theTreeListsOnlyWhatSuitsTheFiles() {
        const Folder folder;
        User user(folder.study());
        const auto lists = [&](const char* section) {
            return !user.find<QTreeWidget>("sections").findItems(section, Qt::MatchExactly).empty();
        };
        const auto open = [&](const char* name) {
            Scenario recorded(user.scenario().schema());
            applyAssignment(recorded, "input.files=" + folder.pathOf(name));
            user.window.document().change(recorded, "Open");
        };
        QVERIFY(!lists("CPHD input"));
        open("a.cphd");
        QVERIFY(lists("CPHD input"));
        open("a.mat");
        QVERIFY(!lists("CPHD input"));
    }

    static void aFolderOfSweepsOpensAsAScan() {
        const Folder folder;
        QVERIFY(QDir().mkdir(folder.filePath("sweeps")));
        for (int i = 0; i < 4; ++i) {
            writeFile(folder.pathOf("sweeps") + fmt::format("/{}.s1p", i),
                      "# GHz S RI R 50\n8 1 0\n9 0 1\n10 -1 0\n");
        }
        User user(folder.study());
        user.pressAnswering(QKeySequence("Ctrl+Alt+O"), {folder.filePath("sweeps")});
        QTRY_COMPARE(user.scenario().schema().kind, "scan");
        User other(folder.study());
        other.drop(folder.filePath("sweeps"));
        QTRY_COMPARE(other.scenario().schema().kind, "scan");
    }
};

CW_TEST_SUITE(ImagesInTheWindowTest)
#include "images_in_the_window_test.moc"
