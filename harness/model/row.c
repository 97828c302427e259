#include "model/row.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>

/* The workload fills those up to `part`. The others are drawn. */
static const struct {
    const char *name;
    const char *type; /* of model/schema/column_type.h */
} columns[] = {
    {"key", "long"},           {"write_id", "long"}, {"prev", "long"},
    {"balance", "long"},       {"items", "string"},  {"part", "string"},
    {"note", "string"},        {"number", "long"},   {"price", "decimal(38,9)"},
    {"moment", "timestamptz"},
};

cJSON *row_columns(void)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        cJSON *column = json_push_object(list);
        json_set_text(column, "name", columns[i].name);
        json_set_text(column, "type", columns[i].type);
    }
    return list;
}

int row_column_count(void)
{
    return G_N_ELEMENTS(columns);
}

static bool parse_number(const char **at, int64_t *value)
{
    if (g_str_has_prefix(*at, "\\N\t")) {
        *value = ROW_NULL;
        *at += 3;
        return true;
    }
    char *end = NULL;
    *value = g_ascii_strtoll(*at, &end, 10);
    if (g_ascii_isspace(**at) || end == *at || errno == ERANGE || *end != '\t')
        return false;
    *at = end + 1;
    return true;
}

bool row_parse(const char *line, struct row *row)
{
    row->payload = line;
    return parse_number(&row->payload, &row->key) && parse_number(&row->payload, &row->write_id) &&
           parse_number(&row->payload, &row->prev);
}

static void format_number(GString *line, int64_t value)
{
    if (value == ROW_NULL)
        g_string_append(line, "\\N\t");
    else
        g_string_append_printf(line, "%" PRId64 "\t", value);
}

char *row_format(const struct row *row)
{
    GString *line = g_string_new(NULL);
    format_number(line, row->key);
    format_number(line, row->write_id);
    format_number(line, row->prev);
    g_string_append(line, row->payload);
    return g_string_free(line, FALSE);
}
