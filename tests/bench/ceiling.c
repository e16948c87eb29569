/* Prints, as JSON, this CPU's peak rate of fp32 multiply-adds from registers, on all the threads that are allowed. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>

#include <tabula/host.h>

/* CHAINS independent sums: at least the FMA's latency times its ports, and few enough to stay in registers. */
#if defined(__AVX512F__)
enum { BYTES = 64, CHAINS = 24 };
#elif defined(__AVX__)
enum { BYTES = 32, CHAINS = 12 };
#elif defined(__aarch64__)
enum { BYTES = 16, CHAINS = 24 };
#else
enum { BYTES = 16, CHAINS = 12 };
#endif
enum { LANES = BYTES / sizeof(float), ROUNDS = 1 << 24, TRIALS = 10, MOST_THREADS = 1024 };

typedef float Vector __attribute__((vector_size(BYTES)));
#define EACH_CHAIN _Pragma("GCC unroll 24") for (int chain = 0; chain < CHAINS; chain++)

/* Volatile, so that the compiler cannot fold the loops. */
static volatile float seed = 0.5F;

static void *multiply_and_add(void *out) {
    Vector scale = (Vector){0} + seed, shift = (Vector){0} + seed, sums[CHAINS], total = {0};
    EACH_CHAIN sums[chain] = scale + (float)chain;
    for (int i = 0; i < ROUNDS; i++) EACH_CHAIN sums[chain] = sums[chain] * scale + shift;
    EACH_CHAIN total += sums[chain];
    *(volatile Vector *)out = total;
    return NULL;
}

int main(void) {
    static pthread_t workers[MOST_THREADS];
    static Vector results[MOST_THREADS];
    int threads = (int)fmin(tb_host_cpus(), MOST_THREADS);
    double best = INFINITY; /* other load can only slow a trial down */
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = tb_now();
        for (int i = 0; i < threads; i++) {
            if (pthread_create(&workers[i], NULL, multiply_and_add, &results[i]) == 0) continue;
            fputs("cannot start a thread\n", stderr);
            return 3;
        }
        for (int i = 0; i < threads; i++) pthread_join(workers[i], NULL);
        best = fmin(best, tb_now() - start);
    }
    printf("{\"flops\": %.6g}\n", 2.0 * ROUNDS * CHAINS * LANES * threads / best);
    return 0;
}
