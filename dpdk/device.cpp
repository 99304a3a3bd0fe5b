#include "dpdk/device.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>
#include <rte_dev.h>
#include <rte_eal.h>
#include <rte_ethdev.h>
#include <rte_pci.h>
#include <sched.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace cw::dpdk {
namespace {

/// The end of what DPDK has logged, which would otherwise go to standard output.
class Log {
public:
    std::FILE* open() {
        cookie_io_functions_t functions{};
        functions.write = [](void* log, const char* text, std::size_t size) {
            static_cast<Log*>(log)->add({text, size});
            return static_cast<ssize_t>(size);
        };
        return fopencookie(this, "w", functions);
    }

    /// On one line.
    std::string take() {
        const std::scoped_lock lock(mutex_);
        std::ranges::replace(text_, '\n', ' ');
        text_.erase(text_.find_last_not_of(' ') + 1);
        return std::exchange(text_, {});
    }

private:
    void add(std::string_view text) {
        constexpr std::size_t most = 600;
        const std::scoped_lock lock(mutex_);
        text_ += text;
        text_.erase(0, text_.size() - std::min(text_.size(), most));
    }

    std::mutex mutex_;
    std::string text_;
};

struct Process {
    Log log;
    std::mutex mutex;
    /// What rte_eal_init gave, once it has run.
    std::optional<int> status;
    bool isForCards = false;
    std::set<std::uint16_t> openPorts;
};

/// Never destroyed, since DPDK's threads outlive `main`.
Process& process() {
    static auto* const one = new Process;
    return *one;
}

bool isPciAddress(const std::string& name) {
    rte_pci_addr address{};
    return rte_pci_addr_parse(name.c_str(), &address) == 0;
}

std::optional<std::uint16_t> portNamed(const std::string& name) {
    rte_dev_iterator iterator{};
    if (rte_eth_iterator_init(&iterator, name.c_str()) != 0) {
        return {};
    }
    const std::uint16_t port = rte_eth_iterator_next(&iterator);
    if (port == RTE_MAX_ETHPORTS) {
        return {};
    }
    rte_eth_iterator_cleanup(&iterator);
    return port;
}

} // namespace

Device::Device(std::string arguments)
    : arguments_(std::move(arguments)), name_(arguments_.substr(0, arguments_.find(','))),
      isCard_(isPciAddress(name_)) {
    if (!isCard_ && !name_.starts_with("net_")) {
        throw InputError(
            fmt::format("\"{}\" is no DPDK device; give a PCI address such as "
                        "0000:3b:00.0, or a virtual device such as net_pcap0,iface=eth1",
                        name_));
    }
    Process& all = process();
    const std::scoped_lock lock(all.mutex);
    if (!all.status) {
        start();
    }
    if (all.isForCards != isCard_) {
        throw InputError(fmt::format("{}: DPDK was started for {}; start the program again", name_,
                                     isCard_ ? "virtual devices" : "a card"));
    }
    require(all.status.value_or(0), "DPDK does not start");
    std::optional<std::uint16_t> port = portNamed(name_);
    if (!port) {
        all.log.take();
        require(rte_dev_probe(arguments_.c_str()), "DPDK cannot open it");
        port = portNamed(name_);
    }
    require(port ? 0 : -ENODEV, "DPDK finds no port on it");
    port_ = port.value_or(0);
    if (!all.openPorts.insert(port_).second) {
        throw InputError(fmt::format("{}: another run is using it; stop that first", name_));
    }
    all.log.take();
}

Device::~Device() {
    const std::scoped_lock lock(process().mutex);
    rte_eth_dev_info info{};
    const bool isKnown = rte_eth_dev_info_get(port_, &info) == 0;
    rte_eth_dev_stop(port_);
    rte_eth_dev_close(port_);
    if (isKnown) {
        rte_dev_remove(info.device);
    }
    process().openPorts.erase(port_);
}

void Device::start() const {
    std::vector<std::string> words{"chirpwright", "--no-telemetry", "--log-level=warning",
                                   fmt::format("--lcores=0@{}", sched_getcpu())};
    if (isCard_) {
        words.insert(words.end(), {"--in-memory", "--allow", arguments_});
    } else {
        words.insert(words.end(), {"--no-pci", "--no-huge", "--no-shconf", "-m", "256"});
    }
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    Process& all = process();
    all.isForCards = isCard_;
    rte_openlog_stream(all.log.open());
    // DPDK pins the thread that starts it to one core, and every thread that this one starts later
    // would inherit that.
    std::thread([&] {
        const int count = static_cast<int>(words.size());
        all.status = rte_eal_init(count, pointers.data()) < 0 ? -std::max(rte_errno, 1) : 0;
    }).join();
}

void Device::require(int status, std::string_view what) const {
    if (status >= 0) {
        return;
    }
    const std::string log = process().log.take();
    throw InputError(fmt::format(
        "{}: {} ({}); {}", name_, what, log.empty() ? rte_strerror(-status) : log,
        isCard_ ? "a card needs huge pages, a driver such as vfio-pci, and the right to use both"
                : "check the device's options, and that you may use what they name"));
}

} // namespace cw::dpdk
