#include "model/schema/own_records.h"

#include "base/files.h"
#include "base/names.h"
#include "model/schema/column_type.h"
#include "model/schema/schema.h"
#include "model/schema/spelling.h"

#include <string.h>

enum { FILE_LIMIT_BYTES = 4 << 20, RECORD_LIMIT = 20000 };

/* cJSON would round such a number to a double, so it is put in quotes first. */
static const char long_number[] = "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|-?\\d[\\d.eE+-]{15,}";

/* One field of RFC 4180, quoted or not, and what ends it. */
static const char csv_field[] =
    "\\G(?:\"((?:[^\"]++|\"\")*+)\"|([^,\"\\r\\n]*+))(,|\\r?\\n|\\r|\\z)";

struct loading {
    const cJSON *resolved;
    cJSON *records;
    const char *text;
    gssize length;
};

void own_record_free(struct own_record *record)
{
    if (record)
        cJSON_Delete(record->row);
    g_free(record);
}

static bool names_a_column(const cJSON *resolved, const cJSON *row)
{
    JSON_EACH (column, json_get(resolved, "columns")) {
        if (json_get(row, json_text(column, "name")))
            return true;
    }
    return false;
}

/* The row that a delete removes needs only its key. */
static cJSON *columns_of(const cJSON *resolved, bool removes)
{
    cJSON *columns = cJSON_Duplicate(json_get(resolved, "columns"), true);
    JSON_EACH (column, removes ? columns : NULL)
        json_set_bool(column, "required",
                      json_lists(json_get(resolved, "key"), json_text(column, "name")));
    return columns;
}

struct own_record *own_records_parse(const cJSON *resolved, const char *text, struct error *error)
{
    g_autoptr(cJSON) whole = cJSON_Parse(text);
    const cJSON *envelope =
        json_get(json_get(whole, "payload"), "op") ? json_get(whole, "payload") : whole;
    bool is_change = schema_has_changes(resolved) && json_text(envelope, "op") &&
                     (json_get(envelope, "after") || json_get(envelope, "before"));
    bool removes = is_change && json_is(envelope, "op", "d");
    const cJSON *row = is_change ? json_get(envelope, removes ? "before" : "after") : whole;
    if (!cJSON_IsObject(row) || !names_a_column(resolved, row)) {
        error_input(error, "it is no object with a column of the source");
        return NULL;
    }
    g_autoptr(cJSON) columns = columns_of(resolved, removes);
    struct own_record record = {spelling_of_values(columns, row, SPELLING_SENT, error), removes};
    return record.row ? g_memdup2(&record, sizeof record) : NULL;
}

static bool blame_line(const struct loading *loading, const char *at, struct error *error)
{
    int line = 1;
    for (const char *letter = loading->text; letter < at; letter++)
        line += *letter == '\n';
    return error_prefix(error, "line %d", line);
}

/* A null is a tombstone, which adds nothing to the delete before it. */
static bool add(const struct loading *loading, const cJSON *value, struct error *error)
{
    if (cJSON_IsNull(value))
        return true;
    g_autofree char *text = cJSON_PrintUnformatted(value);
    struct own_record *record = own_records_parse(loading->resolved, text, error);
    bool ok = record != NULL;
    own_record_free(record);
    json_push_text(loading->records, text);
    return ok;
}

/* Values follow each other, each on a line or on several; or one list holds them all. */
static bool load_json(const struct loading *loading, struct error *error)
{
    const char *end = loading->text + loading->length;
    for (const char *at = loading->text, *next = NULL; *(at += strspn(at, " \t\r\n,[]"));
         at = next) {
        g_autoptr(cJSON) value = cJSON_ParseWithLengthOpts(at, (size_t)(end - at), &next, false);
        if (!value)
            error_input(error, "it is not JSON; a file of comma-separated values must end in .csv");
        if (!value || !add(loading, value, error))
            return blame_line(loading, at, error);
    }
    return true;
}

/* An empty field with no quotes is null, and a nested value is JSON. */
static void set_field(const cJSON *column, cJSON *row, const GMatchInfo *match)
{
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *field = g_match_info_fetch(match, *whole == '"' ? 1 : 2);
    g_autoptr(GString) text = g_string_new(field);
    g_string_replace(text, "\"\"", "\"", 0);
    if (!column || (*whole != '"' && !*field))
        return;
    if (json_is(column, "type", "boolean"))
        g_string_ascii_down(text);
    cJSON *nested = column_type_is_nested(column_type_of(column)) ? cJSON_Parse(text->str) : NULL;
    json_set(row, json_text(column, "name"), nested ? nested : cJSON_CreateString(text->str));
}

/* Adds the fields of the line at `*at` to `names` if that is empty, and else to `row`. */
static bool read_csv_line(const struct loading *loading, const GRegex *regex, int *at,
                          GPtrArray *names, cJSON *row, struct error *error)
{
    bool is_header = names->len == 0;
    guint count = 0;
    for (bool goes_on = true; goes_on; count++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(regex, loading->text, loading->length, *at, 0, &match, NULL))
            return error_input(error, "a quote is not closed, or stands inside a field");
        g_autofree char *whole = g_match_info_fetch(match, 0);
        g_autofree char *field = g_match_info_fetch(match, *whole == '"' ? 1 : 2);
        if (is_header)
            names_push(names, g_strstrip(field));
        else if (count < names->len)
            set_field(
                json_find(json_get(loading->resolved, "columns"), "name", names->pdata[count]), row,
                match);
        goes_on = g_str_has_suffix(whole, ",");
        g_match_info_fetch_pos(match, 0, NULL, at);
    }
    if (is_header && count == 1 && strpbrk(names->pdata[0], ";\t"))
        return error_input(error, "its fields must be separated by commas");
    return count == names->len ||
           error_input(error, "it has %u fields, and the header has %u", count, names->len);
}

static bool load_csv(const struct loading *loading, struct error *error)
{
    g_autoptr(GRegex) regex = g_regex_new(csv_field, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = names_new();
    for (int at = 0; loading->text[at += (int)strspn(loading->text + at, "\r\n")];) {
        const char *start = loading->text + at;
        g_autoptr(cJSON) row = cJSON_CreateObject();
        if (!read_csv_line(loading, regex, &at, names, row, error) ||
            (json_first(row) && !add(loading, row, error)))
            return blame_line(loading, start, error);
    }
    return true;
}

static bool load(const char *path, struct loading loading, struct error *error)
{
    size_t length = 0;
    g_autofree char *content = files_read(path, FILE_LIMIT_BYTES, &length, error);
    if (!content)
        return false;
    if (!g_utf8_validate_len(content, length, NULL))
        return error_input(error, "%s is not UTF-8 text; save it as that", path);
    const char *text = content + (g_str_has_prefix(content, "\xEF\xBB\xBF") ? 3 : 0);
    bool is_csv = g_regex_match_simple("\\.csv\\z", path, G_REGEX_CASELESS, 0);
    g_autoptr(GRegex) regex = g_regex_new(long_number, G_REGEX_RAW, 0, NULL);
    g_autofree char *exact =
        is_csv ? g_strdup(text) : g_regex_replace(regex, text, -1, 0, "\"\\0\"", 0, NULL);
    loading.text = exact;
    loading.length = (gssize)strlen(exact);
    if (!(is_csv ? load_csv : load_json)(&loading, error))
        return error_prefix(error, "%s", path);
    int count = cJSON_GetArraySize(loading.records);
    return (count > 0 && count <= RECORD_LIMIT) ||
           error_input(error, "%s has %d records, and must have from 1 to %d", path, count,
                       RECORD_LIMIT);
}

bool own_records_load(cJSON *source, const cJSON *resolved, struct error *error)
{
    const char *path = json_text(source, "records");
    if (!path || json_get(source, "loaded_records"))
        return true;
    return load(path, (struct loading){resolved, json_array_at(source, "loaded_records")}, error) ||
           error_prefix(error, "source \"%s\": records", json_text(source, "name"));
}
