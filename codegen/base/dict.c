/* Hash tables with chains. */
#include "dict.h"

#include <xxhash.h>

enum { FIRST_BUCKETS = 8 };

typedef struct TbDictEntry {
    struct TbDictEntry *next;
    uint32_t hash, key_bytes;
    uint64_t words[]; /* the key, and then the value */
} Entry;

/* A dict stores no capacity: it is the first power of two that holds `count`. */
static uint32_t buckets_for(int count) {
    return count <= FIRST_BUCKETS ? FIRST_BUCKETS : 2U << (31 - __builtin_clz((unsigned)count - 1));
}

static size_t words_of(size_t bytes) { return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t); }

static void *find(const TbDict *dict, uint32_t hash, const void *key, size_t key_bytes) {
    for (Entry *entry = dict->count ? dict->buckets[hash & (buckets_for(dict->count) - 1)] : NULL; entry;
         entry = entry->next)
        if (entry->hash == hash && entry->key_bytes == key_bytes && memcmp(entry->words, key, key_bytes) == 0)
            return entry->words + words_of(key_bytes);
    return NULL;
}

static void link_entry(TbDict *dict, Entry *entry) {
    Entry **head = &dict->buckets[entry->hash & (buckets_for(dict->count) - 1)];
    entry->next = *head;
    *head = entry;
}

static void count_one_more(TbDict *dict) {
    Entry **old = dict->buckets;
    uint32_t had = dict->count ? buckets_for(dict->count) : 0;
    if (buckets_for(++dict->count) == had) return;
    dict->buckets = TB_NEW(Entry *, buckets_for(dict->count));
    for (uint32_t i = 0; i < had; i++)
        for (Entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next;
            link_entry(dict, entry);
        }
}

void *tb_dict_get(const TbDict *dict, const void *key, size_t key_bytes) {
    return find(dict, (uint32_t)XXH3_64bits(key, key_bytes), key, key_bytes);
}

void *tb_dict_at(TbDict *dict, const void *key, size_t key_bytes, size_t value_bytes) {
    uint32_t hash = (uint32_t)XXH3_64bits(key, key_bytes);
    void *known = find(dict, hash, key, key_bytes);
    if (known) return known;
    Entry *entry = tb_alloc(sizeof(Entry) + sizeof(uint64_t) * words_of(key_bytes) + value_bytes);
    entry->hash = hash;
    entry->key_bytes = (uint32_t)key_bytes;
    memcpy(entry->words, key, key_bytes);
    count_one_more(dict);
    link_entry(dict, entry);
    return entry->words + words_of(key_bytes);
}
