/* Plays fresh episodes with the current weights, and tallies or films them on the host. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "device.h"
#include "fault.h"
#include "replay.h"

typedef struct {
    int64_t episodes_left, length;
    double reward, others_reward; /* the second is summed over the other seats */
} Player;

typedef struct {
    TbSession *session;
    TbEvaluationOptions options;
    TbFilm *film;    /* if not NULL, it says when to stop, and nothing is tallied */
    TbReplay replay; /* for the film of a fused environment */
    const TbRow *reward_row, *done_row;
    int64_t envs, horizon; /* `envs` counts seats, each of which has episodes of its own */
    int64_t playing;       /* no seat from this index on has an episode left */
    Player *players;
    float *rewards, *dones; /* [playing, horizon] */

    int64_t side; /* seats for each that counts: 1, or a game's against another side */
    int64_t episodes, wins, draws;
    double mean, squares, steps; /* by Welford's method, `squares` being about the mean */
} Evaluation;

/* Whole tasks of every kernel, so that none reads rows that an earlier one skipped. */
static int64_t envs_to_launch(const Evaluation *evaluation, TbEntry entry) {
    const TbPlan *plan = evaluation->session->plan;
    const TbSchedule *schedule = &plan->entries[entry];
    const TbWorld *world = &evaluation->session->device->evaluating;
    int64_t envs = evaluation->playing;
    for (int64_t before = 0; envs != before && envs < evaluation->envs;) {
        before = envs;
        if (world->is_open) envs = tb_seats_of_buffers_for(world, envs);
        for (int i = 0; i < schedule->count; i++) {
            int kernel = schedule->launches[i].kernel, unit = kernel < 0 ? 0 : plan->kernels[kernel].rows_per_task;
            if (unit) envs = (envs + unit - 1) / unit * unit;
        }
    }
    return envs < evaluation->envs ? envs : TB_ALL_ENVS;
}

static void end_episode(Evaluation *evaluation, Player *player) {
    double surprise = player->reward - evaluation->mean;
    evaluation->episodes++;
    evaluation->mean += surprise / (double)evaluation->episodes;
    evaluation->squares += surprise * (player->reward - evaluation->mean);
    evaluation->steps += (double)player->length;
    double lead = player->reward * (double)(evaluation->side - 1) - player->others_reward;
    evaluation->wins += lead > 0;
    evaluation->draws += lead == 0;
    *player = (Player){.episodes_left = player->episodes_left - 1};
}

static TbStatus tally(Evaluation *evaluation, TbError *error) {
    int64_t playing = 0, agents = evaluation->session->program->agents;
    for (int64_t env = 0; env < evaluation->playing; env++) {
        Player *player = &evaluation->players[env];
        int64_t first = env - env % evaluation->side;
        for (int64_t step = 0; step < evaluation->horizon && player->episodes_left > 0; step++) {
            player->reward += evaluation->rewards[env * evaluation->horizon + step];
            for (int64_t other = first; other < first + evaluation->side; other++)
                if (other != env) player->others_reward += evaluation->rewards[other * evaluation->horizon + step];
            player->length++;
            if (evaluation->dones[env * evaluation->horizon + step] != 0) end_episode(evaluation, player);
            if (player->length >= evaluation->options.max_length)
                return TB_ERROR(error, TB_BAD_INPUT,
                                "an episode of environment %" PRId64 " did not end within %" PRId64 " steps: give the "
                                "environment a time limit, or raise --max-length",
                                env / (agents ? agents : 1), player->length);
        }
        if (player->episodes_left > 0) playing = first + evaluation->side;
    }
    evaluation->playing = playing;
    return TB_OK;
}

static TbStatus follow_film(Evaluation *evaluation, TbError *error) {
    if (evaluation->session->program->replayed_env)
        TB_TRY(tb_replay_follow(&evaluation->replay, evaluation->rewards, evaluation->dones, error));
    if (tb_film_is_over(evaluation->film)) evaluation->playing = 0;
    return TB_OK;
}

static TbStatus set_input(TbSession *session, TbRole role, float value, TbError *error) {
    const TbRow *row = tb_row_with_role(session->program, role);
    return row ? session->device->methods->write(session->device, tb_row_span(row), &value, error) : TB_OK;
}

/* A fault is cleared once it is told, like all else that evaluation leaves. */
static TbStatus check_fault(TbSession *session, TbError *error) {
    const TbRow *row = tb_row_with_role(session->program, TB_ROLE_FAULT);
    TbDevice *device = session->device;
    uint64_t fault = 0;
    if (row) TB_TRY(device->methods->read(device, tb_row_span(row), &fault, error));
    if (fault) TB_TRY(device->methods->fill(device, tb_row_span(row), 0, error));
    return tb_fault_check(session->program, fault, "the evaluation", error);
}

static TbStatus play(Evaluation *evaluation, TbError *error) {
    const TbProgram *program = evaluation->session->program;
    TbDevice *device = evaluation->session->device;
    const TbDeviceMethods *methods = device->methods;
    int64_t episodes = evaluation->options.episodes, side = evaluation->side, counted = evaluation->envs / side;
    for (int64_t i = 0; i < evaluation->playing / side; i++)
        evaluation->players[i * side + i % side].episodes_left = episodes / counted + (i < episodes % counted);
    for (int i = 0; i < program->row_count; i++) {
        const TbRow *row = &program->rows[i];
        if (row->kind == TB_STATE && row->per_env) TB_TRY(methods->fill(device, tb_padded_span(row), 0, error));
    }
    TB_TRY(set_input(evaluation->session, TB_ROLE_GREEDY, evaluation->options.greedy, error));
    TB_TRY(set_input(evaluation->session, TB_ROLE_VERSUS, (float)evaluation->options.versus, error));
    device->evaluating.setup.film = evaluation->film;
    if (program->replayed_env && evaluation->film)
        TB_TRY(tb_replay_open(&evaluation->replay, evaluation->session, evaluation->film, error));
    if (program->host_env) TB_TRY(tb_world_begin(&device->evaluating, TB_ENTRY_EVALUATE_START, 0, error));
    TB_TRY(methods->run(device, TB_WHOLE(TB_ENTRY_EVALUATE_START), error));
    while (evaluation->playing > 0) {
        size_t bytes = (size_t)(evaluation->playing * evaluation->horizon) * sizeof(float);
        TB_TRY(methods->run(
            device, (TbRun){TB_ENTRY_EVALUATE, envs_to_launch(evaluation, TB_ENTRY_EVALUATE), TB_ALL_PHASES}, error));
        TB_TRY(methods->read(device, (TbSpan){evaluation->reward_row->offset, bytes}, evaluation->rewards, error));
        TB_TRY(methods->read(device, (TbSpan){evaluation->done_row->offset, bytes}, evaluation->dones, error));
        TB_TRY(check_fault(evaluation->session, error));
        TB_TRY(evaluation->film ? follow_film(evaluation, error) : tally(evaluation, error));
    }
    return TB_OK;
}

static TbStatus play_and_restore(Evaluation *evaluation, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_snapshot(evaluation->session, &state, error));
    TbStatus status = play(evaluation, error);
    tb_replay_close(&evaluation->replay);
    tb_world_close(&evaluation->session->device->evaluating);
    if (status != TB_NO_RESOURCE) {
        TbStatus restored = tb_session_rewind(evaluation->session, state, error);
        if (restored == TB_OK) restored = set_input(evaluation->session, TB_ROLE_GREEDY, 0, error);
        if (restored != TB_OK) status = restored;
    }
    free(state);
    return status;
}

/* The caller has set only `session`, `options` and `film`. */
static TbStatus evaluate(Evaluation *evaluation, TbError *error) {
    const TbSession *session = evaluation->session;
    TbEvaluationOptions options = evaluation->options;
    evaluation->reward_row = tb_row_with_role(session->program, TB_ROLE_EVAL_REWARD);
    evaluation->done_row = tb_row_with_role(session->program, TB_ROLE_EVAL_DONE);
    if (!evaluation->reward_row || session->plan->entries[TB_ENTRY_EVALUATE].count == 0)
        return TB_ERROR(error, TB_BAD_INPUT, "this spec has no rollout, so it has no episodes to evaluate");
    if (options.episodes < 1) return TB_ERROR(error, TB_BAD_INPUT, "evaluation needs at least one episode");
    evaluation->envs = evaluation->reward_row->shape[0];
    evaluation->horizon = evaluation->reward_row->shape[1];
    if (options.versus != TB_VERSUS_ITSELF && session->program->agents < 2)
        return TB_ERROR(error, TB_BAD_INPUT, "--versus needs an environment with several agents, and this one has one");
    evaluation->side = options.versus == TB_VERSUS_ITSELF ? 1 : session->program->agents;
    evaluation->playing =
        options.episodes < evaluation->envs / evaluation->side ? options.episodes * evaluation->side : evaluation->envs;
    if (evaluation->film) evaluation->playing = session->program->agents;

    size_t steps = (size_t)(evaluation->playing * evaluation->horizon);
    Player *players = evaluation->players = calloc((size_t)evaluation->playing, sizeof(Player));
    float *rewards = evaluation->rewards = calloc(steps, sizeof(float));
    float *dones = evaluation->dones = calloc(steps, sizeof(float));
    TbStatus status = players && rewards && dones ? play_and_restore(evaluation, error)
                                                  : TB_ERROR(error, TB_NO_RESOURCE, "out of memory while evaluating");
    free(players);
    free(rewards);
    free(dones);
    return status;
}

TbStatus tb_session_film(TbSession *session, TbEvaluationOptions options, TbFilm *film, TbError *error) {
    return evaluate(&(Evaluation){.session = session, .options = options, .film = film}, error);
}

TbStatus tb_session_evaluate(TbSession *session, TbEvaluationOptions options, TbEvaluation *result, TbError *error) {
    Evaluation evaluation = {.session = session, .options = options};
    TB_TRY(evaluate(&evaluation, error));
    double episodes = (double)evaluation.episodes;
    *result = (TbEvaluation){.episodes = evaluation.episodes,
                             .mean_return = evaluation.mean,
                             .std_return = sqrt(evaluation.squares / episodes),
                             .mean_length = evaluation.steps / episodes,
                             .win_rate = (double)evaluation.wins / episodes,
                             .draw_rate = (double)evaluation.draws / episodes};
    return TB_OK;
}
