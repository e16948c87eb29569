/* The lines of metrics.jsonl, and the events that follow them, on the toy program. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include <tabula/json.h>

#include "support/events.h"
#include "support/forge.h"
#include "support/toy.h"

static const char *resume(const char *folder, int stop) {
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s --resume --steps 1e12 --stop-after %d", folder, stop),
                     0);
    tb_assert_whole_log(folder, stop);
    tb_assert_whole_events(folder, stop, TB_TOY_STEPS_PER_ITERATION);
    return tb_format("%s/" TB_EVENTS_FILE, folder);
}

static void expect_janssons_line(const TbLineFormat *format, double value) {
    char line[512];
    TbSample sample = {3, value, -value, (double[]){value, NAN, value}};
    assert_true(format->longest <= sizeof line);
    assert_true((size_t)(tb_line_write(line, format, &sample) - line) < format->longest);
    json_t *record = json_pack("{si si so so so sn so}", "iteration", 3, "steps", 72, "seconds", tb_json_number(value),
                               "sps", tb_json_number(-value), "mean_return", tb_json_number(value), "loss",
                               "metric.steps", tb_json_number(value));
    char *expected = json_dumps(record, JSON_REAL_PRECISION(9));
    line[strcspn(line, "\n")] = '\0';
    assert_string_equal(line, expected);
    free(expected);
    json_decref(record);
}

static void a_line_is_what_jansson_would_write(void **state) {
    (void)state;
    TbProgram toy = tb_toy_program();
    TbLineFormat format;
    assert_true(tb_line_format_make(&format, &toy));
    static const double edges[] = {0,      0.5,     123456789, 999999999.6, 0.99999999996, 9.9999999999e-5,
                                   5e-324, 1.7e308, INFINITY};
    for (int i = 0; i < TB_COUNT(edges); i++) expect_janssons_line(&format, edges[i]);
    for (int power = -50; power <= 40; power++) expect_janssons_line(&format, pow(10, power));
    for (uint32_t i = 0, bits = 1; i < 20000; i++, bits = bits * 1664525 + 1013904223) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        expect_janssons_line(&format, value);
    }
    tb_line_format_free(&format);
}

static void a_kill_repeats_and_loses_no_event(void **state) {
    (void)state;
    const char *folder = tb_test_path("run");
    resume(folder, 5);
    const char *killer =
        tb_test_write(tb_test_folder(), "killer.sh",
                      tb_format("\"$@\" &\nuntil [ $(wc -l <%s/metrics.jsonl) -gt 20 ]; do sleep 0.01; done\n"
                                "kill -KILL $!; wait $!\n",
                                folder));
    TbTestRun killed = tb_toy_run(TB_ON_CPU, tb_format("sh %s", killer), "train --out %s --resume", folder);
    tb_assert_status(killed, 128 + SIGKILL);
    resume(folder, 9);
}

static void events_are_cut_back_to_the_checkpoint(void **state) {
    (void)state;
    const char *folder = tb_test_path("run"), *early = tb_test_path("early");
    resume(folder, 5);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp -a %s %s", folder, early), 0);
    tb_assert_status(tb_test_run(TB_ON_CPU, "cp %s %s/metrics.jsonl %s", resume(folder, 300), folder, early), 0);
    resume(early, 7);
}

static void missing_and_damaged_events_are_made_again_from_the_log(void **state) {
    (void)state;
    const char *folder = tb_test_path("run"), *events = resume(folder, 300);
    size_t size = 0, again = 0;
    tb_read_file(events, &size);
    assert_int_equal(unlink(events), 0);
    char *bytes = tb_read_file(resume(folder, 300), &again);
    assert_int_equal(again, size);

    for (size_t cut = 0; cut < size; cut = cut * 7 + 5) {
        assert_int_equal(truncate(events, (off_t)cut), 0);
        assert_memory_equal(tb_read_file(resume(folder, 300), NULL), bytes, size);
    }
    tb_test_flip_last_bit(events);
    assert_memory_equal(tb_read_file(resume(folder, 300), NULL), bytes, size);
}

typedef struct {
    const char *opening, *ending; /* of the file, and of each record */
    size_t flags;                 /* Jansson's */
    bool reversed, unended;
} Edit;

static void save_edited(const char *folder, const char *log, Edit edit) {
    TB_LIST(const char *) records = {0};
    for (const char *end = NULL; (end = strchr(log, '\n')); log = end + 1) {
        char *text = tb_json_dump(json_loadb(log, (size_t)(end - log), 0, NULL), edit.flags);
        TB_PUSH(records, tb_format("%s", text));
        free(text);
    }
    TbText file = {0};
    tb_print(&file, "%s", edit.opening);
    for (int i = 0; i < records.count; i++)
        tb_print(&file, "%s%s", records.items[edit.reversed ? records.count - 1 - i : i],
                 edit.unended && i + 1 == records.count ? "" : edit.ending);
    tb_test_write(folder, "metrics.jsonl", file.data);
}

/* Each is tried on a log that ends at the checkpoint, and on one that went further. */
static void an_edited_log_loses_no_line(void **state) {
    (void)state;
    static const Edit edits[] = {
        {"", "\n", .flags = JSON_SORT_KEYS | JSON_COMPACT},
        {"", "\n", .flags = JSON_SORT_KEYS | JSON_INDENT(2)},
        {"\xEF\xBB\xBF", "\r\n", .flags = JSON_SORT_KEYS},
        {"\n", " \n\n", .flags = 0},
        {"", "\n", .unended = true},
    };
    const char *further = tb_test_path("run");
    resume(further, 13);
    for (int i = 0; i < 2 * TB_COUNT(edits); i++) {
        const char *folder = tb_test_path("run");
        assert_int_equal(unlink(resume(folder, 10)), 0);
        save_edited(folder, tb_test_read(tb_format("%s/metrics.jsonl", i % 2 ? further : folder)), edits[i / 2]);
        resume(folder, 20);
    }
}

static void lines_out_of_order_and_the_users_own_stay(void **state) {
    (void)state;
    const char *folder = tb_test_path("run"), *further = tb_test_path("run");
    resume(folder, 3);
    resume(further, 5);
    save_edited(folder, tb_test_read(tb_format("%s/metrics.jsonl", further)),
                (Edit){"# first try\n", "\n", .reversed = true});
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s --resume --stop-after 4", folder), 0);
    const char *log = tb_test_read(tb_format("%s/metrics.jsonl", folder));
    tb_assert_contains(log, "# first try\n{\"iteration\": 3,");
    assert_int_equal(tb_test_count(log, "\"iteration\""), 4);

    tb_test_write(folder, "metrics.jsonl", "\xFF\xFE{");
    TbTestRun run = tb_toy_run(TB_ON_CPU, "", "train --out %s --resume", folder);
    tb_assert_status(run, 2);
    tb_assert_contains(run.errors, "is in UTF-16");
}

static void a_new_run_replaces_no_events(void **state) {
    (void)state;
    const char *folder = tb_test_folder(), *events = tb_test_write(folder, TB_EVENTS_FILE, "someone's");
    tb_assert_status(tb_toy_run(TB_ON_CPU, "", "train --out %s", folder), 2);
    assert_string_equal(tb_test_read(events), "someone's");
}

int main(int count, char **arguments) {
    tb_toy_serve(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_what_jansson_would_write),
        cmocka_unit_test(a_kill_repeats_and_loses_no_event),
        cmocka_unit_test(events_are_cut_back_to_the_checkpoint),
        cmocka_unit_test(missing_and_damaged_events_are_made_again_from_the_log),
        cmocka_unit_test(an_edited_log_loses_no_line),
        cmocka_unit_test(lines_out_of_order_and_the_users_own_stay),
        cmocka_unit_test(a_new_run_replaces_no_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
