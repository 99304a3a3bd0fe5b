#include "tests/support/thread_team.hpp"

#include "core/run/backends.hpp"
#include "core/run/catalog.hpp"

#include <deque>
#include <mutex>
#include <thread>

namespace cw::test {
namespace {

using namespace cluster;

struct PostOffice {
    std::mutex mutex;
    std::vector<std::deque<Letter>> boxes;
    bool aborted = false;
};

/// Stands for the end of a process.
struct Aborted {};

class ThreadLink final : public Link {
public:
    ThreadLink(PostOffice& office, Seat seat) : office_(&office), seat_(std::move(seat)) {}

    [[nodiscard]] const Seat& seat() const override { return seat_; }

    void send(int to, std::string_view bytes) override {
        const std::scoped_lock lock(office_->mutex);
        office_->boxes.at(to).push_back({seat_.rank, std::string(bytes)});
    }

    std::optional<Letter> fetch() override {
        const std::scoped_lock lock(office_->mutex);
        if (office_->aborted) {
            throw Aborted(); // NOLINT(bugprone-std-exception-baseclass): nothing else may catch it
        }
        std::deque<Letter>& box = office_->boxes.at(seat_.rank);
        if (box.empty()) {
            return std::nullopt;
        }
        Letter letter = std::move(box.front());
        box.pop_front();
        return letter;
    }

    void close() override {}

    void abort(int /*status*/) override {
        const std::scoped_lock lock(office_->mutex);
        office_->aborted = true;
    }

private:
    PostOffice* office_;
    Seat seat_;
};

} // namespace

Tally runMembers(int processes, const Job& job,
                 const std::function<void(const std::shared_ptr<Member>&)>& work) {
    PostOffice office;
    office.boxes.resize(processes);
    const auto live = [&](int rank) {
        const std::shared_ptr<Member> member =
            memberOn(std::make_unique<ThreadLink>(office, Seat{rank, processes, rank, 1, "here"}));
        try {
            member->begin(job, {});
            work(member);
        } catch (const Dismissed&) { // NOLINT(bugprone-empty-catch): a follower's usual end
        } catch (const std::exception& error) {
            member->fail(error.what(), dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1);
            throw;
        }
        member->end();
        return member->tally();
    };
    std::vector<std::jthread> followers;
    for (int rank = 1; rank < processes; ++rank) {
        followers.emplace_back([&live, rank] {
            try {
                live(rank);
            } catch (...) { // NOLINT(bugprone-empty-catch): the leader has thrown it too
            }
        });
    }
    return live(0);
}

RunResult runAsTeam(const Scenario& scenario, const RunContext& context, int processes) {
    RunResult result;
    runMembers(processes, {"run", &scenario}, [&](const std::shared_ptr<Member>& member) {
        RunContext own = member->leads() ? context : contextOfPart(context);
        own.team = member;
        own.datasets = context.datasets;
        if (member->leads()) {
            result = kindOf(scenario).run(scenario, own);
        } else {
            own.backend = openBackend(context.backend->sharesHostMemory() ? BackendChoice::cpu
                                                                          : BackendChoice::cuda,
                                      1)
                              .backend;
            kindOf(scenario).run(scenario, own);
        }
    });
    return result;
}

} // namespace cw::test
