/* Who replaces whom, and with what settings: truncation selection, and a step from the source's place in the space. */
#include "pbt.h"

#include "random.h"

/* Of the members, one in so many is replaced, by one of as many at the top. */
enum { REPLACED_ONE_IN = 4 };

/* Each setting moves up or down by from one to two times this share of its range, or else is drawn afresh. */
static const double LEAST_STEP = 0.1, CHANCE_OF_REDRAW = 0.1;

static double merit_at(const TbStudy *study, TbRound round, int place) {
    const TbTrial *trial = &round.members.items[place].trial;
    return trial->status == TB_TRIAL_OK ? tb_merit(study, trial->result.value) : -INFINITY;
}

int tb_round_leader(const TbStudy *study, TbRound round) {
    int leader = 0;
    for (int place = 1; place < round.members.count; place++)
        if (merit_at(study, round, place) > merit_at(study, round, leader)) leader = place;
    return merit_at(study, round, leader) > -INFINITY ? leader : -1;
}

/* A step that would leave the range is reflected, so that a setting at one end can still move. A Choice has no order
 * to step along, so it is redrawn more often. */
static double perturbed(const TbDimension *dimension, double value, uint64_t *state) {
    double chance = dimension->choices ? 0.25 : CHANCE_OF_REDRAW;
    if (tb_random_uniform(state) < chance) return tb_value_at(dimension, tb_random_uniform(state));
    if (dimension->choices) return value;
    double step = LEAST_STEP * (1 + tb_random_uniform(state));
    double place = tb_place_of(dimension, value) + (tb_random_uniform(state) < 0.5 ? -step : step);
    return tb_value_at(dimension, place < 0 ? -place : place > 1 ? 2 - place : place);
}

/* A member is never replaced by one that is no better, so a population with no signal yet keeps its variety. */
void tb_round_select(const TbStudy *study, TbRound round, uint64_t seed, int number) {
    TbStanding *members = round.members.items;
    int count = round.members.count, share = tb_larger(1, count / REPLACED_ONE_IN), sound = 0;
    TB_LIST(int) ranking = {TB_NEW(int, count), count};
    for (int place = 0; place < count; place++) {
        ranking.items[place] = place;
        sound += members[place].trial.status == TB_TRIAL_OK;
        members[place].source = place;
        members[place].next = members[place].trial.point;
    }
    TB_SORT(place, ranking, -merit_at(study, round, place));
    uint64_t state = tb_random_stream(seed, (uint64_t)number << 32); /* apart from the search's streams */
    for (int rank = tb_smaller(count - share, sound); rank < count; rank++) {
        int place = ranking.items[rank], source = ranking.items[tb_random_below(&state, tb_smaller(share, sound))];
        if (merit_at(study, round, source) <= merit_at(study, round, place)) continue;
        double *next = TB_NEW(double, study->space.count);
        TB_EACH(dimension, study->space)
            next[dimension_at] = perturbed(&dimension, members[source].trial.point[dimension_at], &state);
        members[place].source = source;
        members[place].next = next;
    }
}

const int *tb_leaders_lineage(const TbStudy *study, TbRounds rounds) {
    int *places = TB_NEW(int, rounds.count);
    for (int i = rounds.count - 1; i >= 0; i--)
        places[i] = i == rounds.count - 1 ? tb_round_leader(study, rounds.items[i])
                                          : rounds.items[i].members.items[places[i + 1]].source;
    return places;
}
