#include "reports/junit.h"

#include "reports/text.h"

#include <inttypes.h>

struct totals {
    int tests, failures, errors, skipped;
};

static char *escape(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return g_markup_escape_text(printable, -1);
}

static void append_seconds(GString *xml, const cJSON *timed)
{
    int64_t duration_ms = json_int(timed, "duration_ms");
    g_string_append_printf(xml, " time=\"%" PRId64 ".%03" PRId64 "\"", duration_ms / 1000,
                           duration_ms % 1000);
}

static void append_trouble(GString *xml, const char *element, const char *outcome,
                           const char *details)
{
    g_autofree char *body = escape(details);
    g_auto(GStrv) lines = g_strsplit(g_strchug(body), "\n", 2);
    g_string_append_printf(xml, "      <%s message=\"%s: %s\">%s</%s>\n", element, outcome,
                           lines[0] ? lines[0] : "", body, element);
}

static void append_case(GString *xml, struct totals *tally, const cJSON *result, const cJSON *entry)
{
    bool alone = entry == result;
    const char *outcome = json_text(entry, alone ? "verdict" : "outcome");
    const char *folder = alone ? "." : json_text(entry, "case");
    g_autofree char *title = alone ? g_strdup(json_text(entry, "name"))
                                   : g_strdup_printf("%s (%s)", json_text(entry, "name"), folder);
    g_autofree char *name = escape(title);
    g_autofree char *stack = escape(json_text(entry, "stack"));
    g_autofree char *reasons = json_join(json_get(entry, "reasons"));
    g_string_append_printf(xml, "    <testcase classname=\"lakequake.%s\" name=\"%s\"", stack,
                           name);
    append_seconds(xml, entry);
    g_string_append(xml, ">\n");
    tally->tests++;
    if (g_str_equal(outcome, "violation")) {
        g_autofree char *findings = text_findings(result, folder);
        append_trouble(xml, "failure", outcome, findings);
        tally->failures++;
    } else if (g_str_equal(outcome, "unsupported") || g_str_equal(outcome, "missed")) {
        append_trouble(xml, "skipped", outcome, reasons);
        tally->skipped++;
    } else if (!g_str_equal(outcome, "pass")) {
        append_trouble(xml, "error", outcome, reasons);
        tally->errors++;
    }
    g_string_append(xml, "    </testcase>\n");
}

char *junit_render(const cJSON *result)
{
    struct totals tally = {0};
    g_autoptr(GString) cases = g_string_new(NULL);
    if (!json_get(result, "results"))
        append_case(cases, &tally, result, result);
    JSON_EACH (entry, json_get(result, "results"))
        append_case(cases, &tally, result, entry);
    g_autofree char *name = escape(json_text(result, "name"));
    g_autofree char *seed = escape(json_text(result, "seed"));
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_string_append_printf(
        xml, "  <testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\"",
        name, tally.tests, tally.failures, tally.errors, tally.skipped);
    append_seconds(xml, result);
    g_string_append_printf(xml,
                           ">\n    <properties>\n"
                           "      <property name=\"format\" value=\"%" PRId64 "\"/>\n"
                           "      <property name=\"seed\" value=\"%s\"/>\n"
                           "    </properties>\n%s  </testsuite>\n</testsuites>\n",
                           json_int(result, "format"), seed, cases->str);
    return g_string_free(xml, FALSE);
}
