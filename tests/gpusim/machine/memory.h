/* Device memory, and the shadow that remembers who last wrote and read each part of it. */
#ifndef GPUSIM_MEMORY_H
#define GPUSIM_MEMORY_H

#include "support.h"

/* A stamp names an access:  | time: 20 | MANY_WARPS | MANY_LANES or ATOMIC | thread: 10 |
 * Time advances at every synchronisation and runs on through blocks and launches. */
typedef uint32_t Stamp;
#define STAMP_NEVER 0U
#define STAMP_ANCIENT 1U /* before anything that can still race */
#define STAMP_THREAD 0x3FFU
#define STAMP_WARP 0x3E0U
#define STAMP_ATOMIC 0x400U     /* in a write stamp */
#define STAMP_MANY_LANES 0x400U /* in a read stamp: several lanes of one warp */
#define STAMP_MANY_WARPS 0x800U
#define STAMP_TICK 0x1000U
#define STAMP_LAST 0xFFF00000U    /* time starts again before it passes this */
#define STAMP_PENDING 0xFFFFFFFEU /* the target of a cp.async that nobody has waited for */
#define STAMP_SPLIT 0xFFFFFFFFU   /* this word's bytes have stamps of their own */

typedef struct {
    Stamp *written;
    Stamp *read;
} Shadow;

enum { SECTOR_BYTES = 32 };

/* The launches that last read and wrote a sector, while traffic is counted. */
typedef struct {
    uint32_t read, written;
} SectorUse;

enum { LINE_BYTES = 64 };

/* What one piece of work did to one line. A link is an index from 1, or 0 for none. */
typedef struct {
    uint64_t bytes; /* a bit for each */
    const char *name;
    uint32_t context, track, number; /* of the work, as history.h counts it */
    uint32_t kind;
    uint32_t next;
} Use;

/* A chain of uses for each line, while streams are watched. */
typedef struct {
    uint32_t *first;
    LIST(Use) uses;
    uint32_t spare; /* a chain of those that are free */
} History;

typedef struct {
    uint64_t address; /* of a global region */
    size_t size;
    uint8_t *data;
    Shadow words;
    Shadow bytes; /* holds only where the word's write stamp is STAMP_SPLIT */
    SectorUse *sectors;
    History *history;
    bool read_only;
    size_t mapped;
} Region;

/* The high word of a generic address picks its space. Global regions lie far above these and far from each other,
 * at addresses that the host cannot dereference. */
enum { WINDOW_SHARED = 1, WINDOW_LOCAL, WINDOW_PARAM, WINDOW_CODE };

/* Set while blocks or launches are left out, so that memory has gaps: races and unwritten bytes go unchecked. */
extern bool sim_unchecked;

/* A region starts uninitialised; null means that the host refused. Only a global one has an address. */
Region *sim_region_create(size_t size, bool global);
void sim_region_destroy(Region *region);

/* The live global region that an address is in or near, or null. The caller checks the bounds. */
Region *sim_region_near(uint64_t address);

/* The live global region that holds all of a range, or null. */
Region *sim_region_holding(uint64_t address, size_t size);

/* Gives each byte of a word its own stamps. */
static inline void sim_split_word(const Region *region, size_t word) {
    Stamp written = region->words.written[word];
    Stamp read = region->words.read[word];
    if (written == STAMP_SPLIT) return;
    for (size_t byte = 0; byte < 4; byte++) region->bytes.written[4 * word + byte] = written;
    for (size_t byte = 0; byte < 4; byte++) region->bytes.read[4 * word + byte] = read;
    region->words.written[word] = STAMP_SPLIT;
}

/* Sets the write stamps of a range. */
void sim_region_mark(const Region *region, size_t offset, size_t size, Stamp stamp);

/* Copies keep track of initialisation: between regions it travels along, and on the host unwritten bytes are 0xFF. */
void sim_region_copy(const Region *target, size_t target_offset, const Region *source, size_t source_offset,
                     size_t size);
void sim_region_download(void *target, const Region *source, size_t offset, size_t size);

/* The halves of a copy between processes. `written` has a byte for each byte of data, 0 where that is unwritten. */
void sim_region_export(uint8_t *data, uint8_t *written, const Region *source, size_t offset, size_t size);
void sim_region_import(const Region *target, size_t offset, const uint8_t *data, const uint8_t *written, size_t size);

/* Makes every past access ancient, so that time can start again. */
void sim_region_forget(const Region *region);
void sim_forget_global_regions(void);

#endif
