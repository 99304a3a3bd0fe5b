#include "core/sar/engine/division.hpp"

#include <algorithm>
#include <limits>

namespace cw::sar {
namespace {

/// A process may have one core or a GPU, and all must agree on the cut.
constexpr double coresInProcess = 4;
/// For a byte, in the process that packs it, and in the leader that adds or writes it.
constexpr double packingSeconds = 0.3e-9;
constexpr double takingSeconds = 0.6e-9;
constexpr double pieceSeconds = 0.5e-3;
/// The share of a piece's time that the others wait for the slowest process.
constexpr double straggling = 0.15;
constexpr std::size_t mostRounds = 32;
constexpr std::size_t mostBands = 2048;

struct Cut {
    std::size_t stretches = 0;
    std::size_t bandRows = 0;
    double seconds = std::numeric_limits<double>::infinity();
};

double ratio(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
}

std::size_t bandsOf(const Workload& work, std::size_t bandRows) {
    return work.rows > 0 ? divideUp(work.rows, bandRows) : 1;
}

double secondsOf(const Workload& work, std::size_t stretches, std::size_t bandRows,
                 std::size_t processes) {
    const std::size_t pulses = divideUp(work.pulses, stretches);
    const double stretch = ratio(pulses, work.pulses);
    double computing = stretch * work.sourceSeconds;
    for (const auto& [rows, seconds, perStretch] : work.stages) {
        const bool straddles = rows % bandRows != 0 && bandRows % rows != 0;
        const std::size_t touched = roundUp(bandRows, rows) + (straddles ? rows : 0);
        computing += std::min(1.0, ratio(touched, work.rows)) * (stretch * seconds + perStretch);
    }
    const std::size_t bytes = pulses * work.bytesPerPulse + bandRows * work.bytesPerRow;
    const double piece =
        computing / coresInProcess + static_cast<double>(bytes) * packingSeconds + pieceSeconds;
    const auto rounds =
        static_cast<double>(divideUp(stretches * bandsOf(work, bandRows), processes));
    const double taking =
        takingSeconds * static_cast<double>(work.pulses * work.bytesPerPulse +
                                            stretches * work.rows * work.bytesPerRow);
    // The leader takes one round while the next is computed.
    return std::max(rounds * piece, taking) + std::min(piece, taking / rounds) + straggling * piece;
}

/// Those of even bands that end where the strips of a stage do.
std::vector<std::size_t> bandHeights(const Workload& work) {
    std::vector<std::size_t> heights{work.rows};
    for (const StageCost& stage : work.stages) {
        const std::size_t strips = divideUp(work.rows, stage.rows);
        for (std::size_t bands = 2; bands <= std::min(strips, mostBands); ++bands) {
            if (const std::size_t rows = divideUp(strips, bands) * stage.rows;
                rows != heights.back()) {
                heights.push_back(rows);
            }
        }
    }
    return heights;
}

Cut bestCut(const Workload& work, std::size_t processes, std::size_t mostBytes) {
    Cut best;
    for (const std::size_t rows : bandHeights(work)) {
        if (rows * work.bytesPerRow + work.bytesPerPulse > mostBytes) {
            continue;
        }
        const std::size_t room = mostBytes - rows * work.bytesPerRow;
        const std::size_t fewest =
            work.bytesPerPulse > 0 ? divideUp(work.pulses, room / work.bytesPerPulse) : 1;
        const std::size_t bands = bandsOf(work, rows);
        const std::size_t fewestRounds = divideUp(fewest * bands, processes);
        for (std::size_t rounds = fewestRounds; rounds < fewestRounds + mostRounds; ++rounds) {
            const std::size_t stretches = std::min(rounds * processes / bands, work.pulses);
            if (const double seconds = secondsOf(work, stretches, rows, processes);
                seconds < best.seconds) {
                best = {stretches, rows, seconds};
            }
        }
    }
    return best;
}

void addPieces(const Workload& work, const Cut& cut, std::vector<Piece>& pieces) {
    for (std::size_t stretch = 0; stretch < cut.stretches; ++stretch) {
        const std::size_t first = work.pulses * stretch / cut.stretches;
        const PulseBlock pulses{first, work.pulses * (stretch + 1) / cut.stretches - first};
        for (std::size_t band = 0; band < bandsOf(work, cut.bandRows); ++band) {
            const std::size_t row = band * cut.bandRows;
            pieces.push_back({{pulses, {row, std::min(cut.bandRows, work.rows - row)}},
                              band == 0 && work.bytesPerPulse > 0});
        }
    }
}

} // namespace

std::vector<Piece> divideWork(const Workload& work, std::size_t processes, std::size_t mostBytes) {
    std::vector<Piece> pieces;
    const Cut joint = bestCut(work, processes, mostBytes);
    if (work.rows > 0 && work.bytesPerPulse > 0) {
        // A large cube needs many stretches, and a large image is too dear to send with each.
        Workload image = work;
        image.bytesPerPulse = 0;
        const Workload cube{work.pulses, work.sourceSeconds, work.bytesPerPulse};
        const Cut imageCut = bestCut(image, processes, mostBytes);
        const Cut cubeCut = bestCut(cube, processes, mostBytes);
        if (imageCut.seconds + cubeCut.seconds < joint.seconds) {
            addPieces(image, imageCut, pieces);
            addPieces(cube, cubeCut, pieces);
            return pieces;
        }
    }
    addPieces(work, joint, pieces);
    return pieces;
}

} // namespace cw::sar
