#include "app/completion.hpp"

#include "app/bench/bench.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <map>

namespace cw::app {
namespace {

/// Where the cursor stands.
struct CursorPlace {
    const CLI::App* command = nullptr;
    /// The option that awaits a value, if any.
    const CLI::Option* option = nullptr;
    std::vector<std::string> inputs{};
};

const CLI::Option* optionNamed(const CLI::App& command, const std::string& word) {
    return word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
}

bool mentionsExamples(const CLI::Option* option) {
    return option->get_description().find(examplePrefix) != std::string::npos;
}

CursorPlace placeAfter(const CLI::App& app, std::span<const char* const> words) {
    CursorPlace place{&app};
    int awaited = 0;
    for (const std::string word : words) {
        const auto named = place.command->get_subcommands(
            [&](const CLI::App* command) { return command->check_name(word); });
        if (awaited > 0) {
            --awaited;
        } else if (const CLI::Option* option = optionNamed(*place.command, word)) {
            place.option = option;
            awaited = option->get_items_expected_min();
        } else if (!named.empty()) {
            place.command = named.front();
        } else if (!word.starts_with('-')) {
            place.inputs.push_back(word);
        }
    }
    place.option = awaited > 0 ? place.option : nullptr;
    return place;
}

/// That of the scenario on the line, or else all. No data and no pipe is read to find out.
std::vector<const Kind*> likelyKinds(const CursorPlace& place) {
    for (const std::string& input : place.inputs) {
        if (std::error_code ignored;
            namesScenario(input) && !std::filesystem::is_other(input, ignored)) {
            try {
                return {&kindOf(openInputs({input}))};
            } catch (const InputError&) {
                break;
            }
        }
    }
    return {kinds().begin(), kinds().end()};
}

std::vector<const Field*> likelyFields(const CursorPlace& place) {
    std::vector<const Field*> fields;
    for (const Kind* kind : likelyKinds(place)) {
        for (const Section& section : kind->schema->sections) {
            fields.insert(fields.end(), section.fields.begin(), section.fields.end());
        }
    }
    return fields;
}

class Completer {
public:
    Completer(CursorPlace place, std::string word)
        : place_(std::move(place)), word_(std::move(word)) {
        if (place_.option != nullptr) {
            offerValues(*place_.option);
        } else if (!word_.starts_with('-')) {
            offerInputs();
        } else if (const std::string name = word_.substr(0, word_.find('=')); name == word_) {
            offerOptions();
        } else if (const CLI::Option* option = optionNamed(*place_.command, name)) {
            settle('=');
            offerValues(*option);
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text = files_ ? "files\n" : "words\n";
        for (const auto& [word, meaning] : offers_) {
            text += fmt::format("{}\t{}\n", word, meaning);
        }
        return text;
    }

private:
    void offer(std::string_view rest, std::string_view meaning = {}) {
        if (rest.starts_with(word_)) {
            offers_.emplace(settled_ + std::string(rest), meaning);
        }
    }

    /// Keeps the word up to its first `separator`, and goes on to complete what follows.
    bool settle(char separator) {
        const std::size_t at = word_.find(separator);
        if (at == std::string::npos) {
            return false;
        }
        settled_ += word_.substr(0, at + 1);
        word_.erase(0, at + 1);
        return true;
    }

    void offerOptions() {
        for (const CLI::Option* option : place_.command->get_options()) {
            for (const std::string& name : option->get_lnames()) {
                offer("--" + name, option->get_description());
            }
        }
    }

    void offerExamples() {
        for (const Example& example : examples()) {
            offer(example.name, example.summary);
        }
    }

    void offerInputs() {
        const CLI::App& command = *place_.command;
        if (command.check_name("examples")) {
            offerExamples();
            return;
        }
        if (command.check_name("bench")) {
            std::ranges::for_each(bench::usualNames(), [&](const auto& name) { offer(name); });
            return;
        }
        const bool takesExample = std::ranges::any_of(command.get_options(), mentionsExamples);
        if (takesExample && word_.starts_with(examplePrefix)) {
            settle(':');
            offerExamples();
            return;
        }
        files_ = true;
        if (!place_.inputs.empty()) {
            return;
        }
        if (takesExample) {
            offer(examplePrefix, "A built-in scenario");
        }
        for (const CLI::App* named : command.get_subcommands({})) {
            offer(named->get_name(), named->get_description());
        }
    }

    void offerValues(const CLI::Option& option) {
        const std::string placeholder = option.get_option_text() + option.get_type_name();
        files_ = placeholder.starts_with("FILE");
        if (placeholder.starts_with("KEY=")) {
            offerAssignments();
        } else if (option.check_lname("products")) {
            offerProducts();
        } else {
            // A shorthand's default is the key of its field.
            offerChoices(option.get_default_str());
        }
        for (const std::string& part : CLI::detail::split(option.get_option_text(), '|')) {
            if (!part.empty() && part == lowerCase(part)) {
                offer(part);
            }
        }
    }

    void offerProducts() {
        while (settle(',')) {
        }
        for (const Kind* kind : likelyKinds(place_)) {
            std::ranges::for_each(kind->products, [&](const auto& name) { offer(name); });
        }
    }

    void offerAssignments() {
        if (const std::string key = word_.substr(0, word_.find('=')); settle('=')) {
            offerChoices(key);
            return;
        }
        // One table at a time, since a kind has up to hundreds of fields.
        for (const Field* field : likelyFields(place_)) {
            if (const std::size_t dot = field->key.find('.', word_.size());
                dot != std::string::npos) {
                offer(field->key.substr(0, dot + 1));
            } else {
                offer(field->key + '=', field->label);
            }
        }
    }

    void offerChoices(const std::string& key) {
        for (const Field* field : likelyFields(place_)) {
            if (field->key != key) {
                continue;
            }
            std::ranges::for_each(field->choices, [&](const auto& choice) { offer(choice); });
            files_ = files_ || field->type == FieldType::path || field->type == FieldType::paths;
            if (field->type == FieldType::flag) {
                offer("true");
                offer("false");
            }
        }
    }

    CursorPlace place_;
    std::string settled_;
    std::string word_;
    bool files_ = false;
    std::map<std::string, std::string> offers_;
};

} // namespace

std::string completions(const CLI::App& app, std::span<const char* const> words) {
    if (words.empty()) {
        return Completer({&app}, "").text();
    }
    return Completer(placeAfter(app, words.first(words.size() - 1)), words.back()).text();
}

} // namespace cw::app
