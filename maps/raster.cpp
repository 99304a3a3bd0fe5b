#include "core/base/error.hpp"
#include "maps/gdal.hpp"

#include <fmt/format.h>
#include <gdal_priv.h>

#include <utility>

namespace cw::maps::gdal {
namespace {

namespace fs = std::filesystem;

/// GDAL's: from the outer corner of a file's first pixel, and along its columns and rows.
using GeoTransform = std::array<double, 6>;

GDALRasterBand& bandOf(GDALDataset& dataset, std::size_t band) {
    if (std::cmp_greater_equal(band, dataset.GetRasterCount())) {
        throw std::logic_error("the raster has no such band");
    }
    return *dataset.GetRasterBand(static_cast<int>(band) + 1);
}

/// `flipped` means that the file's rows run from the top, and so against those of `values`.
template <class T>
bool transfer(GDALRasterBand& band, GDALRWFlag way, const PixelRect& rect, bool flipped,
              std::span<T> values, GDALDataType type) {
    if (values.size() < rect.width * rect.height) {
        throw std::logic_error("the rectangle is larger than its buffer");
    }
    const auto width = static_cast<int>(rect.width);
    const auto height = static_cast<int>(rect.height);
    const auto y = static_cast<int>(rect.y);
    const auto row = width * GSpacing{sizeof(T)};
    T* first = values.data() + (flipped && height > 0 ? (rect.height - 1) * rect.width : 0);
    return band.RasterIO(way, static_cast<int>(rect.x), flipped ? band.GetYSize() - y - height : y,
                         width, height, const_cast<std::remove_const_t<T>*>(first), width, height,
                         type, 0, flipped ? -row : row, nullptr) == CE_None;
}

class GdalReader final : public Reader {
public:
    GdalReader(fs::path file, GDALDatasetUniquePtr dataset)
        : file_(std::move(file)), dataset_(std::move(dataset)) {
        layout_.width = static_cast<std::size_t>(dataset_->GetRasterXSize());
        layout_.height = static_cast<std::size_t>(dataset_->GetRasterYSize());
        layout_.isComplex = GDALDataTypeIsComplex(bandOf(*dataset_, 0).GetRasterDataType()) != 0;
        layout_.bands.clear();
        for (GDALRasterBand* band : dataset_->GetBands()) {
            layout_.bands.push_back({band->GetDescription(), band->GetUnitType()});
        }
        const CPLStringList items(static_cast<CSLConstList>(dataset_->GetMetadata()));
        for (int i = 0; i < items.size(); ++i) {
            const std::string item = items[i];
            layout_.metadata[item.substr(0, item.find('='))] = item.substr(item.find('=') + 1);
        }
        readPlacement();
        requireWhole();
    }

    [[nodiscard]] const Layout& layout() const override { return layout_; }

    void read(std::size_t index, const PixelRect& rect, std::span<double> values) override {
        GDALRasterBand& band = bandOf(*dataset_, index);
        require(transfer(band, GF_Read, rect, flipped_, values, GDT_Float64));
        int hasNoData = 0;
        const double declared = band.GetNoDataValue(&hasNoData);
        const double noData =
            GDALAdjustValueToDataType(band.GetRasterDataType(), declared, nullptr, nullptr);
        const double scale = band.GetScale();
        const double offset = band.GetOffset();
        for (double& value : values) {
            value = hasNoData != 0 && value == noData ? std::nan("") : value * scale + offset;
        }
    }

    void read(std::size_t band, const PixelRect& rect, std::span<Complex> values) override {
        require(transfer(bandOf(*dataset_, band), GF_Read, rect, flipped_, values, GDT_CFloat32));
    }

private:
    /// GDAL opens a file by its header, and reads what is missing from some formats as zeros.
    void requireWhole() {
        if (GDALDataset::RawBinaryLayout raw;
            std::string_view(dataset_->GetDriverName()) == "ENVI" &&
            dataset_->GetRawBinaryLayout(raw)) {
            const double needed = static_cast<double>(raw.nImageOffset) +
                                  static_cast<double>(layout_.width * layout_.height) *
                                      dataset_->GetRasterCount() *
                                      GDALGetDataTypeSizeBytes(raw.eDataType);
            if (const auto bytes = fs::file_size(file_); static_cast<double>(bytes) < needed) {
                throw InputError(fmt::format("{}: has {} bytes of the {:.0f} that its header "
                                             "lists, so it was cut off; fetch it again",
                                             file_.string(), bytes, needed));
            }
        }
        std::array<Complex, 1> corner;
        read(0, {0, flipped_ ? layout_.height - 1 : 0, 1, 1}, corner);
        read(layout_.bands.size() - 1, {layout_.width - 1, flipped_ ? 0 : layout_.height - 1, 1, 1},
             corner);
    }

    void readPlacement() {
        GeoTransform t{};
        layout_.isPlaced = dataset_->GetGeoTransform(t.data()) == CE_None &&
                           std::isnormal(t[1] * t[5] - t[2] * t[4]) && std::isfinite(t[0] + t[3]);
        if (!layout_.isPlaced) {
            return;
        }
        flipped_ = t[1] * t[5] - t[2] * t[4] < 0;
        const double row = flipped_ ? static_cast<double>(layout_.height) - 0.5 : 0.5;
        const double up = flipped_ ? -1 : 1;
        const OGRSpatialReference* crs = dataset_->GetSpatialRef();
        layout_.placement = {crs != nullptr && crs->IsLocal() == 0 ? wktOf(*crs) : "",
                             {t[0] + 0.5 * t[1] + row * t[2], t[3] + 0.5 * t[4] + row * t[5]},
                             {t[1], t[4]},
                             {up * t[2], up * t[5]}};
    }

    void require(bool done) const {
        if (!done) {
            throw InputError(fmt::format("{}: is damaged or cut off ({}); fetch it again",
                                         file_.string(), CPLGetLastErrorMsg()));
        }
    }

    fs::path file_;
    GDALDatasetUniquePtr dataset_;
    Layout layout_;
    bool flipped_ = true;
};

class GeoTiffWriter final : public Writer {
public:
    GeoTiffWriter(const fs::path& file, const Layout& layout) {
        const Placement& placement = layout.placement;
        const OGRSpatialReference crs =
            placement.crs.empty() ? OGRSpatialReference() : parseCrs(placement.crs);
        const std::array<const char*, 3> options{"BIGTIFF=IF_SAFER", "INTERLEAVE=BAND"};
        dataset_.reset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
            file.c_str(), static_cast<int>(layout.width), static_cast<int>(layout.height),
            static_cast<int>(layout.bands.size()), layout.isComplex ? GDT_CFloat32 : GDT_Float32,
            const_cast<char**>(options.data())));
        require(dataset_ != nullptr);
        if (layout.isPlaced) {
            const Point corner = placement.at(-0.5, static_cast<double>(layout.height) - 0.5);
            // Subtracting from 0 leaves no minus zero in the file.
            GeoTransform t{corner.x, placement.perColumn.x, 0 - placement.perRow.x,
                           corner.y, placement.perColumn.y, 0 - placement.perRow.y};
            require(dataset_->SetGeoTransform(t.data()) == CE_None);
            require(crs.IsEmpty() || dataset_->SetSpatialRef(&crs) == CE_None);
        }
        for (const auto& [key, value] : layout.metadata) {
            // GDAL keeps them in XML, and says that it is UTF-8.
            const std::unique_ptr<char, decltype(&VSIFree)> plain(
                CPLForceToASCII(value.c_str(), -1, '?'), VSIFree);
            dataset_->SetMetadataItem(key.c_str(), CPLIsUTF8(value.c_str(), -1) != 0 ? value.c_str()
                                                                                     : plain.get());
        }
        for (std::size_t index = 0; index < layout.bands.size(); ++index) {
            GDALRasterBand& band = bandOf(*dataset_, index);
            band.SetDescription(layout.bands[index].name.c_str());
            band.SetUnitType(layout.bands[index].unit.c_str());
            if (!layout.isComplex) {
                band.SetNoDataValue(std::nan(""));
            }
        }
    }

    void write(std::size_t band, const PixelRect& rect, std::span<const float> values) override {
        require(transfer(bandOf(*dataset_, band), GF_Write, rect, true, values, GDT_Float32));
    }

    void write(std::size_t band, const PixelRect& rect, std::span<const Complex> values) override {
        require(transfer(bandOf(*dataset_, band), GF_Write, rect, true, values, GDT_CFloat32));
    }

    void commit() override {
        CPLErrorReset();
        dataset_.reset();
        require(CPLGetLastErrorType() < CE_Failure);
    }

private:
    static void require(bool done) {
        if (!done) {
            throw std::runtime_error(CPLGetLastErrorMsg());
        }
    }

    GDALDatasetUniquePtr dataset_;
};

} // namespace

std::unique_ptr<Reader> openRaster(const fs::path& file) {
    GDALDatasetUniquePtr dataset(GDALDataset::Open(fs::absolute(file).c_str(), GDAL_OF_RASTER));
    if (!dataset || dataset->GetRasterCount() == 0) {
        throw InputError(fmt::format(
            "{}: is not a whole GeoTIFF, SRTM, DTED, USGS, ENVI or Esri raster; convert it with "
            "gdal_translate -of GTiff",
            file.string()));
    }
    if (constexpr int most = 1 << 24;
        dataset->GetRasterXSize() > most || dataset->GetRasterYSize() > most) {
        throw InputError(fmt::format("{}: has {} x {} pixels, past the limit of {} a side; its "
                                     "header may be damaged, so fetch it again",
                                     file.string(), dataset->GetRasterXSize(),
                                     dataset->GetRasterYSize(), most));
    }
    return std::make_unique<GdalReader>(file, std::move(dataset));
}

std::unique_ptr<Writer> createGeoTiff(const fs::path& file, const Layout& layout) {
    return std::make_unique<GeoTiffWriter>(fs::absolute(file), layout);
}

} // namespace cw::maps::gdal
