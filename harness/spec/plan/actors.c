#include "spec/plan/actors.h"

#include "base/each.h"
#include "base/names.h"

enum { USUAL_WRITERS = 3 }; /* no case of a search has more */

static void clear_actor(void *pointer)
{
    struct plan_actor *actor = pointer;
    g_free(actor->name);
    g_free(actor->member);
}

static void add(GArray *actors, enum role role, const char *member, enum actor_program program)
{
    struct plan_actor actor = {role_format_client((struct client_name){role, member}), role,
                               program, g_strdup(member)};
    if (actors_find(actors, actor.name) < 0)
        g_array_append_val(actors, actor);
    else
        clear_actor(&actor);
}

static void add_numbered(GArray *actors, enum role role, int64_t count, enum actor_program program)
{
    for (int i = 1; i <= count; i++) {
        g_autofree char *number = g_strdup_printf("%d", i);
        add(actors, role, number, program);
    }
}

/* They are named after their engines, so that a warm cluster has the right ones. */
static void add_engines(GArray *actors, enum role role, const struct stack *stack,
                        const GPtrArray *only)
{
    ARRAY_EACH (struct reader, engine, stack->readers) {
        if (!only || names_find(names_of(only), engine->name) >= 0)
            add(actors, role, engine->name, ACTOR_ENGINE);
    }
}

static GArray *list_writers(const struct scenario *scenario)
{
    GArray *actors = g_array_new(FALSE, FALSE, sizeof(struct plan_actor));
    g_array_set_clear_func(actors, clear_actor);
    add_numbered(actors, ROLE_WRITER, scenario->actors.writers,
                 scenario->has_stream ? ACTOR_SOURCE_DRIVER : ACTOR_TABLE_DRIVER);
    return actors;
}

GArray *actors_list(const struct scenario *scenario, const struct stack *stack)
{
    const struct scenario_stream *stream = &scenario->stream;
    int64_t maintainers = scenario->actors.maintainers;
    GArray *actors = list_writers(scenario);
    if (scenario->has_stream)
        add_engines(actors, ROLE_READER, stack, stream->engines);
    else
        add_numbered(actors, ROLE_READER, scenario->actors.readers, ACTOR_TABLE_DRIVER);
    if (!stream->maintainer)
        add_numbered(actors, ROLE_MAINTAINER, maintainers, ACTOR_TABLE_DRIVER);
    else if (maintainers > 0)
        add(actors, ROLE_MAINTAINER, stream->maintainer,
            stream->alters_source ? ACTOR_SOURCE_DRIVER : ACTOR_ENGINE);
    return actors;
}

GArray *actors_list_possible(const struct scenario *scenario, const struct stack *stack)
{
    if (!scenario->has_stream) {
        struct scenario roomy = *scenario;
        roomy.actors = (struct scenario_actors){MAX(scenario->actors.writers, USUAL_WRITERS),
                                                MAX(scenario->actors.readers, 1),
                                                MAX(scenario->actors.maintainers, 1)};
        return actors_list(&roomy, stack);
    }
    GArray *actors = list_writers(scenario);
    add_engines(actors, ROLE_READER, stack, NULL);
    add_numbered(actors, ROLE_MAINTAINER, 1, ACTOR_TABLE_DRIVER);
    add(actors, ROLE_MAINTAINER, driver_role_names[DRIVER_SOURCE], ACTOR_SOURCE_DRIVER);
    add_engines(actors, ROLE_MAINTAINER, stack, NULL);
    return actors;
}

int actors_find(const GArray *actors, const char *name)
{
    ARRAY_EACH (struct plan_actor, actor, actors) {
        if (g_str_equal(actor->name, name))
            return (int)actor_at;
    }
    return -1;
}

enum role actors_role_of(const GArray *actors, const char *name)
{
    int index = actors_find(actors, name);
    return index < 0 ? ROLE_NONE : g_array_index(actors, struct plan_actor, index).role;
}

GPtrArray *actors_names(const GArray *actors, enum role role)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    ARRAY_EACH (struct plan_actor, actor, actors) {
        if (role == ROLE_NONE || actor->role == role)
            g_ptr_array_add(names, actor->name);
    }
    return names;
}

const cJSON *actors_program(const struct plan_actor *actor, const struct stack *stack)
{
    const struct reader *reader = stack_reader(stack, actor->member);
    if (actor->program == ACTOR_ENGINE)
        return reader ? reader->program : NULL;
    return actor->program == ACTOR_SOURCE_DRIVER ? stack->source
                                                 : stack_of_client(stack, actor->name)->driver;
}
