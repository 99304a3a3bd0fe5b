#include "core/transponder/engine/frame_reader.hpp"

#include "core/transponder/engine/brackets.hpp"
#include "core/transponder/quad.hpp"
#include "core/transponder/secondary/mode_ac.hpp"

#include <bit>

namespace cw::transponder {
namespace {

constexpr double traceMargin = 4e-6;
/// A reply may prove to begin so far from its bracket.
constexpr double bracketSlack = 2e-6;

float decibelsOf(float power) {
    return 10 * std::log10(power);
}

/// Good to 0.01 dB. A float's bits give its octave, and a cubic the rest.
Quad decibelsOf(Quad power) {
    using Bits = int __attribute__((vector_size(16)));
    const auto bits = std::bit_cast<Bits>(power);
    const Quad rest = __builtin_convertvector(bits & 0x7FFFFF, Quad) * 0x1p-23F;
    const Quad octaves = __builtin_convertvector((bits >> 23) - 127, Quad);
    return 3.0103F * (octaves + rest * (1.42286F + rest * (0.15922F * rest - 0.58208F)));
}

std::shared_ptr<const Trace> traceOf(const Video& video, double time) {
    std::vector<float> levels(video.sum.size() / 4 * 4);
    const Quad least = Quad{} + video.noise / 100;
    for (std::size_t i = 0; i < levels.size(); i += 4) {
        const Quad powers = powersAt(&video.sum[i]);
        putQuad(decibelsOf(powers > least ? powers : least), &levels[i]);
    }
    return std::make_shared<Trace>(Trace{video.start - time, video.rate, std::move(levels)});
}

} // namespace

FrameReader::FrameReader(const FrontPlan& plan, const PulseModel& model,
                         const ReceiverSettings& settings)
    : plan_(&plan), settings_(settings), modeS_(plan, model, settings.repair) {}

Reply FrameReader::replyOf(const Hearing& hearing, float noise) const {
    Reply reply;
    reply.time = hearing.centre / plan_->rate - chipSeconds / 2;
    reply.bytes = hearing.bytes;
    reply.length = hearing.bits / 8;
    reply.icao = hearing.address;
    reply.repairedBits = hearing.repairedBits;
    reply.level = decibelsOf(hearing.power());
    reply.snr = reply.level - decibelsOf(noise);
    reply.isGarbled = hearing.isGarbled;
    return reply;
}

Video FrameReader::videoOf(const VideoFrame& frame, double from, double to) const {
    const int first = std::max(static_cast<int>(from * plan_->rate), 0);
    const int end = std::min(static_cast<int>(to * plan_->rate) + 2, plan_->layout.length);
    const auto cut = [&](std::span<const Complex> all) {
        return all.empty() ? all : all.subspan(first, end - first);
    };
    return {first / plan_->rate, plan_->rate,         cut(frame.video[0]),
            cut(frame.video[1]), cut(frame.video[2]), frame.quiet.power};
}

void FrameReader::addModeAc(const VideoFrame& frame, Extent signal,
                            std::span<const Hearing> hearings, std::vector<Claim>& claims) const {
    const std::size_t modeS = claims.size();
    std::vector<Reply> near;
    for (const BracketGroup& group : groupBrackets(*plan_, frame, signal, hearings)) {
        const double from = group.times.front() - beforeBracket;
        const double to = group.times.back() + afterBracket;
        Video video = videoOf(frame, from - bracketSlack, to + bracketSlack);
        video.noise = group.noise;
        near.clear();
        for (const Claim& claim : std::span(claims).first(modeS)) {
            if (claim.reply.time < to && claim.reply.time + durationOf(claim.reply) > from) {
                near.push_back(claim.reply);
            }
        }
        for (Reply& reply : readModeAc(video, group.times, near, settings_.modeAcSnr)) {
            claims.push_back({std::move(reply)});
        }
    }
}

void FrameReader::measure(const VideoFrame& frame, float traceLevel, Reply& reply) const {
    const auto video = [&] {
        return videoOf(frame, reply.time - traceMargin,
                       reply.time + durationOf(reply) + traceMargin);
    };
    if (reply.mode == Mode::s && plan_->layout.channels > 1) {
        measureChannels(video(), reply);
    }
    if (reply.level > traceLevel) {
        reply.trace = traceOf(video(), reply.time);
    }
}

std::vector<Claim> FrameReader::read(const VideoFrame& frame, std::int64_t index, Extent signal,
                                     float traceLevel) {
    // Mode S is read even when it is not wanted, since its pulses would pass for Mode A/C.
    const std::vector<Hearing> hearings = modeS_.search(frame);
    heard_.clear();
    for (const Hearing& hearing : hearings) {
        heard_.push_back({replyOf(hearing, frame.quiet.power),
                          settings_.modeS ? hearing.proof : Proof::none, hearing.doubtfulAddress});
    }
    if (settings_.modeAc) {
        addModeAc(frame, signal, hearings, heard_);
    }

    const FrameLayout& layout = plan_->layout;
    const double first = layout.lead / plan_->rate - frameSlack;
    const double end = (layout.lead + layout.hop) / plan_->rate + frameSlack;
    const double start = static_cast<double>(index * layout.hop - layout.lead) / plan_->rate;
    std::vector<Claim> claims;
    claims.reserve(heard_.size());
    // Each mode's replies are in order already.
    const auto modeAc = heard_.begin() + std::ssize(hearings);
    for (auto s = heard_.begin(), ac = modeAc; s != modeAc || ac != heard_.end();) {
        const bool isModeS = ac == heard_.end() || (s != modeAc && s->reply.time < ac->reply.time);
        Claim& claim = isModeS ? *s++ : *ac++;
        if (claim.proof != Proof::none && claim.reply.time >= first && claim.reply.time < end) {
            measure(frame, traceLevel, claim.reply);
            claim.reply.time = std::max(claim.reply.time + start, 0.0);
            claim.frame = index;
            claims.push_back(std::move(claim));
        }
    }
    return claims;
}

} // namespace cw::transponder
