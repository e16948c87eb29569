/* Prints the jobs of a parameter kernel. */
#include "printer.h"

/* The function that a GPU's product has been printed as, and its arguments. */
typedef struct {
    TbProductCode code;
    int function;
} Product;

/* By step. */
static TbDict define_products(TbPrinter *printer) {
    TbDict products = {0}, functions = {0};
    printer->first_task = 0;
    TB_EACH(job, printer->kernel->sections) {
        TB_EACH(step, job->steps) {
            if (step->kind != TB_STEP_MATMUL || !printer->target->scratchpad) continue;
            TbProductCode code = tb_product_code(printer, step);
            int known = functions.count, *function = TB_AT_TEXT(functions, int, code.text);
            if (functions.count > known) tb_line(printer, "const auto product%d = %s", *function = known, code.text);
            *TB_AT(products, Product, step) = (Product){code, *function};
        }
        printer->first_task += job->tasks;
    }
    return products;
}

static void call_product(TbPrinter *printer, Product product) {
    TbText text = {0};
    TB_EACH(argument, product.code.arguments)
        tb_print(&text, "%s%s", argument_at ? ", " : "",
                 argument.buffer ? tb_buffer_name(printer, argument.buffer) : argument.text);
    tb_line(printer, "product%d(%s);", product.function, text.data);
}

static const char *range_of(const TbStep *step, int first_task) {
    if (step->kind == TB_STEP_GRADIENT) return tb_format("%d, %d, own_task", step->size, step->piece);
    if (step->piece >= step->size) return tb_format("0, %d", step->size);
    const char *start =
        first_task ? tb_format("(task - %d) * %d", first_task, step->piece) : tb_format("task * %d", step->piece);
    return tb_format("%s, tb_least(%s + %d, %d)", start, start, step->piece, step->size);
}

static void print_site(TbPrinter *printer, TbSite site) {
    const TbStep *step = site.step;
    const char *range = range_of(step, printer->first_task);
    bool gpu = printer->target->scratchpad;
    if (step->kind == TB_STEP_AWAIT) {
        tb_line(printer, "tb_await_tasks(%s, %d);", tb_buffer_name(printer, step->in[0]), step->size);
    } else if (gpu && tb_takes_one_warp(step)) {
        const char *warp = tb_hole(printer, "int", "warp", tb_format("%d", site.warp));
        if (step->kind == TB_STEP_LOOP)
            tb_emit_number(printer, step, warp);
        else
            tb_line(printer, "if (tb_is_warp(%s)) %s;", warp, tb_parameter_call(printer, step, range));
    } else if (gpu && (step->kind == TB_STEP_LOOP || tb_is_total(step))) {
        tb_emit_batches(printer, step, range);
    } else {
        tb_emit_step(printer, step, range);
    }
}

/* On a GPU, each step that makes one number goes to the next warp. */
static TbSites sites_of(const TbSection *job, int first_task) {
    TbSites sites = {0};
    int warps = 0;
    TB_EACH(step, job->steps) {
        TB_PUSH(sites, (TbSite){job, step, first_task, warps});
        warps += tb_takes_one_warp(step);
    }
    return sites;
}

void tb_define_job_routines(TbPrinter *printer) {
    TbSites all = {0};
    int first_task = 0;
    TB_EACH(job, printer->kernel->sections) {
        TbSites sites = sites_of(job, first_task);
        TB_EACH(site, sites)
            if (site.step->kind != TB_STEP_MATMUL || !printer->target->scratchpad) TB_PUSH(all, site);
        first_task += job->tasks;
    }
    tb_define_routines(printer, all, print_site);
}

static void emit_job(TbPrinter *printer, TbSection *job, int first_task, TbDict products) {
    tb_forget_names(printer, 0);
    printer->first_task = first_task;
    TbBuffers buffers = tb_buffers_outside_routines(printer, (TbSections){&job, 1});
    TB_EACH(buffer, buffers) tb_declare(printer, buffer);
    int names = printer->names.count;
    TbSites sites = sites_of(job, first_task);
    TB_EACH(site, sites) {
        const Product *product = TB_GET(products, Product, site.step);
        if (site_at && site.step->level != job->steps.items[site_at - 1]->level) tb_line(printer, "tb_barrier();");
        if (product)
            call_product(printer, *product);
        else if (!tb_emit_routine_call(printer, site.step))
            print_site(printer, site);
        tb_forget_names(printer, names);
    }
}

/* Where ranks divide the tasks, each has its part of every job, in the jobs' order. */
static void emit_gradients(TbPrinter *printer, const TbKernelPlan *kernel) {
    int first_task = 0;
    TB_EACH(job, kernel->sections) {
        tb_line(printer, "%sif (const int own_task = tb_task_of_job(task, %d, %d, %d); own_task >= 0) {",
                job_at ? "} else " : "", kernel->tasks, first_task, job->tasks);
        emit_job(printer, job, first_task, (TbDict){0});
        first_task += job->tasks;
    }
    tb_line(printer, "}");
}

/* Jobs `start` to `end`. */
static void emit_wave(TbPrinter *printer, int start, int end, int first_task, TbDict products) {
    const TbKernelPlan *kernel = printer->kernel;
    if (!kernel->sections.items[start]->tasks) {
        tb_line(printer, "{");
        emit_job(printer, kernel->sections.items[start++], first_task, products);
        tb_line(printer, "tb_barrier();");
        tb_line(printer, "}");
    }
    for (int i = start; i < end; i++) {
        TbSection *job = kernel->sections.items[i];
        tb_line(printer, "%sif (task < %d) {", i > start ? "} else " : "", first_task + job->tasks);
        emit_job(printer, job, first_task, products);
        first_task += job->tasks;
    }
    tb_line(printer, "}");
}

static void emit_waves(TbPrinter *printer, TbDict products) {
    const TbKernelPlan *kernel = printer->kernel;
    const TbStep *await = kernel->sections.items[0]->steps.items[0];
    tb_line(printer, "{");
    tb_line(printer, "float *const counters = (float *)(arena + %zu);", await->in[0]->offset);
    tb_line(printer, "const int task = tb_take_task(counters);");
    for (int start = 0, end, first_task = 0, next; start < kernel->sections.count; start = end, first_task = next) {
        end = tb_end_of_wave(kernel, start);
        next = end < kernel->sections.count ? kernel->sections.items[end]->steps.items[0]->size : kernel->tasks;
        tb_line(printer, "%sif (task < %d) {", start ? "} else " : "", next);
        emit_wave(printer, start, end, first_task, products);
        if (next == kernel->tasks) tb_line(printer, "}");
        if (next == kernel->tasks) tb_line(printer, "if (task < %d) tb_end_task(counters);", first_task);
    }
    tb_line(printer, "}");
}

void tb_emit_jobs(TbPrinter *printer, const TbKernelPlan *kernel) {
    if (kernel->shared_bytes) tb_line(printer, "TB_TASK_MEMORY(%zu, 0, 0);", kernel->shared_bytes);
    TbDict products = define_products(printer);
    if (tb_sums_gradients(kernel))
        emit_gradients(printer, kernel);
    else if (tb_has_waves(kernel))
        emit_waves(printer, products);
    else
        emit_wave(printer, 0, kernel->sections.count, 0, products);
}
