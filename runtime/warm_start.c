/* Starts a run from the parameters in a file. */
#include <stdlib.h>
#include <string.h>

#include <tabula/plan.h>
#include <tabula/ranks.h>
#include <tabula/session.h>

#include "device.h"
#include "fault.h"
#include "weights.h"

typedef struct {
    const TbProgram *program;
    const TbTensorFile *file;
    char *state;
    bool *taken;  /* for each row */
    FILE *misses; /* a line for each thing that did not match */
} WarmStart;

static const TbRow *state_row(const TbProgram *program, const char *name) {
    for (const TbRow *row = program->rows; name && row < program->rows + program->row_count; row++)
        if (row->kind == TB_STATE && strcmp(row->name, name) == 0) return row;
    return NULL;
}

static bool take_parameter(const WarmStart *start, const TbRow *row) {
    const TbTensor *tensor = tb_tensors_find(start->file, row->name);
    if (!tensor) {
        fprintf(start->misses, "\n  %s is missing from the file", row->name);
        return false;
    }
    TbShapeText shape = tb_show_shape(row->shape, row->rank), given = tb_show_shape(tensor->shape, tensor->rank);
    if (strcmp(shape.text, given.text) == 0 &&
        tb_weights_read(tensor, (float *)(start->state + row->offset), row->bytes / sizeof(float)))
        return true;
    fprintf(start->misses, "\n  %s is %s %s of %zu bytes in the file, and F32 %s here", row->name, tensor->dtype,
            given.text, tensor->bytes, shape.text);
    return false;
}

/* So a pool's first opponents, and a target network, are the policy that the run really starts with. */
static void refresh_copy(const WarmStart *start, const TbRow *copy) {
    const TbProgram *program = start->program;
    const TbRow *source = copy;
    for (int links = 0; source && !start->taken[source - program->rows] && links < program->row_count; links++)
        source = state_row(program, source->copy_of);
    if (source && source != copy && start->taken[source - program->rows] && source->bytes == copy->bytes)
        memcpy(start->state + copy->offset, start->state + source->offset, copy->bytes);
}

static void list_unused(const WarmStart *start) {
    int other_state = 0;
    for (const TbTensor *tensor = start->file->tensors; tensor < start->file->tensors + start->file->tensor_count;
         tensor++) {
        const TbRow *row = state_row(start->program, tensor->name);
        if (!row) fprintf(start->misses, "\n  %s is only in the file", tensor->name);
        other_state += row && row->role != TB_ROLE_PARAMETER;
    }
    if (other_state)
        fprintf(start->misses,
                "\n  %d of its tensors are other state, such as an optimizer's or a normaliser's, "
                "which starts afresh",
                other_state);
}

static TbStatus take_parameters(const WarmStart *start, const char *path, int *taken, int *wanted, TbError *error) {
    const TbProgram *program = start->program;
    for (int i = 0; i < program->row_count; i++) {
        const TbRow *row = &program->rows[i];
        if (row->role != TB_ROLE_PARAMETER) continue;
        ++*wanted;
        start->taken[i] = take_parameter(start, row);
        *taken += start->taken[i];
        const char *bad = tb_non_finite((const float *)(start->state + row->offset), row->bytes / sizeof(float));
        if (start->taken[i] && bad) return TB_ERROR(error, TB_BAD_INPUT, "'%s' holds %s in %s", row->name, bad, path);
    }
    for (const TbRow *row = program->rows; row < program->rows + program->row_count; row++)
        if (row->kind == TB_STATE && row->copy_of) refresh_copy(start, row);
    list_unused(start);
    return TB_OK;
}

static TbStatus read_parameters(const TbProgram *program, const char *path, char *state, TbError *error) {
    TbTensorFile file;
    TB_TRY(tb_weights_open(&file, path, program, error));
    char *misses = NULL;
    size_t size = 0;
    int taken = 0, wanted = 0;
    WarmStart start = {program, &file, state, calloc((size_t)program->row_count, sizeof(bool)),
                       open_memstream(&misses, &size)};
    TbStatus status = start.taken && start.misses ? take_parameters(&start, path, &taken, &wanted, error)
                                                  : TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    if (start.misses) fclose(start.misses);
    if (status == TB_OK && taken == 0)
        status = TB_ERROR(error, TB_BAD_INPUT, "%s has none of this spec's parameters:%s", path, misses ? misses : "");
    if (status == TB_OK)
        fprintf(stderr, "tabula: took %d of %d parameters from %s%s\n", taken, wanted, path, misses ? misses : "");
    free(misses);
    free(start.taken);
    tb_tensors_close(&file);
    return status;
}

TbStatus tb_session_load_parameters(TbSession *session, const char *path, TbError *error) {
    char *state = NULL;
    TB_TRY(tb_session_snapshot(session, &state, error));
    TbStatus status = TB_ON_LEAD(read_parameters(session->program, path, state, error), error);
    if (status == TB_OK) {
        tb_ranks_broadcast(state, session->program->state_bytes);
        status = tb_session_rewind(session, state, error);
    }
    free(state);
    return status;
}
