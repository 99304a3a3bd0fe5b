#include "core/base/stop.hpp"
#include "core/cluster/board.hpp"
#include "core/cluster/letters.hpp"
#include "core/cluster/member.hpp"
#include "core/io/packing.hpp"
#include "core/run/inputs.hpp"

#include <fmt/format.h>

#include <future>
#include <thread>

namespace cw::cluster {
namespace {

/// In place of a part, the journal's record of how the job was cut.
constexpr std::size_t cutRecord = SIZE_MAX - 1;

std::string senderOf(const Request& request) {
    return fmt::format("process {} on {}", request.from, request.host);
}

void throwIfFailed(const Request& request) {
    if (request.subject == Subject::badInput) {
        throw InputError(senderOf(request) + ": " + request.text);
    }
    if (request.subject == Subject::failure) {
        throw std::runtime_error(senderOf(request) + ": " + request.text);
    }
}

class Leader final : public Member {
public:
    explicit Leader(std::unique_ptr<Link> link)
        : link_(std::move(link)), size_(link_->seat().size), followers_(size_ - 1) {}

    [[nodiscard]] const Seat& seat() const override { return link_->seat(); }
    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] Tally tally() const override { return tally_; }
    void workAlone(const std::string& reason) override { tally_.loneReason = reason; }

    void begin(const Job& job, const std::stop_token& stop) override {
        const std::string identity = identityOf(job);
        for (std::size_t greeted = 0; greeted < followers_; ++greeted) {
            const Request hello = requestIn(awaitLetter(*link_, stop));
            throwIfFailed(hello);
            if (hello.text != identity) {
                throw InputError(senderOf(hello) +
                                 " has another command, folder, input or version than process 0; "
                                 "give all the same, or set CHIRPWRIGHT_MPI=off to run them apart");
            }
        }
        if (!job.keepBeside.empty()) {
            openJournal(job, stop);
        }
        for (int rank = 1; rank < seat().size; ++rank) {
            sendAnswer(*link_, rank, {size_});
        }
    }

    void share(const Parts& parts, const RunContext& context) override {
        plan_ = identityOf(parts);
        serve_ = parts.serve;
        const bool keeps = journal_ && !parts.keptByTaker;
        if (keeps && plan_ != keptPlan_) {
            tally_.partsWentStale = !keptPlan_.empty();
            journal_->clear();
            journal_->add(cutRecord, packed(size_, plan_));
        }
        Board board(parts, keeps ? &*journal_ : nullptr, 3 * static_cast<std::size_t>(seat().size));
        tally_.parts = parts.count;
        tally_.resumed = board.finished();
        const std::exception_ptr failure = workOff(board, parts, {}, context);
        tally_.kept = keeps ? board.finished() : 0;
        if (failure) {
            // In order, a result that could not be taken would leave a gap.
            if (parts.keptByTaker && parts.inAnyOrder) {
                rescue(board, parts);
            }
            std::rethrow_exception(failure);
        }
    }

    std::vector<std::string> delegate(const std::vector<std::string>& errands,
                                      const RunContext& context) override {
        std::vector<std::string> answers(errands.size());
        const Parts parts{
            .plan = {},
            .count = errands.size(),
            .compute = [&](std::size_t i,
                           const RunContext& alone) { return serve_(errands[i], alone); },
            .take = [&](std::size_t i, std::string_view bytes) { answers[i] = bytes; }};
        Board board(parts, nullptr, SIZE_MAX);
        if (const std::exception_ptr failure =
                workOff(board, parts, errands, contextOfPart(context))) {
            std::rethrow_exception(failure);
        }
        return answers;
    }

    void end() override {
        if (journal_) {
            journal_->discard();
        }
        std::ranges::for_each(idle_, [this](int rank) { dismiss(rank); });
        // What is left is those that were too late for any part, or had none to share.
        while (followers_ > 0) {
            dismiss(awaitLetter(*link_, {}).from);
        }
        link_->close();
    }

    void fail(const std::string& /*message*/, int status) override {
        if (journal_ && tally_.parts > 0 && tally_.kept == 0) {
            journal_->clear();
        }
        journal_.reset();
        link_->abort(status);
    }

private:
    void openJournal(const Job& job, const std::stop_token& stop) {
        Inputs inputs;
        inputs.add(*job.scenario);
        const std::string identity = job.command + toToml(*job.scenario);
        std::size_t earlierSize = size_;
        journal_.emplace(job.keepBeside, inputs.key(identity, stop), ".parts")
            .recover(
                [&](std::size_t part, std::string_view bytes) {
                    if (part == cutRecord) {
                        unpackInto(bytes, earlierSize, keptPlan_);
                    } else {
                        size_ = earlierSize;
                    }
                },
                stop);
    }

    /// Results wait in memory while the leader computes, and would be lost with it.
    static void rescue(Board& board, const Parts& parts) {
        try {
            while (const auto turn = board.take()) {
                parts.take(turn->first, turn->second);
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first failure is told
        }
    }

    void dismiss(int rank) {
        sendAnswer(*link_, rank, {dismissal});
        --followers_;
    }

    /// Works on this thread and answers on another. Gives the failure that stopped both, if any.
    std::exception_ptr workOff(Board& board, const Parts& parts,
                               std::span<const std::string> errands, const RunContext& context) {
        const std::stop_source halt;
        const std::stop_callback relay(context.stop, [&] { halt.request_stop(); });
        const auto attempt = [&](const auto& action) -> std::exception_ptr {
            try {
                action();
                return nullptr;
            } catch (...) {
                halt.request_stop();
                return std::current_exception();
            }
        };
        auto answering = std::async(std::launch::async, [&] {
            return attempt([&] { answer(board, errands, halt.get_token()); });
        });
        const std::exception_ptr own =
            attempt([&] { work(board, parts, context, halt.get_token()); });
        const std::exception_ptr others = answering.get();
        // A signal to the job reaches every process, and is no follower's fault.
        if (context.stop.stop_requested()) {
            return std::make_exception_ptr(Cancelled());
        }
        return others ? others : own;
    }

    /// Takes results when it is their turn, and otherwise computes a part like any follower.
    static void work(Board& board, const Parts& parts, const RunContext& context,
                     const std::stop_token& halt) {
        RunContext alone = contextOfPart(context);
        alone.stop = halt;
        while (!board.allTaken()) {
            throwIfStopped(halt);
            if (const auto turn = board.take()) {
                parts.take(turn->first, turn->second);
            } else if (const auto part = board.handOut()) {
                board.finish(*part, parts.compute(*part, alone));
            } else {
                board.awaitTurn(halt);
            }
            if (context.onProgress) {
                context.onProgress(static_cast<double>(board.finished()) /
                                   static_cast<double>(parts.count));
            }
        }
    }

    /// Answers followers until every part is finished. It returns quietly at the halt.
    void answer(Board& board, std::span<const std::string> errands, const std::stop_token& halt) {
        std::map<int, std::size_t> busy;
        const auto employ = [&](int rank) {
            if (const auto part = board.handOut()) {
                busy[rank] = *part;
                sendAnswer(*link_, rank,
                           {*part, errands.empty() ? std::nullopt : std::optional(errands[*part])});
            } else if (board.allHandedOut() && !serve_) {
                dismiss(rank);
            } else {
                return false;
            }
            return true;
        };
        while (!halt.stop_requested() && !(busy.empty() && board.allHandedOut())) {
            std::erase_if(idle_, employ);
            std::optional<Letter> letter = link_->fetch();
            if (!letter) {
                std::this_thread::sleep_for(std::chrono::microseconds(500));
                continue;
            }
            Request request = requestIn(*std::move(letter));
            throwIfFailed(request);
            if (request.subject == Subject::ready && request.text != plan_) {
                throw std::runtime_error(senderOf(request) +
                                         " cuts the job otherwise than process 0; give all the "
                                         "same --backend and --memory");
            }
            const auto done = busy.extract(request.from);
            if (!employ(request.from)) {
                idle_.push_back(request.from);
            }
            if (done) {
                board.finish(done.mapped(), std::move(request.text));
            }
        }
    }

    std::unique_ptr<Link> link_;
    std::size_t size_;
    /// Those that are not yet dismissed.
    std::size_t followers_;
    /// Those of them that wait for an answer.
    std::vector<int> idle_;
    std::string plan_;
    decltype(Parts::serve) serve_;
    std::optional<Journal> journal_;
    std::string keptPlan_;
    Tally tally_;
};

} // namespace

std::shared_ptr<Member> makeLeader(std::unique_ptr<Link> link) {
    return std::make_shared<Leader>(std::move(link));
}

} // namespace cw::cluster
