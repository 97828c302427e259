#include "oracles/explain/story.h"

#include "base/each.h"
#include "base/names.h"
#include "model/planned_fault.h"

enum { TARGET_CHARACTERS = 200 };

static int compare_lines(const void *a, const void *b)
{
    const struct story_line *left = a;
    const struct story_line *right = b;
    return (left->at_us > right->at_us) - (left->at_us < right->at_us);
}

void story_sort(struct teller *teller)
{
    g_array_sort(teller->witness->story, compare_lines);
}

static const char *keep(struct teller *teller, const char *text)
{
    return names_keep(teller->witness->texts, text);
}

void story_tell(struct teller *teller, int64_t at_us, const char *actor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    struct story_line line = {at_us, keep(teller, actor ? actor : ""), keep(teller, valid)};
    g_array_append_val(teller->witness->story, line);
}

static void name_fault(struct teller *teller, const struct recorded_fault *fault)
{
    struct fault_name name = {keep(teller, json_text(fault->planned, "family")),
                              keep(teller, planned_fault_label(fault->planned))};
    if (!witness_blames(teller->witness, name))
        g_array_append_val(teller->witness->faults, name);
}

void story_tell_fault(struct teller *teller, const struct recorded_fault *fault)
{
    g_autofree char *targets = json_join(json_get(fault->planned, "target"));
    name_fault(teller, fault);
    story_tell(teller, fault->begin_us, "fault", "%s %s%s%s", json_text(fault->planned, "family"),
               planned_fault_label(fault->planned), *targets ? " on " : "", targets);
}

/* The bytes of a TCP request say nothing to a reader, and its reply has no status. */
static void describe_exchange(GString *text, const struct witness_request *request)
{
    const char *status = request->status;
    bool is_tcp = g_strcmp0(request->method, "TCP") == 0;
    g_string_append(text, request->step);
    if (!is_tcp)
        g_string_append_printf(text, " %s %.*s", request->method, TARGET_CHARACTERS,
                               request->target);
    g_string_append(text, ": ");
    if (status)
        g_string_append_printf(text, "the server %s%s", is_tcp ? "answered" : "said ",
                               is_tcp ? "" : status);
    if (g_strcmp0(request->ending, "delivered") != 0)
        g_string_append_printf(text, "%s%s", status ? "; then " : "", request->ending);
}

void story_tell_requests(struct teller *teller, sqlite3_stmt *query, int64_t latest_us)
{
    const struct record *record = teller->inquiry->record;
    while (sql_next(record->sql, query)) {
        struct witness_request request = {
            .client = keep(teller, sql_text(query, 7)),
            .step = keep(teller, sql_text(query, 0)),
            .method = keep(teller, sql_text(query, 1)),
            .target = keep(teller, sql_text(query, 2)),
            .status = keep(teller, sql_text(query, 3)),
            .ending = keep(teller, sql_text(query, 4)),
            .end_us = sql_int(query, 5),
        };
        g_array_append_val(teller->witness->requests, request);
        g_autoptr(GString) text = g_string_new(NULL);
        describe_exchange(text, &request);
        int64_t index = sql_int(query, 6);
        if (index >= 0 && index < record->faults->len) {
            const struct recorded_fault *fault =
                &g_array_index(record->faults, struct recorded_fault, index);
            const char *name = planned_fault_label(fault->planned);
            g_string_append_printf(
                text, " [%sfault: %s]",
                planned_fault_is_unfair(record->plan, fault->planned) ? "unfair " : "", name);
            name_fault(teller, fault);
        }
        story_tell(teller, MIN(request.end_us, latest_us), request.client, "%s", text->str);
    }
}
