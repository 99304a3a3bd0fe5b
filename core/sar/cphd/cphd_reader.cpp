// CPHD files as one cube.

#include "core/sar/cphd/common_axis.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/cphd/selection.hpp"
#include "core/sar/files/recording.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

namespace cw::sar::cphd {
namespace {

/// Read at once: enough for SampleFile to advise reading ahead, and still in the cache afterwards.
constexpr std::size_t batchBytes = 1 << 20;

/// Tracks that share their pulses.
using Receivers = std::vector<const Track*>;

/// [aperture][receiver]. Unless every aperture has as many receivers, each track is an aperture.
std::vector<Receivers> arrange(std::span<const Track> tracks) {
    Receivers ordered;
    for (const Track& track : tracks) {
        ordered.push_back(&track);
    }
    std::ranges::sort(ordered, {}, [](const Track* t) { return std::pair(t->file, t->channel); });
    std::vector<Receivers> apertures;
    for (const Track* track : ordered) {
        const auto found = std::ranges::find_if(apertures, [&](const Receivers& others) {
            return std::ranges::equal(others[0]->vectors, track->vectors, {}, &Vector::tx,
                                      &Vector::tx);
        });
        (found == apertures.end() ? apertures.emplace_back() : *found).push_back(track);
    }
    if (!std::ranges::all_of(apertures,
                             [&](const Receivers& r) { return r.size() == apertures[0].size(); })) {
        apertures.clear();
        for (const Track* track : ordered) {
            apertures.push_back({track});
        }
    }
    return apertures;
}

/// Seconds from the start of the first track's collection to that of another's.
double lateness(const Track& first, const Track& track) {
    const auto& from = first.file->circumstances.start;
    const auto& to = track.file->circumstances.start;
    return from && to ? secondsBetween(*from, *to) : 0;
}

/// Whether a track is the next part of an aperture that was split between files.
bool continues(const Track& earlier, const Track& next) {
    const std::vector<Vector>& before = earlier.vectors;
    if (earlier.file == next.file || before.size() < 2) {
        return false;
    }
    const Vector& last = before.back();
    const Vector& previous = before[before.size() - 2];
    const auto follows = [&](Vec3 Vector::* end) {
        const Vec3 step = last.*end - previous.*end;
        return distance(last.*end + step, next.vectors.front().*end) <= 4 * length(step);
    };
    return follows(&Vector::tx) && follows(&Vector::rx);
}

Collection outlineOf(const File& file) {
    Collection collection;
    collection.frame = Frame::earth;
    collection.transmitters = 1;
    collection.circumstances = file.circumstances;
    return collection;
}

/// A raised ellipsoid is up to a millionth of its height too low, which shows in the phase.
void passGroundThrough(Vec3 point, Collection& collection) {
    collection.groundHeight = toGeodetic(wgs84, point).height;
    const Surface surface = imageSurface(collection);
    collection.groundHeight += dot(point - surface.at(0, 0), surface.up());
}

void placeScene(const Track& lead, Collection& collection) {
    const SceneCoordinates& scene = lead.file->scene;
    const Area& area = lead.channel->area;
    const Vec3 srp = lead.vectors[lead.vectors.size() / 2].srp;
    const Vec3 middle = scene.at(area.middle());
    if (distance(srp, middle) > 10 * distance(area.low, area.high) + 1e5) {
        collection.circumstances.warnings.push_back(
            fmt::format("The image area of {} is far from its reference point, so it is ignored.",
                        lead.file->name()));
        collection.sceneCenter = srp;
        passGroundThrough(srp, collection);
        return;
    }
    const bool fixed =
        std::ranges::all_of(lead.vectors, [&](const Vector& v) { return v.srp == srp; });
    collection.sceneCenter = fixed ? srp : middle;
    passGroundThrough(scene.at(scene.locate(collection.sceneCenter)), collection);
    if (area.low.x < area.high.x && area.low.y < area.high.y) {
        for (const AreaPoint corner : area.corners()) {
            collection.imageArea.push_back(scene.at(corner));
        }
    }
}

bool sweeps(const Track& track) {
    const Channel& channel = *track.channel;
    return channel.dwell && channel.dwell->sweeps(channel.area);
}

class Reader final : public CubeReader {
public:
    Reader(const std::vector<std::filesystem::path>& paths, const Scenario& scenario)
        : files_(paths.begin(), paths.end()), collection_(outlineOf(files_.front())),
          tracks_(selectTracks(files_, scenario, collection_.circumstances.warnings)),
          axis_(vectorsOf(tracks_), files_.front()) {
        collection_.frequency = axis_.frequency();
        collection_.waveform = axis_.waveform();
        collection_.circumstances.txPolarisation = tracks_.front().channel->txPolarisation;
        collection_.circumstances.rxPolarisation = tracks_.front().channel->rxPolarisation;
        const std::vector<Receivers> apertures = arrange(tracks_);
        addPulses(apertures);
        requireSaneSize({paths.front(), "the signal"}, collection_.receivers, collection_.pulses,
                        collection_.frequency.count);
        addEchoes(apertures);
        placeScene(tracks_.front(), collection_);
        if (std::ranges::any_of(tracks_, sweeps)) {
            addBeams();
        }
        gain_ = unitGain();
    }

    [[nodiscard]] const Collection& collection() const override { return collection_; }

    void read(PulseBlock block, std::span<Complex> samples) override {
        if (block.first + block.count > collection_.pulses ||
            samples.size() < block.count * collection_.samplesPerPulse()) {
            throw std::logic_error("the block lies outside the cube or its buffer");
        }
        struct Batch {
            std::span<const Row> rows;
            Complex* target;
        };
        std::vector<Batch> batches;
        for (std::size_t m = 0; m < collection_.receivers; ++m) {
            const auto rows =
                std::span(rows_).subspan(m * collection_.pulses + block.first, block.count);
            for (std::size_t i = 0; i < rows.size(); i += batches.back().rows.size()) {
                batches.push_back({firstBatch(rows.subspan(i)),
                                   &samples[(m * block.count + i) * collection_.frequency.count]});
            }
        }
        tbb::parallel_for(std::size_t{0}, batches.size(),
                          [&](std::size_t i) { readBatch(batches[i].rows, batches[i].target); });
    }

private:
    struct Row {
        const Track* track;
        const Vector* vector;

        [[nodiscard]] std::size_t bytes() const {
            return track->channel->samples * track->file->format.size();
        }
    };

    struct Scratch {
        std::vector<char> bytes;
        std::vector<Complex> samples;
    };

    static std::vector<const Vector*> vectorsOf(std::span<const Track> tracks) {
        std::vector<const Vector*> all;
        for (const Track& track : tracks) {
            for (const Vector& vector : track.vectors) {
                all.push_back(&vector);
            }
        }
        return all;
    }

    void addPulses(std::span<const Receivers> apertures) {
        std::vector<double>& times = collection_.circumstances.time;
        const Track* earlier = nullptr;
        for (const Receivers& receivers : apertures) {
            const Track& track = *receivers.front();
            if (earlier != nullptr && !continues(*earlier, track)) {
                collection_.apertureStarts.push_back(times.size());
            }
            const double late = lateness(tracks_.front(), track);
            for (const Vector& vector : track.vectors) {
                collection_.txPosition.push_back(vector.tx);
                times.push_back(late + vector.txTime);
            }
            earlier = &track;
        }
        collection_.pulses = times.size();
        collection_.receivers = apertures.front().size();
        if (firstNonFinite(std::span(times)) < times.size()) {
            times.clear();
        }
    }

    void addEchoes(std::span<const Receivers> apertures) {
        for (std::size_t m = 0; m < collection_.receivers; ++m) {
            for (const Receivers& receivers : apertures) {
                for (const Vector& vector : receivers[m]->vectors) {
                    const bool delayed = receivers[m]->delayed && std::isfinite(vector.troposphere);
                    rows_.push_back({receivers[m], &vector});
                    collection_.rxPosition.push_back(vector.rx);
                    collection_.referenceDelay.push_back(vector.delay() + axis_.extraDelay(vector) -
                                                         (delayed ? vector.troposphere : 0));
                }
            }
        }
    }

    void addBeams() {
        collection_.beams.resize(rows_.size());
        tbb::parallel_for(std::size_t{0}, rows_.size(), [&](std::size_t i) {
            const auto [track, vector] = rows_[i];
            const Channel& channel = *track->channel;
            collection_.beams[i] = channel.dwell && sweeps(*track)
                                       ? channel.dwell->beamAt(vector->referenceTime(), vector->rx,
                                                               track->file->scene, channel.area)
                                       : Beam{unit(collection_.sceneCenter - vector->rx), {}, {}};
        });
    }

    /// Focusing divides by the whole cube's size. This makes that the count of samples which see
    /// the middle of the scene, so that a unit point gives 1.
    [[nodiscard]] double unitGain() const {
        const Track& lead = tracks_.front();
        const Vec3 middle = lead.file->scene.at(lead.channel->area.middle());
        double seeing = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const Vector& vector = *rows_[i].vector;
            seeing +=
                static_cast<double>(vector.band.count) *
                (collection_.beams.empty() ? 1 : collection_.beams[i].weight(middle - vector.rx));
        }
        if (!(seeing > 0)) {
            lead.file->bytes.refuse("by its Dwell polynomials, no vector lights the middle of the "
                                    "image area; check them against TxTime");
        }
        double energy = 0;
        for (const Complex value : collection_.waveform) {
            energy += powerOf(value);
        }
        return energy * static_cast<double>(rows_.size()) / seeing;
    }

    /// The first rows, as far as they follow each other in a file.
    static std::span<const Row> firstBatch(std::span<const Row> rows) {
        const std::size_t most = std::min(rows.size(), divideUp(batchBytes, rows[0].bytes()));
        std::size_t count = 1;
        while (count < most && rows[count].track == rows[0].track &&
               rows[count].vector->index == rows[0].vector->index + count) {
            ++count;
        }
        return rows.first(count);
    }

    void readBatch(std::span<const Row> rows, Complex* target) {
        const Track& track = *rows[0].track;
        const std::size_t bytes = rows[0].bytes();
        const std::size_t length = collection_.frequency.count;
        Scratch& scratch = scratch_.local();
        scratch.bytes.resize(std::max(scratch.bytes.size(), rows.size() * bytes));
        track.file->bytes.readBytes(track.channel->signalByte + rows[0].vector->index * bytes,
                                    std::span(scratch.bytes).first(rows.size() * bytes));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const Vector& vector = *rows[i].vector;
            const auto gain = static_cast<float>(gain_ * vector.amplitude);
            if (!axis_.place(vector, track.file->format, &scratch.bytes[i * bytes],
                             {gain, track.sign > 0 ? -gain : gain}, scratch.samples,
                             {target + i * length, length})) {
                track.file->bytes.refuse(fmt::format(
                    "vector {} of channel {} has a sample that is NaN or infinite; mend it, or "
                    "set that vector's SIGNAL to 0",
                    vector.index, inQuotes(track.channel->identifier)));
            }
        }
    }

    std::vector<File> files_;
    Collection collection_;
    std::vector<Track> tracks_;
    CommonAxis axis_;
    /// [receiver][pulse]
    std::vector<Row> rows_;
    double gain_ = 1;
    tbb::enumerable_thread_specific<Scratch> scratch_;
};

} // namespace
} // namespace cw::sar::cphd

std::unique_ptr<cw::sar::CubeReader>
cw::sar::openCphd(const std::vector<std::filesystem::path>& paths, const Scenario& scenario) {
    std::ranges::for_each(paths, requireReadableFile);
    return std::make_unique<cphd::Reader>(paths, scenario);
}
