#include "core/transponder/files/pipe.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace cw::transponder {
namespace {

class Pipe final : public Signal {
public:
    Pipe(const std::string& path, std::string name, const SignalInfo& info, std::stop_token stop)
        : name_(std::move(name)), info_(info), stop_(std::move(stop)),
          descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
        if (descriptor_ < 0) {
            refuse(errno);
        }
        if (isatty(descriptor_) == 1) {
            close(descriptor_);
            throw InputError(name_ + ": is a terminal; pipe samples in, as in `rtl_sdr -f 1090e6 "
                                     "-s 2.4e6 - | chirpwright decode - --rate 2.4MHz`");
        }
        // Where this is allowed, the writer need not wait while the reading thread does.
        fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() override { close(descriptor_); }

    [[nodiscard]] const SignalInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> bytes) override {
        const std::size_t size = info_.sampleBytes();
        std::size_t filled = begun_.size();
        std::ranges::copy(begun_, bytes.begin());
        while (filled < size) {
            const std::size_t count = readSome(bytes.subspan(filled));
            if (count == 0) {
                isCut_ = filled > 0 && !stop_.stop_requested();
                return 0;
            }
            filled += count;
        }
        const std::span rest = bytes.first(filled).last(filled % size);
        begun_.assign(rest.begin(), rest.end());
        return filled / size;
    }

    [[nodiscard]] std::vector<std::string> warnings() const override {
        return isCut_ ? std::vector{cutSampleWarning(name_)} : std::vector<std::string>();
    }

private:
    [[noreturn]] void refuse(int error) const {
        throw InputError(fmt::format("{}: cannot be read ({}); check what should feed it", name_,
                                     std::generic_category().message(error)));
    }

    /// 0 at the end.
    std::size_t readSome(std::span<std::byte> bytes) {
        constexpr int milliseconds = 50;
        while (!stop_.stop_requested()) {
            if (pollfd waiting{descriptor_, POLLIN, 0}; poll(&waiting, 1, milliseconds) <= 0) {
                continue;
            }
            if (const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size()); count >= 0) {
                return static_cast<std::size_t>(count);
            }
            if (errno != EINTR && errno != EAGAIN) {
                refuse(errno);
            }
        }
        return 0;
    }

    std::string name_;
    SignalInfo info_;
    std::stop_token stop_;
    int descriptor_;
    /// The first bytes of a sample whose rest has not come.
    std::vector<std::byte> begun_;
    bool isCut_ = false;
};

} // namespace

std::unique_ptr<Signal> openPipe(const std::string& path, const std::string& name,
                                 const SignalInfo& info, const std::stop_token& stop) {
    return std::make_unique<Pipe>(path, name, info, stop);
}

std::string cutSampleWarning(const std::string& name) {
    return name + " ends within a sample, so it was cut short or has another format.";
}

} // namespace cw::transponder
