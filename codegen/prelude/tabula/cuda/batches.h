/* Loops over tensors on a GPU. A thread reads a batch of cells, computes them all, and then writes them, so it waits
 * for memory once for each batch. A batch has `runs` of `run` neighbouring elements, and each run is one access. */
#ifndef TABULA_CUDA_BATCHES_H
#define TABULA_CUDA_BATCHES_H

#include <tabula/cuda/matmul.h>

enum { TB_JOB_THREADS = 256 };

/* Floats that move in one access, or in one for each four. */
template <int count> struct alignas(count < 4 ? 4 * count : 16) TbRun { float cells[count]; };

template <int count> struct TbCells {
    float cells[count];
    __device__ float &operator[](int i) { return cells[i]; }
    __device__ float operator[](int i) const { return cells[i]; }
};

/* Where a run begins: at the thread's own element, row and column, and a constant further on. Added last, that becomes
 * an instruction's immediate offset. */
struct TbSpot {
    int own, further, row, column, down, right;
    bool inside;
};

/* Rows of `columns` that lie `pitch` apart. A nudged float has half of tf32's last place added to its bits. A tensor
 * core drops the low 13, so it reads the number rounded to nearest, and a loop can still have it exactly. */
template <int columns_, int pitch_, bool nudged_ = false> struct TbMatrixLayout {
    static constexpr int columns = columns_, pitch = pitch_;
    static constexpr bool nudged = nudged_;

    template <int spot_columns, typename Float>
    static __device__ __forceinline__ Float *at(Float *buffer, TbSpot spot) {
        if (pitch == columns) return buffer + spot.own + spot.further;
        if (spot_columns == columns)
            return buffer + (spot.row * pitch + spot.column) + (spot.down * pitch + spot.right);
        const bool whole_rows = spot.further % columns == 0;
        const unsigned f = spot.own + (whole_rows ? 0 : spot.further);
        return buffer + (f + f / columns * (pitch - columns)) + (whole_rows ? spot.further / columns * pitch : 0);
    }

    /* The NaN that arithmetic gives has all but its sign set, and would carry over into zero. */
    static __device__ __forceinline__ float stored(float x) {
        return nudged ? __int_as_float(min(__float_as_int(x), 0x7fc00000) + 0x1000u) : x;
    }
    static __device__ __forceinline__ float exact(float x) {
        return nudged ? __uint_as_float(__float_as_uint(x) - 0x1000) : x;
    }
};
using TbPlain = TbMatrixLayout<1, 1>;

/* `spots(r)` gives each run's place. Its rows and columns mean something if Spots::columns is not 0. */
template <typename Spots, int run, int runs> struct TbBatch {
    static constexpr int size = run * runs;
    using Cells = TbCells<size>;
    Spots spots;

    __device__ __forceinline__ bool has(int i) const { return spots(i / run).inside; }

    /* A cell outside the tensor stands for its first element. */
    __device__ __forceinline__ int element(int i) const {
        return has(i) ? spots(i / run).own + spots(i / run).further + i % run : 0;
    }

    template <typename Layout = TbPlain> __device__ __forceinline__ Cells read(const float *buffer) const {
        Cells cells;
        TB_EACH(r, runs) {
            TbRun<run> some = {};
            if (spots(r).inside) some = *(const TbRun<run> *)Layout::template at<Spots::columns>(buffer, spots(r));
            TB_EACH(j, run) cells[r * run + j] = Layout::exact(some.cells[j]);
        }
        return cells;
    }

    template <typename Layout = TbPlain>
    __device__ __forceinline__ void write(float *buffer, const Cells &cells) const {
        TB_EACH(r, runs) {
            TbRun<run> some;
            TB_EACH(j, run) some.cells[j] = Layout::stored(cells[r * run + j]);
            if (spots(r).inside) *(TbRun<run> *)Layout::template at<Spots::columns>(buffer, spots(r)) = some;
        }
    }

    /* Puts the cells where tb_pack_slices would, and leaves the padding as it is. */
    template <int k, int n, bool transposed, int k_slice, int n_slice>
    __device__ __forceinline__ void pack(float *packed, const Cells &cells) const {
        constexpr int columns = transposed ? k : n, leap = TB_BF16 && transposed && run > 1 && k_slice % 2 == 0 ? 2 : 1;
        TB_UNROLLED
        for (int i = 0; i < size; i += leap) {
            const TbSpot spot = spots(i / run);
            const unsigned f = spot.own + spot.further;
            const unsigned row = Spots::columns == columns ? spot.row + spot.down : f / columns;
            const unsigned column = (Spots::columns == columns ? spot.column + spot.right : f % columns) + i % run;
            if (spot.inside)
                tb_pack_terms<k, n, k_slice, n_slice, leap>(packed, transposed ? column : row,
                                                            transposed ? row : column, &cells.cells[i]);
        }
    }
};

/* The block's threads take neighbouring runs from `start` on. If it is `whole`, no batch reaches past `end`. */
template <int run, bool whole> struct TbRunSpots {
    static constexpr int columns = 0;
    int start, end;

    __device__ __forceinline__ TbSpot operator()(int r) const {
        const int own = start + threadIdx.x * run, further = r * TB_JOB_THREADS * run;
        return {own, further, 0, 0, 0, 0, whole || own + further < end};
    }
};

#define TB_BATCHES(batch, run, runs, whole, ...)                                       \
    TB_ROLLED for (TbBatch<TbRunSpots<run, whole>, run, runs> batch = {{__VA_ARGS__}}; \
                   batch.spots.start < batch.spots.end; batch.spots.start += TB_JOB_THREADS * (run) * (runs))
#define TB_ONE_ELEMENT(f, warp) if (const int f = 0; threadIdx.x == (warp)*32 % TB_JOB_THREADS)
#define TB_CELLS_OF(batch) typename decltype(batch)::Cells
#define TB_EACH_CELL(batch, i, f) \
    TB_UNROLLED for (int i = 0; i < batch.size; i++) if (const int f = batch.element(i); true)

#endif
