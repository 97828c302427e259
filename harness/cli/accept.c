#include "base/each.h"
#include "base/names.h"
#include "cli/command.h"
#include "oracles/cause/reaction.h"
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

/* What --cause and --finding name. With neither, all causes and gaps are meant. */
struct choice {
    const GPtrArray *causes, *findings;
    struct acceptance_terms terms;
};

static bool check_chosen(const GPtrArray *chosen, const char *noun, const GPtrArray *findings,
                         const GPtrArray *gaps, struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    POINTERS_EACH (struct finding, finding, findings)
        names_add(names, finding->name);
    POINTERS_EACH (struct gap, gap, gaps)
        names_add(names, gap->name);
    POINTERS_EACH (char, name, chosen) {
        if (!names_have(names, name))
            return names_refuse(names_of(names), noun, name, error);
    }
    return true;
}

static bool check_found(const struct stored_result *found, const struct choice *choice,
                        struct error *error)
{
    if (found->damaged->len > 0) {
        const struct damage *damage = found->damaged->pdata[0];
        return error_input(error, "%s is damaged: %s", damage->folder, damage->reason);
    }
    return check_chosen(choice->causes, "cause", found->causes, NULL, error) &&
           check_chosen(choice->findings, "finding", found->findings, found->gaps, error);
}

static void tell(GString *lines, bool is_new, const char *what, const char *name)
{
    g_string_append_printf(lines, "%-18s%s%s\n", is_new ? "accepted" : "accepted already", what,
                           name);
}

/* Another seed would show them. */
static void add_entailed_kinds(GPtrArray *kinds, const GPtrArray *accepted,
                               struct anomaly_names shown)
{
    for (enum anomaly_kind kind = 0; kind < ANOMALY_KINDS; kind++) {
        struct anomaly_names other = {anomaly_name(kind), NULL, shown.cause, shown.lineage};
        if (reaction_entails(reaction_in(shown.cause), kind) && !accepted_anomaly(accepted, other))
            names_add(kinds, other.kind);
    }
}

/* New kinds under a listed name get an entry of their own, since they have their own reason. False
 * if there are none. */
static bool add_entry(GPtrArray *accepted, const struct stored_result *found,
                      enum acceptance_type type, const char *name, struct acceptance_terms terms)
{
    g_autoptr(GPtrArray) kinds = names_new();
    ARRAY_EACH (struct anomaly_names, anomaly, found->anomalies) {
        if (g_strcmp0(type == ACCEPTANCE_CAUSE ? anomaly->cause : anomaly->finding, name) != 0 ||
            accepted_anomaly(accepted, *anomaly))
            continue;
        names_add(kinds, anomaly->kind);
        if (type == ACCEPTANCE_CAUSE)
            add_entailed_kinds(kinds, accepted, *anomaly);
    }
    if (kinds->len == 0)
        return false;
    accepted_add(accepted, type, name, terms)->kinds = g_steal_pointer(&kinds);
    return true;
}

/* A report that names no causes has only its findings to offer. */
static void add_entries(GPtrArray *accepted, const struct stored_result *found,
                        const struct choice *choice, GString *lines)
{
    bool takes_all = choice->causes->len + choice->findings->len == 0;
    POINTERS_EACH (struct finding, cause, found->causes) {
        if (takes_all || names_have(choice->causes, cause->name))
            tell(lines, add_entry(accepted, found, ACCEPTANCE_CAUSE, cause->name, choice->terms),
                 "", cause->name);
    }
    POINTERS_EACH (struct finding, finding, found->findings) {
        if ((takes_all && !found->causes) || names_have(choice->findings, finding->name))
            tell(lines,
                 add_entry(accepted, found, ACCEPTANCE_FINDING, finding->name, choice->terms), "",
                 finding->name);
    }
    POINTERS_EACH (struct gap, gap, found->gaps) {
        if (takes_all || names_have(choice->findings, gap->name))
            tell(lines,
                 !accepted_gap(accepted, gap->name) &&
                     accepted_add(accepted, ACCEPTANCE_GAP, gap->name, choice->terms),
                 "the gap ", gap->name);
    }
}

static bool accept_findings(const struct arguments *arguments, enum status *status,
                            struct error *error)
{
    const char *reason = command_value(arguments, OPTION_REASON);
    const char *until = command_value(arguments, OPTION_UNTIL);
    const char *chosen_path = command_value(arguments, OPTION_ACCEPT);
    const char *path = chosen_path ? chosen_path : ACCEPTED_DEFAULT_PATH;
    struct choice choice = {
        arguments->values[OPTION_CAUSE], arguments->values[OPTION_FINDING], {reason, until}};
    if (!check_reason(reason, error))
        return false;
    if (until && !accepted_check_until(until, error))
        return error_prefix(error, "--until");
    g_autoptr(GPtrArray) accepted = accepted_new();
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !accepted_read(accepted, path, error))
        return false;
    g_autoptr(stored_result_t) found = gather_runs_or_report(arguments->words, ".", error);
    if (!found || !check_found(found, &choice, error))
        return false;
    g_autoptr(GString) lines = g_string_new(NULL);
    guint before = accepted->len;
    add_entries(accepted, found, &choice, lines);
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
        "Add the causes and gaps of runs or a report to a file (default: " ACCEPTED_DEFAULT_PATH
        ")",
    .examples = "  lakequake accept ci-run --reason 'reported upstream; we retry by id'\n"
                "  lakequake run ci --accept " ACCEPTED_DEFAULT_PATH "\n",
    .least_words = 1,
    .most_words = G_MAXUINT,
    .options = {OPTION_REASON, OPTION_UNTIL, OPTION_ACCEPT, OPTION_CAUSE, OPTION_FINDING},
    .run = accept_findings,
};
