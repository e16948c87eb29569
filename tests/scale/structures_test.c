/* The structures that keep passes linear, against the plain searches that they stand for. */
#include "lower/parameters.h"
#include "support/harness.h"

static int roll(uint64_t *state, int sides) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)(*state >> 33) % sides;
}

static void a_dict_keeps_each_value_in_place(void **state) {
    (void)state;
    enum { KEYS = 3000 };
    TbDict dict = {0};
    int *values[KEYS];
    for (int key = 0; key < KEYS; key++) {
        assert_null(tb_dict_get(&dict, &key, sizeof key));
        values[key] = tb_dict_at(&dict, &key, sizeof key, sizeof(int));
        assert_int_equal(*values[key], 0);
        *values[key] = -key;
    }
    for (int key = 0; key < KEYS; key++) {
        assert_ptr_equal(tb_dict_get(&dict, &key, sizeof key), values[key]);
        assert_int_equal(*values[key], -key);
    }
    assert_int_equal(dict.count, KEYS);
}

static bool collide(TbExtent a, TbExtent b) {
    bool meet = (a.first <= b.last && b.first <= a.last) || (a.wraps_to && a.wraps_to == b.last) ||
                (b.wraps_to && b.wraps_to == a.last);
    return meet && a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
}

static void a_heap_gives_the_lowest_free_offset(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        uint64_t random = seed;
        int moments = 1 + roll(&random, 40);
        TbHeap heap = tb_heap(seed, moments);
        TB_LIST(TbExtent) taken = {0};
        for (int i = 0; i < 60; i++) {
            TbExtent extent = {seed, 1 + (size_t)roll(&random, 6), .first = roll(&random, moments + 1)};
            extent.last = extent.first + roll(&random, moments + 1 - extent.first);
            extent.wraps_to = roll(&random, 5) ? 0 : roll(&random, moments + 1);
            while (TB_ANY(other, taken, collide(extent, other))) extent.offset++;
            assert_int_equal(tb_take(&heap, tb_first_fit(&heap, extent)), extent.offset);
            TB_PUSH(taken, extent);
        }
    }
}

static bool conflict(const TbStep *a, const TbStep *b) {
    return a->out == b->out || a->out == b->in[0] || a->out == b->in[1] || b->out == a->in[0] || b->out == a->in[1];
}

static void a_steps_followers_are_all_that_wait_for_it(void **state) {
    (void)state;
    enum { STEPS = 60 };
    for (uint64_t seed = 1; seed <= 100; seed++) {
        uint64_t random = seed;
        int count = 2 + (int)seed;
        TbBuffer *buffers = TB_NEW(TbBuffer, count);
        TbSteps steps = {0};
        for (int i = 0; i < STEPS; i++) {
            TB_PUSH(steps, TB_MAKE(TbStep, .kind = TB_STEP_MATMUL, .out = &buffers[roll(&random, count)]));
            for (int j = 0; j < 2; j++) steps.items[i]->in[j] = &buffers[roll(&random, count)];
        }
        const TbOrder *order = tb_order_steps(steps);
        for (int first = 0; first < STEPS; first++) {
            bool follows[STEPS] = {0};
            for (size_t later = (size_t)first + 1; later < STEPS; later++) {
                for (int i = first; i < (int)later; i++)
                    follows[later] |= (i == first || follows[i]) && conflict(steps.items[i], steps.items[later]);
                assert_int_equal(tb_first_gap(&order[first].followers, later, 1) > later, follows[later]);
            }
        }
    }
}

static void memory_between_marks_comes_back_zeroed_and_spares_the_rest(void **state) {
    (void)state;
    enum { PIECES = 12, BYTES = 600000 };
    char *pieces[PIECES];
    TbMark marks[PIECES];
    for (int i = 0; i < PIECES; i++) {
        marks[i] = tb_mark();
        pieces[i] = memset(tb_alloc(BYTES), 1, BYTES);
    }
    tb_release_between(marks[2], marks[10]);
    int reused = 0;
    for (int i = 0; i < PIECES; i++) {
        char *piece = tb_alloc(BYTES);
        assert_null(memchr(piece, 1, BYTES));
        for (int j = 0; j < PIECES; j++) reused += piece == pieces[j];
        memset(piece, 0, BYTES);
    }
    assert_in_range(reused, 6, 8);
    for (int i = 0; i < PIECES; i++)
        if (i < 2 || i >= 10) assert_null(memchr(pieces[i], 0, BYTES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dict_keeps_each_value_in_place),
        cmocka_unit_test(a_heap_gives_the_lowest_free_offset),
        cmocka_unit_test(a_steps_followers_are_all_that_wait_for_it),
        cmocka_unit_test(memory_between_marks_comes_back_zeroed_and_spares_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
