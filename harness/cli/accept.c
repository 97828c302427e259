#include "base/each.h"
#include "base/names.h"
#include "cli/command.h"
#include "release/gather.h"
#include "reports/result/accepted.h"
#include "reports/text/text.h"

static bool check_reason(const char *reason, struct error *error)
{
    g_autofree char *bare = reason ? g_strstrip(g_strdup(reason)) : NULL;
    if (!bare || !*bare)
        return error_input(error,
                           "accept needs --reason TEXT, such as the address of a bug report");
    return g_utf8_validate(reason, -1, NULL) || error_input(error, "--reason: it is not UTF-8");
}

static bool check_findings(const struct stored_result *found, const GPtrArray *chosen,
                           struct error *error)
{
    if (found->damaged->len > 0) {
        const struct damage *damage = found->damaged->pdata[0];
        return error_input(error, "%s is damaged: %s", damage->folder, damage->reason);
    }
    g_autoptr(GPtrArray) names = names_new();
    POINTERS_EACH (struct finding, finding, found->findings)
        names_add(names, finding->signature);
    POINTERS_EACH (struct gap, gap, found->gaps)
        names_add(names, gap->name);
    POINTERS_EACH (char, name, chosen) {
        if (!names_have(names, name))
            return names_refuse(names_of(names), "finding", name, error);
    }
    return true;
}

static void tell(GString *lines, bool is_new, const char *what, const char *name)
{
    g_string_append_printf(lines, "%-18s%s%s\n", is_new ? "accepted" : "accepted already", what,
                           name);
}

static void add_entries(GPtrArray *accepted, const struct stored_result *found,
                        const GPtrArray *chosen, struct acceptance_terms terms, GString *lines)
{
    POINTERS_EACH (struct finding, finding, found->findings) {
        if (chosen->len == 0 || names_have(chosen, finding->signature))
            tell(lines, accepted_add_finding(accepted, finding->signature, finding->kinds, terms),
                 "", finding->signature);
    }
    POINTERS_EACH (struct gap, gap, found->gaps) {
        if (chosen->len == 0 || names_have(chosen, gap->name))
            tell(lines, accepted_add_gap(accepted, gap->name, terms), "the gap ", gap->name);
    }
}

static bool accept_findings(const struct arguments *arguments, enum status *status,
                            struct error *error)
{
    const char *reason = command_value(arguments, OPTION_REASON);
    const char *until = command_value(arguments, OPTION_UNTIL);
    const char *chosen_path = command_value(arguments, OPTION_ACCEPT);
    const char *path = chosen_path ? chosen_path : ACCEPTED_DEFAULT_PATH;
    const GPtrArray *chosen = arguments->values[OPTION_FINDING];
    if (!check_reason(reason, error))
        return false;
    if (until && !accepted_check_until(until, error))
        return error_prefix(error, "--until");
    g_autoptr(GPtrArray) accepted = accepted_new();
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !accepted_read(accepted, path, error))
        return false;
    g_autoptr(stored_result_t) found = gather_runs_or_report(arguments->words, ".", error);
    if (!found || !check_findings(found, chosen, error))
        return false;
    g_autoptr(GString) lines = g_string_new(NULL);
    guint before = accepted->len;
    add_entries(accepted, found, chosen, (struct acceptance_terms){reason, until}, lines);
    guint added = accepted->len - before;
    if (added > 0 && !accepted_write(accepted, path, error))
        return false;
    if (added > 0)
        g_string_append_printf(lines, "%s has %u more; commit it, and pass it with --accept\n",
                               path, added);
    else
        g_string_append_printf(lines, "there is no new finding, so %s is as it was\n", path);
    g_autofree char *printable = text_printable(lines->str);
    fputs(printable, stdout);
    return true;
}

const struct command accept_command = {
    .name = "accept",
    .operands = "DIR...",
    .summary =
        "Add the findings and gaps of runs or a report to a file (default: " ACCEPTED_DEFAULT_PATH
        ")",
    .examples = "  lakequake accept ci-run --reason 'reported upstream; we retry by id'\n"
                "  lakequake run ci --accept " ACCEPTED_DEFAULT_PATH "\n",
    .least_words = 1,
    .most_words = G_MAXUINT,
    .options = {OPTION_REASON, OPTION_UNTIL, OPTION_ACCEPT, OPTION_FINDING},
    .run = accept_findings,
};
