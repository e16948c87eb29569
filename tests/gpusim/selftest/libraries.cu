/* Kernels whose code is NVIDIA's: CUB's block primitives and cuRAND's Philox. */
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <curand_philox4x32_x.h>

enum { THREADS = 160, ITEMS = 3 };

template <typename Value, cub::BlockReduceAlgorithm algorithm>
static __device__ void reduce(Value *sums, const int *values, int valid) {
    using Reduce = cub::BlockReduce<Value, THREADS, algorithm>;
    __shared__ typename Reduce::TempStorage storage;
    Value sum = Reduce(storage).Sum((Value)values[blockIdx.x * THREADS + threadIdx.x], valid);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

extern "C" __global__ void reduce_by_warps(int *sums, const int *values, int valid) {
    reduce<int, cub::BLOCK_REDUCE_WARP_REDUCTIONS>(sums, values, valid);
}

extern "C" __global__ void reduce_by_raking(double *sums, const int *values, int valid) {
    reduce<double, cub::BLOCK_REDUCE_RAKING>(sums, values, valid);
}

template <typename Value, cub::BlockScanAlgorithm algorithm> static __device__ void scan(int *sums, const int *values) {
    using Scan = cub::BlockScan<Value, THREADS, algorithm>;
    __shared__ typename Scan::TempStorage storage;
    Value items[ITEMS];
    for (int item = 0; item < ITEMS; item++) items[item] = (Value)values[threadIdx.x * ITEMS + item];
    Scan(storage).ExclusiveSum(items, items);
    for (int item = 0; item < ITEMS; item++) sums[threadIdx.x * ITEMS + item] = (int)items[item];
}

extern "C" __global__ void scan_by_raking(int *sums, const int *values) {
    scan<long long, cub::BLOCK_SCAN_RAKING>(sums, values);
}

extern "C" __global__ void scan_by_warps(int *sums, const int *values) {
    scan<float, cub::BLOCK_SCAN_WARP_SCANS>(sums, values);
}

extern "C" __global__ void sort(int *sorted, const int *values) {
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
    __shared__ Sort::TempStorage storage;
    int items[ITEMS];
    for (int item = 0; item < ITEMS; item++) items[item] = values[threadIdx.x * ITEMS + item];
    Sort(storage).Sort(items);
    for (int item = 0; item < ITEMS; item++) sorted[threadIdx.x * ITEMS + item] = items[item];
}

/* Each thread has four words of counter and two of key. */
extern "C" __global__ void philox(uint4 *draws, const unsigned *inputs) {
    const unsigned *own = inputs + 6 * threadIdx.x;
    draws[threadIdx.x] = curand_Philox4x32_10(uint4{own[0], own[1], own[2], own[3]}, uint2{own[4], own[5]});
}
