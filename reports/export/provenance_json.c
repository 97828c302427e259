#include "reports/export/provenance_json.h"

#include "base/each.h"

static void fill_values(cJSON *array, const GArray *values, const char *name_key,
                        const char *value_key)
{
    ARRAY_EACH (struct named_value, entry, values) {
        cJSON *json = json_push_object(array);
        json_set_text(json, name_key, entry->name);
        json_set_text(json, value_key, entry->value);
        json_set_int(json, "cases", entry->cases);
    }
}

static void fill_table(cJSON *json, const struct tested_table *table)
{
    json_set_any_text(json, "name", table->name);
    json_set_any_text(json, "stack", table->stack);
    json_set_any_text(json, "table_format", table->format);
    json_set_any_text(json, "table_type", table->type);
    json_set_any_text(json, "file_format", table->file_format);
    json_set_any_text(json, "key", table->key);
    json_set_any_text(json, "partition_by", table->partition_by);
    json_set_any_text(json, "properties", table->properties);
    if (table->judging) {
        json_set_text(json, "reference", table->judging->reference);
        json_set_text(json, "checked_during_run", table->judging->during);
        json_set_text(json, "checked_after_drain", table->judging->after);
    }
    json_set_int(json, "cases", table->cases);
}

void provenance_set_json(cJSON *result, const struct provenance *provenance)
{
    json_set_any_text(result, "began", provenance->first_began);
    if (provenance->cases > 1)
        json_set_any_text(result, "last_began", provenance->last_began);
    fill_values(json_array_at(result, "labels"), provenance->labels, "name", "value");
    fill_values(json_array_at(result, "own_files"), provenance->files, "path", "sha256");
    cJSON *tables = json_array_at(result, "tables");
    ARRAY_EACH (struct tested_table, table, provenance->tables)
        fill_table(json_push_object(tables), table);
}
