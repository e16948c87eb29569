/* What population-based training prints: a few lines a round, and at the end how to use and to repeat the winner. */
#include <inttypes.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/number.h>

#include "pbt.h"

static const char *settings_at(const TbStudy *study, const double *point) {
    return tb_shell_line(tb_trial_settings(study, &(TbTrial){.point = point}));
}

static const char *for_shell(const char *word) { return tb_shell_line((TbWords){&word, 1}); }

void tb_report_round(const TbStudy *study, TbRound round, int number, int count) {
    const TbTrial *leader = &round.members.items[tb_round_leader(study, round)].trial;
    printf("round %d of %d, at %s steps: member %" PRId64 " leads with %s %.6g (%s)\n", number, count,
           tb_show_count((double)round.steps).text, leader->number, study->metric, leader->result.value,
           settings_at(study, leader->point));
    TB_EACH(member, round.members) {
        if (member.trial.status == TB_TRIAL_FAILED)
            printf("  member %" PRId64 " failed: %s\n", member.trial.number, member.trial.reason);
        if (member.source != member_at)
            printf("  member %" PRId64 " goes on from member %" PRId64 ", with %s\n", member.trial.number,
                   round.members.items[member.source].trial.number, settings_at(study, member.next));
    }
    fflush(stdout);
}

static TbTrials schedule_of(const TbStudy *study, TbRounds rounds) {
    const int *lineage = tb_leaders_lineage(study, rounds);
    TbTrials stretches = {0};
    TB_EACH(round, rounds) TB_PUSH(stretches, &round.members.items[lineage[round_at]].trial);
    return stretches;
}

/* Rounds that have the same settings share a line. */
static const char *write_script(const TbStudy *study, TbRounds rounds, TbTrials schedule, const char *program) {
    TbWords overrides = {0};
    tb_add_words(&overrides, study->options->overrides, study->options->override_count);
    TbText script = {0};
    tb_print(&script,
             "#!/bin/sh\n"
             "# Trains one new run, whose settings change as the winner's did. Start it where the sweep was started:\n"
             "#     sh " TB_SCHEDULE_FILE " --seed N --out DIR\n"
             "set -e\n"
             "train() { %s %s --resume \"$@\"; }\n",
             program, tb_command_for(study, schedule.items[schedule.count - 1], overrides));
    TB_EACH(trial, schedule) {
        const char *settings = settings_at(study, trial->point);
        if (trial_at == schedule.count - 1)
            tb_print(&script, "train %s \"$@\"\n", settings);
        else if (strcmp(settings, settings_at(study, schedule.items[trial_at + 1]->point)) != 0)
            tb_print(&script, "train %s \"$@\" --stop-after %" PRId64 "\n", settings, rounds.items[trial_at].iteration);
    }
    const char *path = tb_format("%s/" TB_SCHEDULE_FILE, study->folder);
    TB_REQUIRE(tb_file_write, path, script.data, script.size, TB_WRITE_EXECUTABLE);
    return path;
}

static void print_winner(const TbStudy *study, TbRounds rounds, TbTrials schedule) {
    const TbTrial *winner = schedule.items[schedule.count - 1];
    const char *program = for_shell(tb_variable(TB_CALLED_AS_VARIABLE, "tabula"));
    const char *folder = for_shell(tb_trial_folder(study, winner));
    int width = tb_larger(12, (int)strlen(study->metric));
    printf("\nThe winner is member %" PRId64 ", with %s %.6g. Its state came through:\n", winner->number, study->metric,
           winner->result.value);
    printf("  %8s  member  %*s  settings\n", "steps", width, study->metric);
    TB_EACH(trial, schedule)
        printf("  %8s  %6" PRId64 "  %*.6g  %s\n", tb_show_count((double)rounds.items[trial_at].steps).text,
               trial->number, width, trial->result.value, settings_at(study, trial->point));
    printf("\nThe best of many scores flatters it, so play it afresh. Its folder is a run like any other:\n"
           "  %s eval %s\n"
           "To see the lineage and each setting over time:\n  %s report %s -o pbt.html\n"
           "The sweep's own command repeats it bit for bit. To train another seed with the same settings:\n"
           "  sh %s --seed N --out DIR\n",
           program, folder, program, for_shell(study->folder),
           for_shell(write_script(study, rounds, schedule, program)));
}

void tb_report_pbt(const TbStudy *study, TbRounds rounds, bool is_over) {
    TbTrials schedule = is_over ? schedule_of(study, rounds) : (TbTrials){0};
    if (schedule.count) print_winner(study, rounds, schedule);
    if (!study->options->json) return;
    int failures = 0, replacements = 0;
    TB_EACH(round, rounds)
        TB_EACH(member, round.members) {
            failures += member.trial.status == TB_TRIAL_FAILED;
            replacements += member.source != member_at;
        }
    json_t *summary = tb_study_summary(study), *list = json_array();
    TB_EACH(trial, schedule) json_array_append_new(list, tb_trial_json(study, trial));
    tb_json_set(summary, "trials", json_integer(study->trials.count));
    tb_json_set(summary, "failed", json_integer(failures));
    tb_json_set(summary, "replaced", json_integer(replacements));
    tb_json_set(summary, "rounds", json_integer(rounds.count));
    tb_json_set(summary, "best",
                schedule.count ? tb_trial_json(study, schedule.items[schedule.count - 1]) : json_null());
    tb_json_set(summary, "schedule", list);
    tb_json_print(summary);
}
