#include "core/cluster/letters.hpp"
#include "core/cluster/member.hpp"

namespace cw::cluster {
namespace {

class Follower final : public Member {
public:
    explicit Follower(std::unique_ptr<Link> link) : link_(std::move(link)) {}

    [[nodiscard]] const Seat& seat() const override { return link_->seat(); }
    [[nodiscard]] std::size_t size() const override { return size_; }

    void begin(const Job& job, const std::stop_token& /*stop*/) override {
        size_ = ask(Subject::hello, identityOf(job)).number;
    }

    void share(const Parts& parts, const RunContext& context) override {
        const RunContext alone = contextOfPart(context);
        for (Answer task = ask(Subject::ready, identityOf(parts)); task.number != dismissal;) {
            task = ask(Subject::result, task.errand ? parts.serve(*task.errand, alone)
                                                    : parts.compute(task.number, alone));
        }
        dismissed_ = true;
        throw Dismissed();
    }

    std::vector<std::string> delegate(const std::vector<std::string>& /*errands*/,
                                      const RunContext& /*context*/) override {
        throw std::logic_error("only the leader delegates");
    }

    void workAlone(const std::string& /*reason*/) override { throw Dismissed(); }

    void end() override {
        if (!dismissed_) {
            ask(Subject::ready, "no parts");
        }
        link_->close();
    }

    void fail(const std::string& message, int status) override {
        // An answer means that the leader had no need of this process.
        if (!dismissed_) {
            ask(status == 2 ? Subject::badInput : Subject::failure, message);
        }
        link_->close();
    }

private:
    /// Only the leader's answer or the end of the job ends the wait, so that every request has one.
    Answer ask(Subject subject, std::string text) {
        sendRequest(*link_, subject, std::move(text));
        return answerIn(awaitLetter(*link_, {}));
    }

    std::unique_ptr<Link> link_;
    std::size_t size_ = 0;
    bool dismissed_ = false;
};

} // namespace

std::shared_ptr<Member> makeFollower(std::unique_ptr<Link> link) {
    return std::make_shared<Follower>(std::move(link));
}

} // namespace cw::cluster
