/* `tabula train`: builds a binary and then becomes it, so signals and statuses are the binary's own. */
#include "command.h"
#include "sweep/sweep.h"

static int train(const TbOptions *options) {
    if (options->seeds && options->debug_values)
        tb_give_up(TB_BAD_INPUT, "--debug-values is for one run, so give --seed and not --seeds");
    if (options->seeds) return tb_train_seeds(options);
    if (options->jobs || options->together || options->trial_timeout || options->metric)
        tb_give_up(TB_BAD_INPUT, "train takes --jobs, --together, --trial-timeout and --metric only with --seeds");
    TbCompileOptions wanted = tb_compile_options(options);
    TbCompiled compiled = tb_compile_to_run(&wanted);
    tb_become(tb_binary_words(&compiled, "train", options));
}

const TbCommand tb_train_command = {
    .name = "train",
    .usage = "SPEC [key=value...]",
    .summary = TB_TRAIN_SUMMARY,
    .options = {TB_TRAIN_OPTIONS, TB_SPEC_OPTIONS, "--seeds", "--jobs", "--together", "--trial-timeout", "--metric"},
    .examples = {"cartpole --out runs/first", "cartpole lr=1e-3 --steps 500k --out runs/slower --resume",
                 "cartpole --steps 500k --seeds 1-3 --out runs/seeds"},
    .run = train};
