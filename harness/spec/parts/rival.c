#include "spec/parts/rival.h"

#include "base/each.h"
#include "base/names.h"
#include "spec/parts/compose.h"
#include "spec/stack/shape.h"

/* The line-up in which `engine` is the writer, or NULL if it does not fit. */
static struct lineup *try_as_writer(const struct lineup *lineup, const struct part *engine,
                                    struct error *error)
{
    g_autoptr(lineup_t) swapped = lineup_copy(lineup);
    swapped->in[PART_ENGINE] = engine;
    if (!engine->uses[USE_WRITER]) {
        error_input(error, "%s is no engine that writes tables", engine->name);
        return NULL;
    }
    return lineup_complete(swapped, error) ? g_steal_pointer(&swapped) : NULL;
}

static bool add_choices(const struct lineup *lineup, struct error *error)
{
    struct error ignored;
    g_autoptr(GPtrArray) fitting = names_new();
    POINTERS_EACH (struct part, part, lineup->shelf->parts) {
        g_autoptr(lineup_t) swapped = try_as_writer(lineup, part, &ignored);
        if (swapped && !lineup_has(lineup, part))
            names_add(fitting, part->name);
    }
    g_autofree char *reason = g_strdup(error->message);
    g_autofree char *choices = names_join(fitting, " or ");
    if (fitting->len == 0)
        return error_input(error, "%s. No other engine can write this stack's table", reason);
    return error_input(error, "%s. As the rival, %s would fit", reason, choices);
}

static cJSON *compose(const struct lineup *lineup, struct error *error)
{
    g_autoptr(cJSON) named = compose_definitions(lineup, error);
    g_autoptr(cJSON) base = named ? compose_stack(lineup, error) : NULL;
    return base ? document_load_base(&(struct document_library){named, base}, &stack_kind, error)
                : NULL;
}

/* Where both have a service or a setting, the stack's own stays. */
static void add_missing(cJSON *stack, const cJSON *other, const char *key)
{
    JSON_EACH (member, json_get(other, key)) {
        if (!json_get(json_get(stack, key), member->string))
            json_set_copy(json_object_at(stack, key), member->string, member);
    }
}

static int64_t count_memory_mb(const struct lineup *lineup, const struct part *part)
{
    int64_t memory_mb = 0;
    ARRAY_EACH (struct fragment, fragment, part->fragments)
        memory_mb += lineup_meets(lineup, fragment) ? json_int(fragment->stack, "memory_mb") : 0;
    return memory_mb;
}

bool rival_add(cJSON *stack, const struct lineup *lineup, const struct part *engine,
               struct error *error)
{
    if (lineup->in[PART_SOURCE])
        return error_input(error, "a job writes this stack's table, so it can have no rival");
    g_autoptr(lineup_t) swapped = try_as_writer(lineup, engine, error);
    if (!swapped)
        return add_choices(lineup, error);
    g_autoptr(cJSON) other = compose(swapped, error);
    if (!other)
        return false;
    cJSON *rival = json_set(stack, "rival", cJSON_CreateObject());
    for (const struct shape *member = stack_rival_members; member->type != SHAPE_END; member++)
        json_set_copy(rival, member->name, json_get(other, member->name));
    add_missing(stack, other, "services");
    add_missing(stack, other, "settings");
    JSON_EACH (capability, json_get(other, "lacks"))
        json_push_once(json_array_at(stack, "lacks"), capability->valuestring);
    json_add_int(stack, "memory_mb", count_memory_mb(swapped, engine));
    if (!json_bool(other, "confined"))
        json_set_bool(stack, "confined", false);
    return true;
}
