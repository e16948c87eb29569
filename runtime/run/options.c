/* Parses a command line, and prints help, from a list of commands and the table of options. */
#include <tabula/options.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/files.h>
#include <tabula/json.h>
#include <tabula/number.h>
#include <tabula/suggest.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { MOST_THREADS = 4096, MOST_WARMUP = 1000000, MOST_JOBS = 1024 };

typedef enum { FLAG, COUNT, SECONDS, CHOICE, TEXT } Type;

typedef struct {
    const char *name;
    const char *value; /* as help shows it; of a CHOICE, the values of its enum in order */
    const char *help;
    Type type;
    size_t field;
    int64_t least, most; /* of a COUNT; 0 for `most` is no limit */
    bool compiler_only;
} Option;

#define FIELD(kind, name) .type = (kind), .field = offsetof(TbOptions, name)

static const Option OPTIONS[] = {
    {"--device", "auto|cpu|cuda", "auto prefers CUDA; cuda never falls back", FIELD(CHOICE, device)},
    {"--precision", "auto|fp32|bf16", "of matmul operands; auto is each target's fastest", FIELD(CHOICE, precision)},
    {"--seed", "N", "1 by default; for eval, the run's", FIELD(COUNT, seed)},
    {"--threads", "N", "CPU threads; by default, all that are allowed", FIELD(COUNT, threads), .least = 1,
     .most = MOST_THREADS},
    {"--buffers", "N", "parts in which environments on the host step; changes no result", FIELD(COUNT, env_groups),
     .least = 1, .most = MOST_THREADS},
    {"--steps", "N", "agent steps in the whole run, in place of the spec's", FIELD(COUNT, steps), .least = 1},
    {"--stop-after", "N", "stop after N iterations; training saves first", FIELD(COUNT, stop_after)},
    {"--out", "PATH", "or -o: where to write; train uses a new folder under runs/", FIELD(TEXT, out)},
    {"--resume", NULL, "continue the run in --out, or start it if there is none", FIELD(FLAG, resume)},
    {"--init", "FILE", "start from the policy in a safetensors file, a raw .bin or a run", FIELD(TEXT, init)},
    {"--init-parts", "LIST", "take only these from it, as in body,actor or body=features", FIELD(TEXT, init_parts)},
    {"--checkpoint-every", "N", "save every N iterations; by default, about once a minute",
     FIELD(COUNT, checkpoint_every), .least = 1},
    {"--keep", "N", "checkpoints to keep: 3 by default, or all with --checkpoint-every", FIELD(COUNT, keep),
     .least = 1},
    {"--score", "best|end|rungs|log", "as trials do: evaluate at the end, or at rungs too, or log each iteration there",
     FIELD(CHOICE, scoring)},
    {"--score-seed", "N", "seeds the episodes that score the run; by default, its own seed", FIELD(COUNT, score_seed)},
    {"--warmup", "N", "iterations to run and undo first; changes no result", FIELD(COUNT, warmup), .most = MOST_WARMUP},
    {"--no-graphs", NULL, "launch CUDA kernels one by one; changes no result", FIELD(FLAG, no_graphs)},
    {"--profile", NULL, "measure each kernel's time; changes no result", FIELD(FLAG, profile)},
    {"--debug-values", "DIR", "write what the spec dumps there, a file for each iteration", FIELD(TEXT, debug_values)},
    {"--seeds", "LIST", "train each of these seeds, as in 1-5 or 1,3,7, and report the spread", FIELD(TEXT, seeds),
     .compiler_only = true},
    {"--trials", "N", "trials in all; needed, as is --out", FIELD(COUNT, trials), .least = 1, .most = TB_MOST_TRIALS,
     .compiler_only = true},
    {"--pbt", "N", "in place of --trials: train N members, of which the worst go on from the best", FIELD(COUNT, pbt),
     .least = 2, .most = TB_MOST_TRIALS, .compiler_only = true},
    {"--rounds", "N", "how often --pbt scores its members; 10 times by default", FIELD(COUNT, rounds), .least = 1,
     .most = TB_MOST_TRIALS, .compiler_only = true},
    {"--together", "N", "trials or seeds in one program; 1 is a process each; by default, what is fastest",
     FIELD(COUNT, together), .least = 1, .most = TB_MOST_TRIALS, .compiler_only = true},
    {"--jobs", "N", "programs to run at once, each of one trial or seed unless --together says", FIELD(COUNT, jobs),
     .least = 1, .most = MOST_JOBS, .compiler_only = true},
    {"--trial-timeout", "S", "fail a trial or seed that takes more seconds than this, its build included",
     FIELD(SECONDS, trial_timeout), .compiler_only = true},
    {"--metric", "NAME", "what scores a trial or seed; by default [eval/]mean_return", FIELD(TEXT, metric),
     .compiler_only = true},
    {"--minimize", NULL, "a lower score is better", FIELD(FLAG, minimize), .compiler_only = true},
    {"--normalize", "FILE", "JSON with each task's scores that count as 0 and 1", FIELD(TEXT, normalize),
     .compiler_only = true},
    {"--no-prune", NULL, "run every trial to its end", FIELD(FLAG, no_prune), .compiler_only = true},
    {"--episodes", "N", "episodes to play; 100 by default", FIELD(COUNT, episodes), .least = 1},
    {"--greedy", NULL, "take the likeliest action", FIELD(FLAG, greedy)},
    {"--versus", "OTHER", "let a run, a checkpoint or `random` play the other seats", FIELD(TEXT, versus)},
    {"--record", "FILE", "also write the episodes as a dataset, in safetensors", FIELD(TEXT, record)},
    {"--gif", "FILE", "also draw episodes of one environment, as a GIF", FIELD(TEXT, gif)},
    {"--gif-episodes", "N", "episodes in it; 3 by default", FIELD(COUNT, gif_episodes), .least = 1},
    {"--gif-frames", "N", "the most frames in it; 10k by default", FIELD(COUNT, gif_frames), .least = 1},
    {"--gif-fps", "N", "steps that it shows a second; by default, the environment's rate", FIELD(COUNT, gif_fps),
     .least = 1, .most = TB_MOST_PICTURE_RATE},
    {"--max-length", "N", "fail on an episode longer than this; 100k by default", FIELD(COUNT, max_length), .least = 1},
    {"--format", "safetensors|onnx|c|library", "by default, what the file's extension says", FIELD(TEXT, format),
     .compiler_only = true},
    {"--arch", "sm_NN", "the GPU to explain; sm_90 by default", FIELD(TEXT, arch), .compiler_only = true},
    {"--cpu", "LEVEL", "the least CPU to run on, such as x86-64-v3; native by default", FIELD(TEXT, cpu),
     .compiler_only = true},
    {"--env", "FILE", "a header, a Python file or gym:ID, in place of the spec's Env", FIELD(TEXT, environment),
     .compiler_only = true},
    {"--plan", "FILE", "follow a schedule that `tabula tune` wrote; a run keeps it", FIELD(TEXT, plan),
     .compiler_only = true},
    {"--candidates", "N", "schedules to time, the planner's own among them; 8 by default", FIELD(COUNT, candidates),
     .least = 1, .most = MOST_JOBS, .compiler_only = true},
    {"--no-fuse", NULL, "use the unfused plan", FIELD(FLAG, no_fuse), .compiler_only = true},
    {"--dump", "STAGES", "print these compiler stages, with commas between, or all", FIELD(TEXT, dump),
     .compiler_only = true},
    {"--json", NULL, "end stdout with one line of JSON", FIELD(FLAG, json)},
    {"--ranks", "N", "share the run among N processes, each with a GPU or some threads", FIELD(COUNT, ranks),
     .least = 1, .most = MOST_THREADS},
};

typedef struct {
    TbOptions *options;
    TbAudience audience;
    const TbCommand *const *commands;
    const char *program; /* as help names it */
} Parser;

static bool applies(const Parser *parser, const Option *option) {
    const TbCommand *command = parser->options->command;
    for (int i = 0; i < COUNT_OF(command->options) && command->options[i]; i++)
        if (strcmp(command->options[i], option->name) == 0) return true;
    return false;
}

static void print_commands(const Parser *parser) {
    printf("Usage:\n");
    for (const TbCommand *const *at = parser->commands; *at; at++)
        printf("  %s %-7s %-27s %s\n", parser->program, (*at)->name, (*at)->usage, (*at)->summary);
    printf("\n`%s COMMAND --help` lists a command's options, and `%s --version` gives the version.\n", parser->program,
           parser->program);
    if (parser->audience == TB_FOR_TABULA)
        printf(
            "SPEC is a Lua file, or the name of a shipped one. Try `tabula train cartpole`, or `tabula new catch`.\n");
}

static void print_options(const Parser *parser) {
    const TbCommand *command = parser->options->command;
    printf("Usage: %s %s %s\n  %s\n\nOptions:\n", parser->program, command->name, command->usage, command->summary);
    bool has_counts = false;
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (!applies(parser, option)) continue;
        printf("  %s %-*s %s\n", option->name, 26 - (int)strlen(option->name), option->value ? option->value : "",
               option->help);
        has_counts |= option->type == COUNT;
    }
    if (has_counts) printf("\nCounts may be written 1e6, 1_000_000 or 1M.\n");
    if (*command->examples) printf("\nExamples:\n");
    for (int i = 0; i < COUNT_OF(command->examples) && command->examples[i]; i++)
        printf("  tabula %s%s%s\n", command->name, *command->examples[i] ? " " : "", command->examples[i]);
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static TbStatus find_command(const Parser *parser, const char *name, TbError *error) {
    TbSuggestion suggestion = {.name = name};
    for (const TbCommand *const *at = parser->commands; *at; at++) {
        tb_suggestion_offer(&suggestion, (*at)->name);
        if (strcmp(name, (*at)->name) != 0) continue;
        parser->options->command = *at;
        return TB_OK;
    }
    return TB_ERROR(error, TB_BAD_INPUT, "unknown command '%s'%s; `%s --help` lists them", name, suggestion.hint,
                    parser->program);
}

static TbStatus find_option(const Parser *parser, const char *word, const Option **found, TbError *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (strcmp(name, "-o") == 0) snprintf(name, sizeof name, "--out");
    const char *command = parser->options->command->name;
    TbSuggestion suggestion = {.name = name};
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (applies(parser, option)) tb_suggestion_offer(&suggestion, option->name);
        if (strcmp(name, option->name) != 0) continue;
        if (option->compiler_only && parser->audience == TB_FOR_BINARY)
            return TB_ERROR(error, TB_BAD_INPUT, "%s is the compiler's option, and this binary is already built", name);
        if (!applies(parser, option)) return TB_ERROR(error, TB_BAD_INPUT, "%s does not apply to %s", name, command);
        *found = option;
        return TB_OK;
    }
    return TB_ERROR(error, TB_BAD_INPUT, "unknown option '%s'%s; `%s %s --help` lists them", name, suggestion.hint,
                    parser->program, command);
}

static TbStatus set_choice(const Option *option, const char *value, int *field, TbError *error) {
    const char *choice = option->value;
    for (*field = 0; *choice; ++*field) {
        size_t length = strcspn(choice, "|");
        if (strlen(value) == length && strncmp(value, choice, length) == 0) return TB_OK;
        choice += length + (choice[length] == '|');
    }
    return TB_ERROR(error, TB_BAD_INPUT, "%s takes %s, not '%s'", option->name, option->value, value);
}

static TbStatus set_count(const Option *option, const char *value, int64_t *field, TbError *error) {
    int64_t most = option->most ? option->most : INT64_MAX;
    if (tb_parse_count(value, field) && *field >= option->least && *field <= most) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT, "%s takes a whole number from %" PRId64 " to %s, not '%s'", option->name,
                    option->least, option->most ? tb_show_exact((double)most).text : "2^63 - 1", value);
}

static TbStatus set_seconds(const Option *option, const char *value, double *field, TbError *error) {
    if (tb_parse_number(value, field) && *field > 0) return TB_OK;
    return TB_ERROR(error, TB_BAD_INPUT, "%s takes a number of seconds above 0, not '%s'", option->name, value);
}

static TbStatus set_option(TbOptions *options, const Option *option, const char *value, TbError *error) {
    void *field = (char *)options + option->field;
    if (option->type == FLAG && value) return TB_ERROR(error, TB_BAD_INPUT, "%s takes no value", option->name);
    if (option->type == FLAG) {
        *(bool *)field = true;
        return TB_OK;
    }
    if (!value || !*value) return TB_ERROR(error, TB_BAD_INPUT, "%s needs a value: %s", option->name, option->value);
    if (option->type == CHOICE) return set_choice(option, value, field, error);
    if (option->type == COUNT) return set_count(option, value, field, error);
    if (option->type == SECONDS) return set_seconds(option, value, field, error);
    *(const char **)field = value;
    return TB_OK;
}

/* Reads the option at words[*next] and its value, and moves past them. */
static TbStatus take_option(const Parser *parser, char **words, int count, int *next, TbError *error) {
    TbOptions *options = parser->options;
    const char *word = words[(*next)++], *value = strchr(word, '=');
    const Option *option = NULL;
    TB_TRY(find_option(parser, word, &option, error));
    if (value)
        value++;
    else if (option->type != FLAG && *next < count && strncmp(words[*next], "--", 2) != 0)
        value = words[(*next)++];
    TB_TRY(set_option(options, option, value, error));
    if (option->compiler_only) return TB_OK;
    options->passed_on[options->passed_on_count++] = option->name;
    if (value) options->passed_on[options->passed_on_count++] = value;
    return TB_OK;
}

static TbStatus take_words(const Parser *parser, char **words, int count, TbError *error) {
    TbOptions *options = parser->options;
    const TbCommand *command = options->command;
    const char *usage = command->usage;
    bool needs_operand = *usage && *usage != '[';
    bool takes_many = needs_operand && usage[strcspn(usage, ". ")] == '.'; /* as in "RUN..." */
    for (int next = 0; next < count;) {
        const char *word = words[next];
        if (word[0] == '-')
            TB_TRY(take_option(parser, words, count, &next, error));
        else if (takes_many || (needs_operand && !options->operand_count))
            options->operands[options->operand_count++] = words[next++];
        else if (word[0] != '=' && strchr(word, '=') && strstr(usage, "key=value"))
            options->overrides[options->override_count++] = words[next++];
        else
            return TB_ERROR(error, TB_BAD_INPUT, "unexpected '%s'; usage: %s %s %s", word, parser->program,
                            command->name, usage);
    }
    options->operand = options->operands[0];
    options->takes_spec = strncmp(usage, "SPEC", strlen("SPEC")) == 0;
    if ((needs_operand && !options->operand) || (strstr(usage, " -o ") && !options->out))
        return TB_ERROR(error, TB_BAD_INPUT, "usage: %s %s %s", parser->program, command->name, usage);
    if (options->init_parts && !options->init)
        return TB_ERROR(error, TB_BAD_INPUT, "--init-parts needs --init, to name the file that has them");
    if (options->resume && !options->out)
        return TB_ERROR(error, TB_BAD_INPUT, "--resume needs --out, to name the folder that it continues");
    return TB_OK;
}

TbPrecision tb_kept_precision(const char *folder) {
    json_t *config = tb_json_load(tb_path("%s/config.json", folder).text);
    const char *name = json_string_value(json_object_get(config, "precision"));
    TbPrecision kept = TB_PRECISION_AUTO;
    if (name && json_is_true(json_object_get(config, "keeps_precision")))
        kept = strcmp(name, "bf16") == 0 ? TB_PRECISION_BF16 : TB_PRECISION_FP32;
    json_decref(config);
    return kept;
}

TbStatus tb_options_parse(TbOptions *options, TbAudience audience, const TbCommand *const *commands, int count,
                          char **arguments, TbError *error) {
    *options = (TbOptions){.seed = TB_UNSET,
                           .score_seed = TB_UNSET,
                           .warmup = TB_UNSET,
                           .stop_after = TB_UNSET,
                           .episodes = TB_USUAL_EPISODES,
                           .max_length = TB_USUAL_MAX_LENGTH};
    Parser parser = {options, audience, commands, audience == TB_FOR_TABULA || count < 1 ? "tabula" : arguments[0]};
    if (count < 2) {
        print_commands(&parser);
        return TB_ERROR(error, TB_BAD_INPUT, "a command is needed");
    }
    if (strcmp(arguments[1], "--version") == 0) {
        printf("tabula %s\n", TB_VERSION);
        return TB_OK;
    }
    bool help = asks_for_help(arguments[1]) || strcmp(arguments[1], "help") == 0;
    if (help && count == 2) {
        print_commands(&parser);
        return TB_OK;
    }
    TB_TRY(find_command(&parser, arguments[help ? 2 : 1], error));
    for (int i = 2; i < count; i++) help |= asks_for_help(arguments[i]);
    if (help) {
        print_options(&parser);
        options->command = NULL;
        return TB_OK;
    }
    options->operands = calloc((size_t)count, sizeof(char *));
    options->overrides = calloc((size_t)count, sizeof(char *));
    options->passed_on = calloc(2 * (size_t)count, sizeof(char *));
    if (!options->operands || !options->overrides || !options->passed_on)
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    TB_TRY(take_words(&parser, arguments + 2, count - 2, error));
    if (options->resume && options->out && options->precision == TB_PRECISION_AUTO)
        options->precision = tb_kept_precision(options->out);
    return TB_OK;
}

void tb_options_free(TbOptions *options) {
    free(options->operands);
    free(options->overrides);
    free(options->passed_on);
    *options = (TbOptions){0};
}

char *tb_command_line(int count, char **arguments) {
    char *line = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&line, &size);
    if (!stream) return NULL;
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i];
        bool plain = *word && !word[strcspn(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")];
        fprintf(stream, "%s%s", i ? " " : "", plain ? "" : "'");
        for (; *word; word++) fputs(*word == '\'' ? "'\\''" : (char[]){*word, 0}, stream);
        if (!plain) fputc('\'', stream);
    }
    fclose(stream);
    return line;
}
