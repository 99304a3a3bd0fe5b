#include "core/sar/cphd/selection.hpp"

#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <functional>

namespace cw::sar::cphd {
namespace {

using Warnings = std::vector<std::string>;
using Channels = std::vector<const Channel*>;

/// In the order of the choices of `cphd.troposphere`.
enum class Troposphere { automatic, compensated, uncompensated };

bool isFrom(const File& file, std::string_view operatorName) {
    return lowerCase(file.circumstances.collector).starts_with(operatorName);
}

std::string listOf(const Channels& channels) {
    constexpr std::size_t most = 8;
    std::vector<std::string> names;
    for (const Channel* channel : std::span(channels).first(std::min(channels.size(), most))) {
        const bool known = !channel->txPolarisation.empty() || !channel->rxPolarisation.empty();
        names.push_back(inQuotes(channel->identifier) +
                        (known ? " (" + channel->polarisation() + ")" : ""));
    }
    if (channels.size() > most) {
        names.push_back(fmt::format("{} more", channels.size() - most));
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

Channels allOf(const File& file) {
    Channels channels;
    for (const Channel& channel : file.channels) {
        channels.push_back(&channel);
    }
    return channels;
}

/// By identifier or else by number; null if there is none.
const Channel* findChannel(const File& file, const std::string& name) {
    const auto found = std::ranges::find(file.channels, name, &Channel::identifier);
    if (found != file.channels.end()) {
        return &*found;
    }
    const std::int64_t number = parseWhole(name).value_or(0);
    return number >= 1 && number <= std::ssize(file.channels) ? &file.channels[number - 1]
                                                              : nullptr;
}

Channels namedChannels(const File& file, const Scenario& scenario) {
    const Field& field = fields().channel;
    const std::string& text = scenario.word(field);
    Channels channels;
    for (const std::string& name :
         findChannel(file, text) != nullptr ? std::vector{text} : splitAtCommas(text)) {
        const Channel* channel = findChannel(file, name);
        if (channel == nullptr) {
            scenario.reject(field, fmt::format("{} has no channel {}; give a number from 1 to {} "
                                               "or one of {}",
                                               file.name(), inQuotes(name), file.channels.size(),
                                               listOf(allOf(file))));
        }
        if (std::ranges::count(channels, channel) == 0) {
            channels.push_back(channel);
        }
        if (channel->polarisation() != channels.front()->polarisation()) {
            scenario.reject(field, fmt::format("{} differ in polarisation, so they do not add; "
                                               "focus them one at a time",
                                               listOf({channels.front(), channel})));
        }
    }
    return channels;
}

/// The reference channel if it can be, and then those with its polarisation and its ground.
Channels alikeChannels(const File& file, const std::string& polarisation) {
    Channels channels = allOf(file);
    std::swap(channels.front(), channels[file.referenceChannel]);
    std::erase_if(channels,
                  [&](const Channel* one) { return one->polarisation() != polarisation; });
    if (!channels.empty()) {
        const Channel* lead = channels.front();
        std::erase_if(channels, [&](const Channel* one) {
            return one != lead && !one->area.contains(lead->area.middle());
        });
    }
    return channels;
}

/// Keeps the tracks whose bands join that of the first, across gaps of up to twice what is joined.
void keepNeighbouringBands(std::vector<Track>& tracks) {
    double low = tracks.front().vectors.front().lowest();
    double high = tracks.front().vectors.front().highest();
    const auto joins = [&](const Track& track) {
        const Vector& vector = track.vectors.front();
        return std::max(vector.lowest() - high, low - vector.highest()) <= 2 * (high - low);
    };
    for (double width = -1; high - low > width;) {
        width = high - low;
        for (const Track& track : tracks) {
            if (joins(track)) {
                low = std::min(low, track.vectors.front().lowest());
                high = std::max(high, track.vectors.front().highest());
            }
        }
    }
    std::erase_if(tracks, std::not_fn(joins));
}

int signOf(const File& file, const Scenario& scenario, Warnings& warnings) {
    const Field& field = fields().sign;
    if (!scenario.isAuto(field)) {
        if (scenario.integer(field) == 0) {
            scenario.reject(field, "must be -1, +1 or auto");
        }
        return static_cast<int>(scenario.integer(field));
    }
    if (file.sign > 0 && isFrom(file, "capella")) {
        warnings.push_back(fmt::format("{} declares SGN = +1, but Capella's files follow -1, so "
                                       "that is used; cphd.sign overrides it.",
                                       file.name()));
        return -1;
    }
    return file.sign;
}

/// By the standard, TDTropoSRP is part of the delay that was taken out of the samples, and of the
/// time from TxTime to RcvTime. Times without it show that a file does not follow that rule, and
/// two operators' files are known not to.
bool isDelayed(const Track& track, const Scenario& scenario, Warnings& warnings) {
    const auto choice = chosen<Troposphere>(scenario, fields().troposphere);
    if (choice != Troposphere::automatic) {
        return choice == Troposphere::uncompensated;
    }
    const auto holdsDelay = [](const Vector& v) {
        return std::abs(v.rxTime - v.txTime - v.delay() - v.ionosphere - v.troposphere) <
               v.troposphere / 2;
    };
    const File& file = *track.file;
    const double delay = track.vectors[track.vectors.size() / 2].troposphere;
    const bool delayed = delay > 0 && (isFrom(file, "capella") || isFrom(file, "umbra") ||
                                       2 * std::ranges::count_if(track.vectors, holdsDelay) <
                                           std::ssize(track.vectors));
    if (delayed) {
        warnings.push_back(fmt::format("The samples of {} seem to hold the troposphere's delay, so "
                                       "{} of range is taken out; cphd.troposphere overrides that.",
                                       file.name(), formatFigure(delay * speedOfLight / 2, "m")));
    }
    return delayed;
}

void reportChoice(const File& file, std::span<const Track> tracks, Warnings& warnings) {
    Channels used;
    Channels others = allOf(file);
    for (const Track& track : tracks) {
        used.push_back(track.channel);
        std::erase(others, track.channel);
    }
    std::ranges::sort(used);
    warnings.push_back(
        others.empty()
            ? fmt::format("Added all {} channels of {}; cphd.channel picks among them.",
                          used.size(), file.name())
            : fmt::format(
                  "Focused {} of the channels in {}, and left out {}; cphd.channel picks others.",
                  listOf(used), file.name(), listOf(others)));
}

std::vector<Track> tracksOf(const File& file, const std::string& polarisation,
                            const Scenario& scenario, Warnings& warnings) {
    Channels channels = namedChannels(file, scenario);
    const bool automatic = channels.empty();
    if (automatic) {
        channels = alikeChannels(file, polarisation);
    }
    std::vector<Track> tracks;
    const int sign = signOf(file, scenario, warnings);
    for (const Channel* channel : channels) {
        Track& track =
            tracks.emplace_back(Track{&file, channel, file.readVectors(*channel, warnings), sign});
        track.delayed =
            tracks.size() > 1 ? tracks.front().delayed : isDelayed(track, scenario, warnings);
    }
    if (automatic && !tracks.empty() && file.channels.size() > 1) {
        keepNeighbouringBands(tracks);
        reportChoice(file, tracks, warnings);
    }
    return tracks;
}

/// What keeps another file's tracks from being added to `lead`; null if nothing does.
const char* mismatch(const Track& lead, std::span<const Track> added) {
    if (added.empty() || added[0].channel->polarisation() != lead.channel->polarisation()) {
        return "polarisation";
    }
    const auto middle = [](const Track& t) { return t.file->scene.at(t.channel->area.middle()); };
    const auto size = [](const Track& t) {
        return distance(t.channel->area.low, t.channel->area.high);
    };
    if (distance(middle(lead), middle(added[0])) > size(lead) + size(added[0])) {
        return "the ground that they show";
    }
    return added[0].file->circumstances.classification != lead.file->circumstances.classification
               ? "classification"
               : nullptr;
}

} // namespace

Fields& fields() {
    static Fields all;
    return all;
}

std::vector<Track> selectTracks(std::span<const File> files, const Scenario& scenario,
                                Warnings& warnings) {
    const File& first = files.front();
    const std::string polarisation = first.channels[first.referenceChannel].polarisation();
    std::vector<Track> tracks;
    for (const File& file : files) {
        file.requireFocusable();
        std::vector<Track> added = tracksOf(file, polarisation, scenario, warnings);
        if (const char* difference = tracks.empty() ? nullptr : mismatch(tracks.front(), added)) {
            file.bytes.refuse(fmt::format("cannot be joined to {}, as they differ in {}; focus "
                                          "them separately",
                                          first.bytes.path().string(), difference));
        }
        std::ranges::move(added, std::back_inserter(tracks));
    }
    return tracks;
}

} // namespace cw::sar::cphd
