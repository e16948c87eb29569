/* `tabula sweep`, whose work is in codegen/sweep/. */
#include "sweep/sweep.h"

#include "command.h"

const TbCommand tb_sweep_command = {
    .name = "sweep",
    .usage = "SPEC [key=value...]",
    .summary = "search the settings of the spec's sweep table",
    .options = {TB_TRAINING_OPTIONS, TB_SPEC_OPTIONS, "--trials", "--pbt", "--rounds", "--jobs", "--together",
                "--trial-timeout", "--metric", "--minimize", "--no-prune"},
    .examples = {"pendulum --trials 8 --steps 200k --jobs 2 --out runs/search", "pendulum_pbt --pbt 8 --out runs/pbt"},
    .run = tb_search_settings};
