#include "reports/export/issue_files.h"

#include "base/each.h"
#include "base/files.h"
#include "base/names.h"

#include <string.h>

enum {
    TEXT_LIMIT_BYTES = 4 << 20,
    FILE_LIMIT = 12,
    QUOTES_PER_FILE = 6,
    LINE_BYTES = 700,   /* a line up to this long is quoted whole */
    CONTEXT_BYTES = 90, /* on each side of a term in a longer one */
    TERM_BYTES = 8,     /* a shorter version, such as "4", is found everywhere */
};

/* A version may be several names, joined by colons. */
static const char terms_query[] =
    "WITH told AS (SELECT value FROM json_each(?1))"
    " SELECT path FROM damaged_files"
    " UNION SELECT path FROM commit_files JOIN commits USING (position) WHERE operation IN told"
    " UNION SELECT version FROM commits WHERE operation IN told"
    " UNION SELECT version FROM operations WHERE id IN told AND phase = 'load' AND version NOT NULL"
    " LIMIT 100";

static GPtrArray *list_terms(const struct record *record, const cJSON *witnesses)
{
    g_autofree char *ids = cJSON_PrintUnformatted(witnesses);
    GPtrArray *terms = names_new();
    for (sqlite3_stmt *row = sql_query(record->sql, terms_query, "t", ids);
         sql_next(record->sql, row);) {
        g_autofree char *name = g_path_get_basename(sql_text(row, 0) ? sql_text(row, 0) : "");
        g_auto(GStrv) parts = g_strsplit(name, ":", -1);
        for (char **part = parts; *part; part++)
            names_add(terms, strlen(*part) >= TERM_BYTES ? *part : NULL);
    }
    return terms;
}

/* The first place from `from` on at which one of the terms stands, or NULL. Sets its `length`. */
static const char *find_term(const char *from, const GPtrArray *terms, size_t *length)
{
    const char *first = NULL;
    POINTERS_EACH (char, term, terms) {
        const char *found = strstr(from, term);
        if (found && (!first || found < first)) {
            first = found;
            *length = strlen(term);
        }
    }
    return first;
}

static void quote_line(GPtrArray *quotes, const char *line, const GPtrArray *terms)
{
    size_t length = 0;
    const char *end = line + strlen(line);
    bool is_short = end - line <= LINE_BYTES;
    for (const char *from = line, *found;
         quotes->len < QUOTES_PER_FILE && (found = find_term(from, terms, &length));) {
        const char *first = is_short ? line : found - MIN(found - from, CONTEXT_BYTES);
        from = found + length;
        from = is_short ? end : from + MIN(end - from, CONTEXT_BYTES);
        names_push_format(quotes, "%s%.*s%s", first > line ? "..." : "", (int)(from - first), first,
                          from < end ? "..." : "");
    }
}

static void quote_start(GPtrArray *quotes, const char *line)
{
    glong length = g_utf8_strlen(line, -1);
    g_autofree char *start = g_utf8_substring(line, 0, MIN(length, LINE_BYTES));
    names_push_format(quotes, "%s%s", start, length > LINE_BYTES ? "..." : "");
}

/* False if the file is no text, or has none of the terms. */
static bool add_file(struct page *page, const char *table, const char *name, const GPtrArray *terms)
{
    struct error ignored;
    size_t length = 0;
    g_autofree char *path = g_build_filename(table, name, NULL);
    g_autofree char *text = files_read(path, TEXT_LIMIT_BYTES, &length, &ignored);
    if (!text || !g_utf8_validate_len(text, length, NULL) || !find_term(text, terms, &length))
        return false;
    g_autoptr(GPtrArray) quotes = names_new();
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    /* The other lines of a commit say which call made it. */
    bool is_short = g_strv_length(lines) <= QUOTES_PER_FILE;
    for (char **line = lines; *line; line++) {
        if (is_short && !find_term(*line, terms, &length))
            quote_start(quotes, *line);
        else
            quote_line(quotes, *line, terms);
    }
    g_autofree char *joined = names_join(quotes, "\n");
    page_text(page, NULL, "%s:", name);
    page_code(page, NULL, joined);
    return true;
}

static void add_damage(struct page *page, const struct record *record)
{
    sqlite3_stmt *row = sql_query(record->sql,
                                  "SELECT DISTINCT path, actual_bytes IS NULL FROM damaged_files"
                                  " JOIN commits USING (position) WHERE retained LIMIT ?",
                                  "i", (int64_t)FILE_LIMIT);
    while (sql_next(record->sql, row))
        page_text(page, NULL, "%s %s.", sql_text(row, 0),
                  sql_int(row, 1) ? "is not in the store" : "is damaged");
}

void issue_add_files(struct page *page, const char *folder, const struct record *record,
                     const cJSON *witnesses)
{
    g_autofree char *table = g_build_filename(folder, "table", NULL);
    g_autoptr(GPtrArray) names = files_list_tree(table);
    g_autoptr(GPtrArray) terms = list_terms(record, witnesses);
    int quoted = 0;
    page_heading(page, 2, NULL, "The table's own files");
    add_damage(page, record);
    POINTERS_EACH (char, name, names)
        quoted += quoted < FILE_LIMIT && add_file(page, table, name, terms);
    if (names->len == 0)
        page_text(page, NULL, "They were not kept with this case.");
    else
        page_text(page, NULL,
                  "The case's folder table/ has all %u. %s the versions or files of the operations "
                  "above.",
                  names->len, quoted ? "The files quoted name" : "No text among them names");
}
