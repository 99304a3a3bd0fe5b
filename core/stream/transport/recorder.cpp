#include "core/stream/transport/recorder.hpp"

#include "core/io/atomic_file.hpp"
#include "core/io/write_queue.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/transport/frames.hpp"
#include "core/stream/wire.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

namespace cw::stream {
namespace {

constexpr std::size_t chunkBytes = 2 << 20;
/// A fifth of a second at 10 Gbit/s.
constexpr std::size_t backlogBytes = 256 << 20;
constexpr std::size_t recordBytes = 16;

std::array<std::byte, 24> pcapHeader() {
    std::array<std::byte, 24> header{};
    putNumber<std::uint32_t>(header, 0, 0xa1b23c4d); // times are in nanoseconds
    putNumber<std::uint16_t>(header, 4, 2);
    putNumber<std::uint16_t>(header, 6, 4);
    putNumber<std::uint32_t>(header, 16, 262144); // the snap length
    putNumber<std::uint32_t>(header, 20, 1);      // Ethernet
    return header;
}

void putPcapRecord(std::span<std::byte> record, const Packet& packet, std::uint16_t port) {
    const std::int64_t time = std::chrono::nanoseconds(packet.time.time_since_epoch()).count();
    const auto nanoseconds = static_cast<std::uint64_t>(std::max<std::int64_t>(time, 0));
    const auto length = static_cast<std::uint32_t>(frameHeaderBytes + packet.bytes.size());
    putNumber(record, 0, static_cast<std::uint32_t>(nanoseconds / 1'000'000'000));
    putNumber(record, 4, static_cast<std::uint32_t>(nanoseconds % 1'000'000'000));
    putNumber(record, 8, length);
    putNumber(record, 12, length);
    putFrameHeader(record.subspan<recordBytes, frameHeaderBytes>(), packet.bytes.size(), port);
}

} // namespace

/// Callers claim parts of a chunk in turn, and then fill them side by side.
class Recorder::State {
public:
    State(const std::filesystem::path& file, bool waits)
        : file_(file), waits_(waits), headerBytes_(lowerCase(file.extension().string()) == ".pcap"
                                                       ? recordBytes + frameHeaderBytes
                                                       : 0) {
        if (headerBytes_ > 0) {
            write(pcapHeader());
        }
    }

    void add(std::span<const Packet> packets, std::uint16_t port) {
        while (!packets.empty()) {
            Claim claim = claimFor(packets);
            if (claim.chunk == nullptr) {
                skipped_ += packets.size();
                return;
            }
            for (const Packet& packet : packets.first(claim.packets)) {
                if (headerBytes_ > 0) {
                    putPcapRecord(claim.bytes, packet, port);
                }
                std::ranges::copy(packet.bytes, claim.bytes.data() + headerBytes_);
                claim.bytes = claim.bytes.subspan(headerBytes_ + packet.bytes.size());
            }
            if (--claim.chunk->fillers == 0) {
                claim.chunk->fillers.notify_one();
            }
            packets = packets.subspan(claim.packets);
        }
    }

    void commit() {
        const std::scoped_lock lock(claiming_);
        submit();
        queue_.finish();
        if (hasFailed_) {
            std::rethrow_exception(failure_);
        }
        file_.commit();
    }

    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
    [[nodiscard]] const std::filesystem::path& target() const { return file_.target(); }

private:
    struct Chunk {
        std::array<std::byte, chunkBytes> bytes;
        std::size_t used = 0;
        std::atomic<int> fillers = 0;
    };

    struct Claim {
        Chunk* chunk = nullptr;
        std::span<std::byte> bytes;
        std::size_t packets = 0;
    };

    /// Room for the first packets, or none if the disk lags or has failed.
    Claim claimFor(std::span<const Packet> packets) {
        const std::scoped_lock lock(claiming_);
        const auto fits = [this](const Packet& packet) {
            return open_->used + headerBytes_ + packet.bytes.size() <= chunkBytes;
        };
        if (hasFailed_) {
            return {};
        }
        if (open_ == nullptr || !fits(packets.front())) {
            if (!waits_ && !queue_.hasRoom(chunkBytes)) {
                return {};
            }
            submit();
            open_ = spareChunk();
        }
        const std::size_t first = open_->used;
        std::size_t count = 0;
        for (; count < packets.size() && fits(packets[count]); ++count) {
            open_->used += headerBytes_ + packets[count].bytes.size();
        }
        ++open_->fillers;
        return {open_, std::span(open_->bytes).subspan(first, open_->used - first), count};
    }

    Chunk* spareChunk() {
        const std::scoped_lock lock(sparing_);
        if (spare_.empty()) {
            return chunks_.emplace_back(std::make_unique_for_overwrite<Chunk>()).get();
        }
        Chunk* chunk = spare_.back();
        spare_.pop_back();
        return chunk;
    }

    void submit() {
        if (Chunk* chunk = std::exchange(open_, nullptr)) {
            queue_.add(chunkBytes, [this, chunk] { drain(*chunk); });
        }
    }

    void drain(Chunk& chunk) {
        while (const int fillers = chunk.fillers) {
            chunk.fillers.wait(fillers);
        }
        try {
            write(std::span(chunk.bytes).first(std::exchange(chunk.used, 0)));
        } catch (const std::runtime_error&) {
            failure_ = std::current_exception();
            hasFailed_ = true;
        }
        const std::scoped_lock lock(sparing_);
        spare_.push_back(&chunk);
    }

    void write(std::span<const std::byte> bytes) {
        file_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }

    AtomicFile file_;
    bool waits_;
    std::size_t headerBytes_;
    std::mutex claiming_;
    Chunk* open_ = nullptr;
    std::mutex sparing_;
    std::vector<std::unique_ptr<Chunk>> chunks_;
    std::vector<Chunk*> spare_;
    std::exception_ptr failure_;
    std::atomic<bool> hasFailed_ = false;
    std::atomic<std::uint64_t> skipped_ = 0;
    WriteQueue queue_{backlogBytes};
};

Recorder::Recorder(const std::filesystem::path& file, bool waits)
    : state_(std::make_unique<State>(file, waits)) {}

Recorder::~Recorder() = default;

void Recorder::add(std::span<const Packet> packets, std::uint16_t port) {
    state_->add(packets, port);
}

void Recorder::commit() {
    state_->commit();
}

void Recorder::salvage() noexcept {
    try {
        if (!std::filesystem::exists(state_->target())) {
            commit();
        }
    } catch (...) { // NOLINT(bugprone-empty-catch): the run's own failure is the one to report
    }
}

std::uint64_t Recorder::skipped() const {
    return state_->skipped();
}

} // namespace cw::stream
