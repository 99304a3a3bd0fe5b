#pragma once

#include "core/io/hdf5_writer.hpp"
#include "core/transponder/files/tables.hpp"

namespace cw::transponder {

/// A group of a dataset with a growing list for each column.
class StoredTable {
public:
    StoredTable(hdf5::Writer& out, const std::string& group, std::span<const TableColumn> columns);

    void add(const TableRow& row);
    void flush();

private:
    AtomicFile* output_;
    std::span<const TableColumn> columns_;
    std::vector<hdf5::Dataset> lists_;
    std::vector<TableRow> waiting_;
};

/// Numbers of a run's report become the attributes of a group.
void storeFigures(hdf5::Writer& out, std::span<const Figure> figures);

/// Nothing unless it is one of this kind's.
std::optional<Description> describeDataset(const std::filesystem::path& path);

} // namespace cw::transponder
