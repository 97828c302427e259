#include "search/statements/facts.h"

#include "base/names.h"
#include "model/statement/table.h"
#include "model/statement/value.h"

#include <string.h>

void facts_add(GPtrArray *facts, const char *word, const char *value)
{
    g_autofree char *fact = g_strjoin(" ", word, value, NULL);
    names_add(facts, fact);
}

void facts_add_count(GPtrArray *facts, const char *word, guint count)
{
    facts_add(facts, word, count == 0 ? "none" : count == 1 ? "one" : "several");
}

void facts_add_settings(GPtrArray *facts, const cJSON *settings)
{
    JSON_EACH (setting, settings) {
        g_autofree char *value = cJSON_PrintUnformatted(setting);
        facts_add(facts, setting->string, value);
    }
}

const char *facts_name_value(const cJSON *value)
{
    return !value || cJSON_IsNull(value)                ? "null"
           : json_first(value) || cJSON_IsString(value) ? "value"
                                                        : "empty";
}

void facts_add_layout(GPtrArray *facts, const cJSON *layout)
{
    facts_add_count(facts, "partition fields",
                    cJSON_GetArraySize(json_get(layout, "partitioning")));
    if (json_first(json_get(layout, "sort_by")))
        names_add(facts, "sorted");
}

void facts_add_column(GPtrArray *facts, const cJSON *types, const cJSON *layout, const char *path)
{
    const cJSON *field = json_find(json_get(layout, "partitioning"), "column", path);
    facts_add(facts, "type", json_text(value_type_at(types, path), "type"));
    facts_add(facts, "role",
              field               ? json_text(field, "transform")
              : strchr(path, '.') ? "field"
              : table_owns(path)  ? "own"
                                  : "plain");
}
