/* Creates an environment, and writes what only running it can tell to the file that its argument names, a fact a line.
 * Its own failure is the fact "error". */
#include "puffer_calls.h"

/* my_vec_init makes whole environments out of a total, so it is given room for the largest. */
enum { MOST_AGENTS = 1024 };

static void describe(void *file) {
    const TbPufferBinding *binding = &tb_puffer_binding;
    TbPufferHerd herd = {0};
    if (binding->create_all) {
        tb_puffer_add_all(&herd, MOST_AGENTS, 1);
    } else {
        tb_puffer_reserve(&herd, 1);
        tb_puffer_add(&herd);
    }
    for (int i = 0; i < herd.count; i++) fprintf(file, "agents %d\n", tb_puffer_agents(tb_puffer_env(&herd, i)));
    fprintf(file, "obs %d\nitem %d\nmask %d\n", binding->obs_size, binding->obs_item_bytes, binding->mask_bytes);
    for (int i = 0; i < binding->action_count; i++) fprintf(file, "action %d\n", binding->action_sizes[i]);
    for (int i = 0; i < herd.parameters.size; i++)
        if (herd.parameters.items[i].tb_was_read) fprintf(file, "read %s\n", herd.parameters.items[i].key);

    float *log = tb_puffer_allocate(1, binding->log_bytes);
    Dict fields = {0};
    for (size_t i = 0; i < binding->log_bytes / sizeof(float); i++) log[i] = 1;
    binding->report(log, &fields);
    for (int i = 0; i < fields.size; i++) fprintf(file, "field %s\n", fields.items[i].key);
}

/* It frees nothing, and so leaves without the checks that may run at exit. */
int main(int count, char **words) {
    FILE *file = count == 2 ? fopen(words[1], "w") : NULL;
    TbPufferFailure failure;
    if (!file) return 1;
    if (!tb_puffer_try(describe, file, &failure)) fprintf(file, "error %s\n", failure.text);
    fputs("done \n", file);
    _Exit(fflush(NULL) != 0);
}
