/* The parameters, and the other variables that the policy reads, as PyTorch's state_dict has its buffers. */
#include <stdlib.h>
#include <string.h>

#include "export.h"

static bool is_wanted(const TbPolicy *policy, const TbVar *var) {
    TB_EACH(read, policy->variables)
        if (read == var) return var->dtype == TB_F32;
    return var->role == TB_ROLE_PARAMETER;
}

TbText tb_export_safetensors(const TbPolicy *policy) {
    TbTensors tensors = {0};
    TB_EACH(var, policy->graph->vars)
        if (is_wanted(policy, var)) TB_PUSH(tensors, *tb_saved_tensor(policy, var));
    return tb_safetensors_of(tensors);
}

TbText tb_safetensors_of(TbTensors tensors) {
    TbText data = {0}, file = {0};
    json_t *header = json_pack("{s{ss}}", "__metadata__", "format", "pt");
    TB_EACH(tensor, tensors) {
        json_object_set_new(header, tensor.name,
                            tb_tensor_entry(tensor.dtype, tensor.shape, tensor.rank, data.size, tensor.bytes));
        tb_append(&data, tensor.data, tensor.bytes);
    }
    char *text = tb_json_dump(header, JSON_COMPACT);
    uint64_t padded = (uint64_t)tb_round_up((int64_t)strlen(text), sizeof padded);
    tb_append(&file, (const char *)&padded, sizeof padded);
    tb_print(&file, "%-*s", (int)padded, text);
    tb_append(&file, tb_string(&data), data.size);
    free(text);
    return file;
}
