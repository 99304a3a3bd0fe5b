#pragma once

#include <filesystem>

namespace cw::test {

/// What the window does with a dropped file, on one thread. False if it is not the editor's.
template <class Editor>
bool importInto(Editor& editor, const std::filesystem::path& file) {
    if (!Editor::takes(file)) {
        return false;
    }
    Editor::read(file, {})(editor);
    return true;
}

} // namespace cw::test
