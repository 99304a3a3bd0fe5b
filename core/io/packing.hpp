#pragma once

// Values as bytes, for another process or a later run of the same build.

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

namespace cw {

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

/// Takes vectors, strings, optionals and trivially copyable values, which must hold no pointer.
/// Any other type lists its members once, for both directions, in its own namespace:
///     void listMembers(auto& transfer, Is<Type> auto& value) { transfer(value.a, value.b); }
template <class Stream>
struct Transfer {
    static constexpr bool reading = Stream::reading;
    Stream stream;

    void operator()(auto&... values) { (one(values), ...); }

private:
    template <class T>
    void one(T& value) {
        if constexpr (requires { listMembers(*this, value); }) {
            listMembers(*this, value);
        } else if constexpr (std::is_trivially_copyable_v<T>) {
            stream.copy(&value, sizeof(value));
        } else if constexpr (requires { value.has_value(); }) {
            optional(value);
        } else {
            sequence(value);
        }
    }

    void sequence(auto& items) {
        std::size_t size = items.size();
        one(size);
        if constexpr (reading) {
            items.resize(size);
        }
        if constexpr (std::is_trivially_copyable_v<std::decay_t<decltype(items[0])>>) {
            stream.copy(items.data(), size * sizeof(items[0]));
        } else {
            for (auto& item : items) {
                one(item);
            }
        }
    }

    void optional(auto& value) {
        bool present = value.has_value();
        one(present);
        if constexpr (reading) {
            if (present) {
                value.emplace();
            }
        }
        if (value) {
            one(*value);
        }
    }
};

struct Packer {
    static constexpr bool reading = false;
    std::string bytes;

    void copy(const void* data, std::size_t size) {
        bytes.append(static_cast<const char*>(data), size);
    }
};

struct Unpacker {
    static constexpr bool reading = true;
    std::string_view bytes;

    void copy(void* data, std::size_t size) {
        if (size > bytes.size()) {
            throw std::logic_error("packed values end early");
        }
        bytes.copy(static_cast<char*>(data), size);
        bytes.remove_prefix(size);
    }
};

std::string packed(const auto&... values) {
    Transfer<Packer> transfer;
    transfer(values...);
    return std::move(transfer.stream.bytes);
}

void unpackInto(std::string_view bytes, auto&... values) {
    Transfer<Unpacker>{{bytes}}(values...);
}

} // namespace cw
