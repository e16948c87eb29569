/* Compares each access to global memory with what other streams have done to the same bytes. */
#include "history.h"

#include <stdio.h>

typedef struct {
    char text[512];
} Cause;

static bool writes(AccessKind kind) { return kind == ACCESS_WRITE || kind == ACCESS_ATOMIC; }
static bool is_strong(AccessKind kind) { return kind == ACCESS_STRONG_READ || kind == ACCESS_ATOMIC; }

static bool conflict(AccessKind one, AccessKind other) {
    return (writes(one) || writes(other)) && !(is_strong(one) && is_strong(other));
}

static bool comes_before(const Use *use, const Actor *actor) {
    return use->context != actor->context || use->number <= sim_passed(actor->frontier, use->track);
}

static void add_use(History *history, size_t line, Use use) {
    uint32_t link = history->spare;
    if (link) {
        history->spare = history->uses.items[link - 1].next;
    } else {
        (void)PUSH(history->uses);
        link = history->uses.count;
    }
    use.next = history->first[line];
    history->uses.items[link - 1] = use;
    history->first[line] = link;
}

/* Records an access to some bytes of a line, or returns an earlier one that it races with. */
static const Use *touch(const Actor *actor, History *history, size_t line, uint64_t bytes, AccessKind kind) {
    uint32_t number = sim_passed(actor->frontier, actor->track);
    Use *own = NULL;
    for (uint32_t *link = &history->first[line]; *link;) {
        uint32_t index = *link;
        Use *use = &history->uses.items[index - 1];
        if (use->track == actor->track && use->number == number && use->kind == kind &&
            use->context == actor->context) {
            if (!(bytes & ~use->bytes)) return NULL;
            own = use;
        } else if (!comes_before(use, actor)) {
            if ((use->bytes & bytes) && conflict(use->kind, kind)) return use;
        } else if (use->kind == kind || kind == ACCESS_WRITE) {
            use->bytes &= ~bytes; /* whatever would race with that access now races with this one */
        }
        if (use->bytes) {
            link = &use->next;
            continue;
        }
        *link = use->next;
        use->next = history->spare;
        history->spare = index;
    }
    if (own)
        own->bytes |= bytes;
    else
        add_use(history, line, (Use){bytes, actor->name, actor->context, actor->track, number, kind, 0});
    return NULL;
}

static Cause explain(const Actor *actor, size_t line, uint64_t bytes, AccessKind kind, const Use *other) {
    static const char *const nouns[] = {"read", "read", "write", "atomic update"};
    static const char *const verbs[] = {"read", "read", "wrote", "updated"};
    Cause cause;
    (void)snprintf(cause.text, sizeof cause.text,
                   "race between streams: %s of global memory at offset %zu in stream %u, which %s %s in stream %u",
                   nouns[kind], line * LINE_BYTES + (size_t)__builtin_ctzll(bytes & other->bytes), actor->track,
                   other->name, verbs[other->kind], other->track);
    return cause;
}

/* An access is aligned to its size, so each lane's lies in one line. Neighbours in a line are recorded together. */
void sim_watch_access(const Warp *warp, const Instr *instr, const Access *access, AccessKind kind) {
    const Actor *actor = warp->block->actor;
    if (access->space > SPACE_CONST) return;
    if (kind != ACCESS_ATOMIC && (instr->flags & FLAG_STRONG))
        kind = kind == ACCESS_READ ? ACCESS_STRONG_READ : ACCESS_ATOMIC;
    uint64_t used = instr->used_bytes & ((1ULL << access->size) - 1);
    uint32_t lanes = access->uniform ? access->mask & (0U - access->mask) : access->mask;
    for (uint32_t left = used ? lanes : 0; left;) {
        size_t line = (access->base + access->offset[__builtin_ctz(left)]) / LINE_BYTES;
        uint32_t together = left;
        uint64_t bytes = 0;
        for (; left; left &= left - 1) {
            size_t offset = access->base + access->offset[__builtin_ctz(left)];
            if (offset / LINE_BYTES != line) break;
            bytes |= used << offset % LINE_BYTES;
        }
        const Use *other = touch(actor, access->region->history, line, bytes, kind);
        EACH_LANE_IN(lane, other ? together & ~left : 0) {
            uint64_t own = used << (access->base + access->offset[lane]) % LINE_BYTES;
            if (own & other->bytes)
                sim_fault(warp, instr, (int)lane, FAULT_FAILED, "%s", explain(actor, line, own, kind, other).text);
        }
    }
}

bool sim_watch_range(const Actor *actor, uint64_t address, size_t size, AccessKind kind) {
    if (!actor || !size) return true;
    const Region *region = sim_region_near(address);
    for (size_t offset = address - region->address, end = offset + size; offset < end;) {
        size_t line = offset / LINE_BYTES, room = LINE_BYTES - offset % LINE_BYTES;
        size_t length = end - offset < room ? end - offset : room;
        uint64_t bytes = ~0ULL >> (LINE_BYTES - length) << offset % LINE_BYTES;
        const Use *other = touch(actor, region->history, line, bytes, kind);
        if (other) {
            sim_say("%s: %s", actor->name, explain(actor, line, bytes, kind, other).text);
            return false;
        }
        offset += length;
    }
    return true;
}
