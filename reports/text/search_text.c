#include "reports/text/search_text.h"

#include "base/names.h"

#include <inttypes.h>

static void append_bisection(GString *out, const struct search_figures *search)
{
    const char *package = search->package;
    g_string_append_c(out, '\n');
    JSON_EACH (version, search->versions)
        g_string_append_printf(out, "  %s %-12s %s\n", package, version->string,
                               cJSON_GetStringValue(version));
    if (!search->first_in)
        g_string_append(out, "no version showed it\n");
    if (search->absent_in)
        g_string_append_printf(out, "brought by %s %s; absent in %s\n", package, search->first_in,
                               search->absent_in);
    if (search->fixed_in)
        g_string_append_printf(out, "fixed in %s %s; last seen in %s\n", package, search->fixed_in,
                               search->last_in);
    else if (search->last_in)
        g_string_append_printf(out, "still in %s %s\n", package, search->last_in);
}

static void append_replays(GString *out, const struct summary *summary)
{
    int64_t digests = summary_count_digests(summary);
    g_string_append_printf(
        out, "a violation in %" PRId64 " of %u replays, with %" PRId64 " digest%s\n",
        summary_count_violations(summary), summary->entries->len, digests, digests == 1 ? "" : "s");
}

static void append_search(GString *out, const struct summary *summary,
                          const struct search_figures *search)
{
    static const enum case_outcome others[] = {CASE_MISSED, CASE_INCONCLUSIVE, CASE_UNSUPPORTED,
                                               CASE_ERROR};
    g_string_append_printf(
        out, "%u cases at %" PRId64 " a minute: %" PRId64 " passed, %" PRId64 " violations",
        summary->entries->len, figure_or_zero(search->cases_per_minute),
        summary_count(summary, CASE_PASS), summary_count_violations(summary));
    if (summary_count(summary, CASE_ACCEPTED) > 0)
        g_string_append_printf(out, " (%" PRId64 " accepted)",
                               summary_count(summary, CASE_ACCEPTED));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (summary_count(summary, others[i]) > 0)
            g_string_append_printf(out, ", %" PRId64 " %s", summary_count(summary, others[i]),
                                   case_outcome_name(others[i]));
    }
    g_string_append_c(out, '\n');
    g_autoptr(GPtrArray) read = summary_list_read_by_engines(summary);
    if (read->len > 0)
        g_string_append_printf(out, "the engines read the tables of %u of them\n", read->len);
    if (figure_is_known(search->covered))
        g_string_append_printf(out, "covered %" PRId64 " of %" PRId64 " cells\n", search->covered,
                               figure_or_zero(search->cells));
    if (figure_is_known(search->classes))
        g_string_append_printf(out, "covered %" PRId64 " of %" PRId64 " classes of cells\n",
                               figure_or_zero(search->classes_covered), search->classes);
    if (figure_or_zero(search->beyond) > 0)
        g_string_append_printf(out,
                               "the classes took %" PRId64 " s; %" PRId64
                               " further cells showed %" PRId64 " more cause%s\n",
                               figure_or_zero(search->classes_ms) / 1000, search->beyond,
                               figure_or_zero(search->causes_beyond),
                               search->causes_beyond == 1 ? "" : "s");
}

void search_text_append(GString *out, const struct summary *summary)
{
    const struct search_figures *search = summary_search(summary);
    if (search->kind == SEARCH_BISECTS) {
        append_bisection(out, search);
        return;
    }
    g_autofree char *subject = summary_subject(summary, ",");
    g_string_append_printf(out, "\n%s: ", subject);
    if (search->kind == SEARCH_REPLAYS)
        append_replays(out, summary);
    else
        append_search(out, summary, search);
}
