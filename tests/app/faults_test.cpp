#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <sched.h>
#include <sys/mount.h>

#include <csignal>

using namespace cw::test;

namespace {

constexpr qint64 page = 4096;

/// A disk of some pages, which only this thread and its children see.
class SmallDisk {
public:
    SmallDisk(const QString& folder, qint64 pages) : folder_(folder.toStdString()) {
        const std::string size = "size=" + std::to_string(pages * page);
        exists_ = QDir().mkpath(folder) && unshare(CLONE_NEWNS) == 0 &&
                  mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                  mount("small", folder_.c_str(), "tmpfs", 0, size.c_str()) == 0;
    }
    SmallDisk(const SmallDisk&) = delete;
    SmallDisk& operator=(const SmallDisk&) = delete;
    ~SmallDisk() {
        if (exists_) {
            umount(folder_.c_str());
        }
    }

    [[nodiscard]] bool exists() const { return exists_; }

private:
    std::string folder_;
    bool exists_ = false;
};

/// A quick command of each kind, with the formats that it writes.
const QList<std::pair<QString, QString>>& writers() {
    static const QList<std::pair<QString, QString>> all{
        {"run example:point --set radar.pulses=64", "h5 cphd nitf tif png svg pdf toml"},
        {"run example:radar --set radar.frames=1 --set radar.pulses=16", "h5 csv sigmf-meta npy"},
        {"run example:radar-stream --set stream.source=simulation --set radar.frames=1", "pcap"},
        {"run example:pulsar --set telescope.duration=3 --set telescope.channels=64",
         "h5 csv cand singlepulse fil"},
        {"run example:cylinder --set scan.positions=41 --set band.frequencies=201", "h5"},
        {"run example:lunar --set collect.duration=1 --set scene.patch_area=2e5", "h5 tif"},
        {"rcs plate --phi 0 20 1", "h5 csv"},
        {"run example:field-profile --set plane.columns=60 --set field.frequencies=0.2GHz",
         "h5 csv"},
        {"run example:adsb --set simulation.duration=0.3", "h5 csv txt sigmf-meta cs16"},
        {"run example:wavefront --set simulation.duration=0.1", "h5 csv pcap"},
        {"sweep example:point --set radar.pulses=16 --vary seed=1,2", "h5 csv png"},
    };
    return all;
}

/// An unfinished output that has begun to grow, or nothing.
QString growingFile(const Shell& shell) {
    for (const QString& name : shell.files()) {
        if (name.endsWith(".part") && QFileInfo(shell.path(name)).size() > 1'000'000) {
            return name;
        }
    }
    return {};
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    static void aFullDiskHarmsNoEarlierFile_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("file");
        for (const auto& [line, extensions] : writers()) {
            for (const QString& extension : extensions.split(' ')) {
                QTest::addRow("%s %s", qPrintable(line.section(' ', 0, 1)), qPrintable(extension))
                    << line + " --quiet --backend cpu -o " << "out." + extension;
            }
        }
    }

    static void aFullDiskHarmsNoEarlierFile() {
        QFETCH(const QString, line);
        QFETCH(const QString, file);
        Shell shell;
        CW_VERIFY_STATUS(shell.run(line + file), 0);
        qint64 largest = 0;
        for (const QString& name : shell.files()) {
            largest = std::max(largest, QFileInfo(shell.path(name)).size());
        }
        // The disk fills up half way, and then in the last pages, where libraries close the file.
        for (const qint64 room : {largest / page / 2, std::max<qint64>(largest / page - 1, 0)}) {
            const SmallDisk disk(shell.path("disk"), 1 + room);
            if (!disk.exists()) {
                QSKIP("mounting a disk takes root");
            }
            shell.write("disk/" + file, "precious");
            const Answer answer = shell.run(line + "disk/" + file);
            CW_VERIFY_STATUS(answer, 1);
            CW_VERIFY_CONTAINS(answer.err, "disk/out.");
            CW_VERIFY_CONTAINS(answer.err, "make room");
            QCOMPARE(shell.read("disk/" + file), "precious");
            QStringList left = QDir(shell.path("disk")).entryList(QDir::Files | QDir::Hidden);
            left.removeIf([](const QString& name) { return name.endsWith(".resume"); });
            QCOMPARE(left, QStringList{file});
        }
    }

    static void aSignalDuringAnExportHarmsNoEarlierFile_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("file");
        const QString sar = "run example:dsar-benchmark --products cube --set radar.pulses=1024";
        const QString radar = "run example:radar --set radar.frames=400";
        const QString burst = "run example:pulsar --set telescope.duration=900";
        QTest::newRow("cube") << sar << "out.h5";
        QTest::newRow("cphd") << "run example:dsar --set radar.pulses=8192" << "out.cphd";
        QTest::newRow("maps") << radar << "out.h5";
        QTest::newRow("npy") << radar << "out.npy";
        QTest::newRow("filterbank") << burst << "out.fil";
    }

    static void aSignalDuringAnExportHarmsNoEarlierFile() {
        QFETCH(const QString, line);
        QFETCH(const QString, file);
        for (const int signal : {SIGINT, SIGKILL}) {
            Shell shell;
            shell.write(file, "precious");
            shell.start(line + " --backend cpu --threads 1 -o " + file);
            QTRY_VERIFY_WITH_TIMEOUT(!growingFile(shell).isEmpty(), 60'000);
            kill(static_cast<pid_t>(shell.process.processId()), signal);
            QCOMPARE(shell.finish().status, signal == SIGINT ? 130 : -1);
            QCOMPARE(shell.read(file), "precious");
            if (signal == SIGINT) {
                QCOMPARE(shell.files(), QStringList{file});
            } else {
                const QString left = growingFile(shell);
                QCOMPARE(shell.files(), (QStringList{left, file}));
                const Answer answer = shell.run("info " + left);
                CW_VERIFY_STATUS(answer, 2);
                CW_VERIFY_CONTAINS(answer.err, "unfinished");
            }
        }
    }

    static void noOutputReplacesAnInput_data() {
        QTest::addColumn<QString>("making");
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("file");
        const QString cube = "run example:point --set radar.pulses=16 -o in.h5";
        const QString echoes = "run example:radar --set radar.frames=1 -o in.sigmf-meta";
        QTest::newRow("same name") << cube << "focus in.h5 -o in.h5" << "in.h5";
        QTest::newRow("link") << cube << "focus in.h5 -o link.h5" << "in.h5";
        QTest::newRow("sweep") << cube << "sweep in.h5 --vary seed=1,2 -o ./in.h5" << "in.h5";
        QTest::newRow("other half") << echoes << "detect in.sigmf-data -o in.sigmf-meta"
                                    << "in.sigmf-data";
        QTest::newRow("named by a field")
            << "run example:point --set radar.pulses=16 -o in.png"
            << "run example:dsar --set scene.pattern=picture --set scene.picture=in.png -o in.png"
            << "in.png";
    }

    static void noOutputReplacesAnInput() {
        QFETCH(const QString, making);
        QFETCH(const QString, line);
        QFETCH(const QString, file);
        Shell shell;
        CW_VERIFY_STATUS(shell.run(making), 0);
        QVERIFY(QFile::link(file, shell.path("link.h5")));
        const QByteArray before = shell.read(file);
        const Answer answer = shell.run(line);
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "is an input");
        QCOMPARE(shell.read(file), before);
    }
};

CW_TEST_SUITE(FaultsTest)
#include "faults_test.moc"
