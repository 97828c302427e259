#include "reports/result/accepted.h"

#include "base/each.h"
#include "base/names.h"
#include "base/shape.h"
#include "model/property.h"
#include "model/schema/exact.h"
#include "oracles/anomaly/signature.h"

#include <string.h>

enum { ACCEPTED_FORMAT = 2, ACCEPTED_LIMIT_BYTES = 4 << 20 };

const char *const acceptance_type_names[] = {
    [ACCEPTANCE_CAUSE] = "cause",
    [ACCEPTANCE_FINDING] = "finding",
    [ACCEPTANCE_GAP] = "gap",
    NULL,
};

static const struct shape entry_members[] = {
    {"cause", SHAPE_TEXT},  {"finding", SHAPE_TEXT},
    {"gap", SHAPE_TEXT},    {"reason", SHAPE_TEXT, .required = true},
    {"kinds", SHAPE_TEXTS}, {"since", SHAPE_TEXT},
    {"until", SHAPE_TEXT},  {0},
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
    g_free(entry->name);
    g_free(entry->reason);
    g_clear_pointer(&entry->kinds, g_ptr_array_unref);
    g_free(entry->since);
    g_free(entry->until);
    g_free(entry);
}

GPtrArray *accepted_new(void)
{
    return g_ptr_array_new_with_free_func(free_acceptance);
}

static struct acceptance *add(GPtrArray *accepted, enum acceptance_type type, const char *name,
                              struct acceptance_terms terms)
{
    struct acceptance *entry = g_new(struct acceptance, 1);
    *entry = (struct acceptance){type, g_strdup(name), g_strdup(terms.reason),
                                 .until = g_strdup(terms.until)};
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

static bool find_type(const cJSON *json, enum acceptance_type *type, struct error *error)
{
    int count = 0;
    for (int other = 0; acceptance_type_names[other]; other++) {
        if (json_text(json, acceptance_type_names[other])) {
            *type = other;
            count++;
        }
    }
    return count == 1 ||
           error_input(error,
                       "it needs one of the keys \"cause\", \"finding\" and \"gap\", and has %d",
                       count);
}

/* Only inside the name of a stack, which is a user's file, can a * stand for itself. */
static bool is_pattern(const char *name)
{
    return g_regex_match_simple("^\\*|\\*/|\\*[^/]*(/[^/]*){0,2}\\z", name, G_REGEX_RAW, 0);
}

static bool take_entry(GPtrArray *accepted, const cJSON *json, struct error *error)
{
    enum acceptance_type type = 0;
    if (!find_type(json, &type, error))
        return false;
    struct acceptance *entry =
        add(accepted, type, json_text(json, acceptance_type_names[type]),
            (struct acceptance_terms){json_text(json, "reason"), json_text(json, "until")});
    entry->kinds = json_to_names(json_get(json, "kinds"));
    entry->since = g_strdup(json_text(json, "since"));
    if (type == ACCEPTANCE_GAP && entry->kinds)
        return error_input(error, "a gap has no \"kinds\"");
    if (type == ACCEPTANCE_CAUSE && !entry->kinds)
        return error_input(error, "a cause needs the \"kinds\" of anomaly that it covers");
    POINTERS_EACH (char, kind, entry->kinds) {
        if (!anomaly_check_name(kind, error))
            return false;
    }
    if (is_pattern(entry->name))
        return error_input(error,
                           "\"%.200s\" has a *, but an entry is no pattern. "
                           "\"lakequake accept\" lists each cause of a run",
                           entry->name);
    return !entry->until || check_date(entry->until, error) || error_prefix(error, "until");
}

static bool take_entries(GPtrArray *accepted, const cJSON *entries, struct error *error)
{
    int index = 0;
    JSON_EACH (json, entries) {
        if (!take_entry(accepted, json, error))
            return error_prefix(error, "accepted[%d]", index);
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
    json_set_text(json, acceptance_type_names[entry->type], entry->name);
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

bool acceptance_has_expired(const struct acceptance *entry)
{
    return entry->until && is_past(entry->until);
}

/* What follows the stack in a cause or a signature, or NULL if it is another stack's. */
static const char *after_stack(const char *name, const char *stack)
{
    return g_str_has_prefix(name, stack) && name[strlen(stack)] == '/' ? name + strlen(stack)
                                                                       : NULL;
}

bool acceptance_names_stack(const struct acceptance *entry, const GPtrArray *stacks)
{
    POINTERS_EACH (char, stack, stacks) {
        if (after_stack(entry->name, stack))
            return true;
    }
    return false;
}

static bool names_match(const char *listed, const char *name, const GPtrArray *lineage)
{
    const char *rest = lineage && lineage->len > 0 ? after_stack(name, lineage->pdata[0]) : NULL;
    POINTERS_EACH (char, stack, lineage) {
        if (rest && g_strcmp0(after_stack(listed, stack), rest) == 0)
            return true;
    }
    return g_str_equal(listed, name);
}

static bool has_kind(const struct acceptance *entry, const char *kind)
{
    if (entry->kinds)
        return names_have(entry->kinds, kind);
    g_auto(signature_parts_t) parts = signature_parse(entry->name);
    return g_strcmp0(parts.kind, kind) == 0;
}

bool acceptance_covers(const struct acceptance *entry, struct anomaly_names anomaly)
{
    const char *name = entry->type == ACCEPTANCE_CAUSE ? anomaly.cause : anomaly.finding;
    return entry->type != ACCEPTANCE_GAP && name &&
           names_match(entry->name, name, anomaly.lineage) && has_kind(entry, anomaly.kind) &&
           !acceptance_has_expired(entry);
}

const char *accepted_anomaly(const GPtrArray *accepted, struct anomaly_names anomaly)
{
    POINTERS_EACH (struct acceptance, entry, accepted) {
        if (acceptance_covers(entry, anomaly))
            return entry->reason;
    }
    return NULL;
}

const char *accepted_gap(const GPtrArray *accepted, const char *name)
{
    POINTERS_EACH (struct acceptance, entry, accepted) {
        if (entry->type == ACCEPTANCE_GAP && g_str_equal(entry->name, name) &&
            !acceptance_has_expired(entry))
            return entry->reason;
    }
    return NULL;
}

struct acceptance *accepted_add(GPtrArray *accepted, enum acceptance_type type, const char *name,
                                struct acceptance_terms terms)
{
    struct acceptance *entry = add(accepted, type, name, terms);
    entry->since = format_today();
    return entry;
}
