#include "base/each.h"
#include "base/names.h"
#include "model/row.h"
#include "model/statement/edits.h"
#include "model/statement/predicate.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"
#include "model/statement/value.h"
#include "search/statements/facts.h"
#include "search/statements/features.h"

#include <inttypes.h>
#include <string.h>

/* One statement, while its features are gathered. */
struct study {
    struct inventor *inventor;
    const char *kind;
    const cJSON *rows; /* of the table, by name */
    GPtrArray *files;  /* for each of them, a name of the file that it is likely to be in */
    GPtrArray *facts;  /* of the statement as a whole */
    GArray *features;
};

/* Rows that were written together and are in one partition. */
static GPtrArray *name_files(const struct inventor *inventor, const cJSON *rows)
{
    GPtrArray *files = names_new();
    JSON_EACH (row, rows) {
        const char *write_id = json_text(row, "write_id");
        GString *name = g_string_new(NULL);
        JSON_EACH (field, json_get(inventor->in_use, "partitioning")) {
            const char *value = json_text(row, json_text(field, "column"));
            g_string_append_printf(name, "%s\n", value ? value : "");
        }
        g_string_append_printf(
            name, "\t%" PRId64,
            write_id ? g_ascii_strtoll(write_id, NULL, 10) / ROW_IDS_PER_OPERATION : 0);
        g_ptr_array_add(files, g_string_free(name, FALSE));
    }
    return files;
}

static void add_past(GPtrArray *facts, const struct inventor *inventor)
{
    const char *last = NULL;
    bool is_later = false;
    JSON_EACH (op, inventor->ops) {
        if (op_only_reads(statement_kind(op)))
            continue;
        last = json_text(op, "kind");
        facts_add(facts, json_get(op, "ref") ? "had, on a ref," : "had", last);
        if (is_later)
            facts_add(facts, "had, after time passed,", last);
        is_later |= statement_kind(op) == OP_PASS_TIME;
    }
    facts_add(facts, "after", last);
    facts_add_layout(facts, inventor->in_use);
    facts_add_settings(facts, json_get(inventor->declared, "properties"));
}

static void add_used_column(const struct study *study, GPtrArray *facts, const char *path)
{
    const struct inventor *inventor = study->inventor;
    facts_add_column(facts, json_get(inventor->table, "types"), inventor->in_use, path);
    JSON_EACH (op, inventor->ops) {
        if (json_is(op, json_get(op, "name") ? "name" : "column", path))
            facts_add(facts, "had", json_text(op, "kind"));
    }
}

/* What a file's statistics and a test can tell each other. */
static void add_file_shapes(const struct study *study, GPtrArray *facts, const cJSON *test,
                            const char *path)
{
    g_autoptr(GArray) matches =
        reference_select(study->inventor->evaluator.reference, test, study->rows);
    g_autoptr(GPtrArray) seen = names_new();
    POINTERS_EACH (char, file, study->files) {
        bool has[2] = {false}; /* a value that the test leaves, and one that it takes */
        bool has_null = false;
        bool has_nan = false;
        if (names_have(seen, file))
            continue;
        names_add(seen, file);
        guint index = 0;
        JSON_EACH (row, study->rows) {
            const cJSON *value = value_at(row, path);
            bool is_here = g_str_equal(study->files->pdata[index], file);
            bool is_null = !value || cJSON_IsNull(value);
            has_null |= is_here && is_null;
            has_nan |= is_here && !g_strcmp0(cJSON_GetStringValue(value), "NaN");
            has[index < matches->len && g_array_index(matches, enum match, index) == MATCH_YES] |=
                is_here && !is_null;
            index++;
        }
        g_autofree char *shape = g_strdup_printf("%d%d%d%d", has[0], has[1], has_null, has_nan);
        facts_add(facts, "file", shape);
    }
}

static void study_predicate(const struct study *study, const cJSON *predicate, const char *place)
{
    const struct predicate_type *type = predicate ? predicate_type_of(predicate) : NULL;
    if (!type)
        return;
    const cJSON *operand = predicate->child->next;
    if (type->form <= PREDICATE_NEGATION) {
        for (; operand; operand = operand->next)
            study_predicate(study, operand, type->name);
        return;
    }
    g_autoptr(GPtrArray) facts = names_new();
    g_autofree char *topic = g_strconcat("test in ", study->kind, NULL);
    names_add(facts, type->name);
    facts_add(facts, "under", place);
    add_used_column(study, facts, operand->valuestring);
    add_file_shapes(study, facts, predicate, operand->valuestring);
    if (cJSON_IsString(operand->next))
        facts_add(facts, "value", operand->next->valuestring);
    features_cross(study->features, topic, facts, 3);
}

/* Libraries take short cuts by the partition columns that a predicate names. */
static void study_pruning(const struct study *study, const cJSON *where)
{
    g_autoptr(GPtrArray) tested = names_new();
    const cJSON *fields = json_get(study->inventor->in_use, "partitioning");
    guint named = 0;
    predicate_add_paths(where, tested);
    JSON_EACH (field, fields)
        named += names_have(tested, json_text(field, "column"));
    if (where && json_first(fields))
        facts_add(study->facts,
                  named < tested->len ? "tests data, and of the partitioning"
                                      : "tests only the partitioning",
                  named == 0                                ? "nothing"
                  : (int)named < cJSON_GetArraySize(fields) ? "part"
                                                            : "all");
}

static void study_selection(const struct study *study, const cJSON *where)
{
    g_autoptr(GArray) matches =
        reference_select(study->inventor->evaluator.reference, where, study->rows);
    g_autoptr(GPtrArray) files = names_new();
    g_autoptr(GPtrArray) partitions = names_new();
    ARRAY_EACH (enum match, match, matches) {
        const char *file = study->files->pdata[match_at];
        g_autofree char *partition = g_strndup(file, strrchr(file, '\t') - file);
        names_add(study->facts, *match == MATCH_NO ? "leaves rows" : "takes rows");
        names_add(files, *match == MATCH_NO ? NULL : file);
        names_add(partitions, *match == MATCH_NO ? NULL : partition);
    }
    study_pruning(study, where);
    facts_add_count(study->facts, "partitions", partitions->len);
    facts_add_count(study->facts, "further files", files->len - partitions->len);
}

static void study_edit(const struct study *study, const struct edit *edit)
{
    const cJSON *columns = study->inventor->state.columns;
    g_autoptr(cJSON) old = edit->removed ? state_name_row(edit->removed, columns) : NULL;
    g_autoptr(cJSON) new = edit->added ? state_name_row(edit->added, columns) : NULL;
    g_autofree char *topic = g_strconcat("cell in ", study->kind, NULL);
    guint changed = 0;
    if (old || new)
        names_add(study->facts, !old ? "inserts" : !new ? "deletes" : "updates");
    JSON_EACH (cell, old ? new : NULL)
        changed += !cJSON_Compare(cell, json_get(old, cell->string), true);
    JSON_EACH (cell, new) {
        const cJSON *before = json_get(old, cell->string);
        if (table_owns(cell->string) || (before && cJSON_Compare(cell, before, true)))
            continue;
        g_autoptr(GPtrArray) facts = names_new();
        g_autofree char *value = cJSON_IsString(cell) ? g_strdup(cell->valuestring) : NULL;
        add_used_column(study, facts, cell->string);
        facts_add(facts, "to", value && !old ? value : facts_name_value(cell));
        if (old) {
            facts_add(facts, "from", facts_name_value(before));
            facts_add_count(facts, "changed cells", changed);
            facts_add(study->facts, facts_name_value(before),
                      changed > 1 ? "changes" : "alone changes");
        }
        features_cross(study->features, topic, facts, 3);
    }
}

static void study_effect(const struct study *study, const cJSON *op)
{
    struct error ignored;
    struct inventor *inventor = study->inventor;
    const struct table_state *state = &inventor->state;
    g_autoptr(cJSON) statement = statement_resolve(inventor->table, op, &ignored);
    struct attempt attempt = {statement, json_int(op, "id"), state, state, state};
    g_autoptr(GPtrArray) choices =
        statement ? edits_of(&inventor->evaluator, &attempt, state->rows) : NULL;
    POINTERS_EACH (GArray, edits, choices) {
        if (edits->len > 1)
            names_add(study->facts, "has a choice");
        if (edits->len > 0)
            study_edit(study, &g_array_index(edits, struct edit, 0));
    }
}

static bool has_key_twice(const cJSON *rows)
{
    JSON_EACH (row, rows) {
        if (json_text(row, "key") && json_find(rows, "key", json_text(row, "key")) != row)
            return true;
    }
    return false;
}

static void study_operands(const struct study *study, const cJSON *op)
{
    for (const struct shape *operand = statement_members; operand->name; operand++) {
        const cJSON *given = json_get(op, operand->name);
        g_autofree char *number = cJSON_IsNumber(given) ? cJSON_PrintUnformatted(given) : NULL;
        if (given)
            facts_add(study->facts, operand->name, number);
    }
    facts_add_settings(study->facts, json_get(op, "options"));
    if (has_key_twice(json_get(op, "values")))
        names_add(study->facts, "a key twice");
    if (statement_kind(op) == OP_MERGE)
        facts_add_count(study->facts, "clauses", cJSON_GetArraySize(json_get(op, "clauses")));
    JSON_EACH (clause, json_get(op, "clauses")) {
        g_autoptr(GPtrArray) facts = names_new();
        g_autofree char *form =
            g_strjoin(" ", json_text(clause, "when"), json_text(clause, "then"), NULL);
        json_add_keys(clause, facts);
        features_cross(study->features, form, facts, 1);
    }
    JSON_EACH (aggregate, json_get(op, "aggregates")) {
        g_autoptr(GPtrArray) facts = names_new();
        names_add(facts, aggregate->child->valuestring);
        names_add(study->facts, aggregate->child->valuestring);
        names_add(facts, json_get(op, "where") ? "filtered" : "whole");
        if (aggregate->child->next)
            add_used_column(study, facts, aggregate->child->next->valuestring);
        features_cross(study->features, "aggregate", facts, 3);
    }
    if (json_get(study->inventor->state.columns, json_text(op, "column")))
        add_used_column(study, study->facts, json_text(op, "column"));
}

/* Such a statement returns before most of its code has run. */
static bool is_idle(enum op_kind kind, const GPtrArray *facts)
{
    if (kind == OP_COMPACT && !names_have(facts, "sort_by"))
        return names_have(facts, "further files none");
    return kind != OP_MERGE && kind != OP_OVERWRITE && names_have(facts, "partitions none");
}

GArray *features_of_statement(struct inventor *inventor, const cJSON *op)
{
    if (!inventor->draw->swarm->steering)
        return NULL;
    enum op_kind kind = statement_kind(op);
    g_autoptr(cJSON) rows = state_name_rows(inventor->state.rows, inventor->state.columns);
    g_autoptr(GPtrArray) files = name_files(inventor, rows);
    g_autoptr(GPtrArray) facts = names_new();
    struct study study = {inventor, op_name(kind), rows, files, facts, features_new()};
    study_operands(&study, op);
    study_predicate(&study, json_get(op, "where"), "nothing");
    if (op_types[kind].statement.takes & WITH_WHERE || json_get(op, "where"))
        study_selection(&study, json_get(op, "where"));
    if (op_types[kind].class == OP_CLASS_WRITE && !op_rewinds(kind) && kind != OP_CREATE &&
        kind != OP_RECOMPUTE)
        study_effect(&study, op);
    if (is_idle(kind, facts)) {
        features_cross(g_array_set_size(study.features, 0), study.kind, facts, 1);
        return study.features;
    }
    features_cross(study.features, study.kind, facts, 3);
    add_past(facts, inventor);
    features_cross(study.features, study.kind, facts, 2);
    return study.features;
}
