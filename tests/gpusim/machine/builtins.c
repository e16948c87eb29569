/* The functions that the driver supplies to kernels: printf and assert. */
#include "machine.h"

#include <stdio.h>

typedef struct {
    const Warp *warp;
    const Instr *instr;
    uint32_t lane;
} Caller;

bool sim_is_builtin(const char *name) { return strcmp(name, "vprintf") == 0 || strcmp(name, "__assertfail") == 0; }

static uint8_t read_byte(const Caller *caller, uint64_t address) {
    const Warp *warp = caller->warp;
    uint32_t low = (uint32_t)address;
    if (address >> 32 == WINDOW_LOCAL && low < warp->frame_end) {
        if (!(warp->local_written[low] >> caller->lane & 1))
            sim_fault(warp, caller->instr, (int)caller->lane, FAULT_FAILED,
                      "uninitialised memory: an argument of printf");
        return (uint8_t)(warp->local[low / 4][caller->lane] >> (low % 4 * 8));
    }
    if (address >> 32 == WINDOW_SHARED && low < warp->block->shared->size) return warp->block->shared->data[low];
    const Region *region = sim_region_near(address);
    if (!region || address - region->address >= region->size)
        sim_fault(warp, caller->instr, (int)caller->lane, FAULT_ADDRESS, "out of bounds: an argument of printf");
    return region->data[address - region->address];
}

static uint64_t read_number(const Caller *caller, uint64_t address, uint32_t size) {
    uint64_t value = 0;
    for (uint32_t byte = 0; byte < size; byte++) value |= (uint64_t)read_byte(caller, address + byte) << 8 * byte;
    return value;
}

static uint64_t read_argument(const Caller *caller, const Parameter *argument) {
    return read_number(caller, (uint64_t)WINDOW_LOCAL << 32 | (caller->warp->frame + argument->offset), argument->size);
}

static void read_text(const Caller *caller, uint64_t address, char *text, size_t capacity) {
    size_t length = 0;
    while (length + 1 < capacity && (text[length] = (char)read_byte(caller, address + length))) length++;
    text[length] = '\0';
}

/* Prints one conversion, whose value is next in the list at `*values`. */
static void print_value(const Caller *caller, const char *conversion, uint64_t *values) {
    char kind = conversion[strlen(conversion) - 1];
    bool real = strchr("aAeEfFgG", kind);
    uint32_t size = real || strpbrk(conversion, "lzps") ? 8 : 4;
    *values = (*values + size - 1) / size * size;
    uint64_t value = read_number(caller, *values, size);
    *values += size;
    if (kind == 's') {
        char text[1024];
        read_text(caller, value, text, sizeof text);
        printf(conversion, text);
    } else if (real) {
        printf(conversion, double_of(value));
    } else if (size == 8) {
        printf(conversion, value);
    } else {
        printf(conversion, (uint32_t)value);
    }
}

static void print(const Caller *caller, const Parameter *arguments) {
    char format[1024];
    read_text(caller, read_argument(caller, &arguments[1]), format, sizeof format);
    uint64_t values = read_argument(caller, &arguments[2]);
    for (const char *next = format; *next;) {
        size_t length = *next == '%' ? 2 + strspn(next + 1, "-+ #.0123456789hlz") : 0;
        char conversion[32] = {0};
        if (length && length < sizeof conversion && next[length - 1] && strchr("aAeEfFgGcdiouxXps", next[length - 1])) {
            print_value(caller, memcpy(conversion, next, length), &values);
            next += length;
        } else {
            putchar(*next);
            next += next[0] == '%' && next[1] == '%' ? 2 : 1;
        }
    }
}

void sim_call_builtin(Warp *warp, const Instr *instr, const Function *callee, const Parameter *arguments) {
    EACH_LANE_IN(lane, warp->mask) {
        Caller caller = {warp, instr, lane};
        if (strcmp(callee->name, "vprintf") == 0) {
            print(&caller, arguments);
            continue;
        }
        char condition[256], file[200];
        read_text(&caller, read_argument(&caller, &arguments[1]), condition, sizeof condition);
        read_text(&caller, read_argument(&caller, &arguments[2]), file, sizeof file);
        sim_fault(warp, instr, (int)lane, FAULT_ASSERT, "%s:%u: assertion `%s` failed", file,
                  (unsigned)read_argument(&caller, &arguments[3]), condition);
    }
}
