/* Reads config.json and scores.jsonl. */
#include <tabula/run_files.h>

json_t *tb_run_config(const char *folder) {
    json_t *config = tb_json_load(tb_path("%s/config.json", folder).text);
    if (json_is_integer(json_object_get(config, "iterations"))) return config;
    json_decref(config);
    return NULL;
}

json_t *tb_scores_find(const char *folder, const char *key, json_t *value) {
    TbRecords records = {.stream = fopen(tb_path("%s/" TB_SCORES_FILE, folder).text, "re")};
    json_t *found = NULL;
    while (records.stream && tb_records_next(&records)) {
        json_t *record = json_loadb(records.text, records.size, 0, NULL);
        bool matches = json_equal(json_object_get(record, key), value);
        json_decref(matches ? found : record);
        if (matches) found = record;
    }
    tb_records_close(&records);
    json_decref(value);
    return found;
}
