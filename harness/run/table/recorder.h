/* Has the inspector record the table's log while a case runs, since clean-ups erase it. */
#pragma once

#include "run/actor.h"

struct recorder {
    struct node *inspector;    /* NULL if there is nothing to record */
    GPtrArray *known_versions; /* that it adds to, where the driver tells none; else NULL */
    bool is_behind;            /* a write may have committed since the last call began */
    bool is_recording;
    int64_t begun_us; /* of that call, as the history counts */
};

/* Call it for each actor before that takes its reply. With `takes_turns`, one that lacks the turn
 * stands still. */
void recorder_watch(struct recorder *recorder, const struct actor *actor, bool takes_turns);

/* Begins a call if one is due and `may_begin`. Returns whether one is due or under way. */
bool recorder_step(struct recorder *recorder, bool may_begin);
