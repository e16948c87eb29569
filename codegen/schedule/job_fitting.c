/* Keeps a GPU job's buffers on chip where they fit, and chooses by cost how the warps take each product. */
#include <math.h>

#include "schedule.h"

enum {
    RESERVED_BYTES = 128,                  /* that the prelude declares for a total and a ticket, */
    COMBINING_BYTES = 16 * TB_JOB_THREADS, /* and to combine quads */
    MOST_BLOCKS = 24,                      /* of 16 x 8 sums, in a warp's registers */
    MOST_FP32_BLOCKS = 16,
};

/* ---- Warps ---- */

typedef struct {
    TbProductWork work;
    int room;            /* bytes, for its staging */
    int multiprocessors; /* its part of the card, or 0 if one task takes every tile */
} Request;

typedef struct {
    Request request;
    TbWarps warps;
    double cycles; /* infinite if no warps suit */
} Choice;

static double cycles_of(const Request *request, TbWarps warps, const TbTarget *target) {
    TbTaskCost cost = tb_tile_cost(&request->work, warps, target);
    double tiles = tb_product_tiles(&request->work, warps), cycles = tiles * cost.alone;
    if (request->multiprocessors) {
        double rounds = ceil(tiles / request->multiprocessors),
               fraction = (double)request->multiprocessors / target->multiprocessors;
        cycles = fmax(rounds * cost.alone, tiles * cost.bytes / (fraction * target->cache_bandwidth) * target->clock);
    }
    return cycles;
}

static void try_warps(Choice *best, TbWarps warps, const TbTarget *target) {
    if (tb_staging_bytes(&best->request.work, warps) > (size_t)best->request.room) return;
    double cycles = cycles_of(&best->request, warps, target);
    if (cycles < best->cycles) *best = (Choice){best->request, warps, cycles};
}

/* Staging and chunks only add to the time, so this rules out most warps before their chunks are tried. */
static double least_cycles(Request request, TbWarps warps, const TbTarget *target) {
    request.work.staged[0] = request.work.staged[1] = false;
    warps.chunk = request.work.k;
    return cycles_of(&request, warps, target);
}

/* A warp's reads run ahead of its products only within a chunk, so that is as long as the code should be. */
static int unrolled_terms(const TbProductWork *work, TbWarps warps) {
    enum { INSTRUCTIONS = 640 };
    int steps = (int)tb_ceil_div(work->k, 8), each = warps.tall * warps.wide + 4 * warps.tall + 2 * warps.wide;
    return 8 * (int)tb_ceil_div(steps, tb_ceil_div(steps, INSTRUCTIONS / each));
}

static void try_chunks(Choice *best, TbWarps warps, const TbTarget *target) {
    const TbProductWork *work = &best->request.work;
    if (!work->staged[0] && !work->staged[1]) {
        warps.chunk = unrolled_terms(work, warps);
        try_warps(best, warps, target);
        return;
    }
    if (least_cycles(best->request, warps, target) >= best->cycles) return;
    for (warps.chunk = 16; warps.chunk <= (work->tf32 ? unrolled_terms(work, warps) + 15 : 64); warps.chunk *= 2)
        for (warps.stages = 2; warps.stages <= 4; warps.stages++) try_warps(best, warps, target);
}

static const Choice *choose_warps(TbFitter *fitter, Request request) {
    Choice *best = tb_dict_at(&fitter->choices, &request, sizeof request, sizeof(Choice));
    if (best->cycles > 0) return best;
    *best = (Choice){.request = request, .cycles = INFINITY};
    int most = request.work.tf32 ? MOST_BLOCKS : MOST_FP32_BLOCKS, m = request.work.m, n = request.work.n;
    for (int down = 1; down * TB_WARP <= TB_JOB_THREADS && down / 2 * 16 < m; down *= 2)
        for (int across = 1; down * across * TB_WARP <= TB_JOB_THREADS && across / 2 * 8 < n; across *= 2)
            for (int tall = 1; tall <= 6 && (tall - 1) * down * 16 < m; tall++)
                for (int wide = 1; wide <= 8 && tall * wide <= most && (wide - 1) * across * 8 < n; wide++)
                    try_chunks(best, (TbWarps){down, across, tall, wide, 0, 2}, fitter->target);
    return best;
}

static Request request_of(const TbFitter *fitter, const TbStep *step, size_t room, int multiprocessors) {
    Request request = {tb_product_work(step, fitter->target), (int)room, multiprocessors};
    if (!request.work.staged[0] && !request.work.staged[1]) request.room = 0;
    return request;
}

double tb_lone_cycles(TbFitter *fitter, const TbStep *step) {
    TbStep whole = *step;
    whole.piece = step->part_terms ? step->piece : step->size;
    if (step->kind != TB_STEP_MATMUL) return tb_step_cost(&whole, fitter->target).alone;
    return choose_warps(fitter, request_of(fitter, step, fitter->target->shared_bytes, 0))->cycles;
}

/* ---- Jobs ---- */

typedef struct {
    TbFitter *fitter;
    TbSection *job;
    TbBuffers own;     /* that no other task touches */
    size_t start, end; /* of the shared memory that it may have */
    int multiprocessors;
} Fitting;

/* Buffers of up to `most` bytes stay on chip, and the products take turns at one staging area after them. Gives its
 * end, or SIZE_MAX if the job does not fit. */
static size_t fit(Fitting fitting, size_t most) {
    TbBuffers kept = {0};
    TB_EACH(buffer, fitting.own) {
        tb_move_buffer(buffer, TB_IN_ARENA);
        if (tb_shared_bytes_of(buffer) <= most) TB_PUSH(kept, buffer);
    }
    TbBuffer *staging = tb_flat_buffer("staging", TB_F32, 0);
    size_t end = tb_place_job_buffers(fitting.job, kept, fitting.start);
    staging->offset = end;
    if (end > fitting.end) return SIZE_MAX;
    TB_EACH(step, fitting.job->steps) {
        if (step->kind != TB_STEP_MATMUL) continue;
        Request request = request_of(fitting.fitter, step, fitting.end - end, fitting.multiprocessors);
        const Choice *choice = choose_warps(fitting.fitter, request);
        if (isinf(choice->cycles)) return SIZE_MAX;
        size_t bytes = tb_staging_bytes(&request.work, choice->warps);
        step->warps = choice->warps;
        step->staging = bytes ? staging : NULL;
        step->size = tb_product_tiles(&request.work, choice->warps);
        step->piece = fitting.multiprocessors > 1 ? 1 : step->size;
        if (fitting.multiprocessors) fitting.job->tasks = step->size / step->piece;
        if (bytes > staging->bytes) staging->bytes = bytes;
    }
    return end + staging->bytes;
}

/* The largest buffers leave the chip until the rest fit. */
static size_t fit_job(Fitting fitting) {
    size_t end, most = SIZE_MAX;
    while ((end = fit(fitting, most)) == SIZE_MAX) {
        size_t largest = 0;
        TB_EACH(buffer, fitting.own)
            if (tb_shared_bytes_of(buffer) <= most && tb_shared_bytes_of(buffer) > largest)
                largest = tb_shared_bytes_of(buffer);
        if (!largest) tb_bug("a job does not fit in shared memory");
        most = largest - 1;
    }
    return end;
}

/* A product is in a job of many tasks, and alone there, until its tiles are known. */
static bool is_spread_product(const TbSection *job) {
    return job->tasks > 1 && job->steps.items[0]->kind == TB_STEP_MATMUL;
}

/* Products that run side by side share the card. Each has one multiprocessor, and of the rest a part by its size. */
static const int *share_multiprocessors(const TbKernelPlan *kernel, const TbTarget *target) {
    double flops = 0, spare = tb_own_multiprocessors(target);
    TB_EACH(job, kernel->sections) {
        flops += is_spread_product(job) ? tb_step_flops(job->steps.items[0]) : 0;
        spare -= job->tasks > 0;
    }
    int *shares = TB_NEW(int, kernel->sections.count);
    TB_EACH(job, kernel->sections)
        if (is_spread_product(job))
            shares[job_at] = 1 + (int)(fmax(spare, 0) * tb_step_flops(job->steps.items[0]) / flops);
    return shares;
}

static void find_owners(TbKernelPlans kernels) {
    int number = 0;
    TB_EACH(kernel, kernels)
        TB_EACH(job, kernel->sections) {
            TbBuffers buffers = tb_section_buffers(job);
            number++;
            TB_EACH(buffer, buffers)
                if (buffer->transient) buffer->owner = buffer->owner || job->tasks != 1 ? -1 : number;
        }
}

void tb_fit_kernels(TbFitter *fitter, TbKernelPlans kernels, size_t start) {
    find_owners(kernels);
    bool combines[2] = {0}; /* in the first kernel, and in the others, which may come to share a launch */
    TB_EACH(kernel, kernels)
        TB_EACH_STEP(step, kernel) combines[kernel_at > 0] |= step->kind == TB_STEP_COMBINE && step->size > 1;
    TB_EACH(kernel, kernels) {
        const int *multiprocessors = share_multiprocessors(kernel, fitter->target);
        size_t most = fitter->target->shared_bytes - RESERVED_BYTES - (combines[kernel_at > 0] ? COMBINING_BYTES : 0);
        size_t first = kernel->sections.items[0]->tasks ? 0 : start;
        kernel->tasks = 0;
        TB_EACH(job, kernel->sections) {
            Fitting fitting = {fitter, job, {0}, first, most, multiprocessors[job_at]};
            TbBuffers buffers = tb_section_buffers(job);
            TB_EACH(buffer, buffers)
                if (fitter->fuse && buffer->transient && buffer->owner > 0 && buffer->dtype == TB_F32)
                    TB_PUSH(fitting.own, buffer);
            size_t end = fit_job(fitting);
            if (end > kernel->shared_bytes) kernel->shared_bytes = end;
            kernel->tasks += job->tasks;
        }
    }
}
