/* A kernel runs from a line that begins "TB_KERNEL" to the next line that is only a brace, and so does each of its
 * routines, which come just before it. In CUDA source, a plan runs from "#if TB_PLAN ==" to the next "#endif". */
#include <tabula/kernels/source.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tabula/plan.h>

static const char PLAN[] = "#if TB_PLAN == ";

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* Or the end of the text, if it has no such mark. */
static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) : text + strlen(text);
}

/* A text that grows. It is NULL at the end if memory ran out. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Draft;

static void begin(Draft *draft) {
    *draft = (Draft){0};
    draft->stream = open_memstream(&draft->text, &draft->size);
}

static const char *copy(Draft *draft, const char *start, const char *end) {
    if (draft->stream) fwrite(start, 1, (size_t)(end - start), draft->stream);
    return end;
}

static char *finish(Draft *draft) {
    if (!draft->stream) return NULL;
    bool whole = !ferror(draft->stream);
    if (fclose(draft->stream) == 0 && whole) return draft->text;
    free(draft->text);
    return NULL;
}

/* Declaring a buffer costs next to nothing, and most of the rest is calls that get inlined. */
static double weight_of(const char *text) {
    double weight = 0;
    for (const char *line = text, *next; *line; line = next) {
        next = after(line, "\n");
        if (!memmem(line, (size_t)(next - line), " *const ", strlen(" *const ")))
            weight += (double)(next - line) - (double)strspn(line, " ");
    }
    return weight;
}

/* It takes over both texts, and fails if either is NULL. */
static bool add_kernel(TbKernelSource *source, char *name, char *text) {
    TbKernelText *grown = name && text ? realloc(source->kernels, (size_t)(source->count + 1) * sizeof *grown) : NULL;
    if (!grown) return free(name), free(text), false;
    source->kernels = grown;
    grown[source->count++] =
        (TbKernelText){name, text, weight_of(text), .counts_trips = strstr(text, TB_FIRST_TRIPS), .part = -1};
    return true;
}

/* From its first line or that of its first routine, past which it moves `*rest`. */
static bool read_kernel(TbKernelSource *source, const char **rest) {
    Draft text;
    begin(&text);
    const char *line = *rest;
    while (*line && !starts_with(line, "TB_KERNEL"))
        line = starts_with(line, "TB_ROUTINE(") ? copy(&text, line, after(line, "\n}\n")) : after(line, "\n");
    *rest = copy(&text, line, after(line, "\n}\n"));
    const char *name = after(line, "(");
    return add_kernel(source, strndup(name, strcspn(name, ",")), finish(&text));
}

/* Every call of the environment names its state, as "env_state", or a function of the prelude that has "env" in its
 * name. What the frame itself defines may use anything. */
static bool set_environment_apart(TbKernelSource *source) {
    static const char first[] = "#include \"environment.h\"\n", last[] = "#include <tabula/tile_env.h>\n";
    const char *start = strstr(source->frame, first), *end = start ? after(start, last) : "";
    for (int i = 0; start && i < source->count; i++)
        source->kernels[i].uses_environment = !*source->kernels[i].text || strstr(source->kernels[i].text, "env");
    Draft bare;
    begin(&bare);
    copy(&bare, source->frame, start ? start : strchr(source->frame, '\0'));
    copy(&bare, end, strchr(end, '\0'));
    return (source->bare_frame = finish(&bare));
}

TbStatus tb_kernels_open(TbKernelSource *source, const char *text, int plan_index, TbError *error) {
    *source = (TbKernelSource){0};
    Draft frame;
    begin(&frame);
    bool sound = true, in_plan = false;
    for (const char *line = text; *line && sound;) {
        if (starts_with(line, PLAN)) {
            in_plan = strtol(line + strlen(PLAN), NULL, 10) == plan_index;
            line = after(line, in_plan ? "\n" : "\n#endif");
        } else if (*line == '\n' || (in_plan && starts_with(line, "#endif"))) {
            line = after(line, "\n");
        } else if (starts_with(line, "/*")) {
            line = after(line, "*/");
        } else if (starts_with(line, "TB_KERNEL") || starts_with(line, "TB_ROUTINE(")) {
            sound = read_kernel(source, &line);
        } else {
            line = copy(&frame, line, after(line, "\n"));
        }
    }
    source->frame = finish(&frame);
    if (sound && source->frame && add_kernel(source, strdup(""), strdup("")) && set_environment_apart(source))
        return TB_OK;
    return TB_ERROR(error, TB_NO_RESOURCE, "out of memory while reading the kernels");
}

void tb_kernels_close(TbKernelSource *source) {
    for (int i = 0; i < source->count; i++) free(source->kernels[i].name), free(source->kernels[i].text);
    free(source->kernels);
    free(source->frame);
    free(source->bare_frame);
    *source = (TbKernelSource){0};
}

TbKernelText *tb_kernels_find(const TbKernelSource *source, const char *name) {
    TbKernelText *kernel = source->kernels;
    while (*kernel->name && strcmp(kernel->name, name) != 0) kernel++;
    return kernel;
}

#define EACH_KERNEL(kernel, source) \
    for (TbKernelText * (kernel) = (source)->kernels; (kernel) < (source)->kernels + (source)->count; (kernel)++)

static TbKernelText *heaviest_left(const TbKernelSource *source) {
    TbKernelText *heaviest = NULL;
    EACH_KERNEL(kernel, source)
    if (kernel->chosen && kernel->part < 0 && (!heaviest || kernel->weight > heaviest->weight)) heaviest = kernel;
    return heaviest;
}

/* Those that must stay together go first. Then the heaviest that is left goes to the lightest part. */
int tb_kernels_deal(TbKernelSource *source, int most, double least_weight) {
    double total = 0, loads[most];
    memset(loads, 0, sizeof loads);
    int used = 0;
    EACH_KERNEL(kernel, source) {
        kernel->part = kernel->chosen && kernel->counts_trips ? 0 : -1;
        if (kernel->chosen) total += kernel->weight;
        if (kernel->part == 0) loads[0] += kernel->weight, used = 1;
    }
    if (total < most * least_weight) most = (int)(total / least_weight);
    for (TbKernelText *kernel = NULL; (kernel = heaviest_left(source));) {
        kernel->part = 0;
        for (int part = 1; part < most; part++)
            if (loads[part] < loads[kernel->part]) kernel->part = part;
        loads[kernel->part] += kernel->weight;
        if (kernel->part == used) used++;
    }
    return used;
}

char *tb_kernels_part(const TbKernelSource *source, int part, bool with_environment) {
    const char *frame = with_environment ? source->frame : source->bare_frame;
    Draft text;
    begin(&text);
    copy(&text, frame, strchr(frame, '\0'));
    EACH_KERNEL(kernel, source)
    if (kernel->part == part) copy(&text, kernel->text, strchr(kernel->text, '\0'));
    return finish(&text);
}
