/* What chooses between policies plays them, and a checkpoint is played by the spec that made it. No run here lasts as
 * long as an episode of waiting, so its log has seen only the short ones. */
#include "support/forge.h"
#include "sweep/sweeping.h"

#define PATIENCE "tests/command/patience.lua"

static TbTestRun succeed(TbTestDevice device, const char *words) {
    TbTestRun run = tb_test_tabula(device, "%s", words);
    tb_assert_status(run, 0);
    return run;
}

static double score_of(const char *run) {
    return tb_test_number(succeed(TB_ON_CPU, tb_format("eval %s", run)).json, "mean_return");
}

static const char *in(const char *folder, const char *name) { return tb_format("%s/%s", folder, name); }
static double best_iteration(const char *run) {
    return tb_test_tensor(in(run, "best.safetensors"), "run.iteration").values[0];
}

static void the_best_checkpoint_is_not_the_one_after_a_collapse(void **state) {
    TbTestDevice device = tb_test_device(state);
    const char *words = "lean=90 drift=-60 --stop-after 2";
    TbTestRun run = tb_test_train(device, PATIENCE, "%s --checkpoint-every 1", words);
    tb_assert_near(best_iteration(run.folder), 1, 0);
    tb_assert_contains(tb_test_read(in(run.folder, "scores.jsonl")), "\"mean_return\": 10.0,");
    assert_string_equal(tb_test_string(run.json, "state_hash"),
                        tb_test_string(tb_test_train(device, PATIENCE, "%s", words).json, "state_hash"));
}

static void ranks_choose_as_one_process_does(void **state) {
    (void)state;
    tb_test_need_ranks(TB_ON_CPU, 2);
    const char *words = "lean=90 drift=-60";
    TbTestRun run = tb_test_train(TB_ON_CPU, PATIENCE, "%s --checkpoint-every 1 --ranks 2", words);
    tb_assert_near(best_iteration(run.folder), 1, 0);
    assert_string_equal(tb_test_string(run.json, "state_hash"),
                        tb_test_string(tb_test_train(TB_ON_CPU, PATIENCE, "%s", words).json, "state_hash"));
}

static void an_episode_that_never_ends_counts_as_far_as_it_is_played(void **state) {
    (void)state;
    const char *words = "endless=true lean=90 drift=-60 --checkpoint-every 1 --stop-after 2 --score end";
    const char *folder = tb_test_train(TB_ON_CPU, PATIENCE, "%s", words).folder;
    tb_assert_near(best_iteration(folder), 1, 0);
    tb_assert_contains(tb_test_read(in(folder, "scores.jsonl")), "\"episodes\": 4, \"cut\": 4, \"longest\": 100000");
}

/* Enough have ended for the later ones to be pruned, and the logged return of each is 1 or null. */
static void trials_are_ranked_and_pruned_by_what_eval_gives(void **state) {
    (void)state;
    const char *folder = tb_test_path("sweep");
    TbTestRun run = succeed(TB_ON_CPU, tb_format("sweep " PATIENCE " --trials 12 --out %s", folder));
    const json_t *best = json_object_get(run.json, "best");
    tb_assert_near(tb_test_number(params_of(best), "lean"), 30, 0);
    assert_true(tb_test_number(run.json, "pruned") > 0);
    EACH_RECORD(record, records_of(folder)) {
        if (!has_status(record, "ok"))
            assert_true(has_status(record, "pruned") && tb_test_number(params_of(record), "lean") < 30);
        else if (tb_test_number(record, "trial") <= 4)
            tb_assert_near(tb_test_number(record, "score"), score_of(in(folder, tb_test_string(record, "run"))), 0);
    }
}

static const char *replaced(const char *path, const char *old, const char *new) {
    const char *text = tb_test_read(path), *at = strstr(text, old);
    assert_non_null(at);
    return tb_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* The project's folder is the run's, so the edits are to the very files that the run kept. */
static void a_checkpoint_plays_by_the_spec_and_environment_that_made_it(void **state) {
    (void)state;
    const char *spec =
        tb_test_spec(replaced(PATIENCE, "patience.h", "env.h"), tb_test_read("tests/command/patience.h"));
    const char *folder = tb_format("%.*s", (int)(strrchr(spec, '/') - spec), spec), *binary = tb_test_path("binary");
    const char *resume = tb_format("train %s --out %s --resume", spec, folder),
               *first = in(folder, "checkpoints/00000001.safetensors");
    succeed(TB_ON_CPU, tb_format("%s lean=30 --stop-after 1", resume));
    tb_test_write(folder, "spec.lua", replaced(spec, "leaning * obs", "-leaning * obs"));
    tb_test_write(folder, "env.h", replaced(in(folder, "env.h"), "waits ? 1 : ends ? 10", "waits ? 2 : ends ? 20"));
    tb_assert_near(score_of(folder), 10, 0);
    succeed(TB_ON_CPU, tb_format("%s lean=31 --stop-after 1", resume));
    tb_assert_near(score_of(folder), 10, 0);
    succeed(TB_ON_CPU, tb_format("%s --stop-after 2", resume));
    tb_assert_near(score_of(folder), 2, 0);
    tb_assert_near(score_of(first), 10, 0);
    tb_assert_near(score_of(in(folder, "best.safetensors.until-1")), 10, 0);

    succeed(TB_ON_CPU, tb_format("build %s -o %s", spec, binary));
    TbTestRun run = tb_test_run(TB_ON_CPU, "%s eval %s --device cpu", binary, first);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "was made by another spec.lua than this binary's");

    const char *other = tb_test_train(TB_ON_CPU, PATIENCE, "%s", "").folder;
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s/best.safetensors", first, other), 0);
    run = tb_test_tabula(TB_ON_CPU, "eval %s/best.safetensors", other);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "was made by another spec.lua than any that");
    tb_assert_status(tb_test_run(TB_ON_CPU, "sed -i s/$/\\r/ %s/spec.lua", other), 0);
    tb_folder_remove(in(other, ".sources"));
    succeed(TB_ON_CPU, tb_format("export %s -o %s", other, tb_test_path("policy.onnx")));
}

static void a_best_from_before_an_edit_to_the_environment_is_still_compared(void **state) {
    (void)state;
    const char *folder = tb_test_train(TB_ON_CPU, PATIENCE, "%s", "lean=90 drift=-60 --stop-after 1").folder;
    const char *edited =
        tb_test_write(tb_test_folder(), "env.h", replaced("tests/command/patience.h", "The first", "A first"));
    succeed(TB_ON_CPU, tb_format("train " PATIENCE " --env %s --out %s --resume", edited, folder));
    tb_assert_near(best_iteration(folder), 1, 0);
}

static void outputs_replace_only_code_that_tabula_wrote(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *own = tb_test_write(folder, "environment.h", "#include <tabula/env.h>\n");
    const char *run = tb_test_train(TB_ON_CPU, PATIENCE, "%s", "").folder;
    const char *commands[] = {tb_format("gen " PATIENCE " -o %s", folder), tb_format("export %s -o %s", run, own),
                              tb_format("build " PATIENCE " -o %s", own), tb_format("tune " PATIENCE " -o %s", own),
                              tb_format("report %s -o %s", run, own)};
    for (int i = 0; i < TB_COUNT(commands); i++) {
        TbTestRun refused = tb_test_tabula(TB_ON_CPU, "%s", commands[i]);
        tb_assert_status(refused, 2);
        tb_assert_contains(refused.errors, own);
    }
    assert_string_equal(tb_test_read(own), "#include <tabula/env.h>\n");
    assert_false(tb_test_exists(in(folder, "kernels.c")));
    assert_int_equal(remove(own), 0);
    for (int i = 0; i < 4; i++) succeed(TB_ON_CPU, commands[i / 2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TB_TEST_ON_BOTH(the_best_checkpoint_is_not_the_one_after_a_collapse),
        cmocka_unit_test(ranks_choose_as_one_process_does),
        cmocka_unit_test(an_episode_that_never_ends_counts_as_far_as_it_is_played),
        cmocka_unit_test(trials_are_ranked_and_pruned_by_what_eval_gives),
        cmocka_unit_test(a_checkpoint_plays_by_the_spec_and_environment_that_made_it),
        cmocka_unit_test(a_best_from_before_an_edit_to_the_environment_is_still_compared),
        cmocka_unit_test(outputs_replace_only_code_that_tabula_wrote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
