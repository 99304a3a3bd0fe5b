#include "gpu/device_raster.cuh"

#include <cuda_gl_interop.h>

#include <bit>
#include <optional>

namespace cw::gpu {
namespace {

constexpr int threads = 256;

__global__ void addScaled(const float2* images, std::size_t count, std::size_t pixels, float scale,
                          float2* sum) {
    const std::size_t i = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
    if (i < pixels) {
        float2 total = sum[i];
        for (std::size_t image = 0; image < count; ++image) {
            const float2 value = images[image * pixels + i];
            total = {fmaf(value.x, scale, total.x), fmaf(value.y, scale, total.y)};
        }
        sum[i] = total;
    }
}

struct Findings {
    /// The largest amplitude's bits, which order as it does, above the complement of its index.
    unsigned long long best;
    int hasNonFinite;
};

__global__ void surveyValues(const float2* values, std::size_t pixels, Findings* findings) {
    unsigned long long best = 0;
    for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < pixels; i += gridDim.x * threads) {
        const float2 value = values[i];
        if (isfinite(value.x) && isfinite(value.y)) {
            const unsigned long long bits = __float_as_uint(hypotf(value.x, value.y));
            best = max(best, bits << 32U | ~static_cast<unsigned>(i));
        } else {
            findings->hasNonFinite = 1;
        }
    }
    // Few threads beat the peak so far.
    if (best > __ldcg(&findings->best)) {
        atomicMax(&findings->best, best);
    }
}

/// A small raster keeps a copy on the host, made on the worker's thread. Histograms and readouts
/// take many small reads, each of which would make the window wait for a busy device.
constexpr std::size_t mostMirroredPixels = std::size_t{1} << 19;

class DeviceRaster final : public Raster {
public:
    DeviceRaster(RasterInfo info, std::shared_ptr<Device> device, Buffer<Complex> values,
                 const Findings& findings)
        : Raster(std::move(info)), device_(std::move(device)), values_(std::move(values)),
          findings_(findings) {
        if (values_.size() <= mostMirroredPixels) {
            std::vector<Complex> copy(values_.size());
            device_->copy(copy.data(), values_.data(), copy.size() * sizeof(Complex));
            mirror_.emplace(this->info(), std::move(copy));
        }
    }

    [[nodiscard]] float peak() const override {
        return std::bit_cast<float>(static_cast<unsigned>(findings_.best >> 32U));
    }

    [[nodiscard]] Survey survey() const override {
        const std::size_t index = peak() > 0 ? ~static_cast<unsigned>(findings_.best) : 0;
        Complex value;
        read({index % width(), index / width(), 1, 1}, {&value, 1});
        return {index % width(), index / width(), powerOf(value), findings_.hasNonFinite == 0};
    }

    void read(const PixelRect& rect, std::span<Complex> out) const override {
        if (mirror_) {
            mirror_->read(rect, out);
            return;
        }
        const std::size_t rowBytes = rect.width * sizeof(Complex);
        check(cudaMemcpy2DAsync(out.data(), rowBytes, values_.data() + rect.y * width() + rect.x,
                                pitch(), rowBytes, rect.height, cudaMemcpyDeviceToHost,
                                device_->displayStream()),
              "reading an image");
        check(cudaStreamSynchronize(device_->displayStream()), "reading an image");
    }

    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned texture) const override;

    void copyTo(cudaGraphicsResource_t texture) const {
        const cudaStream_t stream = device_->displayStream();
        check(cudaGraphicsMapResources(1, &texture, stream), "mapping the texture");
        cudaArray_t array = nullptr;
        cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, texture, 0, 0);
        if (status == cudaSuccess) {
            status = cudaMemcpy2DToArrayAsync(array, 0, 0, values_.data(), pitch(), pitch(),
                                              height(), cudaMemcpyDeviceToDevice, stream);
        }
        check(cudaGraphicsUnmapResources(1, &texture, stream), "unmapping the texture");
        check(status, "filling the texture");
        // The values go back to the pool as soon as the caller lets go of this raster.
        check(cudaStreamSynchronize(stream), "filling the texture");
    }

private:
    [[nodiscard]] std::size_t pitch() const { return width() * sizeof(Complex); }

    std::shared_ptr<Device> device_;
    Buffer<Complex> values_;
    Findings findings_;
    std::optional<HostRaster> mirror_;
};

class GlLink final : public TextureLink {
public:
    explicit GlLink(unsigned texture) {
        // Asking first which device drives the screen can say "none" where this then works.
        check(cudaGraphicsGLRegisterImage(&resource_, texture, GL_TEXTURE_2D,
                                          cudaGraphicsRegisterFlagsWriteDiscard),
              "registering the texture");
    }
    GlLink(const GlLink&) = delete;
    ~GlLink() override { cudaGraphicsUnregisterResource(resource_); }

    bool copyFrom(const Raster& raster) override {
        const auto* onDevice = dynamic_cast<const DeviceRaster*>(&raster);
        if (onDevice != nullptr) {
            onDevice->copyTo(resource_);
        }
        return onDevice != nullptr;
    }

private:
    cudaGraphicsResource_t resource_ = nullptr;
};

std::unique_ptr<TextureLink> DeviceRaster::linkTexture(unsigned texture) const {
    return std::make_unique<GlLink>(texture);
}

} // namespace

void addImages(const Device& device, const Complex* images, std::size_t count, std::size_t pixels,
               Complex* sum) {
    device.launch("adding images", addScaled, blocksFor(pixels, threads), threads, 0,
                  asFloat2(images), count, pixels, 1.0F, asFloat2(sum));
}

std::shared_ptr<const Raster> raster(Device& device, RasterInfo info, Buffer<Complex> values) {
    const Buffer<Findings> found = device.allocate<Findings>(1);
    device.clear(found.data(), 1);
    const unsigned blocks =
        std::min(blocksFor(values.size(), threads), 8U * device.properties().multiProcessorCount);
    device.launch("surveying an image", surveyValues, blocks, threads, 0, asFloat2(values.data()),
                  values.size(), found.data());
    Findings findings{};
    device.copy(&findings, found.data(), sizeof findings);
    return std::make_shared<DeviceRaster>(std::move(info), device.shared_from_this(),
                                          std::move(values), findings);
}

std::shared_ptr<const Raster> snapshot(Device& device, RasterInfo info, const Complex* images,
                                       std::size_t count, float scale) {
    const std::size_t pixels = info.x.values.count * info.y.values.count;
    const Buffer<Complex> values = device.allocate<Complex>(pixels);
    device.clear(values.data(), pixels);
    device.launch("taking a snapshot", addScaled, blocksFor(pixels, threads), threads, 0,
                  asFloat2(images), count, pixels, scale, asFloat2(values.data()));
    return raster(device, std::move(info), values);
}

} // namespace cw::gpu
