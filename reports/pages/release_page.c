#include "reports/pages/release_page.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/pages/matrix_page.h"
#include "reports/pages/provenance_page.h"
#include "reports/pages/sections.h"
#include "reports/result/untested.h"
#include "reports/text/text.h"

#include <inttypes.h>

/* A CI summary may have a megabyte. result.json has all the rest. */
enum { OPEN_STORIES = 1, STORY_LIMIT = 40, ROW_LIMIT = 200, HTML_CASE_LIMIT = 5000 };

/* Of one run, or of all if that is NULL. */
static char *count_outcomes(const struct summary *summary, const struct summary_run *run)
{
    g_autoptr(GPtrArray) parts = names_new();
    for (enum case_outcome outcome = 0; outcome < CASE_OUTCOMES; outcome++) {
        int64_t count = run ? run->outcomes[outcome] : summary_count(summary, outcome);
        if (count > 0)
            names_push_format(parts, "%" PRId64 " %s", count, case_outcome_name(outcome));
    }
    return names_join(parts, ", ");
}

static char *headline_of(const struct summary *summary)
{
    g_autofree char *counts = count_outcomes(summary, NULL);
    guint cases = summary->entries->len;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u case%s%s%s%s", cases, cases == 1 ? "" : "s", cases ? " (" : "",
                    counts, cases ? ")" : "");
    if (summary->missing && summary->missing->len > 0)
        g_string_append_printf(text, ", %u missing", summary->missing->len);
    if (summary->damaged && summary->damaged->len > 0)
        g_string_append_printf(text, ", %u damaged", summary->damaged->len);
    return g_string_free(text, FALSE);
}

static char *labels_of(const struct summary *summary, const GPtrArray *digests)
{
    g_autoptr(GPtrArray) labels = names_new();
    POINTERS_EACH (char, digest, digests) {
        const struct build *build = matrix_find(summary->builds, digest);
        names_add(labels, build ? build->label : NULL);
    }
    return names_join(labels, ", ");
}

static char *page_of(const char *folder)
{
    return g_build_filename(folder, "report.html", NULL);
}

/* The release report keeps a copy of each cause's first case. */
static const char *folder_of(const struct finding *cause)
{
    return cause->copy ? cause->copy : cause->cases->pdata[0];
}

static void add_story(struct page *page, const struct summary *summary, const struct finding *cause,
                      bool is_open)
{
    const struct reported_anomaly *first =
        (struct reported_anomaly *)summary->conclusion.anomalies->data;
    while (!g_str_equal(first->cause.name, cause->name) ||
           !g_str_equal(first->folder, cause->cases->pdata[0]))
        first++;
    g_autofree char *command = text_replay_command(folder_of(cause));
    g_autofree char *path = page_of(folder_of(cause));
    if (!is_open)
        page_fold(page, "%s", cause->name);
    sections_story(page, &summary->conclusion, first);
    if (cause->signatures->len > 1) {
        g_autofree char *signatures = names_join(cause->signatures, ", ");
        page_text(page, "faint", "All findings of this cause: %s", signatures);
    }
    page_text(page, NULL, "To run it again, in the folder of this report:");
    page_code(page, "replay", command);
    page_link(page, path, "Its timeline, rows and requests");
    if (!is_open)
        page_end_fold(page);
}

static bool is_new(const struct summary *summary, const struct finding *cause)
{
    const GArray *changes = summary->comparison ? summary->comparison->causes : NULL;
    ARRAY_EACH (struct finding_change, change, changes) {
        if (change->finding == cause)
            return change->state == FINDING_NEW;
    }
    return false;
}

static void add_cause(struct page *page, const struct summary *summary, const struct finding *cause)
{
    g_autofree char *path = page_of(folder_of(cause));
    g_autofree char *kinds = names_join(cause->kinds, ", ");
    g_autofree char *labels = labels_of(summary, cause->builds);
    page_cell(page, cause->accepted ? "accepted" : "violated", "%s%s",
              cause->accepted ? "accepted" : "fails", is_new(summary, cause) ? ", new" : "");
    page_link_cell(page, path, cause->name);
    page_text_cell(page, NULL, text_proof(cause->is_proved));
    page_text_cell(page, NULL, kinds);
    page_text_cell(page, NULL, labels);
    sections_number_cell(page, cause->cases->len);
}

/* Those that fail the gate come first, and among them the new ones. */
static void add_causes(struct page *page, const struct summary *summary)
{
    g_autoptr(GPtrArray) causes = g_ptr_array_new();
    for (int rank = 0; rank < 4; rank++) {
        POINTERS_EACH (struct finding, cause, summary->causes) {
            if (2 * (cause->accepted != NULL) + !is_new(summary, cause) == rank)
                g_ptr_array_add(causes, cause);
        }
    }
    if (causes->len == 0)
        return;
    page_heading(page, 2, NULL, "Findings");
    page_table(page, NULL, NAMES("Gate", "Cause", "Proof", "Anomalies", "On", "Cases"));
    for (guint i = 0; i < MIN(causes->len, ROW_LIMIT); i++)
        add_cause(page, summary, causes->pdata[i]);
    page_end_table(page);
    for (guint i = 0; i < MIN(causes->len, STORY_LIMIT); i++) {
        const struct finding *cause = causes->pdata[i];
        add_story(page, summary, cause, i < OPEN_STORIES && !cause->accepted);
    }
    if (causes->len > STORY_LIMIT)
        page_text(page, "note", "result.json has the stories of all %u causes.", causes->len);
}

static void add_remarks(struct page *page, const struct summary *summary)
{
    const struct conclusion *conclusion = &summary->conclusion;
    if (summary->causes->len > 0 && conclusion->reasons->len + conclusion->notes->len > 0)
        page_heading(page, 2, NULL, "Besides the findings");
    sections_remarks(page, conclusion);
}

static void add_change(struct page *page, const struct finding_change *change)
{
    const char *state = finding_state_names[change->state];
    g_autofree char *words = g_strdelimit(g_strdup(state), "-", ' ');
    page_text_cell(page, state, words);
    page_text_cell(page, NULL, change->finding->name);
    if (change->state == FINDING_NOT_RETESTED)
        page_text_cell(page, NULL, "no case that showed it ran again and cleared it");
    else if (change->state == FINDING_FIXED)
        page_cell(page, NULL, "absent in %" PRId64 " rerun%s%s", change->retests,
                  change->retests == 1 ? "" : "s",
                  change->is_exact ? "" : " of a case that depends on timing");
    page_end_row(page);
}

static void add_comparison(struct page *page, const struct comparison *comparison)
{
    const GArray *changes = comparison_changes(comparison);
    int count = 0;
    page_heading(page, 2, NULL, "Since the earlier run");
    page_text(page, NULL,
              "Cases: %" PRId64 " ran again, %" PRId64 " are new, %" PRId64 " did not run again.",
              comparison->cases_repeated, comparison->cases_added, comparison->cases_dropped);
    ARRAY_EACH (struct version_change, change, comparison->versions)
        page_text(page, NULL, "%s: %s went from %s to %s.", change->stack, change->package,
                  change->from, change->to);
    if (changes->len == 0) {
        page_text(page, NULL, "Neither has a finding.");
        return;
    }
    page_table(page, NULL, NAMES("Now", comparison->causes ? "Cause" : "Finding", ""));
    for (enum finding_state state = 0; state < FINDING_STATES; state++) {
        ARRAY_EACH (struct finding_change, change, changes) {
            if (change->state == state && count++ < ROW_LIMIT)
                add_change(page, change);
        }
    }
    page_end_table(page);
}

static void add_run(struct page *page, const struct summary *summary, const struct summary_run *run)
{
    const struct listing *listing = run->listing;
    const struct search_figures *search = listing->search;
    g_autofree char *labels = labels_of(summary, run->builds);
    g_autofree char *shards = names_join(listing->shards, ", ");
    g_autofree char *counts = count_outcomes(summary, run);
    g_autofree char *changed = cJSON_PrintUnformatted(listing->set);
    for (const char *const *text = NAMES(listing->name, labels, listing->seed, shards, counts);
         *text; text++)
        page_text_cell(page, NULL, *text);
    if (search && figure_is_known(search->classes))
        page_cell(page, NULL,
                  "%" PRId64 " of %" PRId64 " classes; %" PRId64 " of %" PRId64 " cells",
                  figure_or_zero(search->classes_covered), search->classes,
                  figure_or_zero(search->covered), figure_or_zero(search->cells));
    else if (search && figure_is_known(search->cells))
        page_cell(page, NULL, "%" PRId64 " of %" PRId64 " cells", figure_or_zero(search->covered),
                  search->cells);
    else
        page_text_cell(page, NULL, NULL);
    page_text_cell(page, "row", changed);
}

static void add_runs(struct page *page, const struct summary *summary)
{
    page_heading(page, 2, NULL, "Runs");
    page_table(page, NULL,
               NAMES("Run", "On", "Seed", "Shards", "Cases", "Sweep coverage", "Changed keys"));
    ARRAY_EACH (struct summary_run, run, summary->runs)
        add_run(page, summary, run);
    page_end_table(page);
}

static void add_untested(struct page *page, const struct summary *summary)
{
    const GArray *list = summary->untested;
    if (list->len == 0)
        return;
    page_heading(page, 2, NULL, "What was not tested");
    page_table(page, NULL, NAMES("On", "What", "Why"));
    ARRAY_EACH (struct untested, untested, list) {
        if (untested_at == ROW_LIMIT)
            break;
        page_text_cell(page, NULL, untested->build ? untested->build->label : NULL);
        page_text_cell(page, NULL, untested->what);
        page_text_cell(page, NULL, untested->why);
    }
    page_end_table(page);
    if (list->len > ROW_LIMIT)
        page_text(page, "note", "result.json has all %u.", list->len);
}

static void add_gaps(struct page *page, const GPtrArray *gaps)
{
    page_heading(page, 2, NULL, "Gaps: what the stack cannot run");
    page_table(page, NULL, NAMES("Gate", "Gap", "Why", "Cases"));
    POINTERS_EACH (struct gap, gap, gaps) {
        g_autofree char *reasons = names_join(gap->reasons, ", ");
        page_text_cell(page, gap->accepted ? "accepted" : "inconclusive",
                       gap->accepted ? "accepted" : "fails");
        page_text_cell(page, NULL, gap->name);
        page_text_cell(page, NULL, reasons);
        sections_number_cell(page, gap->cases->len);
    }
    page_end_table(page);
}

static void add_accepted(struct page *page, const GArray *acceptances)
{
    page_heading(page, 2, NULL, "Accepted findings and gaps");
    page_table(page, NULL, NAMES("Here", "Entry", "Anomalies", "Reason", "Since"));
    ARRAY_EACH (struct applied_acceptance, applied, acceptances) {
        g_autofree char *kinds = names_join(applied->entry->kinds, ", ");
        page_text_cell(page, acceptance_state_names[applied->state],
                       acceptance_state_names[applied->state]);
        page_text_cell(page, NULL, applied->entry->name);
        page_text_cell(page, NULL, kinds);
        page_text_cell(page, NULL, applied->entry->reason);
        page_text_cell(page, "name", applied->entry->since);
    }
    page_end_table(page);
}

static void add_case(struct page *page, const struct summary *summary,
                     const struct case_entry *entry)
{
    const struct listed_case *listed = entry->listed;
    const char *outcome = case_outcome_name(entry->outcome);
    g_autofree char *path = page_of(listed->folder);
    const struct build *build = matrix_find(summary->builds, entry_build(entry));
    page_cell(page, outcome, "%s%s", entry_is_caught_control(entry) ? "control caught" : outcome,
              listed->tries->len > 0 ? ", tried again" : "");
    page_link_cell(page, path, listed->folder);
    page_text_cell(page, NULL, listed->name);
    page_text_cell(page, NULL, build ? build->label : listed->stack);
    page_text_cell(page, "number", entry_seed(entry));
    sections_time_cell(page, entry->result ? entry->result->duration_ms : FIGURE_UNKNOWN);
}

static void add_cases(struct page *page, const struct summary *summary)
{
    guint limit = page->format == PAGE_HTML ? HTML_CASE_LIMIT : ROW_LIMIT;
    guint count = 0;
    page_fold(page, "%u of the %u cases, worst first", MIN(limit, summary->entries->len),
              summary->entries->len);
    page_table(page, "small", NAMES("Outcome", "Folder", "Case", "On", "Seed", "Time"));
    for (enum case_outcome outcome = 0; outcome < CASE_OUTCOMES; outcome++) {
        POINTERS_EACH (struct case_entry, entry, summary->entries) {
            if (entry->outcome == outcome && count++ < limit)
                add_case(page, summary, entry);
        }
    }
    page_end_table(page);
    page_end_fold(page);
}

char *release_page_render(const struct summary *summary, enum page_format format)
{
    g_autofree char *headline = headline_of(summary);
    g_autofree char *subject = summary->entries->len > 0 ? summary_subject(summary, ", ") : NULL;
    struct page page = sections_begin(format, &summary->conclusion, subject, headline);
    provenance_page_add_line(&page, &summary->provenance);
    add_causes(&page, summary);
    add_remarks(&page, summary);
    if (summary->comparison)
        add_comparison(&page, summary->comparison);
    matrix_page_add(&page, summary->builds);
    provenance_page_add(&page, &summary->provenance);
    add_untested(&page, summary);
    if (summary->gaps->len > 0)
        add_gaps(&page, summary->gaps);
    if (summary->conclusion.acceptances->len > 0)
        add_accepted(&page, summary->conclusion.acceptances);
    add_runs(&page, summary);
    add_cases(&page, summary);
    page_text(&page, "faint", "Judged by lakequake " LAKEQUAKE_VERSION ".");
    return page_end(&page);
}
