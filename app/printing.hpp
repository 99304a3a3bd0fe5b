#pragma once

#include "core/run/backends.hpp"
#include "core/run/kind.hpp"

#include <nlohmann/json_fwd.hpp>

#include <chrono>
#include <cstdio>

namespace cw::app {

using Json = nlohmann::ordered_json;

void printJson(const Json& object);

/// Labels in one column and values in the next.
void printLines(const Description& lines, std::FILE* to = stdout);

Description figureLines(const Report& report);

/// Adds "figures", "targets" and "warnings".
void addReport(Json& object, const Report& report);

/// Its first rows as a table, after an empty line. Nothing for a listing without rows.
void printListing(const Listing& listing, std::FILE* to = stdout);

/// Adds "found", with an object for each row, unless the listing has no columns.
void addListing(Json& object, const Listing& listing);

/// The kind, the back end and the files written.
Json runJson(const Scenario& scenario, const OpenedBackend& opened,
             const std::vector<std::string>& written);

void printWarnings(const Report& report);

/// The back end in use and, if `auto` passed over CUDA, why.
Description backendLines(const OpenedBackend& opened);

/// One line on standard error that rewrites itself and then goes. It shows only on a terminal.
class StatusLine {
public:
    explicit StatusLine(bool wanted);
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    void show(const std::string& text);
    /// A bar with the time left, redrawn at most ten times a second.
    void showProgress(double fraction);
    /// The first figures of a live run, in place of the bar from then on.
    void showBulletin(const Bulletin& bulletin);
    /// Makes way for other text.
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool enabled_;
    std::size_t width_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point nextDraw_ = start_;
};

} // namespace cw::app
