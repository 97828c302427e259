/* The operands of reads, of maintenance and of changes to the schema. */
#include "base/names.h"
#include "model/statement/statement.h"
#include "model/statement/value.h"
#include "search/statements/operands.h"
#include "search/statements/samples.h"
#include "search/statements/shapes.h"

enum { HOUR_MS = 3600000, PRECISION_LIMIT = 38 };

/* No sum of the steps equals an age, so the seconds that a case really takes decide nothing. */
static const int age_hours[] = {1, 1, 1, 25, 169};
static const int step_hours[] = {2, 2, 48, 192, 768};

static int64_t draw_ms(struct inventor *inventor, const int *hours)
{
    return (int64_t)hours[draw_between(inventor->draw, 0, G_N_ELEMENTS(age_hours) - 1)] * HOUR_MS;
}

static const cJSON *type_of(const struct inventor *inventor, const char *column)
{
    return json_get(json_get(inventor->table, "types"), column);
}

const char *operands_pick_ref(struct inventor *inventor, bool only_branches)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    JSON_EACH (op, inventor->ops) {
        bool names_one =
            statement_kind(op) == OP_BRANCH || (statement_kind(op) == OP_TAG && !only_branches);
        if (names_one && state_ref(&inventor->state, json_text(op, "ref")))
            g_ptr_array_add(names, (char *)json_text(op, "ref"));
    }
    return names->len ? names->pdata[draw_between(inventor->draw, 0, names->len - 1)] : NULL;
}

static void add_aggregate(struct inventor *inventor, cJSON *op)
{
    const char *function = inventor_pick_name(inventor, aggregate_names);
    const char *column =
        json_get(inventor->state.columns, inventor->focus) && inventor_chance(inventor, 50)
            ? inventor->focus
            : inventor_pick(inventor, inventor->state.columns)->string;
    bool counts_rows = g_str_equal(function, "count") && inventor_chance(inventor, 60);
    if (inventor_has(inventor, "aggregate", function) &&
        aggregate_fits(function, type_of(inventor, column)))
        cJSON_AddItemToArray(json_array_at(op, "aggregates"),
                             counts_rows ? json_literal("['count']")
                                         : json_literal("['%s', '%s']", function, column));
}

/* The audit scans every version, so few of these do. */
bool operands_draw_read(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    if (inventor_chance(inventor, 85))
        json_set(op, "where", samples_draw_predicate(inventor, NULL));
    for (int left = inventor_chance(inventor, 35) ? draw_between(inventor->draw, 1, 3) : 0;
         left > 0; left--)
        add_aggregate(inventor, op);
    for (int left = !json_get(op, "aggregates") && inventor_chance(inventor, 30)
                        ? draw_between(inventor->draw, 1, 3)
                        : 0;
         left > 0; left--)
        json_push_once(json_array_at(op, "columns"),
                       inventor_pick(inventor, inventor->state.columns)->string);
    if (kind == OP_TIME_TRAVEL)
        json_set_int(op, "back", draw_between(inventor->draw, 0, 3));
    else if (inventor_chance(inventor, 30))
        json_set_any_text(op, "ref", operands_pick_ref(inventor, false));
    return true;
}

static void add_order(struct inventor *inventor, cJSON *op)
{
    g_autoptr(cJSON) order =
        shapes_draw_order(inventor, json_get(inventor->table, "types"), inventor->state.columns);
    json_set_copy(op, "sort_by", json_first(order) ? order : NULL);
}

static void add_compaction(struct inventor *inventor, cJSON *op)
{
    bool filters = draw_can(inventor->draw, "compact-where") && inventor_chance(inventor, 60);
    g_autoptr(cJSON) filter = filters ? samples_draw_partition_filter(inventor) : NULL;
    if (filters && inventor_chance(inventor, 15))
        json_set(op, "where", samples_draw_predicate(inventor, NULL));
    json_set_copy(op, "where", json_get(op, "where") ? NULL : filter);
    if (draw_can(inventor->draw, "compact-sort") && inventor_chance(inventor, 25))
        add_order(inventor, op);
}

/* A vacuum with no age would take the files of a write that is under way. */
bool operands_draw_maintenance(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    const struct op_statement *type = &op_types[kind].statement;
    if (kind == OP_COMPACT)
        add_compaction(inventor, op);
    if (kind == OP_VACUUM ||
        (kind == OP_EXPIRE && inventor->kinds[OP_PASS_TIME] && inventor_chance(inventor, 60)))
        json_set_int(op, "older_than_ms", draw_ms(inventor, age_hours));
    if (type->takes & WITH_KEEP && inventor_chance(inventor, 30))
        json_set_int(op, "keep", draw_between(inventor->draw, 1, 3));
    if (type->needs & WITH_MS)
        json_set_int(op, "ms", draw_ms(inventor, step_hours));
    if (type->takes & WITH_MAX_AGE && inventor_chance(inventor, 50))
        json_set_int(op, "max_age_ms",
                     inventor->kinds[OP_PASS_TIME] ? draw_ms(inventor, age_hours) : 1);
    if (!(type->needs & WITH_REF))
        return true;
    g_autofree char *fresh = g_strdup_printf("%s_%d", op_name(kind), (int)json_int(op, "id"));
    json_set_any_text(op, "ref", kind == OP_DROP_REF ? operands_pick_ref(inventor, false) : fresh);
    return json_get(op, "ref") && inventor->past->len > 0;
}

/* A name that is free again, for a column of that type or, with NULL, of any. Files that were
 * imported find their columns by name, so no engine can keep those apart. */
static const char *pick_old_name(struct inventor *inventor, const cJSON *type)
{
    JSON_EACH (old, inventor->kinds[OP_IMPORT] || inventor_chance(inventor, 25)
                        ? NULL
                        : json_get(inventor->table, "types")) {
        if (!json_get(inventor->state.columns, old->string) &&
            (!type || cJSON_Compare(old, type, true)))
            return old->string;
    }
    return NULL;
}

/* As the case first spelled it. */
static const char *spell_type_of(const struct inventor *inventor, const char *name)
{
    const cJSON *renaming = json_find(inventor->ops, "name", name);
    const char *declared = json_text(json_get(inventor->declared, "columns"), name);
    JSON_EACH (op, declared ? NULL : inventor->ops) {
        if (statement_kind(op) == OP_ADD_COLUMN && json_is(op, "column", name))
            return json_text(op, "type");
        if (op == renaming)
            return spell_type_of(inventor, json_text(op, "column"));
    }
    return declared;
}

static bool add_new_column(struct inventor *inventor, cJSON *op)
{
    const char *old = pick_old_name(inventor, NULL);
    g_autofree char *type =
        old ? g_strdup(spell_type_of(inventor, old)) : shapes_draw_type(inventor);
    json_set_any_text(op, "column",
                      old ? old : shapes_draw_name(inventor, json_get(inventor->table, "types")));
    json_set_text(op, "type", type);
    return json_get(op, "column") != NULL;
}

static bool add_wider_type(const cJSON *type, cJSON *op)
{
    g_autofree char *longer =
        g_strdup_printf("decimal(%d,%d)", PRECISION_LIMIT, (int)json_int(type, "scale"));
    bool is_short = json_get(type, "precision") && json_int(type, "precision") < PRECISION_LIMIT;
    json_set_any_text(op, "type",
                      is_short             ? longer
                      : value_scalar(type) ? value_scalar(type)->wider
                                           : NULL);
    return json_get(op, "type") != NULL;
}

static bool is_in_use(const struct inventor *inventor, const char *column)
{
    JSON_EACH (fields, inventor->in_use) {
        if (json_find(fields, "column", column))
            return true;
    }
    return false;
}

bool operands_draw_alteration(struct inventor *inventor, enum op_kind kind, cJSON *op)
{
    const cJSON *types = json_get(inventor->table, "types");
    if (kind == OP_ADD_COLUMN)
        return add_new_column(inventor, op);
    if (kind == OP_REPARTITION)
        return json_set(op, "partition_by",
                        shapes_draw_partitioning(inventor, types, inventor->state.columns));
    if (kind == OP_SET_ORDER) {
        add_order(inventor, op);
        return json_get(op, "sort_by") != NULL;
    }
    const char *column = inventor_pick_column(inventor);
    for (int tries = 3;
         kind == OP_WIDEN_COLUMN && tries > 0 && !add_wider_type(type_of(inventor, column), op);
         tries--)
        column = inventor_pick_column(inventor);
    json_set_any_text(op, "column", column);
    if (!column || kind == OP_WIDEN_COLUMN)
        return json_get(op, "type") != NULL;
    if (kind == OP_DROP_COLUMN)
        return !is_in_use(inventor, column);
    const char *old = pick_old_name(inventor, type_of(inventor, column));
    json_set_any_text(op, "name", old ? old : shapes_draw_name(inventor, types));
    return json_get(op, "name") != NULL;
}
