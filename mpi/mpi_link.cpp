#include "core/cluster/link.hpp"

#include <mpi.h>
#include <sched.h>

#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

// MPI's default handler ends the job at any error, so no call's result needs checking.

namespace cw::cluster {
namespace {

/// MPI counts in int, so a letter goes in pieces. One that is shorter than this is its last.
constexpr std::size_t pieceBytes = std::size_t{1} << 30;

int sharersOfCores(MPI_Comm machine) {
    int count = 0;
    MPI_Comm_size(machine, &count);
    cpu_set_t own;
    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> all(count);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, machine);
    int sharers = 0;
    for (cpu_set_t& other : all) {
        CPU_AND(&other, &other, &own);
        sharers += CPU_COUNT(&other) > 0 ? 1 : 0;
    }
    return std::max(sharers, 1);
}

class MpiLink final : public Link {
public:
    MpiLink() {
        int threading = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
        if (threading < MPI_THREAD_SERIALIZED) {
            throw std::runtime_error("this MPI was built without threads; use another");
        }
        MPI_Comm_rank(MPI_COMM_WORLD, &seat_.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &seat_.size);
        MPI_Comm machine{};
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &seat_.localRank);
        seat_.sharers = sharersOfCores(machine);
        MPI_Comm_free(&machine);
        std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
        int length = 0;
        MPI_Get_processor_name(name.data(), &length);
        seat_.host.assign(name.data(), length);
    }

    [[nodiscard]] const Seat& seat() const override { return seat_; }

    void send(int to, std::string_view bytes) override {
        for (std::size_t first = 0; first <= bytes.size(); first += pieceBytes) {
            const auto count = static_cast<int>(std::min(pieceBytes, bytes.size() - first));
            MPI_Send(bytes.data() + first, count, MPI_BYTE, to, 0, MPI_COMM_WORLD);
        }
    }

    std::optional<Letter> fetch() override {
        int waiting = 0;
        MPI_Status status{};
        // Open MPI looks first and makes progress afterwards.
        for (int looks = 0; looks < 2 && waiting == 0; ++looks) {
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
        }
        if (waiting == 0) {
            return std::nullopt;
        }
        Letter letter{status.MPI_SOURCE, {}};
        for (int count = pieceBytes; std::cmp_equal(count, pieceBytes);) {
            MPI_Probe(letter.from, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_BYTE, &count);
            const std::size_t first = letter.bytes.size();
            letter.bytes.resize(first + count);
            MPI_Recv(letter.bytes.data() + first, count, MPI_BYTE, letter.from, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
        return letter;
    }

    void close() override { MPI_Finalize(); }
    void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

private:
    Seat seat_;
};

} // namespace
} // namespace cw::cluster

void chirpwrightOpenMpi(const char* programVersion, std::unique_ptr<cw::cluster::Link>& link) {
    if (std::string_view(programVersion) != CHIRPWRIGHT_VERSION) {
        throw std::runtime_error("the MPI module is from version " CHIRPWRIGHT_VERSION);
    }
    link = std::make_unique<cw::cluster::MpiLink>();
}
