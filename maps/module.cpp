#include "maps/module.hpp"

#include "maps/gdal.hpp"

#include <gdal.h>
#include <gdal_frmts.h>

void chirpwrightOpenMaps(const char* programVersion, cw::maps::Entries& entries) {
    if (std::string_view(programVersion) != CHIRPWRIGHT_VERSION) {
        throw std::runtime_error("the maps module is of another version; build it again");
    }
    CPLSetErrorHandler(CPLQuietErrorHandler);
    OSRSetPROJEnableNetwork(0);
    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    GDALSetCacheMax64(GIntBig{64} << 20);
    // Only formats that cannot name another file or an address, as VRT and PDS labels can. For the
    // same reason nothing asks for overviews or masks.
    GDALRegister_GTiff();
    GDALRegister_SRTMHGT();
    GDALRegister_DTED();
    GDALRegister_AAIGrid();
    GDALRegister_USGSDEM();
    GDALRegister_ENVI();
    GDALRegister_EHdr();
    namespace gdal = cw::maps::gdal;
    entries = {gdal::openRaster, gdal::createGeoTiff, gdal::openProjection};
}
