#include "search/swarm_faults.h"

#include "base/names.h"
#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "search/search_replies.h"

#include <string.h>

enum { CANDIDATES = 32, REPEATS_TO_HALVE = 8, MOST_REPEATS = 100 };

static GArray *features_of_fault(const struct draw *draw, const cJSON *fault)
{
    if (!draw->swarm->steering)
        return NULL;
    GArray *features = features_new();
    g_autoptr(GPtrArray) facts = names_new();
    g_autofree char *topic =
        g_strjoin(" ", planned_fault_label(fault), json_text(fault, "step"), NULL);
    names_add(facts, json_text(fault, "target"));
    /* With a rival there are more orders to try, and the client's own steps are among them. */
    names_add(facts, json_get(fault, "rival") ? "with a rival" : NULL);
    features_cross(features, topic, facts, 2);
    return features;
}

/* One for all candidates of a choice, or one of the many would always get through. */
static int draw_percentile(struct draw *draw)
{
    return draw->swarm->steering ? draw_between(draw, 0, 99) : 0;
}

/* The more often a fault of that step and effect has shown a known cause again, the likelier. */
static bool is_spent(const struct draw *draw, const cJSON *fault, int percentile)
{
    if (!draw->swarm->steering || !json_get(fault, "step"))
        return false;
    g_autofree char *part = g_strdup_printf("/%s/%s/", json_text(fault, "step"),
                                            request_fault_effect(json_text(fault, "name")));
    int64_t repeats = 0;
    JSON_EACH (cause, draw->swarm->steering->corpus->repeats)
        repeats += strstr(cause->string, part) ? cause->valueint : 0;
    return percentile > 100L * REPEATS_TO_HALVE / (MIN(repeats, MOST_REPEATS) + REPEATS_TO_HALVE);
}

/* Novelty alone would spread the faults evenly over the steps, so the first draw fixes the step. */
static struct choice offer_request_faults(struct draw *draw)
{
    const char *step = NULL;
    int percentile = draw_percentile(draw);
    struct choice choice = choice_open(draw->swarm->steering, CANDIDATES);
    while (choice_wants_more(&choice)) {
        g_autoptr(cJSON) fault = fault_draws_request(draw, step);
        step = fault ? g_intern_string(json_text(fault, "step")) : step;
        if (fault && !is_spent(draw, fault, percentile)) {
            GArray *features = features_of_fault(draw, fault);
            choice_offer(&choice, g_steal_pointer(&fault), features);
        }
    }
    return choice;
}

static cJSON *choose_timed_fault(struct draw *draw)
{
    struct choice choice = choice_open(draw->swarm->steering, CANDIDATES);
    while (choice_wants_more(&choice)) {
        cJSON *fault = fault_draws_timed(draw);
        choice_offer(&choice, fault, features_of_fault(draw, fault));
    }
    cJSON *fault = choice_close(&choice, 0);
    draw->restarts_job |= planned_fault_starts_job_anew(fault);
    return fault;
}

cJSON *swarm_draw_request_fault(struct draw *draw)
{
    struct choice choice = offer_request_faults(draw);
    return choice_close(&choice, 0);
}

cJSON *swarm_draw_fault(struct draw *draw)
{
    bool aims =
        !draw->swarm->is_blind && draw_between(draw, 1, 10) <= (draw->scenario.is_lockstep ? 9 : 5);
    cJSON *fault = aims ? swarm_draw_request_fault(draw) : NULL;
    return fault ? fault : choose_timed_fault(draw);
}

cJSON *swarm_draw_untried_fault(struct draw *draw)
{
    if (!draw->swarm->steering || !draw->scenario.is_lockstep)
        return NULL;
    struct choice choice = offer_request_faults(draw);
    if (choice_has_untried(&choice))
        return choice_close(&choice, 0);
    cJSON_Delete(choice_leave(&choice));
    return NULL;
}

/* The corpus may be older than the stack. */
static bool is_possible(const struct draw *draw, const cJSON *kept)
{
    const struct search *search = draw->swarm->search;
    const char *name = json_text(kept, "name");
    const struct position *position =
        request_profile_find_step(draw->swarm->profile, json_text(kept, "step"));
    g_autoptr(GPtrArray) names = search_request_faults(search);
    if (!position || !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return false;
    g_autoptr(GPtrArray) replies = search_replies_at(search, name, position);
    return !json_get(kept, "reply") ||
           g_ptr_array_find_with_equal_func(replies, json_text(kept, "reply"), g_str_equal, NULL);
}

cJSON *swarm_draw_kept_fault(struct draw *draw)
{
    struct steering *steering = draw->swarm->steering;
    g_autoptr(cJSON) kept =
        steering && draw->scenario.is_lockstep ? corpus_spend(steering->corpus->faults) : NULL;
    if (!kept || !is_possible(draw, kept) || is_spent(draw, kept, draw_percentile(draw)))
        return NULL;
    struct choice choice = choice_open(steering, CANDIDATES);
    while (choice_wants_more(&choice)) {
        cJSON *fault = fault_draws_aim(draw, json_text(kept, "name"), json_text(kept, "step"),
                                       json_text(kept, "reply"));
        if (fault)
            choice_offer(&choice, fault, features_of_fault(draw, fault));
    }
    return choice_close(&choice, 0);
}
