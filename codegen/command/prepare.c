/* `tabula prepare`: fills the cache with what does not depend on a spec. */
#include <tabula/cpu_features.h>

#include "command.h"
#include "link/recipe.h"

static int prepare(const TbOptions *options) {
    (void)options;
    tb_primitives(TB_PRECISION_FP32);
    if (tb_cpu_prefers_bf16()) tb_primitives(TB_PRECISION_BF16);
    const char *folder = tb_format("%s/specs/envs", tb_root());
    TbWords names = tb_names_in(folder);
    TB_EACH(name, names)
        if (tb_has_extension(name, ".h"))
            tb_header_environment(&(TbEnvRequest){.name = tb_format("%s/%s", folder, name), .root = tb_root()});
    return TB_OK;
}

const TbCommand tb_prepare_command = {.name = "prepare",
                                      .usage = "",
                                      .summary = "compile what all specs share, so that a first run starts sooner",
                                      .examples = {""},
                                      .run = prepare};
