#include "reports/result/accepted.h"

#include "base/each.h"
#include "base/names.h"
#include "base/shape.h"
#include "model/schema/exact.h"

#include <string.h>

enum { ACCEPTED_FORMAT = 1, ACCEPTED_LIMIT_BYTES = 4 << 20 };

static const struct shape entry_members[] = {
    {"finding", SHAPE_TEXT},
    {"gap", SHAPE_TEXT},
    {"reason", SHAPE_TEXT, .required = true},
    {"kinds", SHAPE_TEXTS},
    {"since", SHAPE_TEXT},
    {"until", SHAPE_TEXT},
    {0},
};

static const struct shape file_members[] = {
    {"format", SHAPE_INT, .required = true, .min = 1, .max = ACCEPTED_FORMAT},
    {"accepted", SHAPE_LIST, .required = true,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = entry_members)},
    {0},
};

static void free_acceptance(void *pointer)
{
    struct acceptance *entry = pointer;
    g_free(entry->finding);
    g_free(entry->gap);
    g_free(entry->reason);
    g_clear_pointer(&entry->kinds, g_ptr_array_unref);
    g_free(entry->since);
    g_free(entry->until);
    signature_parts_clear(&entry->parts);
    g_free(entry);
}

GPtrArray *accepted_new(void)
{
    return g_ptr_array_new_with_free_func(free_acceptance);
}

static struct acceptance *add(GPtrArray *accepted, const char *finding, const char *gap,
                              struct acceptance_terms terms)
{
    struct acceptance *entry = g_new(struct acceptance, 1);
    *entry = (struct acceptance){g_strdup(finding), g_strdup(gap), g_strdup(terms.reason),
                                 .until = g_strdup(terms.until)};
    if (finding)
        entry->parts = signature_parse(finding);
    g_ptr_array_add(accepted, entry);
    return entry;
}

static char *format_today(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return g_date_time_format(now, "%F");
}

static bool check_date(const char *text, struct error *error)
{
    g_autofree char *date = exact_date.spell(NULL, text);
    return date || error_input(error, "expected a date such as 2027-03-31, found \"%.40s\"", text);
}

static bool is_past(const char *date)
{
    g_autofree char *today = format_today();
    return strcmp(date, today) < 0;
}

bool accepted_check_until(const char *until, struct error *error)
{
    return check_date(until, error) && (!is_past(until) || error_input(error, "%s is past", until));
}

static bool take_entries(GPtrArray *accepted, const cJSON *entries, struct error *error)
{
    int index = 0;
    JSON_EACH (json, entries) {
        struct acceptance *entry =
            add(accepted, json_text(json, "finding"), json_text(json, "gap"),
                (struct acceptance_terms){json_text(json, "reason"), json_text(json, "until")});
        entry->kinds = json_to_names(json_get(json, "kinds"));
        entry->since = g_strdup(json_text(json, "since"));
        if (!acceptance_name(entry))
            return error_input(error, "accepted[%d]: the key \"finding\" or \"gap\" is missing",
                               index);
        if (entry->gap && (entry->finding || entry->kinds))
            return error_input(error, "accepted[%d]: a gap has no \"finding\" and no \"kinds\"",
                               index);
        if (strchr(acceptance_name(entry), '*'))
            return error_input(error,
                               "accepted[%d]: \"%.200s\" has a *, but an entry is no pattern. "
                               "\"lakequake accept\" lists each finding of a run",
                               index, acceptance_name(entry));
        if (entry->until && !check_date(entry->until, error))
            return error_prefix(error, "accepted[%d].until", index);
        index++;
    }
    return true;
}

bool accepted_read(GPtrArray *accepted, const char *path, struct error *error)
{
    g_autoptr(cJSON) file = json_read(path, ACCEPTED_LIMIT_BYTES, error);
    if (!file)
        return false;
    return (shape_check_stored(file, "accepted-findings format", ACCEPTED_FORMAT, file_members,
                               error) &&
            take_entries(accepted, json_get(file, "accepted"), error)) ||
           error_prefix(error, "%s", path);
}

cJSON *acceptance_to_json(const struct acceptance *entry)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, entry->gap ? "gap" : "finding", acceptance_name(entry));
    json_set_text(json, "reason", entry->reason);
    json_set_names(json, "kinds", entry->kinds);
    json_set_any_text(json, "since", entry->since);
    json_set_any_text(json, "until", entry->until);
    return json;
}

bool accepted_write(const GPtrArray *accepted, const char *path, struct error *error)
{
    g_autoptr(cJSON) file = json_literal("{'format': %d, 'accepted': []}", ACCEPTED_FORMAT);
    POINTERS_EACH (struct acceptance, entry, accepted)
        cJSON_AddItemToArray(json_get(file, "accepted"), acceptance_to_json(entry));
    return json_write(path, file, error);
}

const char *acceptance_name(const struct acceptance *entry)
{
    return entry->gap ? entry->gap : entry->finding;
}

bool acceptance_has_expired(const struct acceptance *entry)
{
    return entry->until && is_past(entry->until);
}

bool acceptance_covers(const struct acceptance *entry, const char *signature, const char *kind)
{
    return g_strcmp0(entry->finding, signature) == 0 && !acceptance_has_expired(entry) &&
           (entry->kinds ? names_have(entry->kinds, kind)
                         : g_strcmp0(entry->parts.kind, kind) == 0);
}

const char *accepted_anomaly(const GPtrArray *accepted, const char *signature, const char *kind)
{
    POINTERS_EACH (struct acceptance, entry, accepted) {
        if (acceptance_covers(entry, signature, kind))
            return entry->reason;
    }
    return NULL;
}

const char *accepted_finding(const GPtrArray *accepted, const char *signature,
                             const GPtrArray *kinds)
{
    const char *first = NULL;
    POINTERS_EACH (char, kind, kinds) {
        const char *reason = accepted_anomaly(accepted, signature, kind);
        if (!reason)
            return NULL;
        first = first ? first : reason;
    }
    return first;
}

const char *accepted_gap(const GPtrArray *accepted, const char *name)
{
    POINTERS_EACH (struct acceptance, entry, accepted) {
        if (g_strcmp0(entry->gap, name) == 0 && !acceptance_has_expired(entry))
            return entry->reason;
    }
    return NULL;
}

/* New kinds of a listed finding get an entry of their own, since they have their own reason. */
bool accepted_add_finding(GPtrArray *accepted, const char *signature, const GPtrArray *kinds,
                          struct acceptance_terms terms)
{
    if (accepted_finding(accepted, signature, kinds))
        return false;
    g_autoptr(GPtrArray) uncovered = names_new();
    POINTERS_EACH (char, kind, kinds) {
        if (!accepted_anomaly(accepted, signature, kind))
            names_push(uncovered, kind);
    }
    struct acceptance *entry = add(accepted, signature, NULL, terms);
    entry->kinds = uncovered->len > 0 ? g_steal_pointer(&uncovered) : NULL;
    entry->since = format_today();
    return true;
}

bool accepted_add_gap(GPtrArray *accepted, const char *name, struct acceptance_terms terms)
{
    if (accepted_gap(accepted, name))
        return false;
    add(accepted, NULL, name, terms)->since = format_today();
    return true;
}
