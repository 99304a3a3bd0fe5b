#include "core/io/hdf5_links.hpp"

#include "core/base/error.hpp"
#include "core/io/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <array>

namespace cw::hdf5 {
namespace {

namespace fs = std::filesystem;

/// An object, and a file that it draws on.
struct Link {
    std::string object;
    /// Empty for a part of a virtual dataset that nothing fills.
    fs::path file;
    /// The least that the file must hold.
    std::uintmax_t bytes = 0;
};

class LinkFinder {
public:
    explicit LinkFinder(const fs::path& path) : folder_(path.parent_path()) {
        if (!hasSignature(path)) {
            return;
        }
        const auto held = lock();
        const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
        H5Lvisit(
            file.id(), H5_INDEX_NAME, H5_ITER_NATIVE,
            [](hid_t root, const char* name, const H5L_info_t* info, void* finder) {
                static_cast<LinkFinder*>(finder)->visit(root, std::string("/") + name, *info);
                return 0;
            },
            this);
    }

    std::vector<Link> links;

private:
    /// The first of the places where HDF5 looks that has the file.
    [[nodiscard]] fs::path located(const fs::path& file) const {
        const fs::path name = file.is_absolute() ? file.filename() : file;
        for (const fs::path& place : {folder_ / file, folder_ / name, name}) {
            if (std::error_code ignored; fs::exists(place, ignored)) {
                return place;
            }
        }
        return file;
    }

    void visit(hid_t root, const std::string& name, const H5L_info_t& info) {
        if (info.type == H5L_TYPE_EXTERNAL) {
            std::string value(info.u.val_size, '\0');
            const char* file = nullptr;
            if (H5Lget_val(root, name.c_str(), value.data(), value.size(), H5P_DEFAULT) >= 0 &&
                H5Lunpack_elink_val(value.data(), value.size(), nullptr, &file, nullptr) >= 0) {
                links.push_back({name, located(file)});
            }
        } else if (info.type == H5L_TYPE_HARD) {
            if (const Handle dataset(H5Dopen2(root, name.c_str(), H5P_DEFAULT));
                dataset.id() >= 0) {
                visitDataset(dataset.id(), name);
            }
        }
    }

    void visitDataset(hid_t dataset, const std::string& name) {
        const Handle creation(H5Dget_create_plist(dataset));
        hssize_t values = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)).id());
        std::array<char, 4096> file{};
        hsize_t bytes = values * H5Tget_size(Handle(H5Dget_type(dataset)).id());
        for (int index = 0; index < H5Pget_external_count(creation.id()); ++index) {
            off_t offset = 0;
            hsize_t room = 0;
            H5Pget_external(creation.id(), index, file.size() - 1, file.data(), &offset, &room);
            room = std::min(room, bytes);
            bytes -= room;
            // HDF5 looks for these in the working folder alone.
            links.push_back({name, file.data(), offset + room});
        }
        if (H5Pget_layout(creation.id()) != H5D_VIRTUAL) {
            return;
        }
        std::size_t sources = 0;
        H5Pget_virtual_count(creation.id(), &sources);
        for (std::size_t index = 0; index < sources; ++index) {
            H5Pget_virtual_filename(creation.id(), index, file.data(), file.size() - 1);
            if (std::string_view(file.data()) != ".") { // which is the file itself
                links.push_back({name, located(file.data())});
            }
            const hssize_t filled =
                H5Sget_select_npoints(Handle(H5Pget_virtual_vspace(creation.id(), index)).id());
            values = filled < 0 ? 0 : values - filled; // one without an end has no count
        }
        if (values > 0) {
            links.push_back({name, {}});
        }
    }

    fs::path folder_;
};

} // namespace

std::vector<fs::path> linkedFiles(const fs::path& path) {
    std::vector<fs::path> files;
    for (const Link& link : LinkFinder(path).links) {
        if (!link.file.empty()) {
            files.push_back(link.file);
        }
    }
    return files;
}

void requireWholeLinks(const fs::path& path, std::string_view name) {
    for (const auto& [object, file, bytes] : LinkFinder(path).links) {
        if (object != name) {
            continue;
        }
        std::error_code missing;
        std::string problem;
        if (file.empty()) {
            problem = "is virtual, and its sources do not fill it; map every value";
        } else if (const std::uintmax_t size = fs::file_size(file, missing); missing) {
            problem = fmt::format("draws on {}, which is missing; put that file {}", file.string(),
                                  bytes > 0 ? "in the working folder" : "beside this one");
        } else if (size < bytes) {
            problem = fmt::format("draws on {}, which is cut off; copy it again", file.string());
        } else {
            continue;
        }
        throw InputError(fmt::format("{}: {} {}", path.string(), object, problem));
    }
}

} // namespace cw::hdf5
