/* The least of a runtime, to link with generated kernels.c and tables.c for another instruction set. It runs one
 * iteration with seed 1 and the spec's own settings, and writes each state buffer to FOLDER/NAME. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/env_call.h>
#include <tabula/program.h>

extern const TbProgram tb_program;
_Thread_local TbEnvCall tb_env_call;

static void run(const TbPlan *plan, char *arena, const TbLaunch *launches, int count, TbLoops loops, int depth) {
    for (const TbLaunch *launch = launches; launch < launches + count; launch++) {
        if (launch->kernel >= 0) {
            const TbKernel *kernel = &plan->kernels[launch->kernel];
            for (int task = 0; task < kernel->tasks && !kernel->partial_sums; task++)
                kernel->function(arena, arena + plan->arena_bytes, task, loops);
            continue;
        }
        for (loops.index[depth] = 0; loops.index[depth] < launch->count; loops.index[depth]++)
            run(plan, arena, launch + 1, launch->length, loops, depth + 1);
        launch += launch->length;
    }
}

static void write_inputs(char *arena) {
    const TbProgram *program = &tb_program;
    for (const TbBufferDesc *buffer = program->buffers; buffer < program->buffers + program->buffer_count; buffer++) {
        int64_t *count = (int64_t *)(arena + buffer->offset);
        if (buffer->role == TB_ROLE_SEED) *count = 1;
        if (buffer->role == TB_ROLE_ITERATIONS) *count = (int64_t)ceil(program->steps / program->steps_per_iteration);
    }
    for (int i = 0; i < program->setting_count; i++) {
        const TbSetting *setting = &program->settings[i];
        if (setting->buffer >= 0) *(float *)(arena + program->buffers[setting->buffer].offset) = (float)setting->number;
    }
}

static bool write_state(const char *folder, const char *arena) {
    for (const TbBufferDesc *buffer = tb_program.buffers; buffer < tb_program.buffers + tb_program.buffer_count;
         buffer++) {
        if (buffer->kind != TB_STATE) continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, buffer->name);
        FILE *file = fopen(path, "wb");
        if (!file) return false;
        size_t written = fwrite(arena + buffer->offset, 1, buffer->bytes, file);
        if (fclose(file) != 0 || written != buffer->bytes) return false;
    }
    return true;
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    const TbPlan *plan = tb_program.plans;
    while (plan->processor != TB_CPU) plan++;
    size_t bytes = (plan->arena_bytes + plan->workspace_bytes + TB_ALIGN) / TB_ALIGN * TB_ALIGN;
    char *arena = aligned_alloc(TB_ALIGN, bytes);
    if (!arena) return 3;
    memset(arena, 0, bytes);
    write_inputs(arena);
    for (TbEntry entry = TB_ENTRY_INIT; entry <= TB_ENTRY_TRAIN; entry++)
        run(plan, arena, plan->entries[entry].launches, plan->entries[entry].count, (TbLoops){0}, 0);
    bool written = write_state(arguments[1], arena);
    free(arena);
    return written ? 0 : 3;
}
