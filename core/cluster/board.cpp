#include "core/cluster/board.hpp"

namespace cw::cluster {

Board::Board(const Parts& parts, Journal* journal, std::size_t mostWaiting)
    : inAnyOrder_(parts.inAnyOrder), mostWaiting_(journal != nullptr ? SIZE_MAX : mostWaiting),
      journal_(journal) {
    for (std::size_t part = 0; part < parts.count; ++part) {
        if (part < parts.finished.size() && parts.finished[part]) {
            continue;
        }
        untaken_.insert(untaken_.end(), part);
        if (journal != nullptr && journal->has(part)) {
            waiting_[part] = {};
        } else {
            open_.push_back(part);
        }
    }
    finished_ = parts.count - open_.size();
}

std::optional<std::size_t> Board::handOut() {
    const std::scoped_lock lock(mutex_);
    if (open_.empty() || untaken_.size() - open_.size() >= mostWaiting_) {
        return std::nullopt;
    }
    const std::size_t part = open_.front();
    open_.pop_front();
    return part;
}

bool Board::allHandedOut() const {
    const std::scoped_lock lock(mutex_);
    return open_.empty();
}

void Board::finish(std::size_t part, std::string result) {
    if (journal_ != nullptr) {
        const std::scoped_lock lock(journalMutex_);
        journal_->add(part, result);
    }
    const std::scoped_lock lock(mutex_);
    waiting_[part] = journal_ != nullptr ? std::string() : std::move(result);
    ++finished_;
    changed_.notify_all();
}

bool Board::isTurn() const {
    return !waiting_.empty() && (inAnyOrder_ || waiting_.begin()->first == *untaken_.begin());
}

std::optional<std::pair<std::size_t, std::string>> Board::take() {
    std::unique_lock lock(mutex_);
    if (!isTurn()) {
        return std::nullopt;
    }
    auto entry = waiting_.extract(waiting_.begin());
    untaken_.erase(entry.key());
    lock.unlock();
    if (journal_ == nullptr) {
        return std::pair(entry.key(), std::move(entry.mapped()));
    }
    const std::scoped_lock reading(journalMutex_);
    return std::pair(entry.key(), journal_->read(entry.key()));
}

void Board::awaitTurn(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return isTurn(); });
}

bool Board::allTaken() const {
    const std::scoped_lock lock(mutex_);
    return untaken_.empty();
}

std::size_t Board::finished() const {
    const std::scoped_lock lock(mutex_);
    return finished_;
}

} // namespace cw::cluster
