#include "core/stream/late_recording.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace cw::stream {
namespace {

std::mutex askingMutex;
std::vector<LateRecording*> askable;

} // namespace

bool recordFromNow(const std::stop_token& finish, const std::filesystem::path& file) {
    const std::scoped_lock lock(askingMutex);
    const auto found = std::ranges::find(askable, finish, &LateRecording::finish_);
    if (!finish.stop_possible() || found == askable.end() || (*found)->recorder_) {
        return false;
    }
    (*found)->recorder_ = std::make_unique<Recorder>(file, false);
    (*found)->started_ = (*found)->recorder_.get();
    return true;
}

LateRecording::LateRecording(std::stop_token finish) : finish_(std::move(finish)) {
    const std::scoped_lock lock(askingMutex);
    askable.push_back(this);
}

void LateRecording::close() {
    const std::scoped_lock lock(askingMutex);
    std::erase(askable, this);
}

} // namespace cw::stream
