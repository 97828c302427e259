/* What the text of a case and that of a summary share: findings, and the verdict. */
#include "reports/text/text.h"

#include "base/each.h"
#include "base/names.h"

#include <string.h>

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_layout = character == '\n' || character == '\t';
        bool is_harmful =
            g_unichar_iscntrl(character) || character == 0xfffe || character == 0xffff;
        g_string_append_unichar(clean, is_harmful && !is_layout ? '?' : character);
    }
    return g_string_free(clean, FALSE);
}

char *text_acceptance(const GPtrArray *kinds)
{
    g_autoptr(GPtrArray) reasons = names_new();
    g_autoptr(GPtrArray) others = names_new();
    POINTERS_EACH (struct reported_anomaly, anomaly, kinds) {
        names_add(reasons, anomaly->accepted);
        names_add(others, anomaly->accepted ? NULL : anomaly_name(anomaly->kind));
    }
    g_autofree char *why = names_join(reasons, ", ");
    g_autofree char *left = names_join(others, ", ");
    if (reasons->len == 0)
        return NULL;
    return *left ? g_strdup_printf("not accepted as %s; the rest is accepted: %s", left, why)
                 : g_strdup_printf("accepted: %s", why);
}

const char *text_proof(bool is_proved)
{
    return is_proved ? "proved" : "unproved";
}

/* Tells the first anomaly in full, and the first of each further kind in one line. */
static void append_finding(GString *out, const struct conclusion *conclusion,
                           const struct reported_anomaly *first)
{
    int count = 0;
    g_string_append_printf(out, "\n%s: %s\n", anomaly_name(first->kind), first->explanation);
    ARRAY_EACH (struct story_line, line, first->witness->story)
        g_string_append_printf(out, " %2u  %-12s  %s\n", line_at + 1, line->actor, line->text);
    g_autoptr(GPtrArray) kinds = conclusion_kinds_of(conclusion, first);
    POINTERS_EACH (struct reported_anomaly, other, kinds) {
        if (other != first)
            g_string_append_printf(out, "  also %s: %s\n", anomaly_name(other->kind),
                                   other->explanation);
    }
    ARRAY_EACH (struct reported_anomaly, other, conclusion->anomalies)
        count += conclusion_share_finding(first, other);
    g_string_append_printf(out, "  finding %s (%d anomal%s)\n", first->finding, count,
                           count == 1 ? "y" : "ies");
    g_autoptr(GPtrArray) causes = conclusion_causes_of(conclusion, first);
    POINTERS_EACH (struct reported_anomaly, other, causes)
        g_string_append_printf(out, "  cause   %s (%s)\n", other->cause.name,
                               text_proof(other->cause.is_proved));
    g_autofree char *acceptance = text_acceptance(kinds);
    if (acceptance)
        g_string_append_printf(out, "  %s\n", acceptance);
}

char *text_findings(const struct conclusion *conclusion, const char *case_folder)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) firsts = conclusion_findings(conclusion, case_folder);
    POINTERS_EACH (struct reported_anomaly, first, firsts)
        append_finding(out, conclusion, first);
    return text_printable(out->str);
}

char *text_replay_command(const char *path)
{
    bool is_plain = g_regex_match_simple("^[A-Za-z0-9_./+-]+\\z", path, 0, 0);
    g_autofree char *quoted = is_plain ? g_strdup(path) : g_shell_quote(path);
    return g_strconcat("lakequake replay ", *path == '-' ? "./" : "", quoted, NULL);
}

void text_append_findings(GString *out, const struct conclusion *conclusion, const char *folder,
                          const char *case_folder)
{
    g_autofree char *findings = text_findings(conclusion, case_folder);
    g_autofree char *path =
        g_build_filename(folder, strcmp(case_folder, ".") == 0 ? NULL : case_folder, NULL);
    g_autofree char *command = text_replay_command(path);
    if (*findings)
        g_string_append_printf(out, "%sagain: %s\n", findings, command);
}

char *text_finish(GString *out, const struct conclusion *conclusion, const char *folder)
{
    g_autofree char *verdict = g_ascii_strup(verdict_names[conclusion->verdict], -1);
    g_string_append_c(out, '\n');
    POINTERS_EACH (char, note, conclusion->notes)
        g_string_append_printf(out, "note: %s\n", note);
    POINTERS_EACH (char, reason, conclusion->reasons)
        g_string_append_printf(out, "- %s\n", reason);
    g_string_append_printf(out, "%s  %s\n", verdict, folder);
    return text_printable(out->str);
}
