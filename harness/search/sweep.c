#include "search/sweep.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "search/cell_scenario.h"
#include "search/races.h"

static int table_subjects(const struct op_type *type)
{
    return type->sweep.rank;
}

static int stream_subjects(const struct op_type *type)
{
    return type->sweep.stream_rank;
}

static bool is_race(const struct cell *cell)
{
    return !cell->position && (cell->rival || cell->kill_ms);
}

static char *name_cell(const struct search *search, const struct cell *cell)
{
    return (is_race(cell) ? races_name : cell_scenario_name)(search, cell);
}

static int begin_cell(struct search *search, int64_t number, const struct cell *cell,
                      struct error *error)
{
    g_autofree char *name = name_cell(search, cell);
    cJSON *scenario = (is_race(cell) ? races_scenario : cell_scenario_make)(search, cell);
    return search_begin(search, number, name, scenario, search->seed, error);
}

static GArray *list_subjects(const struct search *search)
{
    bool is_stream = search_is_stream(search);
    int tables = is_stream ? MAX((int)search->stack->sinks->len, 1) : 2;
    g_autoptr(GArray) kinds = op_list(is_stream ? stream_subjects : table_subjects);
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(struct request_profile));
    for (int table = 0; table < tables; table++) {
        ARRAY_EACH (enum op_kind, kind, kinds) {
            struct request_profile subject = {*kind, table};
            if (table == 0 || is_stream || op_types[*kind].sweep.on_empty_table)
                g_array_append_val(subjects, subject);
        }
    }
    return subjects;
}

/* The first of all profiles tells. */
static bool rival_can_do(const GArray *earlier, const struct request_profile *profile)
{
    const struct request_profile *first = earlier->len ? (void *)earlier->data : profile;
    return json_lists(first->rival_capabilities, op_name(profile->kind));
}

struct sweep {
    struct search *search;
    GArray *subjects; /* struct request_profile, not yet learnt */
    GArray *profiles; /* what their clean runs have taught */
    guint tried;      /* subjects so far */
    int64_t number;   /* of the last case */
};

/* Only what ends the whole sweep cuts the clean runs short, and not in a shard, since all shards
 * must count the same cells. A stack that cannot even append does so too. */
static bool may_learn(const struct sweep *sweep)
{
    struct search *search = sweep->search;
    if (interrupt_signal() || result_is(campaign_result(&search->campaign, 0), VERDICT_ERROR))
        return false;
    return sweep->number == 0 || search->shard.count > 0 || !search_is_over(search) ||
           campaign_has(&search->campaign, sweep->number + 1);
}

static void take_lessons(struct sweep *sweep, guint first, int first_index)
{
    for (guint i = first; i < sweep->tried; i++) {
        struct request_profile profile = g_array_index(sweep->subjects, struct request_profile, i);
        profile.is_never_subject =
            !search_learn(sweep->search, first_index + (int)(i - first), &profile);
        profile.is_never_rival = sweep->search->stack->rival
                                     ? !rival_can_do(sweep->profiles, &profile)
                                     : profile.is_never_subject;
        if (!profile.is_never_subject || !profile.is_never_rival)
            g_array_append_val(sweep->profiles, profile);
        else
            request_profile_clear(&profile);
    }
}

/* Learns until `count` subjects have been tried. Clean runs count as no cells. */
static bool learn(struct sweep *sweep, guint count, struct error *error)
{
    struct search *search = sweep->search;
    campaign_drain(&search->campaign);
    int64_t conclusive = search->conclusive;
    int64_t counted = search->counted_cases;
    guint first = sweep->tried;
    int first_index = (int)search->campaign.listing->cases->len;
    for (; sweep->tried < count; sweep->tried++) {
        struct cell clean = {&g_array_index(sweep->subjects, struct request_profile, sweep->tried)};
        campaign_make_room(&search->campaign);
        if (!may_learn(sweep))
            break;
        if (begin_cell(search, ++sweep->number, &clean, error) < 0)
            return false;
    }
    campaign_drain(&search->campaign);
    take_lessons(sweep, first, first_index);
    search->conclusive = conclusive;
    search->counted_cases = counted;
    return true;
}

/* Begins with the cell at `first`. The cells that an earlier run got to stay in the result, however
 * soon this one stops. */
static bool cover(struct sweep *sweep, const GArray *cells, guint first, struct error *error)
{
    struct search *search = sweep->search;
    struct campaign *campaign = &search->campaign;
    bool goes_on = true;
    for (guint i = first; i < cells->len; i++) {
        const struct cell *cell = &g_array_index(cells, struct cell, i);
        int64_t number = ++sweep->number;
        goes_on = goes_on && search_may_go_on(search);
        if (goes_on && !search_skips(search, number) && begin_cell(search, number, cell, error) < 0)
            return false;
        if (goes_on || !shard_owns(search->shard, number) || !campaign_has(campaign, number))
            continue;
        g_autofree char *name = name_cell(search, cell);
        campaign_recall(campaign, campaign_list(campaign, number, name, search->stack_name));
    }
    return true;
}

/* The first faults do not wait for the other clean runs. Returns the number of its cells, or -1. */
static int open_with_appends(struct sweep *sweep, struct error *error)
{
    if (search_is_stream(sweep->search) || !search_sees_requests(sweep->search))
        return 0;
    if (!learn(sweep, 1, error))
        return -1;
    g_autoptr(GArray) cells = cells_list_opening(sweep->search, sweep->profiles);
    return cover(sweep, cells, 0, error) ? (int)cells->len : -1;
}

bool sweep_course(struct search *search, struct error *error)
{
    g_autoptr(GArray) subjects = list_subjects(search);
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(struct request_profile));
    g_array_set_clear_func(profiles, request_profile_clear);
    struct sweep sweep = {search, subjects, profiles};
    int opened = open_with_appends(&sweep, error);
    if (opened < 0 || !learn(&sweep, subjects->len, error) ||
        (profiles->len == 0 && !search_without_profiles(search, error)))
        return false;
    g_autoptr(GArray) cells =
        search_sees_requests(search) ? cells_list(search, profiles) : races_list(profiles);
    bool has_learnt = sweep.tried == subjects->len;
    progress_note("learnt the requests of %u operations%s; they make %u cells", profiles->len,
                  has_learnt ? "" : ", and stopped before the others", cells->len);
    search->figures->cells = cells->len;
    if (has_learnt && !cover(&sweep, cells, (guint)opened, error))
        return false;
    campaign_drain(&search->campaign);
    search->figures->covered = search->conclusive;
    return true;
}
