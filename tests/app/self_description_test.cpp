#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>

using cw::test::Shell;
using cw::test::smallScenario;

namespace {

/// "files" or "words", and then the offers for the last word of `line`, without their meanings.
QStringList offers(Shell& shell, const QString& line) {
    return shell.run("--complete", line.split(' '))
        .out.remove(QRegularExpression("\t.*"))
        .split('\n', Qt::SkipEmptyParts);
}

QStringList matchesIn(const QString& text, const QString& pattern) {
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        found << match.captured(1);
    }
    found.sort();
    return found;
}

} // namespace

class SelfDescriptionTest : public QObject {
    Q_OBJECT

private slots:
    static void completes_data() {
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* line, const char* expected) {
            QTest::newRow(line) << expected;
        };
        add("de", "files decode detect");
        add("run exa", "files example:");
        add("focus exa", "files");
        add("example:clock", "words example:clock-drift example:clock-sync");
        add("examples mou", "words mountain");
        add("focus a.h5 --spa", "words --spacing");
        add("run --spa", "words");
        add("run --backend c", "words cpu cuda");
        add("run --backend=cu", "words --backend=cuda");
        add("focus --method ", "words auto exact factorized omega-k");
        add("focus --size 5 ", "words");
        add("focus --size 5 5 ", "files");
        add("run --quiet -o ", "files");
        add("run example:dsar --products image,cu", "words image,cube");
        add("run example:dsar --set rad", "words radar.");
        add("run example:dsar --set radar.carr", "words radar.carrier=");
        add("run example:dsar --set cfa", "words");
        add("run mine.toml --set image.method=", "words image.method=auto image.method=exact "
                                                 "image.method=factorized image.method=omega-k");
        add("run mine.toml --set terrain.file=", "files");
        add("run absent.toml --set cfa", "words cfar.");
    }

    static void completes() {
        QFETCH(const QString, expected);
        Shell shell;
        shell.write("mine.toml", smallScenario);
        QCOMPARE(offers(shell, QTest::currentDataTag()).join(' '), expected);
    }

    static void knowsEveryOptionOfTheHelp() {
        Shell shell;
        const QString page = shell.run("--manual-page").out.remove("\\&").replace("\\-", "-");
        const QStringList commands =
            matchesIn(shell.run("--help").out.section("Commands:", 1), "^  ([a-z]+) ");
        QVERIFY(commands.contains("focus"));
        for (const QString& command : commands) {
            const QStringList options =
                matchesIn(shell.run(command + " --help").out, "^  (?:-.,)?(--[a-z-]+)");
            QCOMPARE(offers(shell, command + " -").sliced(1), options);
            const QString section = page.section(".SS \"" + command, 1).section("\n.S", 0, 0);
            QCOMPARE(matchesIn(section, R"(\\fB(?:-.,)?(--[a-z-]+))"), options);
        }
    }
};

CW_TEST_SUITE(SelfDescriptionTest)
#include "self_description_test.moc"
