/* The global address space, and the host's side of regions and their shadows. */
#include "memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Region n lies in the middle of the nth terabyte. Slots below the first are left to the host's own pointers. */
enum { SLOT_SHIFT = 40, FIRST_SLOT = 256, SLOTS = 16384 };

bool sim_unchecked;

static Region *slots[SLOTS];
static uint32_t last_slot = FIRST_SLOT;

/* Slots are taken in rotation, so that a stale pointer finds nothing for a long time. */
static bool assign_address(Region *region) {
    for (uint32_t tries = 0; tries < SLOTS; tries++) {
        last_slot = last_slot + 1 < SLOTS ? last_slot + 1 : FIRST_SLOT;
        if (slots[last_slot]) continue;
        slots[last_slot] = region;
        region->address = (2 * (uint64_t)last_slot + 1) << (SLOT_SHIFT - 1);
        return true;
    }
    return false;
}

Region *sim_region_create(size_t size, bool global) {
    if (size >> (SLOT_SHIFT - 1)) return NULL;
    /* Data, two word shadows, two byte shadows, and a part that sectors and lines share; untouched pages cost nothing.
     * The odd stride keeps the parts out of each other's cache sets. */
    size_t part = (size / 4096 + 1) * 4096 + 832;
    uint8_t *data = mmap(NULL, 12 * part, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) return NULL;
    Region *region = sim_allocate(sizeof *region);
    *region = (Region){.size = size,
                       .data = data,
                       .words = {(Stamp *)(data + part), (Stamp *)(data + 2 * part)},
                       .bytes = {(Stamp *)(data + 3 * part), (Stamp *)(data + 7 * part)},
                       .sectors = (SectorUse *)(data + 11 * part),
                       .history = sim_allocate(sizeof(History)),
                       .mapped = 12 * part};
    region->history->first = (uint32_t *)(data + 11 * part + part / 2);
    if (global && !assign_address(region)) {
        sim_region_destroy(region);
        return NULL;
    }
    return region;
}

void sim_region_destroy(Region *region) {
    if (!region) return;
    slots[region->address >> SLOT_SHIFT] = NULL;
    munmap(region->data, region->mapped);
    free(region->history->uses.items);
    free(region->history);
    free(region);
}

Region *sim_region_near(uint64_t address) {
    uint64_t slot = address >> SLOT_SHIFT;
    return slot < SLOTS ? slots[slot] : NULL;
}

Region *sim_region_holding(uint64_t address, size_t size) {
    Region *region = sim_region_near(address);
    if (!region || address - region->address > region->size) return NULL;
    return size <= region->size - (address - region->address) ? region : NULL;
}

void sim_region_mark(const Region *region, size_t offset, size_t size, Stamp stamp) {
    size_t end = offset + size;
    while (offset < end) {
        if (offset % 4 == 0 && end - offset >= 4) {
            for (size_t word = offset / 4; word < end / 4; word++) region->words.written[word] = stamp;
            offset = end / 4 * 4;
        } else {
            sim_split_word(region, offset / 4);
            region->bytes.written[offset++] = stamp;
        }
    }
}

static bool is_written(const Region *region, size_t offset) {
    Stamp stamp = region->words.written[offset / 4];
    return (stamp == STAMP_SPLIT ? region->bytes.written[offset] : stamp) != STAMP_NEVER;
}

/* The length of the run from `offset` whose bytes are all written or all unwritten. */
static size_t run_length(const Region *region, size_t offset, size_t limit) {
    bool written = is_written(region, offset);
    size_t next = offset;
    while (next < offset + limit && is_written(region, next) == written)
        next = region->words.written[next / 4] == STAMP_SPLIT ? next + 1 : next / 4 * 4 + 4;
    return next - offset < limit ? next - offset : limit;
}

void sim_region_copy(const Region *target, size_t target_offset, const Region *source, size_t source_offset,
                     size_t size) {
    memmove(target->data + target_offset, source->data + source_offset, size);
    for (size_t done = 0; done < size;) {
        size_t length = run_length(source, source_offset + done, size - done);
        Stamp stamp = is_written(source, source_offset + done) ? STAMP_ANCIENT : STAMP_NEVER;
        sim_region_mark(target, target_offset + done, length, stamp);
        done += length;
    }
}

void sim_region_download(void *target, const Region *source, size_t offset, size_t size) {
    memcpy(target, source->data + offset, size);
    for (size_t done = 0; done < size && !sim_unchecked;) {
        size_t length = run_length(source, offset + done, size - done);
        if (!is_written(source, offset + done)) memset((uint8_t *)target + done, 0xFF, length);
        done += length;
    }
}

void sim_region_export(uint8_t *data, uint8_t *written, const Region *source, size_t offset, size_t size) {
    memcpy(data, source->data + offset, size);
    for (size_t done = 0; done < size;) {
        size_t length = run_length(source, offset + done, size - done);
        memset(written + done, is_written(source, offset + done), length);
        done += length;
    }
}

void sim_region_import(const Region *target, size_t offset, const uint8_t *data, const uint8_t *written, size_t size) {
    memcpy(target->data + offset, data, size);
    for (size_t done = 0; done < size;) {
        const uint8_t *change = memchr(written + done, !written[done], size - done);
        size_t length = (change ? (size_t)(change - written) : size) - done;
        sim_region_mark(target, offset + done, length, written[done] ? STAMP_ANCIENT : STAMP_NEVER);
        done += length;
    }
}

static void forget_cell(const Shadow *shadow, size_t cell) {
    if (shadow->written[cell] > STAMP_ANCIENT && shadow->written[cell] < STAMP_PENDING)
        shadow->written[cell] = STAMP_ANCIENT;
    if (shadow->read[cell]) shadow->read[cell] = STAMP_NEVER;
}

void sim_region_forget(const Region *region) {
    for (size_t word = 0; 4 * word < region->size; word++) {
        forget_cell(&region->words, word);
        if (region->words.written[word] != STAMP_SPLIT) continue;
        for (size_t byte = 4 * word; byte < 4 * word + 4; byte++) forget_cell(&region->bytes, byte);
    }
}

void sim_forget_global_regions(void) {
    for (uint32_t slot = FIRST_SLOT; slot < SLOTS; slot++)
        if (slots[slot]) sim_region_forget(slots[slot]);
}
