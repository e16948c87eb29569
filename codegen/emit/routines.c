/* Lets repeated layers share their code. A *routine* is a function that stands for all the steps of a kernel that print
 * alike but for their names and their *holes*: where their buffers are, and a few other numbers. The C and CUDA
 * compilers then see a layer's code once, and a call for each of its uses. */
#include <ctype.h>
#include <stdio.h>

#include <xxhash.h>

#include "printer.h"

enum {
    FEWEST_REPEATS = 128, /* in a kernel. With fewer it compiles quickly anyway, and runs quicker without calls */
    FEWEST_IN_LARGE_PLAN = 8,
    MOST_INLINE_BYTES = 100000, /* compilers take far longer over one long function than over many short ones */
    MOST_HOLES = 160,
    MOST_LITERAL_BYTES = 24,
};

typedef struct TbHoles {
    TbWords names;
    TbText parameters, arguments;
} Holes;

typedef struct {
    TbSite first;
    int uses;
    size_t bytes; /* of its text */
    const char *name;
    unsigned context; /* the bits of those in CONTEXT that it takes */
} Routine;

typedef struct {
    Routine *routine;
    const char *arguments; /* for its holes */
    int first_task;
} Call;

/* The kernel's variables that a step may use. A tile goes by its fields, so that the constant ones stay so. */
enum { ARENA, SHARED, WORKSPACE, TASK, TILE };
static const struct {
    const char *name, *parameter;
} CONTEXT[] = {
    [ARENA] = {"arena", "char *arena"},
    [SHARED] = {"shared", "char *shared"},
    [WORKSPACE] = {"workspace", "char *workspace"},
    [TASK] = {"task", "int task"},
    [TILE] = {"tile", "TB_TILE_PARAMETERS"},
    {"own_task", "int own_task"},
    {"loops", "TbLoops loops"},
    {"start", "int start"},
    {"t", "int t"},
};

static void add_listed(TbText *list, const char *item) { tb_print(list, "%s%s", list->size ? ", " : "", item); }

const char *tb_hole(TbPrinter *printer, const char *type, const char *name, const char *literal) {
    Holes *holes = printer->holes;
    if (!holes) return literal;
    if (holes->names.count > MOST_HOLES) return name;
    if (TB_ANY(known, holes->names, strcmp(known, name) == 0)) name = tb_format("%s%d", name, holes->names.count);
    TB_PUSH(holes->names, name);
    add_listed(&holes->parameters, tb_format("%s %s", type, name));
    add_listed(&holes->arguments, literal);
    return name;
}

static const char *body_of(const TbPrinter *outer, TbSite site, TbPrintSite *print, Holes *holes, bool anonymous) {
    TbPrinter printer = {.depth = 1,
                         .graph = outer->graph,
                         .kernel = outer->kernel,
                         .activations = outer->activations,
                         .target = outer->target,
                         .holes = holes,
                         .anonymous = anonymous};
    TbStep unguarded = *site.step; /* the kernel tests the guard */
    unguarded.guard = NULL;
    site.step = &unguarded;
    TbBuffers buffers = tb_step_buffers(site.step);
    TB_EACH(buffer, buffers) tb_declare(&printer, buffer);
    print(&printer, site);
    return printer.out.data;
}

/* `routines` goes by a hash of the text. A step with too many holes shares none. */
static Call call_for(const TbPrinter *printer, TbSite site, TbPrintSite *print, TbDict *routines) {
    TbMark mark = tb_mark();
    Holes holes = {0};
    const char *body = body_of(printer, site, print, &holes, true);
    size_t bytes = strlen(body);
    XXH128_hash_t hash = XXH3_128bits(body, bytes);
    char arguments[MOST_HOLES * MOST_LITERAL_BYTES]; /* to outlast the text's memory */
    snprintf(arguments, sizeof arguments, "%s", tb_string(&holes.arguments));
    tb_release(mark);
    Routine *routine =
        holes.names.count > MOST_HOLES ? TB_NEW(Routine, 1) : tb_dict_at(routines, &hash, sizeof hash, sizeof(Routine));
    if (!routine->uses++) *routine = (Routine){.first = site, .uses = 1, .bytes = bytes};
    return (Call){routine, tb_format("%s", arguments), site.first_task};
}

static bool is_in_word(char letter) { return isalnum((unsigned char)letter) || letter == '_' || letter == '.'; }

static unsigned context_of(const char *code) {
    unsigned context = 0;
    for (const char *at = code; *at; at++) {
        if (strncmp(at, "/*", 2) == 0) at = strstr(at, "*/");
        if (at > code && is_in_word(at[-1])) continue;
        for (int i = 0; i < TB_COUNT(CONTEXT); i++) {
            size_t length = strlen(CONTEXT[i].name);
            if (strncmp(at, CONTEXT[i].name, length) == 0 && (at[length] == '.' || !is_in_word(at[length])))
                context |= 1U << i;
        }
    }
    return context;
}

static bool takes(const Routine *routine, int index) { return routine->context >> index & 1; }

static void define(TbPrinter *printer, Routine *routine, TbPrintSite *print, int number) {
    const TbKernelPlan *kernel = printer->kernel;
    const TbStep *step = routine->first.step;
    Holes holes = {0};
    const char *body = body_of(printer, routine->first, print, routine->uses > 1 ? &holes : NULL, false);
    routine->context = context_of(body);
    routine->name = tb_format("%s_%s_%d", kernel->name + strlen("tb_"), tb_step_name(step->kind), number);
    TbText parameters = {0};
    for (int i = 0; i < TB_COUNT(CONTEXT); i++)
        if (takes(routine, i)) add_listed(&parameters, CONTEXT[i].parameter);
    if (routine->uses > 1) add_listed(&parameters, holes.parameters.data);

    tb_line(printer, "\nTB_ROUTINE(%s, %s) {", routine->name, parameters.data);
    tb_line(printer, "TB_ROUTINE_BEGIN(%d, %d);%s", kernel->lanes, kernel->threads,
            routine->uses > 1 ? tb_format(" /* for %d steps, with the names of the first */", routine->uses) : "");
    if (takes(routine, TILE))
        tb_line(printer, "const TbTile tile = TB_TILE_OF_PARAMETERS(%s);",
                kernel->along_time ? "TB_ALONG_TIME" : "TB_ALONG_ROWS");
    for (int i = ARENA; i <= WORKSPACE && printer->target->scratchpad; i++)
        if (takes(routine, i)) tb_line(printer, "TB_IS_%s(%s);", i == SHARED ? "SHARED" : "GLOBAL", CONTEXT[i].name);
    tb_print(&printer->out, "%s", body);
    tb_line(printer, "}");
}

void tb_define_routines(TbPrinter *printer, TbSites sites, TbPrintSite *print) {
    int fewest = printer->in_large_plan ? FEWEST_IN_LARGE_PLAN : FEWEST_REPEATS;
    if (sites.count <= fewest) return;
    TbDict routines = {0};
    Call *calls = TB_NEW(Call, sites.count);
    TB_EACH(site, sites) calls[site_at] = call_for(printer, site, print, &routines);
    size_t lone_bytes = 0;
    for (int i = 0; i < sites.count; i++) lone_bytes += calls[i].routine->uses == 1 ? calls[i].routine->bytes : 0;
    bool takes_all = lone_bytes > MOST_INLINE_BYTES, takes_repeats = sites.count - routines.count >= fewest;
    for (int i = 0, defined = 0; i < sites.count; i++) {
        Routine *routine = calls[i].routine;
        if (!takes_all && !(takes_repeats && routine->uses > 1)) continue;
        if (!routine->name) define(printer, routine, print, ++defined);
        *TB_AT(printer->calls, Call, sites.items[i].step) = calls[i];
    }
}

/* A routine counts tasks from the first of the job. */
static const char *argument_text(const Call *call, int index) {
    if (index == TASK && call->first_task) return tb_format("task - %d", call->first_task);
    return index == TILE ? "TB_TILE_ARGUMENTS(tile)" : CONTEXT[index].name;
}

bool tb_emit_routine_call(TbPrinter *printer, const TbStep *step) {
    const Call *call = TB_GET(printer->calls, Call, step);
    if (!call) return false;
    TbText arguments = {0}, written = {0};
    for (int i = 0; i < TB_COUNT(CONTEXT); i++)
        if (takes(call->routine, i)) add_listed(&arguments, argument_text(call, i));
    if (call->routine->uses > 1) add_listed(&arguments, call->arguments);
    TbAccess access = tb_step_access(step);
    TB_EACH(buffer, access.writes) add_listed(&written, buffer->label);
    tb_line(printer, "%s(%s); /* %s */", call->routine->name, arguments.data, tb_string(&written));
    return true;
}

TbBuffers tb_buffers_outside_routines(const TbPrinter *printer, TbSections sections) {
    TbSection outside = {0};
    TB_EACH(section, sections)
        TB_EACH(step, section->steps) {
            if (!tb_set_has(&printer->calls, step))
                TB_PUSH(outside.steps, step);
            else if (step->guard)
                TB_PUSH(outside.steps, TB_MAKE(TbStep, .guard = step->guard));
        }
    return tb_section_buffers(&outside);
}
