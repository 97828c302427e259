#include "search/statements/samples.h"

#include "base/names.h"
#include "model/statement/predicate.h"
#include "model/statement/table.h"
#include "model/statement/value.h"

#include "search/statements/features.h"
#include <string.h>

enum { MOST_ELEMENTS = 3, MOST_DEPTH = 2, SMALL_DIGITS = 6 };

static const cJSON *types_of(const struct inventor *inventor)
{
    return json_get(inventor->table, "types");
}

/* Not every sample fits every decimal. */
static cJSON *sample_at(const cJSON *type, int index)
{
    const struct exact_type *scalar = value_scalar(type);
    g_autofree char *spelled =
        scalar->spell(type, scalar->samples[index % (int)g_strv_length((char **)scalar->samples)]);
    return cJSON_CreateString(spelled ? spelled : "0");
}

static int draw_index(struct inventor *inventor, const cJSON *type, bool is_plain)
{
    int count =
        is_plain ? EXACT_PLAIN_SAMPLES : (int)g_strv_length((char **)value_scalar(type)->samples);
    return draw_between(inventor->draw, 0, count - 1);
}

static cJSON *draw_scalar(struct inventor *inventor, const cJSON *type, bool is_plain)
{
    return sample_at(type, draw_index(inventor, type, is_plain));
}

static cJSON *draw_inner(struct inventor *inventor, const cJSON *type, bool is_plain);

static cJSON *draw_fresh(struct inventor *inventor, const cJSON *type, bool is_plain)
{
    if (value_scalar(type))
        return draw_scalar(inventor, type, is_plain);
    cJSON *value = json_is(type, "type", "list") ? cJSON_CreateArray() : cJSON_CreateObject();
    JSON_EACH (field, json_get(type, "fields"))
        json_set(value, json_text(field, "name"), draw_inner(inventor, field, is_plain));
    for (int left = json_get(type, "element") ? draw_between(inventor->draw, 0, MOST_ELEMENTS) : 0;
         left > 0; left--) {
        cJSON *element = draw_inner(inventor, json_get(type, "element"), is_plain);
        if (cJSON_IsArray(value))
            cJSON_AddItemToArray(value, element);
        else
            json_set(value, inventor_pick_name(inventor, NAMES("k", "l", "", "ü")), element);
    }
    return value;
}

static cJSON *draw_inner(struct inventor *inventor, const cJSON *type, bool is_plain)
{
    return inventor_chance(inventor, 25) ? cJSON_CreateNull()
                                         : draw_fresh(inventor, type, is_plain);
}

/* Some libraries write a partition's number out in full, and no store takes such a path. */
static void shorten_numbers(cJSON *palette)
{
    JSON_EACH (value, palette) {
        if (g_regex_match_simple("e[+-]\\d{3}", value->valuestring, 0, 0))
            cJSON_SetValuestring(value, "1e+30");
    }
}

static cJSON *draw_palette(struct inventor *inventor, const char *column)
{
    cJSON *palette = cJSON_CreateArray();
    bool is_plain = inventor_chance(inventor, 40);
    bool partitions =
        json_find(json_get(inventor->in_use, "partitioning"), "column", column) != NULL;
    const cJSON *type = json_get(types_of(inventor), column);
    int neighbour = value_scalar(type) && inventor_chance(inventor, 60)
                        ? draw_index(inventor, type, is_plain)
                        : -1;
    for (int left = inventor_chance(inventor, 15)
                        ? 1
                        : draw_between(inventor->draw, 2, partitions ? 3 : 4);
         left > 0; left--)
        cJSON_AddItemToArray(palette, neighbour < 0 ? draw_fresh(inventor, type, is_plain)
                                                    : sample_at(type, neighbour++));
    bool is_float = value_scalar(type) && value_scalar(type)->is_float;
    if (is_float && partitions)
        shorten_numbers(palette);
    if (is_float && !partitions && inventor_chance(inventor, 40))
        json_push_text(palette, "NaN");
    if (inventor_chance(inventor, partitions ? 35 : 75))
        cJSON_AddItemToArray(palette, cJSON_CreateNull());
    return palette;
}

static const cJSON *palette_of(struct inventor *inventor, const char *column)
{
    if (json_first(json_get(inventor->palettes, column)))
        return json_get(inventor->palettes, column);
    struct choice choice = choice_open(inventor->draw->swarm->steering, PALETTE_CANDIDATES);
    while (choice_wants_more(&choice)) {
        cJSON *palette = draw_palette(inventor, column);
        choice_offer(&choice, palette, features_of_palette(inventor, column, palette));
    }
    return json_set(inventor->palettes, column, choice_close(&choice, 0));
}

cJSON *samples_draw_value(struct inventor *inventor, const char *column)
{
    return cJSON_Duplicate(inventor_pick(inventor, palette_of(inventor, column)), true);
}

bool samples_are_small(struct inventor *inventor, const char *column)
{
    const struct exact_type *scalar = value_scalar(json_get(types_of(inventor), column));
    if (!scalar || !scalar->is_whole || table_owns(column))
        return false;
    JSON_EACH (value, palette_of(inventor, column)) {
        if (cJSON_IsString(value) && strlen(value->valuestring) > SMALL_DIGITS)
            return false;
    }
    return true;
}

/* Rows that arrive together are often alike, but for their nulls. */
cJSON *samples_draw_rows(struct inventor *inventor, int count)
{
    cJSON *rows = cJSON_CreateArray();
    bool are_alike = inventor_chance(inventor, 40);
    for (int i = 0; i < count; i++) {
        cJSON *row = json_push_object(rows);
        JSON_EACH (column, inventor->state.columns) {
            cJSON *value =
                table_owns(column->string) ? NULL : samples_draw_value(inventor, column->string);
            const cJSON *first = json_get(rows->child, column->string);
            if (value)
                json_set(row, column->string, value);
            if (are_alike && i > 0 && cJSON_IsString(value) && cJSON_IsString(first))
                json_set_copy(row, column->string, first);
        }
    }
    return rows;
}

/* Mostly one that some row has. */
static cJSON *draw_literal(struct inventor *inventor, const char *path)
{
    const GPtrArray *rows = inventor->state.rows;
    for (int tries = rows->len > 0 && inventor_chance(inventor, 85) ? 3 : 0; tries > 0; tries--) {
        g_autoptr(cJSON) row = state_name_row(
            rows->pdata[draw_between(inventor->draw, 0, rows->len - 1)], inventor->state.columns);
        const char *text = cJSON_GetStringValue(value_at(row, path));
        if (text && !g_str_equal(text, "NaN"))
            return cJSON_CreateString(text);
    }
    cJSON *value = draw_scalar(inventor, value_type_at(types_of(inventor), path), false);
    if (g_str_equal(value->valuestring, "NaN"))
        cJSON_SetValuestring(value, "0");
    return value;
}

static char *draw_path(struct inventor *inventor, bool is_condition)
{
    const char *name =
        inventor_chance(inventor, 50) ? inventor->focus : inventor_pick_column(inventor);
    if (!json_get(inventor->state.columns, name) || inventor_chance(inventor, 12))
        name = inventor_pick(inventor, inventor->state.columns)->string;
    GString *path = g_string_new(name);
    const cJSON *type = json_get(types_of(inventor), name);
    while (json_get(type, "fields") && draw_can(inventor->draw, "nested-predicates") &&
           inventor_chance(inventor, 85)) {
        type = inventor_pick(inventor, json_get(type, "fields"));
        g_string_append_printf(path, ".%s", json_text(type, "name"));
    }
    if (value_scalar(type) ? is_condition && value_scalar(type)->is_float
                           : is_condition || inventor_chance(inventor, 70))
        g_string_assign(path, "key");
    return g_string_free(path, FALSE);
}

static cJSON *draw_test(struct inventor *inventor, const char *side)
{
    static const char *const likelier[] = {"=", "<>", NULL};
    g_autofree char *path = draw_path(inventor, side != NULL);
    const cJSON *type = value_type_at(types_of(inventor), path);
    g_autoptr(GPtrArray) possible = names_new();
    for (const struct predicate_type *test = predicate_types; test->name; test++) {
        bool fits = test->form > PREDICATE_NEGATION && predicate_fits(test->form, type);
        for (int weight = names_find(likelier, test->name) < 0 ? 1 : 2; fits && weight > 0;
             weight--)
            names_push(possible, test->name);
    }
    cJSON *predicate = cJSON_CreateArray();
    json_push_text(predicate, inventor_pick_name(inventor, names_of(possible)));
    json_push_format(predicate, "%s%s%s", side ? side : "", side ? "." : "", path);
    enum predicate_form form = predicate_type_of(predicate)->form;
    if (form == PREDICATE_NULL || form == PREDICATE_NAN)
        return predicate;
    cJSON *value = form == PREDICATE_LIST ? cJSON_CreateArray() : draw_literal(inventor, path);
    for (int left = form == PREDICATE_LIST ? draw_between(inventor->draw, 1, 3) : 0; left > 0;
         left--)
        cJSON_AddItemToArray(value, draw_literal(inventor, path));
    if (form == PREDICATE_PREFIX && inventor_chance(inventor, 50))
        *g_utf8_offset_to_pointer(
            value->valuestring,
            draw_between(inventor->draw, 0, g_utf8_strlen(value->valuestring, -1))) = '\0';
    cJSON_AddItemToArray(predicate, value);
    return predicate;
}

static cJSON *draw_tree(struct inventor *inventor, const char *side, int depth)
{
    if (depth == MOST_DEPTH || inventor_chance(inventor, depth ? 75 : 60))
        return draw_test(inventor, side);
    cJSON *predicate = cJSON_CreateArray();
    json_push_text(predicate, inventor_pick_name(inventor, NAMES("not", "and", "or")));
    for (int left = predicate_type_of(predicate)->form == PREDICATE_NEGATION ? 1 : 2; left > 0;
         left--)
        cJSON_AddItemToArray(predicate, draw_tree(inventor, side, depth + 1));
    return predicate;
}

cJSON *samples_draw_predicate(struct inventor *inventor, const char *side)
{
    return draw_tree(inventor, side, 0);
}

cJSON *samples_draw_partition_filter(struct inventor *inventor)
{
    g_autoptr(cJSON) tests = json_literal("['and']");
    const cJSON *fields = json_get(inventor->in_use, "partitioning");
    const cJSON *certain = inventor_pick(inventor, fields);
    JSON_EACH (field, fields) {
        const char *column = json_text(field, "column");
        if (!json_is(field, "transform", "identity") ||
            !json_get(inventor->state.columns, column) ||
            (field != certain && inventor_chance(inventor, 70)))
            continue;
        cJSON *test = json_literal(
            "['%s', '%s']", inventor_pick_name(inventor, NAMES("=", "=", "=", "<>")), column);
        cJSON_AddItemToArray(test, draw_literal(inventor, column));
        cJSON_AddItemToArray(tests, test);
    }
    return cJSON_GetArraySize(tests) > 2 ? g_steal_pointer(&tests)
                                         : cJSON_DetachItemFromArray(tests, 1);
}
