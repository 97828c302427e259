#include "search/fault_draws.h"

#include "base/names.h"
#include "model/request_faults.h"
#include "search/cell_scenario.h"
#include "search/search_replies.h"

struct timed_fault {
    enum fault_family family;
    const char *name;
    enum role target;       /* or ROLE_NONE */
    const char *options;    /* members of a JSON object */
    bool in_lockstep;       /* it leaves a case exact */
    const char *capability; /* that the driver needs for it, or NULL */
    bool takes_reply;
};

static const struct timed_fault table_faults[] = {
    {FAMILY_CRASH, "kill", ROLE_WRITER, "'count': 1, 'for_ms': 0", .in_lockstep = true},
    {FAMILY_CRASH, "kill", ROLE_STORE, "'for_ms': 0", .in_lockstep = true},
    {FAMILY_CRASH, "kill", ROLE_CATALOG, "'for_ms': 0", .in_lockstep = true},
    {FAMILY_CRASH, "pause", ROLE_WRITER, "'count': 1"},
    {FAMILY_CRASH, "pause", ROLE_CATALOG, ""},
    {FAMILY_OUTAGE, "unreachable", ROLE_STORE, "'for_ms': 500"},
    {FAMILY_OUTAGE, "unreachable", ROLE_CATALOG, "'for_ms': 500"},
    {FAMILY_OUTAGE, "503", ROLE_STORE, "'for_ms': 500"},
    {FAMILY_OUTAGE, "refuse", ROLE_STORE, "'for_ms': 500", .takes_reply = true},
    {FAMILY_OUTAGE, "refuse", ROLE_CATALOG, "'for_ms': 500", .takes_reply = true},
    {FAMILY_OUTAGE, "hang", ROLE_CATALOG, "'for_ms': 500"},
    {FAMILY_NETWORK, "loss", ROLE_WRITER, "'for_ms': 1000"},
    {FAMILY_NETWORK, "partition", ROLE_WRITER, "'count': 1, 'for_ms': 500"},
    {FAMILY_DISK, "slow", ROLE_STORE, "'for_ms': 1000"},
    {0},
};

static const struct timed_fault stream_faults[] = {
    {FAMILY_CRASH, "kill", ROLE_WORKER, "'count': 1"},
    {FAMILY_CRASH, "kill", ROLE_WORKER, ""},
    {FAMILY_CRASH, "kill", ROLE_COORDINATOR, ""},
    {FAMILY_CRASH, "kill", ROLE_BROKER, ""},
    {FAMILY_CRASH, "pause", ROLE_WORKER, "'count': 1, 'for_ms': 12000"},
    {FAMILY_CRASH, "pause", ROLE_COORDINATOR, "'for_ms': 12000"},
    {FAMILY_OUTAGE, "unreachable", ROLE_STORE, ""},
    {FAMILY_OUTAGE, "unreachable", ROLE_CATALOG, ""},
    {FAMILY_OUTAGE, "refuse", ROLE_STORE, "", .takes_reply = true},
    {FAMILY_OUTAGE, "refuse", ROLE_CATALOG, "", .takes_reply = true},
    {FAMILY_OUTAGE, "hang", ROLE_CATALOG, "'for_ms': 5000"},
    {FAMILY_NETWORK, "loss", ROLE_WORKER, "'percent': 20"},
    {FAMILY_NETWORK, "delay", ROLE_WORKER, ""},
    {FAMILY_JOB, "savepoint", ROLE_NONE, "'parallelism': 2", .capability = "savepoint"},
    {0},
};

static const char *draw_step(struct draw *draw)
{
    const GArray *positions = draw->swarm->profile->positions;
    return g_array_index(positions, struct position, draw_between(draw, 0, positions->len - 1))
        .step;
}

static const char *draw_commit_step(struct draw *draw)
{
    bool has_database = request_profile_find_step(draw->swarm->profile, STEP_DATABASE_COMMIT);
    return has_database && draw_between(draw, 0, 1) ? STEP_DATABASE_COMMIT : "commit";
}

/* A writer's turns are few, and many end in a conflict or change nothing. So the window is most of
 * the load, and `times` ends the fault. */
static void aim_at_writers(struct draw *draw, cJSON *fault, const char *name)
{
    int64_t operations = draw->scenario.workload.operations;
    json_set_int(fault, "from", draw_between(draw, 1, operations / 3));
    json_set_int(fault, "to", operations);
    if (draw->swarm->search->stack->rival ||
        (draw->swarm->profile->sender == ROLE_COMMITTER && request_fault_has(name, TRAIT_GATHERS)))
        search_aim_at_rival_too(draw->swarm->search, fault);
    if (!request_fault_has(name, TRAIT_SPANS) &&
        (request_fault_has(name, TRAIT_NEEDS_RIVAL) || draw_between(draw, 0, 1))) {
        json_set_int(fault, "count", SWARM_WRITERS - 1);
        json_set_text(fault, "rival", ROLE_ANY_CLIENT);
    }
}

/* The lower of two draws favours the likelier faults. The two that take a reply stand for many. */
static const char *draw_name(struct draw *draw)
{
    g_autoptr(GPtrArray) names = search_request_faults(draw->swarm->search);
    if (json_first(json_get(draw->swarm->search->stack->json, "replies")) &&
        draw_between(draw, 0, 3) == 0) {
        for (guint i = names->len; i-- > 0;) {
            if (!request_fault_has(names->pdata[i], TRAIT_WORDED))
                g_ptr_array_remove_index(names, i);
        }
    }
    int first = draw_between(draw, 0, names->len - 1);
    int second = draw_between(draw, 0, names->len - 1);
    return names->pdata[MIN(first, second)];
}

/* Takes `replies`. NULL if there is none. */
static const char *draw_reply(struct draw *draw, GPtrArray *replies)
{
    g_autoptr(GPtrArray) owned = replies;
    return replies->len > 0 ? replies->pdata[draw_between(draw, 0, replies->len - 1)] : NULL;
}

cJSON *fault_draws_aim(struct draw *draw, const char *name, const char *step, const char *reply)
{
    const struct position *position = request_profile_find_step(draw->swarm->profile, step);
    if (!request_profile_allows(position, name) ||
        (request_fault_has(name, TRAIT_WORDED) && !reply))
        return NULL;
    cJSON *fault =
        json_literal("{'family': 'request', 'name': '%s', 'target': ['%s']}", name,
                     request_profile_target(draw->swarm->profile, step, role_name(ROLE_WRITER)));
    json_set_text(fault, "step", step);
    json_set_any_text(fault, "reply", reply);
    json_set_int(fault, "times", draw_between(draw, 1, 3));
    if (request_fault_has(name, TRAIT_OUTLIVES)) {
        json_set_text(fault, "after", draw_between(draw, 0, 1) ? "load" : draw_step(draw));
        json_set_int(fault, "after_nth", draw_between(draw, 1, 4));
    }
    if (request_fault_has(name, TRAIT_OUTLIVES) || request_fault_has(name, TRAIT_FAILS_OVER))
        json_set_int(fault, "hold_ms", CELL_FAILOVER_MS);
    if (!draw->scenario.has_stream)
        aim_at_writers(draw, fault, name);
    return fault;
}

cJSON *fault_draws_request(struct draw *draw, const char *given_step)
{
    if (!search_sees_requests(draw->swarm->search))
        return NULL;
    const char *name = draw_name(draw);
    bool has_rivals = !draw->scenario.has_stream;
    if ((request_fault_has(name, TRAITS_NEED_COMPANY) && !has_rivals) ||
        (request_fault_has(name, TRAIT_FAILS_OVER) && draw->scenario.is_lockstep))
        return NULL;
    bool commits =
        !draw->swarm->has_subject || request_profile_find_step(draw->swarm->profile, "commit");
    const char *step = given_step                            ? given_step
                       : draw_between(draw, 0, 2) && commits ? draw_commit_step(draw)
                                                             : draw_step(draw);
    const struct position *position = request_profile_find_step(draw->swarm->profile, step);
    bool is_worded = request_fault_has(name, TRAIT_WORDED);
    const char *reply =
        is_worded ? draw_reply(draw, search_replies_at(draw->swarm->search, name, position)) : NULL;
    return fault_draws_aim(draw, name, step, reply);
}

static bool has_target(const struct stack *stack, const struct timed_fault *fault)
{
    g_autoptr(GPtrArray) services = names_new();
    if (role_types[fault->target].group == ROLE_GROUP_SERVICE)
        return stack_add_services(stack, role_name(fault->target), services);
    return fault->family != FAMILY_NETWORK || stack->services->len > 0;
}

static bool has_reply(const struct search *search, const struct timed_fault *fault)
{
    g_autoptr(GPtrArray) replies = search_replies_of(search, role_name(fault->target));
    return replies->len > 0;
}

cJSON *fault_draws_timed(struct draw *draw)
{
    g_autoptr(GPtrArray) possible = g_ptr_array_new();
    const struct timed_fault *all = draw->scenario.has_stream ? stream_faults : table_faults;
    for (const struct timed_fault *each = all; each->name; each++) {
        if ((each->in_lockstep || !draw->scenario.is_lockstep) &&
            (!each->takes_reply || has_reply(draw->swarm->search, each)) &&
            (!each->capability || draw_can(draw, each->capability)))
            g_ptr_array_add(possible, (void *)each);
    }
    const struct timed_fault *drawn = NULL;
    while (possible->len > 0 && (!drawn || !has_target(draw->swarm->search->stack, drawn)))
        drawn = g_ptr_array_steal_index(possible, draw_between(draw, 0, possible->len - 1));
    g_assert(drawn); /* some fault of each list needs nothing */
    cJSON *fault = json_literal("{%s}", drawn->options);
    json_set_text(fault, "family", fault_family_names[drawn->family]);
    json_set_text(fault, "name", drawn->name);
    if (drawn->target != ROLE_NONE)
        json_set_text(fault, "target", role_name(drawn->target));
    if (drawn->takes_reply)
        json_set_text(
            fault, "reply",
            draw_reply(draw, search_replies_of(draw->swarm->search, role_name(drawn->target))));
    return fault;
}
