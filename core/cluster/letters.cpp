#include "core/cluster/letters.hpp"

#include "core/base/stop.hpp"
#include "core/io/packing.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace cw::cluster {

// The envelope comes last, so that a large result is never moved.
void sendRequest(Link& link, Subject subject, std::string text) {
    if (subject != Subject::result) {
        text = packed(text, link.seat().host);
    }
    text.push_back(static_cast<char>(subject));
    link.send(leaderRank, text);
}

Request requestIn(Letter letter) {
    Request request{static_cast<Subject>(letter.bytes.back()), letter.from};
    letter.bytes.pop_back();
    if (request.subject == Subject::result) {
        request.text = std::move(letter.bytes);
    } else {
        unpackInto(letter.bytes, request.text, request.host);
    }
    return request;
}

void sendAnswer(Link& link, int to, const Answer& answer) {
    link.send(to, packed(answer.number, answer.errand));
}

Answer answerIn(const Letter& letter) {
    Answer answer;
    unpackInto(letter.bytes, answer.number, answer.errand);
    return answer;
}

Letter awaitLetter(Link& link, const std::stop_token& stop) {
    using std::chrono::microseconds;
    for (microseconds pause(50);; pause = std::min(pause + pause / 8, microseconds(2000))) {
        if (std::optional<Letter> letter = link.fetch()) {
            return *std::move(letter);
        }
        throwIfStopped(stop);
        std::this_thread::sleep_for(pause);
    }
}

} // namespace cw::cluster
