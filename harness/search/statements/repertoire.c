#include "search/statements/repertoire.h"

#include "search/statements/features.h"
#include "search/statements/subject.h"

#include <string.h>

/* Kinds that show their bugs only together. A case has a theme or not, and then most of its kinds.
 */
static const struct theme {
    int percent;
    enum op_kind kinds[8]; /* up to the first append */
} themes[] = {
    {30,
     {OP_ADD_COLUMN, OP_RENAME_COLUMN, OP_WIDEN_COLUMN, OP_DROP_COLUMN, OP_REPARTITION,
      OP_SET_ORDER}},
    {35,
     {OP_PASS_TIME, OP_VACUUM, OP_EXPIRE, OP_CLEAN_LOG, OP_CHECKPOINT, OP_COMPACT, OP_READD_FILES}},
    {30, {OP_TAG, OP_BRANCH, OP_DROP_REF, OP_EXPIRE, OP_COMPACT, OP_VACUUM}},
    {8, {OP_CREATE, OP_DROP}},
    {5, {OP_RENAME}},
    {15, {OP_OVERWRITE_PARTITIONS}},
};

/* These are in half of all cases, with a theme or not. */
static const enum op_kind everyday[] = {
    OP_DELETE,          OP_UPDATE, OP_MERGE,    OP_OVERWRITE,   OP_RECOMPUTE,  OP_COMPACT,
    OP_REPLACE,         OP_IMPORT, OP_ROLLBACK, OP_TIME_TRAVEL, OP_CHECKPOINT, OP_REWRITE_MANIFESTS,
    OP_REWRITE_DELETES,
};

/* What uses, or cleans up, what a statement has just left is likelier to come next. */
static const struct sequel {
    enum op_kind after, next;
    int percent;
} sequels[] = {
    {OP_DROP_COLUMN, OP_ADD_COLUMN, 50}, {OP_ADD_COLUMN, OP_APPEND, 30},
    {OP_REPARTITION, OP_APPEND, 50},     {OP_WIDEN_COLUMN, OP_APPEND, 30},
    {OP_RENAME_COLUMN, OP_READ, 30},     {OP_BRANCH, OP_APPEND, 50},
    {OP_BRANCH, OP_PASS_TIME, 30},       {OP_TAG, OP_COMPACT, 30},
    {OP_TAG, OP_PASS_TIME, 30},          {OP_PASS_TIME, OP_COMPACT, 25},
    {OP_PASS_TIME, OP_EXPIRE, 35},       {OP_PASS_TIME, OP_CLEAN_LOG, 25},
    {OP_PASS_TIME, OP_VACUUM, 25},       {OP_COMPACT, OP_VACUUM, 35},
    {OP_COMPACT, OP_EXPIRE, 35},         {OP_READD_FILES, OP_EXPIRE, 50},
    {OP_ROLLBACK, OP_EXPIRE, 30},        {OP_CHECKPOINT, OP_READ, 30},
    {OP_DROP, OP_CREATE, 100},
};

static void allow(struct inventor *inventor, enum op_kind kind, int percent)
{
    inventor->kinds[kind] |= inventor_chance(inventor, percent) && inventor_can_do(inventor, kind);
}

static bool has_kind(const struct theme *theme, const struct request_profile *subject)
{
    for (const enum op_kind *kind = theme->kinds; subject && *kind != OP_APPEND; kind++) {
        if (*kind == subject->kind)
            return true;
    }
    return false;
}

/* A rollback that races a vacuum may bring back files that are old enough to go. */
static void draw_kinds_of_case(struct inventor *inventor, bool is_serial)
{
    bool *kinds = inventor->kinds;
    kinds[OP_APPEND] = kinds[OP_READ] = true;
    for (size_t i = 0; i < G_N_ELEMENTS(everyday); i++)
        allow(inventor, everyday[i], op_types[everyday[i]].statement.weight > 3 ? 65 : 30);
    for (const struct theme *theme = themes; theme < themes + G_N_ELEMENTS(themes); theme++) {
        bool is_taken =
            inventor_chance(inventor, theme->percent) || has_kind(theme, subject_of(inventor));
        for (const enum op_kind *kind = theme->kinds; is_taken && *kind != OP_APPEND; kind++)
            allow(inventor, *kind, kind == theme->kinds ? 100 : 80);
    }
    if (inventor_can_do(inventor, OP_UPGRADE_FORMAT))
        allow(inventor, OP_UPGRADE_FORMAT, 20);
    for (enum op_kind kind = 0; subject_of(inventor) && kind < OP_KINDS; kind++)
        kinds[kind] &= !subject_excludes(subject_of(inventor)->kind, kind);
    kinds[OP_RENAME] &= !kinds[OP_CREATE];
    kinds[OP_ROLLBACK] &= is_serial || !kinds[OP_VACUUM];
}

void repertoire_choose(struct inventor *inventor, bool is_serial)
{
    struct choice choice = choice_open(inventor->draw->swarm->steering, SET_CANDIDATES);
    while (choice_wants_more(&choice)) {
        memset(inventor->kinds, 0, sizeof inventor->kinds);
        draw_kinds_of_case(inventor, is_serial);
        cJSON *names = inventor_name_kinds(inventor);
        choice_offer(&choice, names, features_of_kinds(inventor, names, is_serial));
    }
    g_autoptr(cJSON) names = choice_close(&choice, 0);
    inventor_take_kinds(inventor, names);
}

static enum op_kind draw_kind(struct inventor *inventor, enum op_kind last)
{
    for (const struct sequel *sequel = sequels; sequel < sequels + G_N_ELEMENTS(sequels);
         sequel++) {
        if (sequel->after == last && inventor->kinds[sequel->next] &&
            inventor_chance(inventor, sequel->percent))
            return sequel->next;
    }
    int total = 0;
    for (enum op_kind kind = 0; kind < OP_KINDS; kind++)
        total += inventor->kinds[kind] * op_types[kind].statement.weight;
    enum op_kind kind = 0;
    for (int left = draw_between(inventor->draw, 1, total);
         (left -= inventor->kinds[kind] * op_types[kind].statement.weight) > 0;)
        kind++;
    return kind;
}

/* A kind is judged by a sample, so that those with many forms get more of the statements. */
enum op_kind repertoire_next(struct inventor *inventor, enum op_kind last)
{
    struct choice choice = choice_open(inventor->draw->swarm->steering, KIND_CANDIDATES);
    choice.is_of_samples = true;
    while (choice_wants_more(&choice)) {
        enum op_kind kind = draw_kind(inventor, last);
        g_autoptr(cJSON) sample =
            choice.steering ? inventor_draw(inventor, kind, SEARCH_FIRST_WRITER) : NULL;
        choice_offer(&choice, cJSON_CreateNumber(kind),
                     sample ? features_of_statement(inventor, sample) : NULL);
    }
    g_autoptr(cJSON) kind = choice_leave(&choice);
    return kind->valueint;
}
