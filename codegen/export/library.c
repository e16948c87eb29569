/* Prints a policy as the source of a shared library, which tabula_rl.load calls. It defines
 *
 *     void tabula_policy_run(long rows, const float *inputs, float *states, float *outputs, uint64_t *random);
 *     const char *const tabula_policy;
 *
 * Each array has a row for each agent. The second is JSON: `inputs` and `outputs` have the size of each port, in the
 * order of a row's columns, `state_size` is that of a row of states, and `environment` is tb_environment_facts. The
 * library draws its own noise, from the generator `random`. */
#include <string.h>

#include "export.h"
#include "link/link.h"

/* SplitMix64, whose top bits make a float strictly between 0 and 1. */
static const char DRAW[] = "#include <stdint.h>\n\n"
                           "static inline float draw(uint64_t *random) {\n"
                           "    uint64_t x = *random += 0x9e3779b97f4a7c15;\n"
                           "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;\n"
                           "    x = (x ^ x >> 27) * 0x94d049bb133111eb;\n"
                           "    return ((float)(x >> 41) + 0.5f) * 0x1p-23f;\n}\n";

static int size_of(TbPort port) { return (int)tb_shape_size(port.shape); }

/* With `reset_memory`, a row of states ends with the steps since they were last zeroed. */
static void print_forgetting(TbText *text, const TbPolicy *policy, int counter) {
    tb_print(text, "        if (++states[%d] < *outputs_here->reset_memory) continue;\n", counter);
    tb_print(text, "        states[%d] = 0;\n", counter);
    int first = 0;
    TB_EACH(port, policy->inputs) {
        if (!port.state) continue;
        if (!strstr(port.name, ".step.prev_action"))
            tb_print(text, "        for (long i = 0; i < %d; i++) states[%d + i] = 0;\n", size_of(port), first);
        first += size_of(port);
    }
}

const char *tb_export_library(const TbPolicy *policy) {
    json_t *inputs = json_object(), *outputs = json_object();
    TbText arguments = {0}, text = tb_export_c(policy, "policy");
    int input_size = 0, state_size = 0, output_size = 0, draws = 0;
    TB_EACH(port, policy->inputs) {
        if (port.state) {
            state_size += size_of(port);
        } else if (strcmp(port.name, "noise") == 0) {
            draws = size_of(port);
            tb_print(&arguments, "noise, ");
        } else {
            json_object_set_new(inputs, port.name, json_integer(size_of(port)));
            tb_print(&arguments, "inputs + %d, ", input_size);
            input_size += size_of(port);
        }
    }
    TB_EACH(port, policy->outputs) {
        if (port.state) continue;
        json_object_set_new(outputs, port.name, json_integer(size_of(port)));
        output_size += size_of(port);
    }
    bool forgets = state_size && json_object_get(outputs, "reset_memory");
    state_size += forgets;
    tb_print(&text,
             "\n%s\nvoid tabula_policy_run(long rows, const float *inputs, float *states, float *outputs, "
             "uint64_t *random) {\n"
             "    for (; rows > 0; rows--, inputs += %d, states += %d, outputs += %d) {\n"
             "        policy_output *outputs_here = (policy_output *)outputs;\n"
             "        float noise[%d + 1];\n"
             "        for (long i = 0; i < %d; i++) noise[i] = draw(random);\n"
             "        policy_step((policy_state *)states, %soutputs_here);\n",
             DRAW, input_size, state_size, output_size, draws, draws, arguments.data);
    if (forgets) print_forgetting(&text, policy, state_size - 1);
    json_t *described = json_pack("{so so si so}", "inputs", inputs, "outputs", outputs, "state_size", state_size,
                                  "environment", tb_environment_facts(policy->graph->environment));
    tb_print(&text, "    }\n}\n\n%s", tb_json_constant("tabula_policy", described));
    return text.data;
}
