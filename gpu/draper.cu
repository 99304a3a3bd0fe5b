#include "gpu/row_lanes.cuh"
#include "gpu/sar_kernels.cuh"

namespace cw::gpu {
namespace {

constexpr int threads = 128;
constexpr int pixelsPerThread = sar::facetPixels / threads;
constexpr int blocksPerProcessor = 4;
/// Pieces in shared memory, for as many looks at a time as fit.
constexpr int stagedPieces = 640;
constexpr int stagedSights = 80;
constexpr int fewestLooksInSlice = 64;

struct Arguments {
    DeviceRows rows;
    const sar::Beam* beams;
    sar::Relief relief;
    sar::RegionShape shape;
    int firstFacet;
    int looksPerSlice;
    float binsPerAngle;
    float2* image;
    /// [facet][slice][pixel], where the looks come in several slices.
    float2* parts;
};

/// Eight neighbouring lanes, which shared memory serves together, hold 4 x 2 pixels.
__device__ int ownColumn() {
    return static_cast<int>(threadIdx.x / warpLanes * 8 + threadIdx.x / 8 % 2 * 4 +
                            threadIdx.x % 4);
}
__device__ int ownRow(int pixel) {
    return static_cast<int>(pixel * 4 + threadIdx.x / 16 % 2 * 2 + threadIdx.x / 4 % 2);
}

__device__ int regionOf(const Arguments& args) {
    return (args.firstFacet + static_cast<int>(blockIdx.x)) / args.shape.facets();
}

__device__ Facet facetOf(const Arguments& args) {
    return {args.relief,
            args.shape,
            args.rows.regions[regionOf(args)],
            (args.firstFacet + static_cast<int>(blockIdx.x)) % args.shape.facets(),
            args.rows.looks,
            args.beams,
            args.rows.lookCount};
}

__device__ void addToImage(const Arguments& args, const Facet& facet, int pixel, Value value) {
    if (ownColumn() < facet.columns && ownRow(pixel) < facet.rows) {
        float2& sum = args.image[(facet.bottom + ownRow(pixel)) * args.relief.grid.x.count +
                                 facet.left + ownColumn()];
        sum = {sum.x + value.re, sum.y + value.im};
    }
}

struct Stage {
    std::array<Sight, stagedSights> sights;
    /// [pair of terms][look and bin]
    std::array<std::array<float4, stagedPieces>, sar::rowTerms / 2> pieces;
    /// Each thread's turns of the reference, which registers have no room for.
    std::array<std::array<float, threads>, pixelsPerThread> turns;
    int widest;
    int firstLit;
    int endLit;
};

class ThreadPixels {
public:
    __device__ void place(const Arguments& args, const Facet& facet, Stage& stage) {
#pragma unroll
        for (int i = 0; i < pixelsPerThread; ++i) {
            const Vec3 offset = facet.offset(args.relief.grid, ownColumn(), ownRow(i));
            pixels_[i] = pixelAt(facet, offset, args.rows.layout);
            stage.turns[i][threadIdx.x] = facet.turnsAt(offset, args.rows.layout);
        }
    }

    template <Reach How, bool Weighted>
    __device__ void add(const Sight& sight, const Stage& stage, int firstPiece,
                        float binsPerAngle) {
#pragma unroll
        for (int i = 0; i < pixelsPerThread; ++i) {
            const float angle = angleAt<How>(sight, pixels_[i]);
            const float place = placeAt(sight, pixels_[i], angle, binsPerAngle);
            const float biased = place + roundingBias;
            const int piece = __float_as_int(biased) + (firstPiece - __float_as_int(roundingBias));
            const std::array<float4, 3> terms{stage.pieces[0][piece], stage.pieces[1][piece],
                                              stage.pieces[2][piece]};
            const Value value = evaluatePiece(
                [&](int term) {
                    const float4& two = terms[term / 2];
                    return term % 2 == 0 ? Value{two.x, two.y} : Value{two.z, two.w};
                },
                place - (biased - roundingBias));
            addTurned(sums[i], Weighted ? scaled(value, weightAt(sight, pixels_[i])) : value,
                      angle);
        }
    }

    std::array<Value, pixelsPerThread> sums{};

private:
    std::array<Pixel<float>, pixelsPerThread> pixels_;
};

/// Kept apart, so that its doubles take no registers from the usual path.
__device__ __noinline__ Value sampleSlowly(const Arguments& args, const Facet& facet, int look,
                                           int pixel, float turns) {
    const int region = regionOf(args);
    return sampleLook(
        args.rows.look(region, look), args.beams == nullptr ? nullptr : args.beams + look,
        args.rows.layout, args.rows.row(region, look),
        facet.extent.center + facet.offset(args.relief.grid, ownColumn(), ownRow(pixel)), -turns);
}

__device__ __noinline__ void planSights(const Arguments& args, const Facet& facet, int first,
                                        int count, Stage& stage) {
    const int thread = static_cast<int>(threadIdx.x);
    __syncthreads();
    if (thread == 0) {
        stage.widest = 1;
        stage.firstLit = count;
        stage.endLit = 0;
    }
    __syncthreads();
    if (thread < count) {
        const int look = first + thread;
        const Sight sight = sightOf(facet, args.rows.look(regionOf(args), look),
                                    args.beams == nullptr ? nullptr : args.beams + look,
                                    args.rows.layout, stagedPieces);
        stage.sights[thread] = sight;
        if (sight.reach != Reach::unlit) {
            atomicMax(&stage.widest, sight.width);
            atomicMin(&stage.firstLit, thread);
            atomicMax(&stage.endLit, thread + 1);
        }
    }
    __syncthreads();
}

__device__ void stagePieces(const Arguments& args, const float* rows, int first, int count,
                            int width, Stage& stage) {
    const sar::RowLayout& layout = args.rows.layout;
    const float inverse = 1.0F / static_cast<float>(width);
    __syncthreads();
    for (int i = static_cast<int>(threadIdx.x); i < count * width; i += threads) {
        const int look = static_cast<int>((static_cast<float>(i) + 0.5F) * inverse);
        const Sight& sight = stage.sights[first + look];
        if (const int bin = i - look * width; bin < sight.width) {
            const Piece<float> piece = pieceAt<float>(
                layout, rows + (first + look) * layout.floats() + layout.wrapped(sight.first + bin),
                ReadOnly());
#pragma unroll
            for (int term = 0; term < sar::rowTerms; term += 2) {
                stage.pieces[term / 2][i] = {piece[term].re, piece[term].im, piece[term + 1].re,
                                             piece[term + 1].im};
            }
        }
    }
    __syncthreads();
}

/// Adds the looks whose sights are staged, which count from `firstLook`.
template <bool Weighted>
__device__ void addSights(const Arguments& args, const Facet& facet, int firstLook, Stage& stage,
                          ThreadPixels& own) {
    const int width = stage.widest;
    const int perStage = stagedPieces / width;
    const int end = stage.endLit;
    const float* rows = args.rows.row(regionOf(args), firstLook);
    for (int first = stage.firstLit; first < end; first += perStage) {
        const int count = min(perStage, end - first);
        stagePieces(args, rows, first, count, width, stage);
        for (int look = 0; look < count; ++look) {
            const Sight& sight = stage.sights[first + look];
            if (sight.reach == Reach::far) {
                own.add<Reach::far, Weighted>(sight, stage, look * width, args.binsPerAngle);
            } else if (sight.reach == Reach::farPair) {
                own.add<Reach::farPair, Weighted>(sight, stage, look * width, args.binsPerAngle);
            } else if (sight.reach == Reach::near) {
                own.add<Reach::near, Weighted>(sight, stage, look * width, args.binsPerAngle);
            } else if (sight.reach == Reach::beyond) {
#pragma unroll
                for (int i = 0; i < pixelsPerThread; ++i) {
                    const Value value = sampleSlowly(args, facet, firstLook + first + look, i,
                                                     stage.turns[i][threadIdx.x]);
                    own.sums[i] = {own.sums[i].re + value.re, own.sums[i].im + value.im};
                }
            }
        }
    }
}

template <bool Weighted>
__global__ void __launch_bounds__(threads, blocksPerProcessor)
    drapeFacets(const __grid_constant__ Arguments args) {
    __shared__ Stage stage;
    __shared__ alignas(Facet) char facetStorage[sizeof(Facet)];
    if (threadIdx.x == 0) {
        new (facetStorage) Facet(facetOf(args));
    }
    __syncthreads();
    const auto& facet = *reinterpret_cast<const Facet*>(facetStorage);
    if (facet.isEmpty()) {
        return;
    }
    ThreadPixels own;
    own.place(args, facet, stage);
    const int begin = static_cast<int>(blockIdx.y) * args.looksPerSlice;
    const int end = min(begin + args.looksPerSlice, args.rows.lookCount);
    for (int first = begin; first < end; first += stagedSights) {
        planSights(args, facet, first, min(stagedSights, end - first), stage);
        addSights<Weighted>(args, facet, first, stage, own);
    }
#pragma unroll
    for (int i = 0; i < pixelsPerThread; ++i) {
        const Value value = times(own.sums[i], unitPhasor(stage.turns[i][threadIdx.x]));
        if (gridDim.y == 1) {
            addToImage(args, facet, i, value);
        } else {
            args.parts[(blockIdx.x * gridDim.y + blockIdx.y) * sar::facetPixels + i * threads +
                       threadIdx.x] = pack(value);
        }
    }
}

__global__ void __launch_bounds__(threads)
    addSlices(const __grid_constant__ Arguments args, int slices) {
    const Facet facet = facetOf(args);
    const int pixel = static_cast<int>(blockIdx.y);
    Value sum{};
    for (int slice = 0; slice < slices && !facet.isEmpty(); ++slice) {
        const Value part = load(args.parts + (blockIdx.x * slices + slice) * sar::facetPixels +
                                pixel * threads + threadIdx.x);
        sum = {sum.re + part.re, sum.im + part.im};
    }
    addToImage(args, facet, pixel, sum);
}

__global__ void probeLooks(const __grid_constant__ DeviceRows rows, const sar::Beam* beams,
                           const Vec3* points, std::size_t count, float2* values) {
    const int look = static_cast<int>(blockIdx.x);
    for (std::size_t point = threadIdx.x; point < count; point += threads) {
        values[look * count + point] =
            pack(sampleLook(rows.looks[look], beams == nullptr ? nullptr : beams + look,
                            rows.layout, rows.row(0, look), points[point]));
    }
}

} // namespace

void drape(const sar::Draping& job, Complex* image, Device& device) {
    const UploadedRows rows(job.rows, device);
    const auto beams = device.upload(job.beams);
    // A few facets do not fill the card, so slices of the looks are summed apart.
    const int looks = rows.view().lookCount;
    const int wanted = 2 * blocksPerProcessor * device.properties().multiProcessorCount;
    const int perSlice =
        std::max(divideUp(looks, std::max(wanted / job.facetCount, 1)), fewestLooksInSlice);
    const int slices = divideUp(looks, perSlice);
    const auto parts = device.allocate<float2>(
        slices > 1 ? std::size_t{sar::facetPixels} * slices * job.facetCount : 0);
    const Arguments args{rows.view(),
                         job.beams.empty() ? nullptr : beams.data(),
                         job.relief,
                         job.shape,
                         job.firstFacet,
                         perSlice,
                         binsPerAngleOf(job.rows.layout),
                         asFloat2(image),
                         parts.data()};
    device.launch("draping rows", job.beams.empty() ? drapeFacets<false> : drapeFacets<true>,
                  dim3(job.facetCount, slices), threads, 0, args);
    if (slices > 1) {
        device.launch("adding slices", addSlices, dim3(job.facetCount, pixelsPerThread), threads, 0,
                      args, slices);
    }
}

void probe(const sar::RowSet& rows, std::span<const sar::Beam> beams, std::span<const Vec3> points,
           std::span<Complex> values, Device& device) {
    const UploadedRows uploaded(rows, device);
    const auto uploadedBeams = device.upload(beams);
    const auto uploadedPoints = device.upload(points);
    const auto found = device.allocate<float2>(values.size());
    device.launch("probing rows", probeLooks, uploaded.view().lookCount, threads, 0,
                  uploaded.view(), beams.empty() ? nullptr : uploadedBeams.data(),
                  uploadedPoints.data(), points.size(), found.data());
    device.copy(values.data(), found.data(), values.size_bytes());
}

} // namespace cw::gpu
