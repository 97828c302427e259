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

/* The budget does not cut this short, but a stack that cannot even append does. */
static bool learn(struct search *search, GArray *profiles, struct error *error)
{
    g_autoptr(GArray) subjects = list_subjects(search);
    ARRAY_EACH (struct request_profile, subject, subjects) {
        campaign_make_room(&search->campaign);
        if (interrupt_signal() || result_is(campaign_result(&search->campaign, 0), VERDICT_ERROR))
            return true;
        if (begin_cell(search, subject_at + 1, &(struct cell){subject}, error) < 0)
            return false;
    }
    campaign_drain(&search->campaign);
    for (guint i = 0; i < subjects->len; i++) {
        struct request_profile profile = g_array_index(subjects, struct request_profile, i);
        profile.is_never_subject = !search_learn(search, (int)i, &profile);
        profile.is_never_rival =
            search->stack->rival ? !rival_can_do(profiles, &profile) : profile.is_never_subject;
        if (!profile.is_never_subject || !profile.is_never_rival)
            g_array_append_val(profiles, profile);
        else
            request_profile_clear(&profile);
    }
    return true;
}

/* The cells that an earlier run got to stay in the result, however soon this one stops. */
static bool cover(struct search *search, const GArray *cells, struct error *error)
{
    struct campaign *campaign = &search->campaign;
    int64_t number = campaign->listing->cases->len;
    bool goes_on = true;
    ARRAY_EACH (struct cell, cell, cells) {
        number++;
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

bool sweep_course(struct search *search, struct error *error)
{
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(struct request_profile));
    g_array_set_clear_func(profiles, request_profile_clear);
    if (!learn(search, profiles, error))
        return false;
    campaign_drain(&search->campaign);
    g_autoptr(GPtrArray) faults = search_request_faults(search);
    g_autoptr(GArray) cells =
        search_sees_requests(search) ? cells_list(profiles, faults) : races_list(profiles);
    if (profiles->len == 0 && !search_without_profiles(search, error))
        return false;
    progress_note("learnt the requests of %u operations; they make %u cells", profiles->len,
                  cells->len);
    search->figures->cells = cells->len;
    search->conclusive = 0;
    search->case_limit += search->case_limit ? search->counted_cases : 0;
    if (!cover(search, cells, error))
        return false;
    campaign_drain(&search->campaign);
    search->figures->covered = search->conclusive;
    return true;
}
