/* Parses a command line, and prints help, from one table of commands and one of options. */
#include <tabula/options.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/number.h>
#include <tabula/suggest.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { DEFAULT_SEED = 1, MOST_THREADS = 4096, MOST_WARMUP = 1000000, MOST_TRIALS = 10000, MOST_JOBS = 1024 };

typedef struct {
    const char *name;
    const char *usage[2]; /* by audience; NULL where it does not exist */
    const char *summary;
    const char *examples; /* a line each. With the commands in this order, they all work in an empty folder */
} Command;

static const Command COMMANDS[TB_COMMAND_NONE] = {
    [TB_COMMAND_TRAIN] = {"train",
                          {"SPEC [key=value...]", "[key=value...]"},
                          "train, and keep the run in a folder",
                          "cartpole --out runs/first\n"
                          "cartpole lr=1e-3 --steps 500k --out runs/slower --resume\n"
                          "cartpole --steps 500k --seeds 1-3 --out runs/seeds"},
    [TB_COMMAND_EVAL] = {"eval",
                         {"RUN [key=value...]", "RUN [key=value...]"},
                         "play fresh episodes from a run or a checkpoint",
                         "runs/first\n"
                         "runs/first --episodes 200 --greedy\n"
                         "runs/first --gif first.gif --gif-episodes 1"},
    [TB_COMMAND_BUILD] = {"build",
                          {"SPEC [key=value...] -o BIN"},
                          "make a self-contained training binary",
                          "cartpole envs=512 -o cartpole"},
    [TB_COMMAND_GEN] = {"gen",
                        {"SPEC [key=value...] -o DIR"},
                        "write the kernels, tables and plan",
                        "cartpole -o cartpole-source"},
    [TB_COMMAND_EXPLAIN] = {"explain",
                            {"SPEC [key=value...]"},
                            "show kernels, costs, memory and the state table",
                            "cartpole --arch sm_89\n"
                            "breakout hidden=128 --device cpu --json"},
    [TB_COMMAND_TUNE] = {"tune",
                         {"SPEC [key=value...] -o FILE"},
                         "time a few schedules here, and write the fastest for --plan",
                         "cartpole --candidates 3 -o cartpole.plan"},
    [TB_COMMAND_CHECK] = {"check",
                          {"SPEC [key=value...]", "[key=value...]"},
                          "test the spec's guarantees on this device",
                          "cartpole --device cpu"},
    [TB_COMMAND_SWEEP] = {"sweep",
                          {"SPEC [key=value...]"},
                          "search the settings of the spec's sweep table",
                          "pendulum --trials 8 --steps 200k --jobs 2 --out runs/search"},
    [TB_COMMAND_EXPORT] = {"export",
                           {"RUN -o FILE"},
                           "write a run's policy for other programs",
                           "runs/first -o policy.onnx\n"
                           "runs/first --format c -o policy.h"},
    [TB_COMMAND_REPORT] = {"report",
                           {"RUN... -o FILE.html"},
                           "chart runs, seeds or a sweep in one HTML file",
                           "runs/first runs/slower -o report.html\n"
                           "runs/search -o search.html"},
    [TB_COMMAND_NEW] = {"new", {"DIR"}, "write a spec and an environment to start from", "catch"},
    [TB_COMMAND_DOCTOR] = {"doctor", {""}, "say what this machine has, and how to get the rest", "\n--json"},
    [TB_COMMAND_STATE] = {"state", {NULL, ""}, "print the state table", NULL},
};

enum {
    TRAIN = 1 << TB_COMMAND_TRAIN,
    EVAL = 1 << TB_COMMAND_EVAL,
    BUILD = 1 << TB_COMMAND_BUILD,
    GEN = 1 << TB_COMMAND_GEN,
    EXPLAIN = 1 << TB_COMMAND_EXPLAIN,
    TUNE = 1 << TB_COMMAND_TUNE,
    CHECK = 1 << TB_COMMAND_CHECK,
    SWEEP = 1 << TB_COMMAND_SWEEP,
    EXPORT = 1 << TB_COMMAND_EXPORT,
    REPORT = 1 << TB_COMMAND_REPORT,
    NEW = 1 << TB_COMMAND_NEW,
    DOCTOR = 1 << TB_COMMAND_DOCTOR,
    STATE = 1 << TB_COMMAND_STATE,
    TRAINING = TRAIN | SWEEP,
    RUNNING = TRAINING | EVAL | CHECK,
    COMPILING = RUNNING | BUILD | GEN | EXPLAIN,
};

typedef enum { FLAG, COUNT, SECONDS, CHOICE, TEXT } Type;

typedef struct {
    const char *name;
    const char *value; /* as help shows it; of a CHOICE, the values of its enum in order */
    const char *help;
    unsigned commands;
    Type type;
    size_t field;
    int64_t least, most; /* of a COUNT; 0 for `most` is no limit */
    bool compiler_only;
} Option;

#define FIELD(kind, name) .type = (kind), .field = offsetof(TbOptions, name)

static const Option OPTIONS[] = {
    {"--device", "auto|cpu|cuda", "auto prefers CUDA; cuda never falls back", RUNNING | EXPLAIN | TUNE | STATE,
     FIELD(CHOICE, device)},
    {"--precision", "auto|fp32|bf16", "of matmul operands; auto is each target's fastest", COMPILING | TUNE | STATE,
     FIELD(CHOICE, precision)},
    {"--seed", "N", "1 by default; for eval, the run's", RUNNING, FIELD(COUNT, seed)},
    {"--threads", "N", "CPU threads; by default, all that are allowed", RUNNING | TUNE, FIELD(COUNT, threads),
     .least = 1, .most = MOST_THREADS},
    {"--buffers", "N", "parts in which environments on the host step; changes no result", RUNNING | TUNE,
     FIELD(COUNT, env_groups), .least = 1, .most = MOST_THREADS},
    {"--steps", "N", "agent steps in the whole run, in place of the spec's", TRAINING | CHECK, FIELD(COUNT, steps),
     .least = 1},
    {"--stop-after", "N", "save and stop after N iterations", TRAIN, FIELD(COUNT, stop_after)},
    {"--out", "PATH", "or -o: where to write; train uses a new folder under runs/",
     TRAINING | BUILD | GEN | TUNE | EXPORT | REPORT, FIELD(TEXT, out)},
    {"--resume", NULL, "continue the run in --out, or start it if there is none", TRAINING, FIELD(FLAG, resume)},
    {"--init", "FILE", "start from the policy in a safetensors file, a raw .bin or a run", TRAINING, FIELD(TEXT, init)},
    {"--init-parts", "LIST", "take only these from it, as in body,actor or body=features", TRAINING,
     FIELD(TEXT, init_parts)},
    {"--checkpoint-every", "N", "save every N iterations; by default, about once a minute", TRAINING,
     FIELD(COUNT, checkpoint_every), .least = 1},
    {"--keep", "N", "checkpoints to keep: 3 by default, or all with --checkpoint-every", TRAINING, FIELD(COUNT, keep),
     .least = 1},
    {"--score", "best|end|rungs", "also evaluate at the end, or at a quarter and at half too, as trials do", TRAIN,
     FIELD(CHOICE, scoring)},
    {"--warmup", "N", "iterations to run and undo first; changes no result", TRAINING | EVAL, FIELD(COUNT, warmup),
     .most = MOST_WARMUP},
    {"--no-graphs", NULL, "launch CUDA kernels one by one; changes no result", RUNNING, FIELD(FLAG, no_graphs)},
    {"--profile", NULL, "measure each kernel's time; changes no result", TRAIN, FIELD(FLAG, profile)},
    {"--seeds", "LIST", "train each of these seeds, as in 1-5 or 1,3,7, and report the spread", TRAIN,
     FIELD(TEXT, seeds), .compiler_only = true},
    {"--trials", "N", "trials in all; needed, as is --out", SWEEP, FIELD(COUNT, trials), .least = 1,
     .most = MOST_TRIALS, .compiler_only = true},
    {"--jobs", "N", "trials or seeds to run at once, which share the cores or GPUs; 1 by default", TRAINING,
     FIELD(COUNT, jobs), .least = 1, .most = MOST_JOBS, .compiler_only = true},
    {"--trial-timeout", "S", "fail a trial or seed that takes more seconds than this, its build included", TRAINING,
     FIELD(SECONDS, trial_timeout), .compiler_only = true},
    {"--metric", "NAME", "what scores a trial or seed; mean_return by default", TRAINING, FIELD(TEXT, metric),
     .compiler_only = true},
    {"--minimize", NULL, "a lower score is better", SWEEP, FIELD(FLAG, minimize), .compiler_only = true},
    {"--no-prune", NULL, "run every trial to its end", SWEEP, FIELD(FLAG, no_prune), .compiler_only = true},
    {"--episodes", "N", "episodes to play; 100 by default", EVAL, FIELD(COUNT, episodes), .least = 1},
    {"--greedy", NULL, "take the likeliest action", EVAL, FIELD(FLAG, greedy)},
    {"--versus", "OTHER", "let a run, a checkpoint or `random` play the other seats", EVAL, FIELD(TEXT, versus)},
    {"--gif", "FILE", "also draw episodes of one environment, as a GIF", EVAL, FIELD(TEXT, gif)},
    {"--gif-episodes", "N", "episodes in it; 3 by default", EVAL, FIELD(COUNT, gif_episodes), .least = 1},
    {"--gif-frames", "N", "the most frames in it; 10k by default", EVAL, FIELD(COUNT, gif_frames), .least = 1},
    {"--gif-fps", "N", "steps that it shows a second; by default, the environment's rate", EVAL, FIELD(COUNT, gif_fps),
     .least = 1, .most = TB_MOST_PICTURE_RATE},
    {"--max-length", "N", "fail on an episode longer than this; 100k by default", EVAL, FIELD(COUNT, max_length),
     .least = 1},
    {"--format", "safetensors|onnx|c", "by default, what the file's extension says", EXPORT, FIELD(TEXT, format),
     .compiler_only = true},
    {"--arch", "sm_NN", "the GPU to explain; sm_90 by default", EXPLAIN, FIELD(TEXT, arch), .compiler_only = true},
    {"--cpu", "LEVEL", "the least CPU to run on, such as x86-64-v3; native by default", BUILD, FIELD(TEXT, cpu),
     .compiler_only = true},
    {"--env", "FILE", "use this header, whatever the spec's Env names", (COMPILING | TUNE) & ~EVAL,
     FIELD(TEXT, environment), .compiler_only = true},
    {"--plan", "FILE", "follow a schedule that `tabula tune` wrote; a run keeps it", COMPILING & ~EVAL,
     FIELD(TEXT, plan), .compiler_only = true},
    {"--candidates", "N", "schedules to time, the planner's own among them; 8 by default", TUNE,
     FIELD(COUNT, candidates), .least = 1, .most = MOST_JOBS, .compiler_only = true},
    {"--no-fuse", NULL, "use the unfused plan", COMPILING, FIELD(FLAG, no_fuse), .compiler_only = true},
    {"--dump", "STAGES", "print these compiler stages, with commas between, or all", COMPILING, FIELD(TEXT, dump),
     .compiler_only = true},
    {"--json", NULL, "end stdout with one line of JSON", COMPILING | TUNE | EXPORT | REPORT | NEW | DOCTOR | STATE,
     FIELD(FLAG, json)},
    {"--ranks", "N", "share the run among N processes, each with a GPU or some threads",
     TRAINING | BUILD | GEN | EXPLAIN | TUNE, FIELD(COUNT, ranks), .least = 1, .most = MOST_THREADS},
};

typedef struct {
    TbOptions *options;
    TbAudience audience;
    const char *program; /* as help names it */
} Parser;

static bool applies(const Parser *parser, const Option *option) {
    return option->commands & 1U << parser->options->command &&
           !(option->compiler_only && parser->audience == TB_FOR_BINARY);
}

static void print_commands(const Parser *parser) {
    printf("Usage:\n");
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *usage = COMMANDS[i].usage[parser->audience];
        if (usage) printf("  %s %-7s %-27s %s\n", parser->program, COMMANDS[i].name, usage, COMMANDS[i].summary);
    }
    printf("\n`%s COMMAND --help` lists a command's options, and `%s --version` gives the version.\n", parser->program,
           parser->program);
    if (parser->audience == TB_FOR_TABULA)
        printf(
            "SPEC is a Lua file, or the name of a shipped one. Try `tabula train cartpole`, or `tabula new catch`.\n");
}

static void print_examples(const Command *command) {
    printf("\nExamples:\n");
    for (const char *line = command->examples;; line++) {
        int length = (int)strcspn(line, "\n");
        printf("  tabula %s%s%.*s\n", command->name, length ? " " : "", length, line);
        line += length;
        if (!*line) return;
    }
}

static void print_options(const Parser *parser) {
    const Command *command = &COMMANDS[parser->options->command];
    printf("Usage: %s %s %s\n  %s\n\nOptions:\n", parser->program, command->name, command->usage[parser->audience],
           command->summary);
    bool has_counts = false;
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (!applies(parser, option)) continue;
        printf("  %s %-*s %s\n", option->name, 26 - (int)strlen(option->name), option->value ? option->value : "",
               option->help);
        has_counts |= option->type == COUNT;
    }
    if (has_counts) printf("\nCounts may be written 1e6, 1_000_000 or 1M.\n");
    if (parser->audience == TB_FOR_TABULA) print_examples(command);
}

static bool asks_for_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

static TbStatus find_command(const Parser *parser, const char *name, TbError *error) {
    TbSuggestion suggestion = {.name = name};
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (!COMMANDS[i].usage[parser->audience]) continue;
        tb_suggestion_offer(&suggestion, COMMANDS[i].name);
        if (strcmp(name, COMMANDS[i].name) != 0) continue;
        parser->options->command = (TbCommand)i;
        return TB_OK;
    }
    return TB_ERROR(error, TB_BAD_INPUT, "unknown command '%s'%s; `%s --help` lists them", name, suggestion.hint,
                    parser->program);
}

static TbStatus find_option(const Parser *parser, const char *word, const Option **found, TbError *error) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (strcmp(name, "-o") == 0) snprintf(name, sizeof name, "--out");
    const char *command = COMMANDS[parser->options->command].name;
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
    const Command *command = &COMMANDS[options->command];
    const char *usage = command->usage[parser->audience];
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

TbStatus tb_options_parse(TbOptions *options, TbAudience audience, int count, char **arguments, TbError *error) {
    *options = (TbOptions){.command = TB_COMMAND_NONE,
                           .seed = TB_UNSET,
                           .warmup = TB_UNSET,
                           .stop_after = TB_UNSET,
                           .episodes = TB_USUAL_EPISODES,
                           .max_length = TB_USUAL_MAX_LENGTH};
    Parser parser = {options, audience, audience == TB_FOR_TABULA || count < 1 ? "tabula" : arguments[0]};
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
        options->command = TB_COMMAND_NONE;
        return TB_OK;
    }
    options->operands = calloc((size_t)count, sizeof(char *));
    options->overrides = calloc((size_t)count, sizeof(char *));
    options->passed_on = calloc(2 * (size_t)count, sizeof(char *));
    if (!options->operands || !options->overrides || !options->passed_on)
        return TB_ERROR(error, TB_NO_RESOURCE, "out of memory");
    return take_words(&parser, arguments + 2, count - 2, error);
}

void tb_options_free(TbOptions *options) {
    free(options->operands);
    free(options->overrides);
    free(options->passed_on);
    *options = (TbOptions){0};
}

TbSessionOptions tb_session_options(const TbOptions *options) {
    return (TbSessionOptions){.device = (TbDeviceChoice)options->device,
                              .precision = (TbPrecision)options->precision,
                              .threads = (int)options->threads,
                              .env_groups = (int)options->env_groups,
                              .warmup = options->warmup == TB_UNSET ? TB_USUAL_WARMUP : (int)options->warmup,
                              .no_graphs = options->no_graphs,
                              .profile = options->profile,
                              .seed = options->seed == TB_UNSET ? DEFAULT_SEED : options->seed,
                              .steps = options->steps,
                              .overrides = options->overrides,
                              .override_count = options->override_count};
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
