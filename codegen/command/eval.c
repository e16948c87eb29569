/* `tabula eval`: builds the binary that made a checkpoint, and becomes it. */
#include <stdlib.h>
#include <string.h>

#include <tabula/checkpoint.h>
#include <tabula/settings.h>

#include "command.h"
#include "front/trace.h"

/* With no closing NULL, and without the options whose names begin with `left_out`, unless that is NULL. */
static TbWords words_for(const TbOptions *options, const TbCompiled *compiled, const char *checkpoint,
                         const char *left_out) {
    TbWords words = {0};
    TB_ADD_WORDS(words, tb_binary(compiled, TB_FOR_EVALUATION, options->gif), "eval", checkpoint);
    for (int i = 0; i < options->override_count; i++) {
        const TbSetting *setting = tb_setting_for(&compiled->program, options->overrides[i]);
        if (!setting || setting->buffer >= 0) TB_PUSH(words, options->overrides[i]);
    }
    for (int i = 0; i < options->passed_on_count; i++) {
        if (left_out && strncmp(options->passed_on[i], left_out, strlen(left_out)) == 0)
            i++;
        else
            TB_PUSH(words, options->passed_on[i]);
    }
    return words;
}

/* A binary can play a rival's variables and floats, but not its counters, by its own policy. That spares a build. */
static bool can_stand_in(const TbCompileOptions *wanted, const TbGraph *own, const TbCompileOptions *other,
                         const TbGraph *rival) {
    if (tb_source_hash_of(wanted->trace.spec) != tb_source_hash_of(other->trace.spec) ||
        strcmp(own->files ? own->files : "", rival->files ? rival->files : "") != 0 ||
        wanted->trace.first_edition != other->trace.first_edition || own->hypers.count != rival->hypers.count)
        return false;
    TB_EACH(hyper, own->hypers)
        if (!tb_is_fixed_alike(hyper, rival->hypers.items[hyper_at])) return false;
    const bool *needed = tb_nodes_of_ports(rival);
    TB_EACH(node, rival->nodes)
        if (needed[node->id] && node->op == TB_OP_LOAD && node->dtype == TB_I64) return false;
    return true;
}

/* The graph of the other side's spec, if it needs to be compiled in. */
static const TbGraph *trace_rival(const TbOptions *options, const TbCompileOptions *wanted) {
    if (!options->versus || strcmp(options->versus, "random") == 0) return NULL;
    TbCompileOptions other = tb_options_of_run(options, tb_format("%s", tb_checkpoint_of(options->versus).text));
    other.trace.is_rival = true;
    const TbGraph *own = tb_trace(&wanted->trace), *rival = tb_trace(&other.trace);
    if (!own->environment || own->environment->agents < 2) return NULL; /* the binary says why it cannot play */
    const char *here = tb_seat_text(own->environment),
               *there = tb_seat_text(rival->outputs.count ? rival->environment : NULL);
    if (strcmp(here, there) != 0)
        tb_give_up(TB_BAD_INPUT, "%s is from another game: its seats have %s, and those of %s have %s", options->versus,
                   there, options->operand, here);
    return can_stand_in(wanted, own, &other, rival) ? NULL : rival;
}

static TbCompiled compile(const TbCompileOptions *wanted) {
    TbCompiled compiled = tb_compile_to_run(wanted);
    compiled.program.has_rival_spec = wanted->trace.rival != NULL;
    compiled.program.has_changed_env = wanted->trace.changes_environment;
    return compiled;
}

/* Only this build has the outputs of a dataset, so that training never pays for them. It follows the schedules of the
 * `usual` one, since others could round differently, and so play other episodes. */
static TbCompiled compile_to_record(TbCompileOptions wanted, TbCompiled usual) {
    wanted.trace.records = true;
    wanted.like = &usual;
    wanted.dump = NULL;
    return compile(&wanted);
}

/* A picture may be added to a run folder's env.h. That header then makes the recording, and no score. Its binary goes
 * by the sources of the `original`, or it would refuse the checkpoint. */
static void record_with_edited_header(const TbOptions *options, TbCompileOptions wanted, const TbProgram *original,
                                      const char *checkpoint, const char *header) {
    wanted.trace.environment = header;
    wanted.dump = NULL;
    TbCompiled compiled = compile(&wanted);
    compiled.program.sources = original->sources;
    compiled.program.source_count = original->source_count;
    TbWords words = words_for(options, &compiled, checkpoint, "--record");
    TB_PUSH(words, "--episodes=1");
    TbProcess child = tb_process_of(words);
    tb_process_run(&child, 1);
    fputs(tb_string(&child.errors), stderr);
    if (child.status != TB_OK) exit(child.status);
}

static int evaluate(const TbOptions *options) {
    const char *checkpoint = tb_format("%s", tb_checkpoint_of(options->operand).text);
    const char *folder = tb_format("%s", tb_run_folder_of(checkpoint).text), *header = tb_format("%s/env.h", folder);
    TbOptions kept = *options;
    if (kept.precision == TB_PRECISION_AUTO && tb_kept_precision(folder) == TB_PRECISION_FP32)
        kept.precision = TB_PRECISION_FP32; /* but not bf16, which some cards lack */
    TbCompileOptions wanted = tb_options_of_run(&kept, checkpoint);
    tb_change_environment(options, &wanted);
    wanted.trace.rival = trace_rival(options, &wanted);
    if (wanted.trace.rival) wanted.plan = NULL; /* it was tuned for another graph */
    TbCompiled compiled = compile(&wanted);
    bool is_edited = !options->environment && wanted.trace.environment &&
                     strcmp(wanted.trace.environment, header) != 0 && tb_was_edited(folder, TB_SOURCE_ENV);
    if (is_edited)
        fprintf(stderr, "tabula: %s has been edited, so it serves only for --gif, and the scores are from %s\n", header,
                wanted.trace.environment);
    if (is_edited && options->gif) record_with_edited_header(options, wanted, &compiled.program, checkpoint, header);
    if (options->record) compiled = compile_to_record(wanted, compiled);
    tb_become(words_for(options, &compiled, checkpoint, is_edited ? "--gif" : NULL));
}

const TbCommand tb_eval_command = {
    .name = "eval",
    .usage = "RUN [key=value...]",
    .summary = TB_EVAL_SUMMARY,
    .options = {TB_EVAL_OPTIONS, "--env", "--no-fuse", "--dump"},
    .examples = {"runs/first", "runs/first --episodes 200 --greedy", "runs/first --gif first.gif --gif-episodes 1"},
    .run = evaluate};
