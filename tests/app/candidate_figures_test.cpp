#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <QImage>
#include <QRegularExpression>

using namespace cw::test;

namespace {

constexpr const char* twoBursts = R"(kind = "burst"
[telescope]
channels = 64
sample_time = "1 ms"
duration = "8 s"
[search]
max_dm = 400
snr = 10
[[burst]]
time = 2
dm = 100
snr = 20
[[burst]]
time = 5
dm = 300
snr = 40
)";

} // namespace

class CandidateFiguresTest : public QObject {
    Q_OBJECT

private slots:
    static void writesAPageForEachCandidateAndTheStrongestByTheGivenName() {
        Shell shell;
        shell.write("two.toml", twoBursts);
        const Answer answer = shell.run("run two.toml -o a.png -o b.svg --json");
        CW_VERIFY_STATUS(answer, 0);
        const QStringList files = shell.files();
        QCOMPARE(files.size(), 7);
        const QStringList pages = files.filter(QRegularExpression(R"(^a_t[\d.]+_dm[\d.]+\.png$)"));
        QCOMPARE(pages.size(), 2);
        CW_COMPARE_NEAR(pages.last().section('_', 1, 1).mid(1).toDouble(), 5, 0.01);
        QVERIFY(answer.out.contains(pages.first()));
        QVERIFY(!QImage(shell.path(pages.first())).isNull());
        QVERIFY(shell.read("b.svg").contains("Candidate 2"));
        QVERIFY(shell.read(files.filter("b_t").first()).contains("Candidate 1"));
    }

    static void writesNoMoreThanIsAskedFor() {
        Shell shell;
        shell.write("two.toml", twoBursts);
        CW_VERIFY_STATUS(shell.run("run two.toml"), 0);
        QCOMPARE(shell.files(), (QStringList{"two.png", "two.toml"}));
        CW_VERIFY_STATUS(shell.run("run two.toml --set output.cutouts=1 -o one.pdf"), 0);
        QCOMPARE(shell.files().filter("one_t").size(), 1);
        CW_VERIFY_STATUS(shell.run("run two.toml --set search.snr=100 -o none.svg"), 0);
        QCOMPARE(shell.files().filter("none"), QStringList{"none.svg"});
        QVERIFY(shell.read("none.svg").contains("Whole recording"));
    }
};

CW_TEST_SUITE(CandidateFiguresTest)
#include "candidate_figures_test.moc"
