/* Reads scores.jsonl. */
#include <tabula/scores.h>

#include <tabula/files.h>
#include <tabula/records.h>

json_t *tb_scores_find(const char *folder, const char *key, json_t *value) {
    TbRecords records = {.stream = fopen(tb_path("%s/" TB_SCORES_FILE, folder).text, "re")};
    json_t *found = NULL;
    while (records.stream && tb_records_next(&records)) {
        json_t *record = json_loadb(records.text, records.size, 0, NULL);
        bool matches = json_equal(json_object_get(record, key), value);
        json_decref(matches ? found : record);
        if (matches) found = record;
    }
    tb_records_free(&records);
    if (records.stream) fclose(records.stream);
    json_decref(value);
    return found;
}
