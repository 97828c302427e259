#include "oracles/expected/statements/world.h"

#include "base/each.h"
#include "history/ages.h"
#include "history/record_stack.h"
#include "oracles/expected/knowledge.h"

void worlds_open(struct worlds *worlds, struct inquiry *inquiry)
{
    const struct record *record = inquiry->record;
    *worlds = (struct worlds){inquiry, record,
                              .transitions =
                                  g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                              .texts = g_string_chunk_new(4096), .presumed = g_ptr_array_new()};
    evaluator_open(&worlds->evaluator, record->statements->table, record_legal_answers(record));
    worlds->evaluator.refs_age = ages_table_forgets(record);
}

void worlds_close(struct worlds *worlds)
{
    evaluator_close(&worlds->evaluator);
    g_ptr_array_unref(worlds->transitions);
    g_string_chunk_free(worlds->texts);
    g_ptr_array_unref(worlds->presumed);
}

struct world *world_copy(struct worlds *worlds, const struct world *world)
{
    return evaluator_copy(&worlds->evaluator, world, sizeof *world);
}

struct world *world_new(struct worlds *worlds, const struct world *parent, int position)
{
    if (!parent)
        return world_copy(worlds, &(struct world){.position = position});
    return world_copy(worlds, &(struct world){parent, parent->depth + 1, position,
                                              .state = parent->state, .settled = parent->settled,
                                              .charges = parent->charges, .cost = parent->cost});
}

void world_charge(struct worlds *worlds, struct world *world, int cost, struct anomaly anomaly,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    anomaly.explanation = g_string_chunk_insert_const(worlds->texts, valid);
    world->charges = evaluator_copy(&worlds->evaluator, &(struct charge){anomaly, world->charges},
                                    sizeof(struct charge));
    world->cost += cost;
}

void world_settle(struct worlds *worlds, struct world *world, const struct operation *op)
{
    world->settled = evaluator_copy(&worlds->evaluator, &(struct settled_op){op, world->settled},
                                    sizeof(struct settled_op));
}

bool world_has_settled(const struct world *world, const struct operation *op)
{
    const struct settled_op *settled = world->settled;
    while (settled && settled->op != op)
        settled = settled->earlier;
    return settled != NULL;
}

const struct world *world_at(const struct world *world, int position)
{
    while (world && (world->position != position || world->is_in_gap))
        world = world->parent;
    return position < 0 ? NULL : world;
}

/* With no handle to go by, it has met every write that was acknowledged before it began. */
const struct world *world_oldest_for(const struct worlds *worlds, const struct world *world,
                                     const struct operation *op)
{
    int oldest = knowledge_oldest_base(worlds->inquiry, op);
    bool is_fresh = record_position(worlds->record, op->handle) < 0 &&
                    property_is_claimed(worlds->record, PROPERTY_FRESHNESS);
    for (; world->parent; world = world->parent) {
        const struct operation *author = world->author;
        if ((world->position <= oldest && !world->is_in_gap && op->kind != OP_CREATE) ||
            (is_fresh && author && author->outcome == OUTCOME_OK && author->end_us < op->begin_us))
            break;
    }
    return world;
}

const struct world *world_newest_at(const struct world *world, int64_t time_us)
{
    const struct world *newest = world;
    for (; world->parent; world = world->parent) {
        if (world->author && world->author->begin_us > time_us)
            newest = world->parent;
    }
    return newest;
}

const char *world_name(struct worlds *worlds, const struct world *world)
{
    if (world->position < 0 || world->is_in_gap)
        return "a version that the log lacks";
    g_autofree char *name = g_strconcat(
        "version ", inquiry_version(worlds->inquiry, world->position)->commit->version, NULL);
    return g_string_chunk_insert_const(worlds->texts, name);
}

void worlds_prune(GPtrArray *list)
{
    int least = INT_MAX;
    guint kept = 0;
    POINTERS_EACH (struct world, world, list)
        least = MIN(least, world->cost);
    POINTERS_EACH (struct world, world, list) {
        if (world->cost == least)
            list->pdata[kept++] = world;
    }
    g_ptr_array_set_size(list, (int)kept);
}
