#include "base/names.h"
#include "model/statement/table.h"
#include "search/statements/facts.h"
#include "search/statements/features.h"

GArray *features_of_kinds(const struct inventor *inventor, const cJSON *names, bool is_serial)
{
    if (!inventor->draw->swarm->steering)
        return NULL;
    GArray *features = features_new();
    g_autoptr(GPtrArray) facts = json_to_names(names);
    features_cross(features, is_serial ? "serial case" : "case", facts, 2);
    return features;
}

GArray *features_of_palette(const struct inventor *inventor, const char *column,
                            const cJSON *palette)
{
    if (!inventor->draw->swarm->steering)
        return NULL;
    GArray *features = features_new();
    g_autoptr(GPtrArray) facts = names_new();
    g_autoptr(GPtrArray) values = names_new();
    facts_add_column(facts, json_get(inventor->table, "types"), inventor->in_use, column);
    JSON_EACH (value, palette)
        names_add(values, cJSON_IsString(value) ? value->valuestring : facts_name_value(value));
    g_autofree char *topic = names_join(facts, " ");
    features_cross(features, topic, values, 2);
    return features;
}

GArray *features_of_table(const struct inventor *inventor, const cJSON *declared)
{
    struct error ignored;
    g_autoptr(cJSON) table =
        inventor->draw->swarm->steering ? table_resolve(declared, &ignored) : NULL;
    if (!table)
        return NULL;
    GArray *features = features_new();
    g_autoptr(GPtrArray) facts = names_new();
    facts_add_layout(facts, table);
    facts_add_settings(facts, json_get(declared, "properties"));
    features_cross(features, "table", facts, 2);
    JSON_EACH (type, json_get(table, "types")) {
        g_autoptr(GPtrArray) own = names_new();
        facts_add_column(own, json_get(table, "types"), table, type->string);
        features_cross(features, "column", own, 2);
    }
    return features;
}
