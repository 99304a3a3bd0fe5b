#include "core/burst/live/unpacker.hpp"

#include "core/burst/fields.hpp"
#include "core/run/backends.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

/// In seconds. A clock that jumps further has been set, and says nothing of the time that passed.
constexpr double longestPause = 7 * secondsPerDay;

RunContext ownContext(const RunContext& context, std::stop_token stop) {
    const Backend& backend = *context.backend;
    RunContext own = context;
    own.backend = backend.sharesHostMemory()
                      ? openBackend(BackendChoice::cpu, static_cast<int>(backend.cores())).backend
                      : openBackend(BackendChoice::cuda).backend;
    own.stop = std::move(stop);
    return own;
}

} // namespace

Unpacker::Unpacker(const Scenario& scenario, const PacketSetup& packets, const RunContext& context,
                   Sink sink)
    : packets_(&packets), sink_(std::move(sink)),
      follower_(context.stop, [this] { stop_.request_stop(); }),
      context_(ownContext(context, stop_.get_token())),
      spectrometer_(packets.spectrometer(*context_.backend)),
      spectra_(context_.backend->allocate<float>(
          packets.info().band.frequencies.size() * packets.spectraPerBlock(), Memory::host)),
      intake_(
          scenario, fields().stream, packets.protocol(), [&packets] { return packets.simulate(); },
          context_),
      thread_(std::async(std::launch::async, [this] {
          try {
              work();
          } catch (...) {
              sink_.end();
              throw;
          }
          sink_.end();
      })) {}

Unpacker::~Unpacker() {
    stop_.request_stop();
    thread_.wait();
}

/// In blocks.
std::int64_t Unpacker::placeOf(const stream::Block& block) {
    if (std::isnan(start_)) {
        start_ = packets_->timeOf(block.number - block.sequence);
    } else if (const std::int64_t jump = block.number - number_ - (block.sequence - sequence_);
               jump > 0 &&
               packets_->timeOf(block.number) - packets_->timeOf(number_) < longestPause) {
        jumped_ += jump;
    } else if (jump != 0 && untimed_ == 0) {
        untimed_ = end_.load();
    }
    number_ = block.number;
    sequence_ = block.sequence;
    return block.sequence + jumped_;
}

void Unpacker::work() {
    while (const stream::SharedBlock block = intake_.next()) {
        spectrometer_->apply(*block, spectra_.data());
        intake_.markReady(*block);
        const std::int64_t first = placeOf(*block) * packets_->spectraPerBlock();
        end_ = first + packets_->spectraPerBlock();
        sink_.take({block.get(), first, spectra_.first(spectra_.size()), start_}, context_.stop);
    }
}

bool Unpacker::hasEnded(std::chrono::milliseconds wait) const {
    if (thread_.wait_for(wait) != std::future_status::ready) {
        return false;
    }
    thread_.get();
    return true;
}

SourceInfo Unpacker::soFar(SourceInfo info) const {
    info.samples = end_;
    if (!std::isnan(start_)) {
        info.observation.startMjd = mjdOf(start_);
    }
    return info;
}

void Unpacker::addWarnings(Report& report) const {
    if (untimed_ > 0) {
        report.warnings.push_back(fmt::format(
            "The sender's clock was set at {}. Later times go on from there, so their MJDs are not "
            "those of the packets.",
            formatFigure(static_cast<double>(untimed_) * packets_->info().band.sampleTime, "s")));
    }
}

} // namespace cw::burst
