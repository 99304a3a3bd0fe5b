#include "core/cluster/launch.hpp"
#include "core/io/packing.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

#include <atomic>
#include <latch>
#include <numeric>
#include <thread>

using namespace cw;
using namespace cw::cluster;
using namespace cw::test;

namespace {

using Numbers = std::vector<std::size_t>;
using MemberPtr = std::shared_ptr<Member>;

Numbers upTo(std::size_t count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// A job whose parts give their own numbers.
struct Counting {
    Scenario scenario = openInputs({"example:point"});
    std::filesystem::path output;
    std::string plan = "numbers";
    /// Called before each part, with the process's rank.
    std::function<void(int, std::size_t)> before = [](int, std::size_t) {};
    std::atomic<std::size_t> computed = 0;
    Numbers taken;

    Tally run(int processes) {
        computed = 0;
        taken.clear();
        return runMembers(processes, {"count", &scenario, output}, [&](const MemberPtr& member) {
            member->share(
                {.plan = plan,
                 .count = 10 * member->size(),
                 .compute =
                     [&](std::size_t part, const RunContext&) {
                         before(member->seat().rank, part);
                         ++computed;
                         return packed(part);
                     },
                 .take = [&](std::size_t,
                             std::string_view bytes) { unpackInto(bytes, taken.emplace_back()); }},
                {});
        });
    }

    void failAt(std::size_t failing) {
        before = [failing](int, std::size_t part) {
            if (part == failing) {
                throw std::runtime_error("the card fell out");
            }
        };
    }
};

} // namespace

class TeamTest : public QObject {
    Q_OBJECT

private slots:
    static void everyProcessWorksAndResultsComeInOrder() {
        Counting job;
        std::latch allAtWork(4);
        job.before = [&](int rank, std::size_t part) {
            if (part < 4) {
                allAtWork.arrive_and_wait();
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(rank * rank));
        };
        QCOMPARE(job.run(4).parts, 40U);
        QCOMPARE(job.taken, upTo(40));
        QCOMPARE(job.computed.load(), 40U);
    }

    static void aSlowPartBoundsThoseThatWaitInMemory() {
        Counting job;
        std::size_t meanwhile = 0;
        job.before = [&](int, std::size_t part) {
            if (part == 0) {
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
                meanwhile = job.computed;
            }
        };
        job.run(3);
        QVERIFY(meanwhile < 9);
        QCOMPARE(job.taken, upTo(30));
    }

    static void aFollowersErrorReachesTheLeader() {
        Counting job;
        std::latch both(2);
        job.before = [&](int rank, std::size_t part) {
            if (part < 2) {
                both.arrive_and_wait();
            }
            if (rank == 1) {
                throw InputError("a.h5: is cut off");
            }
        };
        QCOMPARE(refusal([&] { job.run(2); }), "process 1 on here: a.h5: is cut off");
    }

    static void aRerunKeepsFinishedPartsWithAnyNumberOfProcesses() {
        const Scratch folder;
        Counting job;
        job.output = folder / "out.h5";
        job.failAt(25);
        CW_VERIFY_CONTAINS(refusal<std::runtime_error>([&] { job.run(3); }), "the card fell out");
        QCOMPARE(folder.entries(), 1);

        job.failAt(99);
        const Tally tally = job.run(2);
        QCOMPARE(job.taken, upTo(30));
        // Two others may have been at work when the third failed.
        QVERIFY(tally.resumed >= 23);
        QCOMPARE(job.computed.load(), 30 - tally.resumed);
        QCOMPARE(folder.entries(), 0);
    }

    static void partsOfAnotherPlanOrScenarioDoNotCount() {
        for (const bool samePlan : {false, true}) {
            const Scratch folder;
            Counting job;
            job.output = folder / "out.h5";
            job.failAt(15);
            refusal<std::runtime_error>([&] { job.run(2); });
            QCOMPARE(folder.entries(), 1);
            if (samePlan) {
                job.scenario = openInputs({"example:dsar"});
            } else {
                job.plan = "other numbers";
            }
            job.failAt(99);
            QCOMPARE(job.run(2).resumed, 0U);
            QCOMPARE(job.taken, upTo(20));
            QCOMPARE(folder.entries(), 0);
        }
    }

    static void aTakerGetsWhatWasFinishedBeforeAFailure() {
        const Counting job;
        std::latch othersDone(5);
        std::latch leaderAtWork(1);
        std::size_t taken = 0;
        const auto work = [&](const MemberPtr& member) {
            // The follower's fifth part begins only once its fourth has been handed in.
            const auto compute = [&](std::size_t, const RunContext&) -> std::string {
                if (member->leads()) {
                    leaderAtWork.count_down();
                    othersDone.wait();
                    throw std::runtime_error("the card fell out");
                }
                leaderAtWork.wait();
                othersDone.count_down();
                return "done";
            };
            member->share(
                {"", 6, compute, [&](std::size_t, std::string_view) { ++taken; }, true, true}, {});
        };
        refusal<std::runtime_error>([&] { runMembers(2, {"", &job.scenario}, work); });
        QVERIFY(taken >= 4);
    }

    static void followersStayForErrands() {
        const Counting job;
        std::latch allAtWork(3);
        std::vector<std::string> answers;
        runMembers(3, {"", &job.scenario}, [&](const MemberPtr& member) {
            member->share({.plan = "",
                           .count = 1,
                           .compute = [](std::size_t, const RunContext&) { return ""; },
                           .take = [](std::size_t, std::string_view) {},
                           .serve =
                               [&](std::string_view errand, const RunContext&) {
                                   if (errand.size() == 1) {
                                       allAtWork.arrive_and_wait();
                                   }
                                   return std::string(errand) + "!";
                               }},
                          {});
            answers = member->delegate(member->delegate({"a", "b", "c"}, {}), {});
        });
        QCOMPARE(answers, (std::vector<std::string>{"a!!", "b!!", "c!!"}));
    }

    static void aLoneRunDismissesTheOthers() {
        const Counting job;
        std::atomic<int> working = 0;
        const Tally tally = runMembers(3, {"", &job.scenario}, [&](const MemberPtr& member) {
            member->workAlone("it is whole");
            ++working;
        });
        QCOMPARE(tally.loneReason, "it is whole");
        QCOMPARE(working.load(), 1);
    }

    static void sharesCoverEveryItemOnce() {
        const Counting job;
        runMembers(3, {"", &job.scenario}, [&](const MemberPtr& member) {
            member->workAlone("");
            for (const std::size_t items : {1, 7, 64, 1001, 99991}) {
                std::size_t next = 0;
                for (const Share share : sharesOf(*member, items, 100, 8)) {
                    QVERIFY(share.first == next && next % 8 == 0);
                    QVERIFY(share.count > 0 && share.count <= 100);
                    next += share.count;
                }
                QCOMPARE(next, items);
            }
        });
    }

    static void processesTakeTheCardsInTurn() {
        QCOMPARE(deviceFor(0, "2,5,GPU-8932f937"), "2");
        QCOMPARE(deviceFor(2, "2,5,GPU-8932f937"), "GPU-8932f937");
        QCOMPARE(deviceFor(4, "2,5,GPU-8932f937"), "5");
        QCOMPARE(deviceFor(3, "0"), "0");
    }
};

CW_TEST_SUITE(TeamTest)
#include "team_test.moc"
