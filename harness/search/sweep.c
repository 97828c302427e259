#include "search/sweep.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "model/statement/needs.h"
#include "search/races.h"
#include "search/statements/hunted.h"
#include "search/statements/stages.h"
#include "search/step_cells.h"
#include "search/subjects.h"
#include "search/tour.h"

enum { KEYED_CELLS_PER_STATEMENT = 2 };

/* Its lists are of struct request_profile, and their cells point into them. */
struct sweep {
    struct search *search;
    GArray *keyed;      /* on the fixed table, or in a stream */
    GArray *statements; /* NULL if the driver has none */
    int64_t number;     /* of the last case */
    struct tour tour;
    bool is_cut_short; /* some clean runs are missing */
};

static int table_subjects(const struct op_type *type)
{
    return type->sweep.rank;
}

static int stream_subjects(const struct op_type *type)
{
    return type->sweep.stream_rank;
}

/* With `--set table=`, only statements are subjects. */
static GArray *list_keyed(const struct search *search)
{
    bool is_stream = search_is_stream(search);
    int tables = is_stream ? MAX((int)search->stack->sinks->len, 1) : 2;
    g_autoptr(GArray) kinds = op_list(is_stream ? stream_subjects : table_subjects);
    GArray *subjects = request_profiles_new();
    for (int table = 0; table < tables; table++) {
        ARRAY_EACH (enum op_kind, kind, kinds) {
            struct request_profile subject = {*kind, table};
            subject.is_never_subject = !subjects_want(search, &subject) ||
                                       (!is_stream && json_get(search->patch, "table"));
            subject.is_never_subject |= search_steps_job(search) && op_types[*kind].in_job;
            if (table == 0 || is_stream || op_types[*kind].sweep.on_empty_table)
                g_array_append_val(subjects, subject);
        }
    }
    return subjects;
}

static struct request_profile *first_of(const GArray *profiles)
{
    return &g_array_index(profiles, struct request_profile, 0);
}

/* Only what ends the whole sweep cuts the clean runs short, and not in a shard, since all shards
 * must count the same cells. A stack that cannot even append does so too. */
static bool may_learn(struct sweep *sweep)
{
    struct search *search = sweep->search;
    campaign_make_room(&search->campaign);
    sweep->is_cut_short |=
        interrupt_signal() || result_is(campaign_result(&search->campaign, 0), VERDICT_ERROR) ||
        (sweep->number > 0 && search->shard.count == 0 && search_is_over(search) &&
         !campaign_has(&search->campaign, sweep->number + 1));
    return !sweep->is_cut_short;
}

/* Learns those of `profiles` from `first` up to `end` that are subjects, and the very first append,
 * which tells the capabilities. Clean runs count as no cells. */
static bool learn(struct sweep *sweep, GArray *profiles, guint first, guint end,
                  struct error *error)
{
    struct search *search = sweep->search;
    campaign_drain(&search->campaign);
    int64_t conclusive = search->conclusive;
    int64_t counted = search->counted_cases;
    g_autoptr(GPtrArray) begun = g_ptr_array_new();
    int first_index = (int)search->campaign.listing->cases->len;
    for (struct request_profile *each = first_of(profiles) + first; each < first_of(profiles) + end;
         each++) {
        if ((each->is_never_subject && each != first_of(sweep->keyed)) || !may_learn(sweep)) {
            each->is_never_subject = true;
            continue;
        }
        if (tour_begin_cell(search, ++sweep->number, &(struct cell){each}, error) < 0)
            return false;
        g_ptr_array_add(begun, each);
    }
    campaign_drain(&search->campaign);
    search->conclusive = conclusive;
    search->counted_cases = counted;
    POINTERS_EACH (struct request_profile, subject, begun) {
        if (!subjects_learn(search, first_index + (int)subject_at, subject, error))
            return false;
    }
    return true;
}

/* The clean run of the same engine tells best, and else the capabilities. */
static void choose_keyed_rivals(const struct sweep *sweep)
{
    const cJSON *able = first_of(sweep->keyed)->rival_capabilities;
    ARRAY_EACH (struct request_profile, profile, sweep->keyed) {
        bool has_run = profile->positions && subjects_want(sweep->search, profile) &&
                       !sweep->search->stack->rival;
        profile->is_never_rival =
            has_run ? profile->is_never_subject : !json_lists(able, op_name(profile->kind));
    }
}

/* A driver may have statements, and no fixed table. */
static bool learn_statements(struct sweep *sweep, struct error *error)
{
    struct search *search = sweep->search;
    struct request_profile *append = first_of(sweep->keyed);
    if (search_is_stream(search) || search->stack->unavailable || !may_learn(sweep))
        return true;
    if (result_is(campaign_result(&search->campaign, 0), VERDICT_UNSUPPORTED)) {
        int64_t conclusive = search->conclusive;
        int64_t counted = search->counted_cases;
        int index = search_begin(search, ++sweep->number, "a clean append",
                                 hunted_clean_append(search), search->seed, error);
        if (index < 0)
            return false;
        campaign_drain(&search->campaign);
        search->conclusive = conclusive;
        search->counted_cases = counted;
        request_profile_clear(append);
        search_learn(search, index, append);
    }
    if (!json_lists(append->capabilities, NEEDS_STATEMENTS))
        return true;
    return (sweep->statements = stages_list(search, append, true, error)) &&
           learn(sweep, sweep->statements, 0, sweep->statements->len, error);
}

/* The first faults do not wait for the other clean runs. Returns the number of its cells, or -1. */
static int open_with_append(struct sweep *sweep, struct error *error)
{
    struct search *search = sweep->search;
    if (!learn(sweep, sweep->keyed, 0, 1, error))
        return -1;
    choose_keyed_rivals(sweep);
    if (search_is_stream(search) || !search_sees_requests(search))
        return 0;
    g_autoptr(GArray) cells = cells_list_opening(search, sweep->keyed);
    tour_add(&sweep->tour, cells, 0, &sweep->number);
    return tour_run_in_order(&sweep->tour, error) ? (int)cells->len : -1;
}

static GArray *list_cells_of(const struct search *search, const GArray *profiles)
{
    if (search_steps_job(search))
        return step_cells_list(search, profiles);
    return search_sees_requests(search) ? cells_list(search, profiles) : races_list(profiles);
}

/* After the opening, the cells of statements take turns with the others. */
static GArray *list_cells(const struct sweep *sweep, guint opened)
{
    g_autoptr(GArray) keyed = list_cells_of(sweep->search, sweep->keyed);
    if (!sweep->statements)
        return g_steal_pointer(&keyed);
    g_autoptr(GArray) stated = list_cells_of(sweep->search, sweep->statements);
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    for (guint k = 0, s = 0; k < keyed->len || s < stated->len;) {
        bool is_keyed =
            s == stated->len || (k < keyed->len && k < opened + s * KEYED_CELLS_PER_STATEMENT);
        g_array_append_vals(cells,
                            is_keyed ? &g_array_index(keyed, struct cell, k++)
                                     : &g_array_index(stated, struct cell, s++),
                            1);
    }
    return cells;
}

static guint count_subjects(const GArray *profiles)
{
    guint count = 0;
    ARRAY_EACH (struct request_profile, profile, profiles)
        count += !profile->is_never_subject;
    return count;
}

/* A stream's cells have no rivals, and a race has no requests, so they have no classes. */
static bool cover(struct sweep *sweep, const GArray *cells, guint opened, struct error *error)
{
    struct search *search = sweep->search;
    if (!sweep->is_cut_short) {
        tour_add(&sweep->tour, cells, opened, &sweep->number);
        if (!search_is_stream(search) && search_sees_requests(search))
            return tour_run_by_class(&sweep->tour, error);
        if (!tour_run_in_order(&sweep->tour, error))
            return false;
    }
    tour_recall(&sweep->tour);
    return true;
}

static bool follow_course(struct sweep *sweep, struct error *error)
{
    struct search *search = sweep->search;
    int opened = open_with_append(sweep, error);
    if (opened < 0 || !learn(sweep, sweep->keyed, 1, sweep->keyed->len, error))
        return false;
    choose_keyed_rivals(sweep);
    if (!learn_statements(sweep, error) ||
        (!sweep->is_cut_short && !subjects_require(search, sweep->keyed, sweep->statements, error)))
        return false;
    guint subjects = count_subjects(sweep->keyed) + count_subjects(sweep->statements);
    if (subjects == 0 && !search->operations && !sweep->is_cut_short &&
        !search_without_profiles(search, error))
        return false;
    g_autoptr(GArray) cells = list_cells(sweep, (guint)opened);
    progress_note("learnt the requests of %u operations%s; they make %u cells", subjects,
                  sweep->is_cut_short ? ", and stopped before the others" : "", cells->len);
    search->figures->cells = cells->len;
    if (!cover(sweep, cells, (guint)opened, error))
        return false;
    search->figures->covered = search->conclusive;
    return true;
}

bool sweep_course(struct search *search, struct error *error)
{
    g_autoptr(GArray) keyed = list_keyed(search);
    struct sweep sweep = {search, keyed, .tour = tour_new(search)};
    bool ok = follow_course(&sweep, error);
    tour_clear(&sweep.tour);
    g_clear_pointer(&sweep.statements, g_array_unref);
    return ok;
}
