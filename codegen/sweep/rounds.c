/* Reads and writes rounds.jsonl. */
#include <errno.h>
#include <string.h>

#include "pbt.h"

static const char *path_of(const TbStudy *study) { return tb_format("%s/" TB_ROUNDS_FILE, study->folder); }

static json_t *round_json(const TbStudy *study, TbRound round, int number) {
    json_t *members = json_array();
    TB_EACH(member, round.members) {
        json_t *record = tb_trial_json(study, &member.trial);
        if (member.source != member_at) {
            tb_json_set(record, "replaced_by", json_integer(round.members.items[member.source].trial.number));
            tb_json_set(record, "next_params", tb_point_json(study->space, member.next));
        }
        json_array_append_new(members, record);
    }
    return json_pack("{si sI sI so}", "round", number, "iteration", (json_int_t)round.iteration, "steps",
                     (json_int_t)round.steps, "members", members);
}

void tb_round_record(const TbStudy *study, TbRound round, int number) {
    TbGrowingFile file;
    TbError error;
    TbStatus status = tb_growing_open(&file, path_of(study), 0, &error);
    if (status == TB_OK) status = tb_json_append(&file, round_json(study, round, number), &error);
    if (status == TB_OK) status = tb_growing_sync(&file, &error);
    tb_growing_close(&file);
    if (status != TB_OK) tb_give_up(status, "%s; --resume will go on from here", error.message);
    tb_folder_sync(study->folder);
}

static bool read_standing(const TbStudy *study, json_t *record, int place, TbStanding *standing) {
    const TbTrial *trial = tb_trial_from(study, json_incref(record));
    if (!trial || trial->number != place + 1 || !tb_trial_ended(trial)) return false;
    *standing = (TbStanding){*trial, place, trial->point};
    if (!json_object_get(record, "replaced_by")) return true;
    int64_t source = tb_json_integer_at(record, "replaced_by");
    if (source < 1 || source > study->options->pbt) return false;
    standing->source = (int)source - 1;
    standing->next = tb_point_read(study->space, json_object_get(record, "next_params"));
    return standing->next != NULL;
}

static bool read_round(const TbStudy *study, const json_t *record, int number, TbRound *round) {
    const json_t *members = json_object_get(record, "members");
    *round =
        (TbRound){.iteration = tb_json_integer_at(record, "iteration"), .steps = tb_json_integer_at(record, "steps")};
    if (tb_json_integer_at(record, "round") != number || (int64_t)json_array_size(members) != study->options->pbt)
        return false;
    for (int place = 0; place < study->options->pbt; place++) {
        TbStanding standing;
        if (!read_standing(study, json_array_get(members, (size_t)place), place, &standing)) return false;
        TB_PUSH(round->members, standing);
    }
    return tb_round_leader(study, *round) >= 0;
}

static void cut_at(const char *path, off_t size) {
    fprintf(stderr, "tabula: dropping the last line of %s, which was cut short\n", path);
    TbGrowingFile file;
    TB_REQUIRE(tb_growing_open, &file, path, 0);
    TB_REQUIRE(tb_growing_cut, &file, size);
    tb_growing_close(&file);
}

TbRounds tb_rounds_read(const TbStudy *study) {
    const char *path = path_of(study);
    TbRounds rounds = {0};
    TbRecords records = {.stream = fopen(path, "re")};
    if (!records.stream && errno == ENOENT) return rounds;
    for (off_t start = 0; records.stream && tb_records_next(&records); start = ftello(records.stream)) {
        json_t *record = json_loadb(records.text, records.size, 0, NULL);
        TbRound round;
        if (read_round(study, record, rounds.count + 1, &round))
            TB_PUSH(rounds, round);
        else if (record || !records.is_last || records.lines > records.line)
            tb_give_up(TB_BAD_INPUT, "%s:%d is damaged", path, records.line);
        else if (study->records)
            cut_at(path, start);
        json_decref(record);
    }
    if (!records.stream || ferror(records.stream))
        tb_give_up(TB_NO_RESOURCE, "cannot read %s: %s", path, strerror(errno));
    tb_records_close(&records);
    return rounds;
}
