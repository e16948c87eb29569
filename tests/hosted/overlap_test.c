/* Buffers share no device bytes that one of them writes, and every wait between them and the main stream is there. The
 * simulator judges them as if they all ran at once, whichever threads took them and when. */
#include <string.h>

#include "support/harness.h"

#define OVERLAPPING "GPUSIM_OVERLAP=1 TABULA_CFLAGS=-O0 "

/* Memory, masks, turns, frozen banks and episodes that end. agreement_test.c builds the same spec with the same sizes,
 * so the cache spares one of the two the compiling, which is most of the time. */
static const char *recurrent_self_play(void) {
    const char *old = "Env(\"kuhn\")\n\nbody = Sequential{ Linear(hp.hidden), tanh }";
    const char *new = "Env('kuhn', {}, { host = true })\nbody = Sequential{ Linear(hp.hidden), GRU(hp.hidden) }";
    const char *text = tb_test_read("tests/specs/resume_pool.lua"), *at = strstr(text, old);
    assert_non_null(at);
    return tb_test_spec(tb_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)), NULL);
}

static void buffers_race_with_nothing_in_training_or_evaluation(void **state) {
    (void)state;
    tb_test_need_simulator();
    const char *spec = recurrent_self_play(), *sizes = "envs=32 minibatch=256", *words = "--precision fp32 --buffers 4";
    tb_test_train(TB_ON_CUDA, spec, OVERLAPPING "%s %s --stop-after 2 --no-graphs", sizes, words);
    TbTestRun run = tb_test_train(TB_ON_CUDA, spec, OVERLAPPING "%s %s --stop-after 3", sizes, words);
    tb_assert_status(tb_test_tabula(TB_ON_CUDA, OVERLAPPING "eval %s %s --episodes 200", run.folder, words), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(buffers_race_with_nothing_in_training_or_evaluation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
