/* Plays checkpoints, records their scores and compares them. */
#include "judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/host.h>
#include <tabula/kernels/modules.h>
#include <tabula/ranks.h>
#include <tabula/run_files.h>

#include "base/signals.h"
#include "checkpoint_store.h"
#include "program/values.h"
#include "session/bulk.h"

/* Scoring may take two seconds, and beyond that 2% of the run. One evaluation may take half as much. */
static const double FREE_SECONDS = 2, MOST_SHARE = 0.02;

/* However long it takes, no episode is cut before the commonest time limit. */
enum { LEAST_LENGTH = 1000 };

/* A rung's score must depend on no clock, so its allowance is in steps: these, and its share of the run's. */
enum { FREE_RUNG_STEPS = 20000 };

typedef struct {
    TbPath path;
    TbCheckpoint checkpoint;
    bool is_playable; /* this program's spec made it */
    bool is_scored;
    double score;         /* NaN if playing gave none */
    int64_t cut, longest; /* as in TbEvaluation */
} Candidate;

static void take_score(Candidate *candidate, const json_t *record) {
    candidate->is_scored = record != NULL;
    candidate->score = tb_json_number_at(record, TB_MEAN_RETURN);
    candidate->cut = tb_json_integer_at(record, "cut");
    candidate->longest = tb_json_integer_at(record, "longest");
}

static json_t *checksum_of(const Candidate *candidate) {
    return json_string(tb_tensors_metadata(&candidate->checkpoint.file, "checksum"));
}

/* What a record says of the spec's Evaluate, or NULL if it has none. */
static json_t *terms_of(const TbProgram *program) {
    TbEvaluating evaluating = program->evaluating;
    if (!evaluating.every) return NULL;
    return json_pack("{sI sb}", "episodes", (json_int_t)evaluating.episodes, "greedy", evaluating.greedy);
}

static bool has_own_terms(const TbProgram *program, const json_t *record) {
    json_t *own = terms_of(program), *recorded = json_object_get(record, "evaluate");
    bool are_same = own == recorded || json_equal(own, recorded);
    json_decref(own);
    return are_same;
}

/* Both of a pair are scored in the environment that the run has now, so a score from another does not count. Close the
 * checkpoint whatever the status. */
static TbStatus open_candidate(const TbJudge *judge, Candidate *candidate, TbPath path, TbError *error) {
    const TbProgram *program = judge->session->program;
    const char *folder = judge->folder->place.text;
    const TbCheckpoint *checkpoint = &candidate->checkpoint;
    *candidate = (Candidate){.path = path, .score = NAN};
    TB_TRY(tb_checkpoint_open(&candidate->checkpoint, path.text, error));
    int64_t iteration = tb_checkpoint_iteration(checkpoint, program);
    candidate->is_playable = tb_session_fits(judge->session, checkpoint, path.text, &(TbError){0}) == TB_OK &&
                             tb_spec_is_own(program, folder, checkpoint->makers, iteration);
    for (TbSource source = TB_SOURCE_ENV; source < TB_SOURCE_COUNT; source++)
        if (!tb_source_is_own(program, folder, source, checkpoint->makers, iteration)) return TB_OK;
    json_t *record = tb_scores_find(folder, "checksum", checksum_of(candidate));
    if (has_own_terms(program, record)) take_score(candidate, record);
    json_decref(record);
    return TB_OK;
}

/* Its checksum is left null. */
static json_t *record_of(const TbProgram *program, int64_t iteration, TbEvaluationOptions options,
                         TbEvaluation result) {
    json_t *record =
        json_pack("{sI sn so so sI sI sI}", "iteration", (json_int_t)iteration, "checksum", TB_MEAN_RETURN,
                  tb_json_number(result.mean_return), "mean_length", tb_json_number(result.mean_length), "episodes",
                  (json_int_t)result.episodes, "cut", (json_int_t)result.cut, "longest", (json_int_t)result.longest);
    if (program->evaluating.every) tb_json_set(record, "evaluate", terms_of(program));
    if (options.versus == TB_VERSUS_RANDOM) tb_json_set(record, "versus", json_string("random"));
    for (int i = 0; i < program->env_metric_count; i++)
        tb_json_set(record, tb_path("env/%s", program->env_metrics[i]).text, tb_json_number(options.env_metrics[i]));
    return record;
}

/* Against itself, every policy scores 0 in a game whose seats' returns cancel. */
static bool returns_cancel(const TbProgram *program, TbEvaluation result) {
    return program->agents > 1 && fabs(result.mean_return) <= 1e-6 * result.std_return;
}

/* Plays a checkpoint, or with none the session's state. Episodes are cut at `max_length`, or sooner if `seconds` is not
 * 0 and they take longer. It gives no record if a signal came first, but an Evaluate is as much a part of the run as an
 * iteration is, and is finished like one. */
static TbStatus play_for_record(TbJudge *judge, const TbCheckpoint *checkpoint, int64_t max_length, double seconds,
                                json_t **record, TbError *error) {
    TbSession *session = judge->session;
    const TbProgram *program = session->program;
    TbEvaluating evaluating = program->evaluating;
    double env_metrics[program->env_metric_count + 1];
    for (int i = 0; i < program->env_metric_count; i++) env_metrics[i] = NAN;
    int64_t agents = program->agents ? program->agents : 1, usual = (TB_USUAL_EPISODES + agents - 1) / agents * agents;
    int64_t iteration = checkpoint ? tb_checkpoint_iteration(checkpoint, program) : session->iteration;
    TbEvaluationOptions options = {.episodes = evaluating.every ? evaluating.episodes : usual,
                                   .greedy = evaluating.greedy,
                                   .max_length = max_length,
                                   .env_metrics = env_metrics,
                                   .cuts = true,
                                   .seconds = seconds,
                                   .steps = evaluating.every ? 0 : judge->steps,
                                   .least_length = max_length < TB_USUAL_MAX_LENGTH ? max_length : LEAST_LENGTH,
                                   .yields = !evaluating.every,
                                   .seed = judge->seed == TB_UNSET ? NULL : &judge->seed};
    TbEvaluation result;
    TbStatus status = tb_session_evaluate_alone(session, checkpoint, options, &result, error);
    if (status == TB_OK && returns_cancel(program, result)) {
        options.versus = TB_VERSUS_RANDOM;
        status = tb_session_evaluate_alone(session, checkpoint, options, &result, error);
    }
    if (status == TB_CHECK_FAILED) {
        judge->was_interrupted = options.yields && tb_stop_signal() != 0;
        if (judge->was_interrupted) return TB_OK;
        fprintf(stderr, "tabula: the %s of iteration %" PRId64 " has no score: %s\n",
                checkpoint ? "checkpoint" : "policy", iteration, error->message);
        result = (TbEvaluation){.mean_return = NAN, .mean_length = NAN};
    } else {
        TB_TRY(status);
    }
    *record = record_of(program, iteration, options, result);
    return *record ? TB_OK : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
}

/* It releases the record. */
static TbStatus add_score(const TbJudge *judge, Candidate *candidate, json_t *record, TbError *error) {
    tb_json_set(record, "checksum", checksum_of(candidate));
    take_score(candidate, record);
    TbGrowingFile scores;
    TbStatus status = tb_growing_open(&scores, tb_path("%s/" TB_SCORES_FILE, judge->folder->place.text).text, 0, error);
    if (status == TB_OK) status = tb_json_append(&scores, json_incref(record), error);
    tb_growing_close(&scores);
    json_decref(record);
    return status;
}

static TbStatus play(TbJudge *judge, Candidate *candidate, int64_t max_length, double seconds, TbError *error) {
    json_t *record = NULL;
    TB_TRY(play_for_record(judge, &candidate->checkpoint, max_length, seconds, &record, error));
    return record ? add_score(judge, candidate, record, error) : TB_OK;
}

static TbStatus score(TbJudge *judge, Candidate *candidate, double seconds, TbError *error) {
    if (candidate->is_scored || !candidate->is_playable || judge->was_interrupted) return TB_OK;
    return play(judge, candidate, TB_USUAL_MAX_LENGTH, seconds, error);
}

/* If the other's episodes were cut, so must these be, and at the same length. */
static TbStatus even_out(TbJudge *judge, Candidate *candidate, const Candidate *other, double seconds, TbError *error) {
    if (!other->cut || candidate->longest <= other->longest || !candidate->is_playable) return TB_OK;
    return play(judge, candidate, other->longest, seconds, error);
}

/* Of two that score the same, or that both have no score, the later wins. */
static bool beats(double score, double best, bool is_later) {
    return isnan(best) ? is_later || !isnan(score) : is_later ? score >= best : score > best;
}

/* A best that can be neither played nor compared makes way, and is kept. */
static TbStatus retire(TbJudge *judge, const Candidate *best, TbError *error) {
    int64_t iteration = tb_checkpoint_iteration(&best->checkpoint, judge->session->program);
    return tb_checkpoints_set_aside(judge->folder, best->path.text, tb_path("until-%" PRId64, iteration).text,
                                    "the best checkpoint of the earlier spec", error);
}

static TbStatus compare(TbJudge *judge, Candidate *next, Candidate *best, double seconds, TbError *error) {
    if (!next->is_playable && !next->is_scored) return TB_OK;
    if (!best->is_playable && !best->is_scored) {
        TB_TRY(retire(judge, best, error));
        return tb_file_copy(next->path.text, best->path.text, error);
    }
    TB_TRY(score(judge, next, seconds, error));
    TB_TRY(score(judge, best, seconds, error));
    TB_TRY(even_out(judge, next, best, seconds, error));
    TB_TRY(even_out(judge, best, next, seconds, error));
    const TbProgram *program = judge->session->program;
    bool is_later =
        tb_checkpoint_iteration(&next->checkpoint, program) >= tb_checkpoint_iteration(&best->checkpoint, program);
    bool wins = beats(next->score, best->score, is_later);
    return wins && !judge->was_interrupted ? tb_file_copy(next->path.text, best->path.text, error) : TB_OK;
}

/* Sets `*exists` unless there is none, or it is damaged and has been set aside. Close it whatever the status. */
static TbStatus open_best(TbJudge *judge, Candidate *best, bool *exists, TbError *error) {
    TbPath path = tb_checkpoints_best(judge->folder->place.text);
    *best = (Candidate){.path = path, .score = NAN};
    *exists = false;
    if (!tb_path_exists(path.text)) return TB_OK;
    TbStatus status = tb_folder_explain(judge->folder, open_candidate(judge, best, path, error), error);
    *exists = status == TB_OK;
    if (status != TB_BAD_INPUT) return status;
    fprintf(stderr, "tabula: %s\n", error->message);
    return tb_checkpoints_set_aside(judge->folder, path.text, "damaged", "the damaged file", error);
}

static TbStatus challenge(TbJudge *judge, Candidate *next, double seconds, TbError *error) {
    Candidate best;
    bool exists = false;
    TbStatus status = open_best(judge, &best, &exists, error);
    if (status == TB_OK && !exists) status = tb_file_copy(next->path.text, best.path.text, error);
    if (status == TB_OK && exists && !tb_checkpoints_match(&next->checkpoint, &best.checkpoint))
        status = compare(judge, next, &best, seconds, error);
    tb_checkpoint_close(&best.checkpoint);
    return status;
}

TbStatus tb_judge_checkpoint(TbJudge *judge, int64_t iteration, TbUrgency urgency, double run_seconds, TbError *error) {
    const TbSession *session = judge->session;
    double began = tb_now(), allowed = FREE_SECONDS + MOST_SHARE * run_seconds;
    if (iteration == 0 || !session->plan->entries[TB_ENTRY_EVALUATE].count) return TB_OK;
    bool chooses = !session->program->evaluating.every;
    if (!chooses && urgency < TB_AT_RUNG) return TB_OK;
    if (urgency == TB_IF_TIME && judge->seconds - judge->seconds_compiling > allowed) return TB_OK;
    double seconds = judge->is_exact ? 0 : allowed / 2;
    double run_steps = (double)iteration * (double)session->program->steps_per_iteration;
    judge->steps = urgency == TB_AT_RUNG ? FREE_RUNG_STEPS + (int64_t)(MOST_SHARE * run_steps) : 0;
    double compiled = tb_seconds_compiling();
    Candidate next;
    TbStatus status = open_candidate(judge, &next, tb_checkpoints_kept(judge->folder->place.text, iteration), error);
    if (status == TB_OK && urgency >= TB_AT_RUNG) status = score(judge, &next, seconds, error);
    if (status == TB_OK && chooses) status = challenge(judge, &next, seconds, error);
    tb_checkpoint_close(&next.checkpoint);
    judge->seconds += tb_now() - began;
    judge->seconds_compiling += tb_seconds_compiling() - compiled;
    return tb_folder_explain(judge->folder, status, error);
}

TbStatus tb_judge_earlier(TbJudge *judge, double run_seconds, TbError *error) {
    TbKept kept;
    TbStatus status =
        tb_folder_explain(judge->folder, tb_checkpoints_list(judge->folder->place.text, &kept, error), error);
    for (int i = 0; status == TB_OK && i < kept.count && !judge->was_interrupted; i++) {
        if (kept.iterations[i] >= judge->session->iteration) continue;
        status = tb_judge_checkpoint(judge, kept.iterations[i], TB_IF_TIME, run_seconds, error);
        if (status == TB_BAD_INPUT) status = TB_OK; /* a damaged one is no candidate */
    }
    free(kept.iterations);
    return status;
}

static TbStatus find_score_to_beat(TbJudge *judge, TbError *error) {
    Candidate best;
    bool exists = false;
    TbStatus status = open_best(judge, &best, &exists, error);
    if (exists)
        status = best.is_playable || best.is_scored ? score(judge, &best, 0, error) : retire(judge, &best, error);
    tb_checkpoint_close(&best.checkpoint);
    judge->champion = (TbChampion){.is_known = true, .score = best.score};
    return status;
}

/* Gives a record only if the state beats the champion. */
static TbStatus play_session(TbJudge *judge, double *figures, json_t **record, TbError *error) {
    const TbProgram *program = judge->session->program;
    if (!judge->champion.is_known) TB_TRY(find_score_to_beat(judge, error));
    TB_TRY(play_for_record(judge, NULL, TB_USUAL_MAX_LENGTH, 0, record, error));
    for (int i = program->evaluating.first_metric; i < program->metric_count; i++)
        *figures++ = tb_json_number_at(*record, program->metrics[i].name + strlen(TB_EVAL_PREFIX));
    if (beats(tb_json_number_at(*record, TB_MEAN_RETURN), judge->champion.score, true)) return TB_OK;
    json_decref(*record);
    *record = NULL;
    return TB_OK;
}

static void release_champion(TbChampion *champion) {
    free(champion->state);
    json_decref(champion->record);
    *champion = (TbChampion){.is_known = champion->is_known, .score = champion->score};
}

TbStatus tb_judge_evaluate(TbJudge *judge, double *figures, TbError *error) {
    TbSession *session = judge->session;
    double began = tb_now();
    json_t *record = NULL;
    char *state = NULL;
    TbStatus status =
        TB_ON_LEAD(tb_folder_explain(judge->folder, play_session(judge, figures, &record, error), error), error);
    bool wins = record != NULL;
    tb_ranks_broadcast(&wins, sizeof wins);
    if (status == TB_OK && wins) status = tb_session_snapshot(session, &state, error);
    TbChampion next = {true, tb_json_number_at(record, TB_MEAN_RETURN), state, record, tb_mean_return(session)};
    /* A state that is spoilt will end the run at its next inspection. */
    bool is_kept = record && state && !tb_state_check(session->program, state, &(TbError){0});
    release_champion(is_kept ? &judge->champion : &next);
    if (is_kept) judge->champion = next;
    judge->seconds += tb_now() - began;
    return status;
}

/* If the process dies before the score is recorded, a resume plays the file again. */
static TbStatus write_champion(TbJudge *judge, TbError *error) {
    const TbSession *session = judge->session;
    const TbChampion *champion = &judge->champion;
    Candidate best = {.path = tb_checkpoints_best(judge->folder->place.text)};
    json_t *bulk = tb_bulk_outline(session->program);
    TbCheckpointNotes notes = {session->inputs, session->own_makers, champion->mean_return, .bulk = bulk};
    TbStatus status = tb_checkpoint_write(session->program, champion->state, notes, best.path.text, error);
    json_decref(bulk);
    TB_TRY(status);
    TB_TRY(tb_checkpoint_open(&best.checkpoint, best.path.text, error));
    status = add_score(judge, &best, json_incref(champion->record), error);
    tb_checkpoint_close(&best.checkpoint);
    return status;
}

TbStatus tb_judge_crown(TbJudge *judge, TbError *error) {
    if (!judge->champion.state) return TB_OK;
    TbStatus status = tb_folder_explain(judge->folder, write_champion(judge, error), error);
    release_champion(&judge->champion);
    return status;
}
