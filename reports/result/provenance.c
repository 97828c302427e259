#include "reports/result/provenance.h"

#include "base/each.h"
#include "base/names.h"
#include "history/record_stack.h"

#include <inttypes.h>

static void clear_named_value(void *pointer)
{
    struct named_value *entry = pointer;
    g_free(entry->name);
    g_free(entry->value);
}

static void clear_table(void *pointer)
{
    struct tested_table *table = pointer;
    g_free(table->stack);
    g_free(table->name);
    g_free(table->format);
    g_free(table->type);
    g_free(table->file_format);
    g_free(table->key);
    g_free(table->partition_by);
    g_free(table->properties);
}

static GArray *new_list(guint size, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, FALSE, size);
    g_array_set_clear_func(list, clear);
    return list;
}

struct provenance provenance_new(void)
{
    return (struct provenance){.labels = new_list(sizeof(struct named_value), clear_named_value),
                               .files = new_list(sizeof(struct named_value), clear_named_value),
                               .tables = new_list(sizeof(struct tested_table), clear_table)};
}

void provenance_clear(struct provenance *provenance)
{
    g_free(provenance->first_began);
    g_free(provenance->last_began);
    g_array_unref(provenance->labels);
    g_array_unref(provenance->files);
    g_array_unref(provenance->tables);
}

static void count_value(GArray *list, const char *name, const char *value, int64_t cases)
{
    if (!name || !value)
        return;
    ARRAY_EACH (struct named_value, known, list) {
        if (g_str_equal(known->name, name) && g_str_equal(known->value, value)) {
            known->cases += cases;
            return;
        }
    }
    g_array_append_vals(list, &(struct named_value){g_strdup(name), g_strdup(value), cases}, 1);
}

static bool tables_are_equal(const struct tested_table *a, const struct tested_table *b)
{
    return !(g_strcmp0(a->stack, b->stack) || g_strcmp0(a->name, b->name) ||
             g_strcmp0(a->format, b->format) || g_strcmp0(a->type, b->type) ||
             g_strcmp0(a->file_format, b->file_format) || g_strcmp0(a->key, b->key) ||
             g_strcmp0(a->partition_by, b->partition_by) ||
             g_strcmp0(a->properties, b->properties) || a->judging != b->judging);
}

static void count_table(GArray *tables, const struct tested_table *table)
{
    ARRAY_EACH (struct tested_table, known, tables) {
        if (tables_are_equal(known, table)) {
            known->cases += table->cases;
            return;
        }
    }
    struct tested_table copy = {g_strdup(table->stack),
                                g_strdup(table->name),
                                g_strdup(table->format),
                                g_strdup(table->type),
                                g_strdup(table->file_format),
                                g_strdup(table->key),
                                g_strdup(table->partition_by),
                                g_strdup(table->properties),
                                table->cases,
                                table->judging};
    g_array_append_val(tables, copy);
}

/* These times sort as text. */
static void note_time(struct provenance *provenance, const char *began)
{
    if (began && (!provenance->first_began || g_strcmp0(began, provenance->first_began) < 0)) {
        g_free(provenance->first_began);
        provenance->first_began = g_strdup(began);
    }
    if (g_strcmp0(began, provenance->last_began) > 0) {
        g_free(provenance->last_began);
        provenance->last_began = g_strdup(began);
    }
}

/* NULL for none. */
static char *spell_list(const cJSON *names)
{
    return json_first(names) ? json_join(names) : NULL;
}

static char *spell_properties(const cJSON *properties)
{
    g_autoptr(cJSON) pairs = cJSON_CreateArray();
    JSON_EACH (property, cJSON_IsObject(properties) ? properties : NULL) {
        if (cJSON_IsString(property))
            json_push_format(pairs, "%s=%s", property->string, property->valuestring);
    }
    return spell_list(pairs);
}

static void add_declared(GArray *tables, struct tested_table table, const cJSON *sink)
{
    g_autofree char *key = table.key = spell_list(json_get(sink, "key"));
    g_autofree char *partitions = table.partition_by = spell_list(json_get(sink, "partition_by"));
    g_autofree char *properties = table.properties = spell_properties(json_get(sink, "properties"));
    table.name = (char *)json_text(sink, "name");
    count_table(tables, &table);
}

static void add_tables(GArray *tables, const cJSON *plan)
{
    const cJSON *stream = json_get(json_get(plan, "scenario"), "stream");
    const cJSON *sinks = json_get(json_get(plan, "tables"), "sinks");
    struct tested_table table = {
        .stack = (char *)json_text(plan, "stack_name"),
        .format = (char *)json_text(json_get(json_get(plan, "stack"), "table_format"), "name"),
        .type = (char *)json_text(plan, "table_type"),
        .file_format = (char *)json_text(stream, "file_format"),
        .cases = 1,
    };
    JSON_EACH (sink, sinks) {
        table.judging = judging_of(json_get(plan, "tables"), sink);
        add_declared(tables, table, sink);
    }
    if (!sinks)
        count_table(tables, &table);
}

void provenance_add_case(struct provenance *provenance, const struct record *record)
{
    g_autoptr(cJSON) labels = cJSON_Parse(json_text(record->facts, "labels"));
    g_autoptr(cJSON) files = record_own_files(record);
    provenance->cases++;
    provenance->undated_cases += !json_text(record->facts, "began");
    note_time(provenance, json_text(record->facts, "began"));
    JSON_EACH (label, labels)
        count_value(provenance->labels, label->string, cJSON_GetStringValue(label), 1);
    JSON_EACH (file, files)
        count_value(provenance->files, json_text(file, "path"), json_text(file, "sha256"), 1);
    add_tables(provenance->tables, record->plan);
}

void provenance_add(struct provenance *provenance, const struct provenance *more)
{
    provenance->cases += more->cases;
    provenance->undated_cases += more->undated_cases;
    note_time(provenance, more->first_began);
    note_time(provenance, more->last_began);
    ARRAY_EACH (struct named_value, label, more->labels)
        count_value(provenance->labels, label->name, label->value, label->cases);
    ARRAY_EACH (struct named_value, file, more->files)
        count_value(provenance->files, file->name, file->value, file->cases);
    ARRAY_EACH (struct tested_table, table, more->tables)
        count_table(provenance->tables, table);
}

char *provenance_doubt(const struct provenance *provenance)
{
    g_autoptr(GPtrArray) shares = names_new();
    int64_t without = provenance->cases;
    ARRAY_EACH (struct named_value, label, provenance->labels) {
        if (!g_str_equal(label->name, PROVENANCE_REVISION))
            continue;
        names_push_format(shares, "%" PRId64 " had %s", label->cases, label->value);
        without -= label->cases;
    }
    if (without > 0)
        names_push_format(shares, "%" PRId64 " had none", without);
    g_autofree char *all = names_join(shares, ", ");
    return shares->len > 1 ? g_strconcat("the cases are not of one revision: ", all, NULL) : NULL;
}
