#include "search/statements/shapes.h"

#include "base/names.h"
#include "model/schema/column_type.h"
#include "model/statement/table.h"
#include "model/statement/value.h"

enum { MOST_COLUMNS = 5, MOST_NESTING = 2, MOST_PROPERTIES = 4, TRIES = 8 };

/* Most columns that users have are of these. */
static const char *const common_types[] = {"long", "int", "string", "string", "date", NULL};

static const struct column_type *draw_known(struct inventor *inventor, int depth)
{
    g_autoptr(GPtrArray) possible = g_ptr_array_new();
    const struct column_type *common = column_type_find(inventor_pick_name(inventor, common_types));
    for (const struct column_type *type = column_types; type->name; type++) {
        if (inventor_has(inventor, "type", type->name) && (depth < MOST_NESTING || type->exact))
            g_ptr_array_add(possible, (void *)type);
    }
    if (possible->len == 0 ||
        (inventor_chance(inventor, 35) && inventor_has(inventor, "type", common->name)))
        return common;
    return possible->pdata[draw_between(inventor->draw, 0, possible->len - 1)];
}

static void append_type(struct inventor *inventor, GString *text, int depth)
{
    const struct column_type *type = draw_known(inventor, depth);
    g_string_append(text, type->name);
    if (type->form == FORM_SIZED)
        g_string_append(text,
                        inventor_pick_name(inventor, NAMES("(9,2)", "(18,0)", "(19,2)", "(38,9)")));
    if (type->exact)
        return;
    g_string_append(text, type->form == FORM_STRUCT ? "<x: "
                          : type->form == FORM_MAP  ? "<string, "
                                                    : "<");
    append_type(inventor, text, depth + 1);
    if (type->form == FORM_STRUCT && inventor_chance(inventor, 60))
        append_type(inventor, g_string_append(text, ", y: "), depth + 1);
    g_string_append_c(text, '>');
}

char *shapes_draw_type(struct inventor *inventor)
{
    GString *text = g_string_new(NULL);
    append_type(inventor, text, 0);
    return g_string_free(text, FALSE);
}

/* Engines fold the case of names in different places, and a field may be named like a column. */
const char *shapes_draw_name(struct inventor *inventor, const cJSON *taken)
{
    static const char *const names[] = {"a", "b", "c", "d",  "e",   "f",
                                        "g", "h", "x", "aB", "c_1", NULL};
    for (int i = 0; i < TRIES; i++) {
        const char *name = inventor_pick_name(inventor, names);
        if (!json_get(taken, name) &&
            (!g_ascii_isupper(name[1]) || draw_can(inventor->draw, "mixed-case")))
            return name;
    }
    return NULL;
}

static char *draw_field(struct inventor *inventor, const char *name, const cJSON *type)
{
    const struct exact_type *scalar = value_scalar(type);
    const char *transform = scalar && scalar->transforms &&
                                    !inventor->kinds[OP_OVERWRITE_PARTITIONS] &&
                                    inventor_chance(inventor, 50)
                                ? inventor_pick_name(inventor, scalar->transforms)
                                : NULL;
    if (transform && inventor_has(inventor, "transform", transform))
        return table_takes_width(transform)
                   ? g_strdup_printf("%s(%s, %s)", transform,
                                     inventor_pick_name(inventor, NAMES("1", "2", "10")), name)
                   : g_strdup_printf("%s(%s)", transform, name);
    return scalar && !table_owns(name) &&
                   inventor_has(inventor, "partition", json_text(type, "type"))
               ? g_strdup(name)
               : NULL;
}

cJSON *shapes_draw_partitioning(struct inventor *inventor, const cJSON *types, const cJSON *columns)
{
    cJSON *fields = cJSON_CreateArray();
    g_autoptr(GPtrArray) used = names_new();
    int wanted = inventor_chance(inventor, 40) && !inventor->kinds[OP_OVERWRITE_PARTITIONS]
                     ? 0
                     : draw_between(inventor->draw, 1, TABLE_PARTITION_LIMIT);
    for (int i = 0; i < TRIES && (int)used->len < wanted; i++) {
        const char *name = inventor_pick(inventor, columns)->string;
        g_autofree char *field =
            names_have(used, name) || (table_owns(name) && inventor_chance(inventor, 70))
                ? NULL
                : draw_field(inventor, name, json_get(types, name));
        json_push_once(fields, field);
        names_add(used, field ? name : NULL);
    }
    return fields;
}

cJSON *shapes_draw_order(struct inventor *inventor, const cJSON *types, const cJSON *columns)
{
    cJSON *fields = cJSON_CreateArray();
    g_autoptr(GPtrArray) used = names_new();
    for (int left = draw_between(inventor->draw, 1, 2); left > 0; left--) {
        const char *name = inventor_pick(inventor, columns)->string;
        if (value_scalar(json_get(types, name)) && !names_have(used, name))
            json_push_format(fields, "%s%s", name, inventor_chance(inventor, 30) ? " desc" : "");
        names_add(used, name);
    }
    return fields;
}

static cJSON *list_variations(const struct inventor *inventor, const char *key)
{
    cJSON *list = cJSON_CreateArray();
    JSON_EACH (variation, json_get(inventor->draw->swarm->search->stack->json, "variations")) {
        if (json_get(variation, key) && !json_bool(variation, "control"))
            cJSON_AddItemToArray(list, cJSON_Duplicate(variation, true));
    }
    return list;
}

static cJSON *draw_properties(struct inventor *inventor)
{
    cJSON *properties = cJSON_CreateObject();
    g_autoptr(cJSON) variations = list_variations(inventor, "property");
    for (int left = json_first(variations) ? draw_between(inventor->draw, 0, MOST_PROPERTIES) : 0;
         left > 0; left--) {
        const cJSON *variation = inventor_pick(inventor, variations);
        json_set_copy(properties, json_text(variation, "property"),
                      inventor_pick(inventor, json_get(variation, "values")));
        JSON_EACH (needed, json_get(variation, "with"))
            json_set_copy(properties, needed->string, needed);
    }
    return properties;
}

cJSON *shapes_draw_options(struct inventor *inventor)
{
    g_autoptr(cJSON) variations = list_variations(inventor, "option");
    cJSON *options = cJSON_CreateArray();
    JSON_EACH (variation, variations) {
        if (!inventor_chance(inventor, 30))
            continue;
        json_set_copy(variation, "value", inventor_pick(inventor, json_get(variation, "values")));
        cJSON_AddItemToArray(options, cJSON_Duplicate(variation, true));
    }
    return options;
}

static cJSON *draw_columns(struct inventor *inventor)
{
    cJSON *columns = cJSON_CreateObject();
    for (int left = draw_between(inventor->draw, 1, MOST_COLUMNS); left > 0; left--) {
        const char *name = shapes_draw_name(inventor, columns);
        g_autofree char *type = shapes_draw_type(inventor);
        if (name)
            json_set_text(columns, name, type);
    }
    return columns;
}

cJSON *shapes_draw_table(struct inventor *inventor, const cJSON *given, struct error *error)
{
    g_autoptr(cJSON) table = cJSON_CreateObject();
    json_merge(table, given);
    if (!json_get(table, "columns"))
        json_set(table, "columns", draw_columns(inventor));
    json_set(table, "properties", draw_properties(inventor));
    json_merge(table, given);
    g_autoptr(cJSON) resolved =
        shape_check(table, SHAPE_OF(.type = SHAPE_OBJECT, .members = table_members), SHAPE_COMPLETE,
                    error)
            ? table_resolve(table, error)
            : NULL;
    const cJSON *types = json_get(resolved, "types");
    if (!resolved)
        return NULL;
    if (!json_get(table, "partition_by"))
        json_set(table, "partition_by", shapes_draw_partitioning(inventor, types, types));
    if (!json_get(table, "sort_by") && draw_can(inventor->draw, "sort-order") &&
        inventor_chance(inventor, 20))
        json_set(table, "sort_by", shapes_draw_order(inventor, types, types));
    return g_steal_pointer(&table);
}
