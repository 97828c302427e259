/* The table's definition, where the inspector gives it: no column has a type that nobody asked for,
 * and a change of a type, of the partitioning or of the order is in its commit. Values alone cannot
 * show this, since 9 is spelled alike as an int, a long and a string. */
#include "base/each.h"
#include "model/schema/types.h"
#include "model/statement/table.h"
#include "oracles/checks/statements/checks.h"
#include "oracles/explain/statements/wrong_answer.h"

static bool is_type(const char *spelled, const cJSON *type)
{
    struct error unknown;
    g_autoptr(cJSON) parsed = types_parse_exact(spelled, &unknown);
    return cJSON_Compare(parsed, type, true);
}

/* A widened column may have been renamed since, so it is known by the type that it began with. */
static bool was_asked_for(const struct record *record, const cJSON *column)
{
    const cJSON *types = json_get(record->statements->table, "types");
    const cJSON *declared = json_get(types, column->string);
    ARRAY_EACH (struct operation, op, record->operations) {
        const struct recorded_statement *statement = record_statement(record, op);
        if (op->kind == OP_WIDEN_COLUMN && statement->was_sent &&
            cJSON_Compare(json_get(types, json_text(statement->resolved, "column")), declared,
                          true) &&
            is_type(column->valuestring, json_get(statement->resolved, "type")))
            return true;
    }
    return !declared || is_type(column->valuestring, declared);
}

static void check_types(struct inquiry *inquiry, int position, const cJSON *before)
{
    const struct version *version = inquiry_version(inquiry, position);
    JSON_EACH (column, json_get(version->commit->definition, "columns")) {
        if (json_is(json_get(before, "columns"), column->string, column->valuestring) ||
            was_asked_for(inquiry->record, column))
            continue;
        anomalies_add(inquiry->anomalies,
                      (struct anomaly){CORRUPT_ROW, wrong_answer_committer(inquiry, position),
                                       .trait = "type"},
                      "in version %s the column %s has the type %.200s, which no statement gave it",
                      version->commit->version, column->string, column->valuestring);
        return;
    }
}

/* A library may keep the fields that stay in their old places. */
static bool have_same_fields(const cJSON *a, const cJSON *b)
{
    int common = 0;
    JSON_EACH (field, a) {
        JSON_EACH (other, b)
            common += cJSON_Compare(field, other, true) != 0;
    }
    return b && common == cJSON_GetArraySize(a) && common == cJSON_GetArraySize(b);
}

/* What the definition has in place of the statement's change, or NULL if it has that or is silent.
 */
static const cJSON *find_unchanged(const struct record *record, const struct operation *op,
                                   const cJSON *definition)
{
    struct error unknown;
    const cJSON *types = json_get(record->statements->table, "types");
    const cJSON *statement = record_statement(record, op)->resolved;
    if (op->kind == OP_WIDEN_COLUMN) {
        const cJSON *type =
            json_get(json_get(definition, "columns"), json_text(statement, "column"));
        return type && !is_type(type->valuestring, json_get(statement, "type")) ? type : NULL;
    }
    if (op->kind == OP_REPARTITION) {
        const cJSON *spelled = json_get(definition, "partition_by");
        g_autoptr(cJSON) fields = table_parse_partitioning(types, spelled, &unknown);
        return have_same_fields(json_get(statement, "partitioning"), fields) ? NULL : spelled;
    }
    const cJSON *spelled = op->kind == OP_SET_ORDER ? json_get(definition, "sort_by") : NULL;
    g_autoptr(cJSON) order = table_parse_order(types, spelled, &unknown);
    return cJSON_Compare(json_get(statement, "sort_by"), order, true) ? NULL : spelled;
}

/* A rival may have taken a name from one column to another, and then there is no telling. */
static bool has_renamer(const struct record *record, const struct operation *op)
{
    ARRAY_EACH (struct operation, other, record->operations) {
        if ((other->kind == OP_RENAME_COLUMN || other->kind == OP_DROP_COLUMN ||
             other->kind == OP_DROP) &&
            other->outcome != OUTCOME_FAIL && other->begin_us < op->end_us &&
            (other->outcome == OUTCOME_UNKNOWN || other->end_us > op->begin_us))
            return true;
    }
    return false;
}

/* Such a change seldom names its commit, so any version since its handle may have it. */
static void check_change(struct inquiry *inquiry, const struct operation *op)
{
    const struct record *record = inquiry->record;
    const cJSON *found = NULL;
    ARRAY_EACH (struct commit, commit, record->commits) {
        if ((int)commit_at >= record_position(record, op->handle) && !commit->is_absent &&
            !(found = find_unchanged(record, op, commit->definition)))
            return;
    }
    g_autofree char *text = cJSON_PrintUnformatted(found);
    if (found && !has_renamer(record, op))
        anomalies_add(inquiry->anomalies, (struct anomaly){LOST_WRITE, op},
                      "%s was acknowledged, and no version has its change: the newest has %.200s",
                      LABEL(op), text);
}

void definitions_check(struct inquiry *inquiry)
{
    const cJSON *before = NULL;
    ARRAY_EACH (struct version, version, inquiry->versions) {
        check_types(inquiry, (int)version_at, before);
        before = version->commit->definition ? version->commit->definition : before;
    }
    ARRAY_EACH (struct operation, op, inquiry->record->operations) {
        if (op->outcome == OUTCOME_OK && op_alters(op->kind) && !inquiry->has_gap)
            check_change(inquiry, op);
    }
}
