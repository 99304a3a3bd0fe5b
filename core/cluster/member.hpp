#pragma once

#include "core/cluster/link.hpp"
#include "core/run/team.hpp"

namespace cw::cluster {

struct Job {
    /// The command, as each process was given it.
    std::string command;
    const Scenario* scenario = nullptr;
    /// Finished parts are kept beside this output, if there is one.
    std::filesystem::path keepBeside{};
};

/// What the leader knows of a job so far.
struct Tally {
    std::size_t parts = 0;
    /// Those that are on disk for a rerun, and those that an earlier run had left there.
    std::size_t kept = 0;
    std::size_t resumed = 0;
    /// Whether an earlier run had cut the job otherwise.
    bool partsWentStale = false;
    /// Why the leader worked alone, if it did.
    std::string loneReason{};
};

/// One process of a job. Every process calls begin(), runs, and then calls end() or fail().
class Member : public Team {
public:
    [[nodiscard]] virtual const Seat& seat() const = 0;
    [[nodiscard]] bool leads() const final { return seat().rank == 0; }

    /// Throws InputError in the leader unless all have the same job.
    virtual void begin(const Job& job, const std::stop_token& stop) = 0;
    [[nodiscard]] virtual Tally tally() const { return {}; }
    /// Once the outputs are written. It removes the kept parts.
    virtual void end() = 0;
    /// The leader ends the job. A follower has the leader throw its error, and waits for that end.
    /// It returns only if the job went well without it.
    virtual void fail(const std::string& message, int status) = 0;
};

std::shared_ptr<Member> makeLeader(std::unique_ptr<Link> link);
std::shared_ptr<Member> makeFollower(std::unique_ptr<Link> link);

inline std::shared_ptr<Member> memberOn(std::unique_ptr<Link> link) {
    return link->seat().rank == 0 ? makeLeader(std::move(link)) : makeFollower(std::move(link));
}

/// What must be the same in all processes: the program, the job and the sizes of its files.
std::string identityOf(const Job& job);
/// The same for a job's parts.
std::string identityOf(const Parts& parts);
/// The context in which a part is computed.
RunContext contextOfPart(const RunContext& whole);

} // namespace cw::cluster
