#include "core/run/machine_memory.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

void write(const std::filesystem::path& file, const char* text) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
}

} // namespace

class MachineMemoryTest : public QObject {
    Q_OBJECT

private slots:
    static void aParentsLimitHolds() {
        const Scratch root;
        QVERIFY(machineMemory(root.path()) > 1U << 28);
        write(root / "proc/self/cgroup", "0::/slurm/job_7/step_0\n");
        write(root / "sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
        write(root / "sys/fs/cgroup/slurm/job_7/memory.max", "104857600\n");
        QCOMPARE(machineMemory(root.path()), 104857600U);
    }

    static void readsTheFirstVersionOfControlGroups() {
        const Scratch root;
        write(root / "proc/self/cgroup", "5:cpu,cpuacct:/a\n4:memory:/docker/b\n0::/\n");
        write(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "52428800\n");
        QCOMPARE(machineMemory(root.path()), 52428800U);
    }
};

CW_TEST_SUITE(MachineMemoryTest)
#include "machine_memory_test.moc"
