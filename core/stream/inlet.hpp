#pragma once

#include "core/stream/intake.hpp"
#include "core/stream/transport/endpoint.hpp"

#include <atomic>
#include <future>

namespace cw::stream {

class PacketFile;

/// Throws FieldError for what cannot be listened on or read. It opens nothing.
void checkInlet(const Scenario& scenario, const Fields& f);

/// The sources that a scenario's [stream] names.
class Inlet {
public:
    /// Throws InputError.
    Inlet(const Scenario& scenario, const Fields& f,
          const std::shared_ptr<const Protocol>& protocol, const Simulate& simulate);
    ~Inlet() { stop_.request_stop(); }

    [[nodiscard]] const PacketSources& sources() const { return sources_; }
    /// The port that a recording names for a source.
    [[nodiscard]] std::uint16_t portOf(std::size_t source) const;
    /// Whether another program sends.
    [[nodiscard]] bool isOpenToOthers() const;

    /// Once the sources are being read, so that a loopback's first packets do not pile up.
    void start();
    /// Whether a loopback has sent all. Any thread may call these two.
    [[nodiscard]] bool isSpent() const { return isSpent_; }
    [[nodiscard]] std::optional<double> shareRead() const;
    /// Once nothing reads the sources. It adds their warnings, and throws what a sender has thrown.
    void close(Report& report);

    /// For messages.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string whySilent() const;

private:
    void listen(const std::string& interface, const Layout& layout);

    Origin origin_;
    std::string name_;
    std::vector<Endpoint> endpoints_;
    PacketSources sources_;
    std::vector<std::shared_ptr<PacketFile>> files_;
    PacketSources toSend_;
    std::atomic<bool> isSpent_ = false;
    std::stop_source stop_;
    /// Last, so that it ends first.
    std::future<void> sender_;
};

} // namespace cw::stream
