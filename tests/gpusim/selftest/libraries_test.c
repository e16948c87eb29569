/* Kernels by other hands give the right answers, and raise no false alarm. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 160, BLOCKS = 3, VALUES = THREADS * BLOCKS };

static int values[VALUES];

static void block_reduce_sums(void **state) {
    (void)state;
    static const int counts[] = {THREADS, 101, 7};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        int whole[BLOCKS];
        double real[BLOCKS];
        Shape shape = {BLOCKS, THREADS, 0};
        compute("reduce_by_warps", shape, whole, sizeof whole, values, sizeof values, counts[index]);
        compute("reduce_by_raking", shape, real, sizeof real, values, sizeof values, counts[index]);
        for (int block = 0; block < BLOCKS; block++) {
            int sum = 0;
            for (int thread = 0; thread < counts[index]; thread++) sum += values[block * THREADS + thread];
            assert_int_equal(whole[block], sum);
            assert_true(real[block] == sum);
        }
    }
}

static void block_scan_gives_prefix_sums(void **state) {
    (void)state;
    static const char *const kernels[] = {"scan_by_raking", "scan_by_warps"};
    for (size_t kernel = 0; kernel < COUNT_OF(kernels); kernel++) {
        int sums[VALUES];
        compute(kernels[kernel], (Shape){1, THREADS, 0}, sums, sizeof sums, values, sizeof values, 0);
        for (int index = 0, sum = 0; index < VALUES; sum += values[index++]) assert_int_equal(sums[index], sum);
    }
}

static int compare_ints(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

static void block_radix_sort_sorts(void **state) {
    (void)state;
    int sorted[VALUES], expected[VALUES];
    compute("sort", (Shape){1, THREADS, 0}, sorted, sizeof sorted, values, sizeof values, 0);
    qsort(memcpy(expected, values, sizeof values), VALUES, sizeof(int), compare_ints);
    assert_memory_equal(sorted, expected, sizeof sorted);
}

static void host_philox(const uint32_t *input, uint32_t *draw) {
    memcpy(draw, input, 4 * sizeof *draw);
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = 0xD2511F53ULL * draw[0];
        uint64_t second = 0xCD9E8D57ULL * draw[2];
        draw[0] = (uint32_t)(second >> 32) ^ draw[1] ^ (input[4] + round * 0x9E3779B9U);
        draw[1] = (uint32_t)second;
        draw[2] = (uint32_t)(first >> 32) ^ draw[3] ^ (input[5] + round * 0xBB67AE85U);
        draw[3] = (uint32_t)first;
    }
}

static void philox_matches_the_host(void **state) {
    (void)state;
    enum { DRAWS = 70 };
    uint32_t inputs[DRAWS][6] = {{0}};
    uint32_t draws[DRAWS][4];
    uint64_t seed = 2;
    for (int word = 6; word < 6 * DRAWS; word++) inputs[word / 6][word % 6] = (uint32_t)next_random(&seed);
    compute("philox", (Shape){1, DRAWS, 0}, draws, sizeof draws, inputs, sizeof inputs, 0);
    static const uint32_t of_zeros[] = {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8};
    assert_memory_equal(draws[0], of_zeros, sizeof of_zeros);
    for (int thread = 0; thread < DRAWS; thread++) {
        uint32_t expected[4];
        host_philox(inputs[thread], expected);
        assert_memory_equal(draws[thread], expected, sizeof expected);
    }
}

int main(void) {
    uint64_t seed = 1;
    for (int index = 0; index < VALUES; index++) values[index] = (int)(next_random(&seed) % 20001) - 10000;
    const struct CMUnitTest tests[] = {DEVICE_TEST(block_reduce_sums), DEVICE_TEST(block_scan_gives_prefix_sums),
                                       DEVICE_TEST(block_radix_sort_sorts), DEVICE_TEST(philox_matches_the_host)};
    return run_on_each_architecture("libraries.cu", tests, COUNT_OF(tests));
}
