/* Ranks, over MPI. Its default error handler ends the whole job, so no call's result needs a test. */
#include <tabula/ranks.h>

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "mpi.h"

enum {
    MOST_RANKS = 64,
    MOST_MESSAGE_BYTES = 1 << 30, /* MPI counts in an int */
    REDUCED_AT_ONCE = 1 << 16,    /* floats, so that a piece stays in the cache through all its rounds */
    FAREWELL_SECONDS = 3,
    RELEASE_SECONDS = 8,
};

static TbMpi mpi;
static TbMpiHandle farewell; /* a communicator of its own, as a rank may leave while the others are in a collective */
static TbRank self = {.count = 1, .local_count = 1, .cpu_sharers = 1};

TbRank tb_rank(void) { return self; }

static int count_in(const char *variable) {
    int64_t count = 0;
    return tb_parse_count(tb_variable(variable, ""), &count) && count <= INT32_MAX ? (int)count : 0;
}

int tb_ranks_launched(void) {
    int count = count_in("OMPI_COMM_WORLD_SIZE");
    /* The shell of `srun -n 8 --pty bash` is one of 8 tasks, but what is typed into it runs once. */
    if (count || (getenv("SLURM_PTY_PORT") && isatty(STDIN_FILENO))) return count;
    /* Inside a job, MPICH's launcher starts its processes from one of Slurm's tasks on each node. */
    count = count_in("PMI_SIZE");
    return count ? count : count_in("SLURM_STEP_NUM_TASKS");
}

static TbStatus refuse_launcher(int launched, const char *launcher, const char *cure, TbError *error) {
    return TB_ERROR(error, TB_NO_RESOURCE,
                    "%s started this as one of %d tasks, but Tabula is built for Open MPI, which cannot join them: %s, "
                    "or give --ranks 1 for runs that are apart",
                    launcher, launched, cure);
}

/* Open MPI finds the others through PMIx. Without that it aborts in words of its own, or takes each task for a job. */
static TbStatus check_launcher(int launched, TbError *error) {
    if (getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK")) return TB_OK;
    if (getenv("MPI_LOCALNRANKS") || !getenv("SLURM_STEP_NUM_TASKS"))
        return refuse_launcher(launched, "another MPI's launcher, such as MPICH's,",
                               "use Open MPI's mpirun (mpirun.openmpi on Debian)", error);
    return refuse_launcher(launched, "srun without PMIx",
                           "use `srun --mpi=pmix`, or Open MPI's mpirun if `srun --mpi=list` has no pmix", error);
}

TbStatus tb_check_ranks(int count, int most, TbError *error) {
    if (count <= most && (count & (count - 1)) == 0) return TB_OK;
    tb_error_set(error, "%d ranks cannot divide this run's environments and minibatches evenly; use 1", count);
    for (int can = 2; can <= most; can *= 2)
        tb_error_set(error, "%s%s %d", error->message, can < most ? "," : " or", can);
    return TB_BAD_INPUT;
}

static void find_neighbours(void) {
    char host[256] = "";
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    gethostname(host, sizeof host - 1);
    sched_getaffinity(0, sizeof cpus, &cpus);
    struct {
        uint64_t host, cpus;
    } places[MOST_RANKS] = {0}, *own = &places[self.index];
    own->host = XXH3_64bits(host, strlen(host));
    own->cpus = XXH3_64bits(&cpus, sizeof cpus);
    tb_ranks_gather(places, sizeof *places * (size_t)self.count);
    self.local_count = self.cpu_sharers = 0;
    for (int i = 0; i < self.count; i++) {
        if (places[i].host != own->host) continue;
        self.local_index += i < self.index;
        self.local_count++;
        self.cpu_sharers += places[i].cpus == own->cpus;
    }
}

TbStatus tb_ranks_join(int most, TbError *error) {
    int launched = tb_ranks_launched(), provided = 0;
    if (launched <= 1) return TB_OK;
    TB_TRY(check_launcher(launched, error));
    if (tb_mpi_open(&mpi, error) != TB_OK)
        return TB_ERROR(error, TB_NO_RESOURCE, "%s; this is one of %d tasks, and --ranks 1 makes each a run of its own",
                        error->message, launched);
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", false); /* a rank may share its core with the one it waits for */
    mpi.Init_thread(NULL, NULL, TB_MPI_THREAD_FUNNELED, &provided);
    mpi.Comm_rank(mpi.everyone, &self.index);
    mpi.Comm_size(mpi.everyone, &self.count);
    mpi.Comm_dup(mpi.everyone, &farewell);
    if (self.count != launched)
        return refuse_launcher(launched, "a launcher with a PMIx of its own",
                               "use the mpirun that came with libmpi.so.40", error);
    TB_TRY(tb_check_ranks(self.count, most, error));
    find_neighbours();
    return TB_OK;
}

static bool all_leave_within(double seconds) {
    TbMpiHandle request = NULL;
    int done = 0;
    mpi.Ibarrier(farewell, &request);
    for (double deadline = tb_now() + seconds; mpi.Test(&request, &done, NULL), !done && tb_now() < deadline;)
        usleep(200);
    return done;
}

static struct {
    TbStatus status;
    TbError error;
    atomic_bool lifted;
} limit;

static void *enforce_limit(void *unused) {
    for (double deadline = tb_now() + RELEASE_SECONDS; tb_now() < deadline;) sleep(1);
    if (limit.lifted) return unused;
    fprintf(stderr, "tabula: rank %d: %s\n", self.index, limit.error.message);
    _exit((int)limit.status);
}

void tb_ranks_limit_leaving(TbStatus status, const TbError *error) {
    if (self.count == 1 || status == TB_OK || limit.status != TB_OK) return;
    limit.status = status;
    limit.error = *error;
    pthread_t thread;
    if (pthread_create(&thread, NULL, enforce_limit, NULL) == 0) pthread_detach(thread);
}

TbStatus tb_ranks_leave(TbStatus status, TbError *error) {
    limit.lifted = true;
    if (farewell && !all_leave_within(status == TB_OK ? INFINITY : FAREWELL_SECONDS)) {
        fprintf(stderr, "tabula: rank %d: %s\n", self.index, error->message);
        mpi.Abort(mpi.everyone, (int)status);
    }
    mpi.everyone = farewell;
    TbError own = status == TB_OK ? (TbError){0} : *error;
    status = tb_ranks_agree(status, error);
    if (status != TB_OK && tb_is_lead()) fprintf(stderr, "tabula: %s\n", error->message);
    /* The failure that was agreed on may only be a broken link to this rank. */
    if (status != TB_OK && !strstr(error->message, own.message))
        fprintf(stderr, "tabula: rank %d: %s\n", self.index, own.message);
    if (farewell) mpi.Finalize();
    return status;
}

void tb_ranks_largest(uint64_t *values, int count) {
    if (self.count > 1) mpi.Allreduce(TB_MPI_IN_PLACE, values, count, mpi.word, mpi.largest, mpi.everyone);
}

static void broadcast_from(int root, char *bytes, size_t size) {
    for (size_t piece = 0; self.count > 1 && size > 0; bytes += piece, size -= piece) {
        piece = size < MOST_MESSAGE_BYTES ? size : MOST_MESSAGE_BYTES;
        mpi.Bcast(bytes, (int)piece, mpi.byte, root, mpi.everyone);
    }
}

void tb_ranks_broadcast(void *bytes, size_t size) { broadcast_from(0, bytes, size); }

void tb_ranks_gather(void *bytes, size_t size) {
    size_t each = size / (size_t)self.count;
    if (self.count > 1 && size <= MOST_MESSAGE_BYTES)
        mpi.Allgather(TB_MPI_IN_PLACE, 0, mpi.byte, bytes, (int)each, mpi.byte, mpi.everyone);
    else
        for (int root = 0; root < self.count; root++) broadcast_from(root, (char *)bytes + each * (size_t)root, each);
}

TbStatus tb_ranks_agree(TbStatus status, TbError *error) {
    uint64_t first = status == TB_OK ? 0 : (uint64_t)(self.count - self.index) << 8 | status;
    tb_ranks_largest(&first, 1);
    if (!first) return TB_OK;
    int failed = self.count - (int)(first >> 8);
    if (failed > 0 && failed == self.index) tb_error_set(error, "rank %d: %s", failed, error->message);
    broadcast_from(failed, error->message, sizeof error->message);
    return (TbStatus)(first & 0xff);
}

bool tb_ranks_match(uint64_t value) {
    uint64_t bounds[] = {value, ~value};
    tb_ranks_largest(bounds, 2);
    return bounds[0] == ~bounds[1];
}

typedef struct {
    float *at;
    int count;
} Floats;

static void trade(int partner, Floats given, Floats taken) {
    mpi.Sendrecv(given.at, given.count * (int)sizeof(float), mpi.byte, partner, 0, taken.at,
                 taken.count * (int)sizeof(float), mpi.byte, partner, 0, mpi.everyone, NULL);
}

/* As kernels do it, which flush subnormal numbers. `a` comes from the lower ranks. */
static void join_floats(float *out, const float *a, const float *b, int count, TbExchangeKind how) {
    for (int i = 0; i < count && how == TB_EXCHANGE_LARGEST; i++) out[i] = a[i] > b[i] ? a[i] : b[i];
    for (int i = 0; i < count && how == TB_EXCHANGE_SUM; i++) {
        float sum = a[i] + b[i];
        out[i] = fabsf(sum) < FLT_MIN ? copysignf(0, sum) : sum;
    }
}

/* Partners `distance` apart each finish half of the floats, with the farther partners, and then trade the results. */
static void reduce(Floats floats, int distance, TbExchangeKind how) {
    static float received[REDUCED_AT_ONCE / 2];
    if (distance == self.count) return;
    bool upper = self.index & distance;
    Floats halves[] = {{floats.at, floats.count / 2}, {floats.at + floats.count / 2, floats.count - floats.count / 2}};
    Floats own = halves[upper], other = halves[!upper];
    trade(self.index ^ distance, other, (Floats){received, own.count});
    join_floats(own.at, upper ? received : own.at, upper ? own.at : received, own.count, how);
    reduce(own, 2 * distance, how);
    trade(self.index ^ distance, own, other);
}

void tb_ranks_reduce(float *values, size_t count, TbExchangeKind how) {
    for (size_t done = 0; done < count; done += REDUCED_AT_ONCE)
        reduce((Floats){values + done, count - done < REDUCED_AT_ONCE ? (int)(count - done) : REDUCED_AT_ONCE}, 1, how);
}
