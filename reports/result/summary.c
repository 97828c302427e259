#include "reports/result/summary.h"

#include "base/each.h"
#include "base/names.h"
#include "history/identity.h"

enum { FOLDERS_OF_A_REASON = 3 };

struct told_reason {
    guint index;
    int cases;
    const char *folders[FOLDERS_OF_A_REASON + 1]; /* the first, and then NULL */
};

static void clear_run(void *pointer)
{
    struct summary_run *run = pointer;
    listing_unref(run->listing);
    g_ptr_array_unref(run->builds);
}

struct summary *summary_new(void)
{
    struct summary summary = {
        .conclusion = conclusion_new(VERDICT_UNSUPPORTED),
        .names = names_new(),
        .stacks = names_new(),
        .seeds = names_new(),
        .runs = g_array_new(FALSE, FALSE, sizeof(struct summary_run)),
        .entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free),
        .findings = findings_new(),
        .causes = findings_new(),
        .gaps = gaps_new(),
        .builds = matrix_new(),
        .provenance = provenance_new(),
        .told = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .texts = names_new(),
    };
    g_array_set_clear_func(summary.runs, clear_run);
    return g_memdup2(&summary, sizeof summary);
}

void summary_free(struct summary *summary)
{
    conclusion_clear(&summary->conclusion);
    g_ptr_array_unref(summary->names);
    g_ptr_array_unref(summary->stacks);
    g_ptr_array_unref(summary->seeds);
    g_array_unref(summary->runs);
    g_ptr_array_unref(summary->entries);
    g_ptr_array_unref(summary->findings);
    g_ptr_array_unref(summary->causes);
    g_ptr_array_unref(summary->gaps);
    g_clear_pointer(&summary->untested, g_array_unref);
    g_ptr_array_unref(summary->builds);
    provenance_clear(&summary->provenance);
    g_hash_table_unref(summary->told);
    g_clear_pointer(&summary->damaged, g_ptr_array_unref);
    g_clear_pointer(&summary->missing, g_array_unref);
    g_clear_pointer(&summary->comparison, comparison_free);
    g_ptr_array_unref(summary->texts);
    g_free(summary);
}

void summary_begin_run(struct summary *summary, const struct listing *listing)
{
    struct summary_run run = {listing_ref(listing), .builds = names_new()};
    g_array_append_val(summary->runs, run);
    names_add(summary->names, listing->name);
    names_add(summary->seeds, listing->seed);
}

/* Reports tell the first case, so that is one which is not accepted, if there is any. */
static void note_finding(struct finding *finding, const struct reported_anomaly *anomaly,
                         const struct case_entry *entry, const char *accepted)
{
    bool comes_first = finding->accepted && !accepted;
    if (finding->cases->len == 0 || !accepted)
        finding->accepted = accepted;
    finding->is_proved |= anomaly->cause.is_proved;
    names_add(finding->signatures, anomaly->finding);
    names_add(finding->kinds, anomaly_name(anomaly->kind));
    names_add(finding->cases, entry->listed->folder);
    if (comes_first)
        g_ptr_array_insert(finding->cases, 0,
                           g_ptr_array_steal_index(finding->cases, finding->cases->len - 1));
    names_add(finding->builds, entry_build(entry));
}

static void add_anomalies(struct summary *summary, const struct case_entry *entry,
                          const GPtrArray *accepted)
{
    ARRAY_EACH (struct reported_anomaly, anomaly, entry->result->conclusion.anomalies) {
        if (entry->verdict == VERDICT_VIOLATION && !entry_is_caught_control(entry)) {
            const char *reason = accepted_anomaly(accepted, conclusion_names(anomaly));
            note_finding(findings_at(summary->findings, anomaly->finding), anomaly, entry, reason);
            note_finding(findings_at(summary->causes, anomaly->cause.name), anomaly, entry, reason);
        }
        struct reported_anomaly copy = *anomaly;
        copy.folder = entry->listed->folder;
        g_array_append_val(summary->conclusion.anomalies, copy);
    }
}

static void note_tries(struct summary *summary, const struct listed_case *listed)
{
    ARRAY_EACH (struct listed_try, try, listed->tries) {
        g_autofree char *reasons = names_join(try->reasons, ", ");
        names_push_format(summary->conclusion.notes,
                          "%s was tried again, since its try in %s was inconclusive: %s",
                          listed->folder, try->folder, reasons);
    }
}

static bool has_hit(const struct result *result)
{
    ARRAY_EACH (struct fault_figures, fault, result->faults) {
        if (fault->hits > 0)
            return true;
    }
    return false;
}

static void add_build(GPtrArray *digests, const char *digest)
{
    for (guint i = 0; i < digests->len; i++) {
        if (identity_builds_agree(digests->pdata[i], digest)) {
            g_autofree char *known = digests->pdata[i];
            digests->pdata[i] = identity_join_builds(known, digest);
            return;
        }
    }
    names_push(digests, digest);
}

static void add_gap(struct summary *summary, const struct case_entry *entry)
{
    g_autofree char *name = entry_gap_name(entry);
    struct gap *gap = gaps_at(summary->gaps, name);
    names_push(gap->cases, entry->listed->folder);
    POINTERS_EACH (char, reason, entry->reasons)
        names_add(gap->reasons, reason);
}

/* Cases with the same reason share one line. Borrows both texts. */
static void tell_reason(struct summary *summary, const char *folder, const char *reason)
{
    GPtrArray *reasons = summary->conclusion.reasons;
    struct told_reason *told = g_hash_table_lookup(summary->told, reason);
    if (!told) {
        told = g_new0(struct told_reason, 1);
        told->index = reasons->len;
        g_hash_table_insert(summary->told, (char *)reason, told);
        names_push(reasons, reason);
    }
    if (told->cases < FOLDERS_OF_A_REASON)
        told->folders[told->cases] = folder;
    int more = ++told->cases - FOLDERS_OF_A_REASON;
    g_autofree char *folders = g_strjoinv(", ", (char **)told->folders);
    g_free(reasons->pdata[told->index]);
    reasons->pdata[told->index] = more > 0
                                      ? g_strdup_printf("%s and %d more: %s", folders, more, reason)
                                      : g_strdup_printf("%s: %s", folders, reason);
}

/* A blind search may draw what the stack cannot do, and aim a fault that meets nothing. */
static void weigh_in(struct summary *summary, const struct case_entry *entry)
{
    const struct case_outcome_type *outcome = &case_outcome_types[entry->outcome];
    struct conclusion *conclusion = &summary->conclusion;
    if (entry->outcome == CASE_UNSUPPORTED && !listing_may_miss(entry->run))
        add_gap(summary, entry);
    if (outcome->is_skipped)
        return;
    conclusion->verdict = verdict_worse(conclusion->verdict, outcome->verdict);
    POINTERS_EACH (char, reason, entry->reasons)
        tell_reason(summary, entry->listed->folder, reason);
}

const struct case_entry *summary_add(struct summary *summary, const struct summand *summand)
{
    struct case_entry *entry = entry_new(summand);
    struct summary_run *run =
        &g_array_index(summary->runs, struct summary_run, summary->runs->len - 1);
    g_ptr_array_add(summary->entries, entry);
    run->outcomes[entry->outcome]++;
    names_add(summary->stacks, entry->listed->stack);
    weigh_in(summary, entry);
    note_tries(summary, entry->listed);
    if (!entry->result)
        return entry;
    run->cases_hit += entry_is_judged(entry) && has_hit(entry->result);
    add_build(run->builds, entry->result->build);
    summary->duration_ms += entry->result->duration_ms;
    if (entry->outcome != CASE_UNSUPPORTED)
        provenance_add(&summary->provenance, &entry->result->provenance);
    add_anomalies(summary, entry, summand->accepted);
    matrix_add(summary->builds, entry, summand->accepted);
    return entry;
}

int64_t summary_count(const struct summary *summary, enum case_outcome outcome)
{
    int64_t count = 0;
    ARRAY_EACH (struct summary_run, run, summary->runs)
        count += run->outcomes[outcome];
    return count;
}

int64_t summary_count_violations(const struct summary *summary)
{
    return summary_count(summary, CASE_VIOLATION) + summary_count(summary, CASE_ACCEPTED);
}

int64_t summary_count_digests(const struct summary *summary)
{
    g_autoptr(GPtrArray) digests = names_new();
    POINTERS_EACH (struct case_entry, entry, summary->entries)
        names_add(digests, entry->result ? entry->result->history_digest : NULL);
    return digests->len;
}

GPtrArray *summary_list_read_by_engines(const struct summary *summary)
{
    GPtrArray *folders = names_new();
    POINTERS_EACH (struct case_entry, entry, summary->entries) {
        if (entry->result && entry->result->stream && entry->result->stream->engines->len > 0)
            names_push(folders, entry->listed->folder);
    }
    return folders;
}

char *summary_subject(const struct summary *summary, const char *separator)
{
    g_autofree char *names = names_join(summary->names, separator);
    g_autofree char *stacks = names_join(summary->stacks, separator);
    g_autofree char *seeds = names_join(summary->seeds, separator);
    return g_strdup_printf("%s on %s, seed %s", names, stacks, seeds);
}

const struct search_figures *summary_search(const struct summary *summary)
{
    return summary->runs->len == 1
               ? g_array_index(summary->runs, struct summary_run, 0).listing->search
               : NULL;
}
