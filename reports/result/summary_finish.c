/* What can be said of a summary only once it has all its cases. */
#include "reports/result/summary.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/result/untested.h"

enum { CASE_NOTE_LIMIT = 10 };

/* A search aims its faults blind, so some miss. It has proved too little if most did, or if none
 * hit. A bisection repeats a given case, which may have no fault. */
static void weigh_search(struct conclusion *conclusion, const struct summary_run *run)
{
    const struct listing *listing = run->listing;
    if (!listing_may_miss(listing) ||
        verdict_worse(conclusion->verdict, VERDICT_PASS) != VERDICT_PASS)
        return;
    if (run->cases_hit == 0 && listing->search->kind != SEARCH_BISECTS)
        conclusion_object(
            conclusion, VERDICT_INCONCLUSIVE,
            "the %s judged no case in which a fault hit; it needs a larger --budget or "
            "--cases, and faults that the stack supports",
            listing->name);
    else if (run->outcomes[CASE_MISSED] > run->outcomes[CASE_PASS] + run->outcomes[CASE_ACCEPTED])
        conclusion_object(conclusion, VERDICT_INCONCLUSIVE, "most cases of the %s missed",
                          listing->name);
}

/* With nothing but gaps the verdict stays `unsupported`, whether they are accepted or not. */
static void weigh_gaps(struct conclusion *conclusion, const GPtrArray *gaps)
{
    bool has_others = conclusion->verdict != VERDICT_UNSUPPORTED;
    POINTERS_EACH (struct gap, gap, gaps) {
        g_autofree char *sentence = gap_describe(gap);
        if (gap->accepted)
            names_push(conclusion->notes, sentence);
        else
            conclusion_object(conclusion, has_others ? VERDICT_INCONCLUSIVE : VERDICT_UNSUPPORTED,
                              "%s", sentence);
    }
    if (!has_others && gaps->len > 0)
        conclusion_object(conclusion, VERDICT_UNSUPPORTED, "no case could run");
}

/* Every case of a search may have the same to say. */
static void add_case_notes(struct summary *summary)
{
    g_autoptr(GPtrArray) told = names_new();
    int untold = 0;
    POINTERS_EACH (struct case_entry, entry, summary->entries) {
        const GPtrArray *notes = entry->result ? entry->result->conclusion.notes : NULL;
        POINTERS_EACH (char, note, notes) {
            if (names_have(told, note) || told->len == CASE_NOTE_LIMIT) {
                untold++;
                continue;
            }
            names_push(told, note);
            names_push_format(summary->conclusion.notes, "%s: %s", entry->listed->folder, note);
        }
    }
    if (untold > 0)
        names_push_format(summary->conclusion.notes,
                          "the cases have %d more note%s, under \"results\" in result.json", untold,
                          untold == 1 ? "" : "s");
}

static void apply_accepted(struct summary *summary, const GPtrArray *accepted)
{
    g_autoptr(GPtrArray) stacks = names_new();
    g_autoptr(GPtrArray) gaps = names_new();
    g_autoptr(GPtrArray) scenarios = names_new();
    POINTERS_EACH (struct gap, gap, summary->gaps) {
        gap->accepted = accepted_gap(accepted, gap->name);
        names_push(gaps, gap->name);
    }
    POINTERS_EACH (struct build, build, summary->builds)
        names_add(stacks, build->stack);
    if (summary->stacks->len == 1)
        names_add(stacks, summary->stacks->pdata[0]);
    POINTERS_EACH (struct case_entry, entry, summary->entries) {
        if (entry_is_complete(entry))
            g_ptr_array_add(scenarios, entry_gap_name(entry));
    }
    conclusion_accept(&summary->conclusion, accepted, &(struct tested){stacks, gaps, scenarios});
}

void summary_finish(struct summary *summary, const GPtrArray *accepted)
{
    ARRAY_EACH (struct summary_run, run, summary->runs)
        weigh_search(&summary->conclusion, run);
    matrix_finish(summary->builds);
    g_autofree char *doubt = provenance_doubt(&summary->provenance);
    names_push(summary->conclusion.notes, doubt);
    add_case_notes(summary);
    apply_accepted(summary, accepted);
    weigh_gaps(&summary->conclusion, summary->gaps);
    summary->untested = untested_list(summary->entries, summary->builds);
}
