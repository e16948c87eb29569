/* Seeded fuzzing of everything that reads a safetensors file. Half the mutants get a right checksum, to reach what lies
 * behind it. */
#include <stdlib.h>

#include "support/forge.h"
#include "support/toy.h"

enum { PREFIX = sizeof(uint64_t), ROOM = 4096 };

static TbError error;
static unsigned short seed[3] = {1, 2, 3};

static size_t below(size_t limit) { return (size_t)nrand48(seed) % limit; }

static void set_header_size(char *bytes, uint64_t size) { memcpy(bytes, &size, PREFIX); }

/* Replaces a value in the header, or some bytes, and keeps the header's size right. */
static size_t rewrite_header(char *bytes, size_t size) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "3",
                                          "49",
                                          "1e3",
                                          "4294967297",
                                          "9223372036854775807",
                                          "18446744073709551616",
                                          "1,1,1,1,1,1,1,1,1"};
    static const char *const others[] = {"",    "null", "[]",  "{}",  "[[",     "\"\"", "\\u0000",     "\xff",
                                         "F16", "BF16", "F64", "I64", "weight", "%s%n", "__metadata__"};
    uint64_t header = 0;
    memcpy(&header, bytes, PREFIX);
    if (header == 0 || header > size - PREFIX) return size;
    size_t at = PREFIX + below(header), cut = below(4);
    if (below(4)) {
        while (at < PREFIX + header && !strchr(":[,\"", bytes[at - 1])) at++;
        for (cut = 0; at + cut < PREFIX + header && !strchr(",]}\"", bytes[at + cut]);) cut++;
    }
    if (at + cut > PREFIX + header) return size;
    const char *word = below(2) ? numbers[below(TB_COUNT(numbers))] : others[below(TB_COUNT(others))];
    size_t length = strlen(word);
    memmove(bytes + at + length, bytes + at + cut, size - at - cut);
    for (size_t i = 0; i < length; i++) bytes[at + i] = word[i];
    set_header_size(bytes, header + length - cut);
    return size + length - cut;
}

static size_t mutate(char *bytes, size_t size) {
    if (size <= PREFIX) return size;
    switch (below(10)) {
    case 0: return below(size);
    case 1: bytes[below(size)] = (char)below(256); return size;
    case 2: set_header_size(bytes, below(2) ? below(2 * size) : UINT64_MAX - below(16)); return size;
    default: return rewrite_header(bytes, size);
    }
}

static uint64_t hash_of(TbSession *session) {
    uint64_t hash = 0;
    tb_assert_ok(tb_session_hash(session, &hash, &error));
    return hash;
}

/* It hides what the loader reports on stderr, and not what a sanitizer writes to the descriptor. */
static bool takes(TbSession *session, TbStatus (*load)(TbSession *, const char *, TbError *), const char *path) {
    uint64_t before = hash_of(session);
    FILE *errors = stderr;
    stderr = fopen("/dev/null", "w");
    TbStatus status = load(session, path, &error);
    fclose(stderr);
    stderr = errors;
    if (status == TB_OK) return true;
    assert_int_equal(status, TB_BAD_INPUT);
    tb_assert_contains(error.message, path);
    assert_int_equal(hash_of(session), before);
    return false;
}

static TbStatus start_from(TbSession *session, const char *path, TbError *refusal) {
    return tb_session_load_parameters(session, path, NULL, refusal);
}

static void no_mutant_does_harm(void **state) {
    (void)state;
    int mutants = getenv("TABULA_TEST_FULL") ? 300000 : 6000, resumed = 0, started = 0;
    TbProgram toy = tb_toy_program();
    TbSession session = tb_toy_open(&toy, tb_toy_options(TB_ON_CPU));
    const char *path = tb_test_path("mutant.safetensors");
    tb_assert_ok(tb_session_iterate(&session, 3, &error));
    char *saved = NULL;
    tb_assert_ok(tb_session_snapshot(&session, &saved, &error));
    tb_assert_ok(tb_state_save(&session, saved, path, "{\"iteration\": 3}\n", &error));
    free(saved);
    size_t whole = 0;
    const char *original = tb_read_file(path, &whole);
    for (int i = 0; i < mutants; i++) {
        char bytes[ROOM];
        size_t size = whole;
        memcpy(bytes, original, size);
        for (size_t changes = 1 + below(3); changes > 0; changes--) size = mutate(bytes, size);
        bool sealed = below(2);
        if (sealed) tb_test_reseal(bytes, size);
        remove(path);
        tb_test_overwrite(path, bytes, size);
        bool taken = takes(&session, tb_session_load, path);
        assert_true(!taken || sealed || (size == whole && memcmp(bytes, original, size) == 0));
        resumed += taken;
        started += takes(&session, start_from, path);
    }
    assert_in_range(resumed, mutants / 200, mutants / 2);
    assert_in_range(started, resumed + 1, mutants / 2);
    tb_assert_ok(tb_session_close(&session, TB_OK, &error));
}

static void expect_header(const char *header, size_t size, TbStatus expected) {
    const char *path = tb_test_path("header.safetensors");
    char *bytes = memset(TB_NEW(char, PREFIX + size), ' ', PREFIX + size);
    set_header_size(bytes, size);
    for (size_t i = 0; header[i]; i++) bytes[PREFIX + i] = header[i];
    tb_test_overwrite(path, bytes, PREFIX + size);
    TbTensorFile file;
    assert_int_equal(tb_tensors_open(&file, path, &error), expected);
    tb_tensors_close(&file);
}

static void the_header_has_its_stated_limits(void **state) {
    (void)state;
    expect_header("{}", TB_MOST_HEADER_BYTES, TB_OK);
    expect_header("{}", TB_MOST_HEADER_BYTES + 1, TB_BAD_INPUT);
    const char *entry = "{\"w\":{\"dtype\":\"U8\",\"data_offsets\":[0,0],\"shape\":[0,1,1,1,1,1,1,1";
    expect_header(tb_format("%s]}}", entry), 100, TB_OK);
    expect_header(tb_format("%s,1]}}", entry), 100, TB_BAD_INPUT);
    TbText nested = {0};
    for (int depth = 0; depth < 100000; depth++) tb_print(&nested, "{\"a\":");
    expect_header(nested.data, nested.size, TB_BAD_INPUT);

    TbText many = {0};
    for (int i = 0; i <= TB_MOST_TENSORS; i++) {
        if (i == TB_MOST_TENSORS) expect_header(tb_format("%s}", many.data), many.size + 1, TB_OK);
        tb_print(&many, "%s\"%d\":{\"dtype\":\"U8\",\"shape\":[0],\"data_offsets\":[0,0]}", i ? "," : "{", i);
    }
    expect_header(tb_format("%s}", many.data), many.size + 1, TB_BAD_INPUT);
    tb_assert_contains(error.message, "more than 20000 tensors");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_mutant_does_harm),
                                       cmocka_unit_test(the_header_has_its_stated_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
