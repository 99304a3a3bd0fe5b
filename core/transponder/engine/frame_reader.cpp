#include "core/transponder/engine/frame_reader.hpp"

#include "core/transponder/engine/brackets.hpp"
#include "core/transponder/secondary/mode_ac.hpp"

namespace cw::transponder {
namespace {

constexpr double traceMargin = 4e-6;

float decibelsOf(float power) {
    return 10 * std::log10(power);
}

std::shared_ptr<const Trace> traceOf(const Video& video, double time) {
    auto trace = std::make_shared<Trace>();
    trace->start = video.start - time;
    trace->rate = video.rate;
    trace->levels.resize(video.sum.size());
    std::ranges::transform(video.sum, trace->levels.begin(), [&](Complex sample) {
        return decibelsOf(std::max(static_cast<float>(powerOf(sample)), video.noise / 100));
    });
    return trace;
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
    std::vector<Reply> modeS(claims.size());
    std::ranges::transform(claims, modeS.begin(), &Claim::reply);
    std::vector<Reply> near;
    for (const BracketGroup& group : groupBrackets(*plan_, frame, signal, hearings)) {
        const double from = group.times.front() - beforeBracket;
        const double to = group.times.back() + afterBracket;
        Video video = videoOf(frame, from, to);
        video.noise = group.noise;
        near.clear();
        std::ranges::copy_if(modeS, std::back_inserter(near), [&](const Reply& reply) {
            return reply.time < to && reply.time + durationOf(reply) > from;
        });
        for (Reply& reply : readModeAc(video, group.times, near, settings_.modeAcSnr)) {
            claims.push_back({std::move(reply)});
        }
    }
}

void FrameReader::measure(const VideoFrame& frame, Reply& reply) const {
    const Video video =
        videoOf(frame, reply.time - traceMargin, reply.time + durationOf(reply) + traceMargin);
    if (!video.difference.empty()) {
        measureChannels(video, reply);
    }
    if (settings_.keepsTraces) {
        reply.trace = traceOf(video, reply.time);
    }
}

std::vector<Claim> FrameReader::read(const VideoFrame& frame, std::int64_t index, Extent signal) {
    // Mode S is read even when it is not wanted, since its pulses would pass for Mode A/C.
    const std::vector<Hearing> hearings = modeS_.search(frame);
    std::vector<Claim> claims;
    claims.reserve(hearings.size());
    for (const Hearing& hearing : hearings) {
        claims.push_back({replyOf(hearing, frame.quiet.power),
                          settings_.modeS ? hearing.proof : Proof::none, hearing.doubtfulAddress});
    }
    if (settings_.modeAc) {
        addModeAc(frame, signal, hearings, claims);
    }

    const FrameLayout& layout = plan_->layout;
    const double first = layout.lead / plan_->rate - frameSlack;
    const double end = (layout.lead + layout.hop) / plan_->rate + frameSlack;
    std::erase_if(claims, [&](const Claim& claim) {
        return claim.proof == Proof::none || claim.reply.time < first || claim.reply.time >= end;
    });
    const double start = static_cast<double>(index * layout.hop - layout.lead) / plan_->rate;
    for (Claim& claim : claims) {
        measure(frame, claim.reply);
        claim.reply.time = std::max(claim.reply.time + start, 0.0);
        claim.frame = index;
    }
    std::ranges::sort(claims, {}, [](const Claim& claim) { return claim.reply.time; });
    return claims;
}

} // namespace cw::transponder
