#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cw::cluster {

struct Letter {
    int from = 0;
    std::string bytes;
};

/// Where a process stands in its job.
struct Seat {
    int rank = 0;
    int size = 1;
    /// Its number among those on its machine.
    int localRank = 0;
    /// How many of those may run on its cores, itself included.
    int sharers = 1;
    std::string host{};
};

/// Letters between the processes of a job, in order for each pair. One thread uses it at a time.
class Link {
public:
    virtual ~Link() = default;

    [[nodiscard]] virtual const Seat& seat() const = 0;
    /// It may wait until the letter is fetched.
    virtual void send(int to, std::string_view bytes) = 0;
    /// Does not wait for a letter to come.
    virtual std::optional<Letter> fetch() = 0;
    /// Every process calls it after a job that went well.
    virtual void close() = 0;
    /// Ends every process with this exit status.
    virtual void abort(int status) = 0;
};

} // namespace cw::cluster

/// The MPI module's only export. It starts MPI, so a process calls it once.
extern "C" __attribute__((visibility("default"))) void
chirpwrightOpenMpi(const char* programVersion, std::unique_ptr<cw::cluster::Link>& link);
