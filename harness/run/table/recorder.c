#include "run/table/recorder.h"

#include "history/statement_history.h"

void recorder_watch(struct recorder *recorder, const struct actor *actor, bool takes_turns)
{
    recorder->is_behind |= recorder->inspector && actor->stage == STAGE_WRITE &&
                           (actor->node->has_turn || !takes_turns);
}

/* A call fails while a service is down. The next one makes up for it, or the log has a gap. */
bool recorder_step(struct recorder *recorder, bool may_begin)
{
    struct node *inspector = recorder->inspector;
    g_autoptr(reply_t) reply = recorder->is_recording ? node_take_reply(inspector) : NULL;
    const char *newest = reply ? json_text(reply->header, "version") : NULL;
    recorder->is_recording &= !reply;
    if (newest)
        statement_history_mark(inspector->cluster->history, recorder->begun_us, newest);
    if (newest && recorder->known_versions &&
        !g_ptr_array_find_with_equal_func(recorder->known_versions, newest, g_str_equal, NULL))
        g_ptr_array_add(recorder->known_versions, g_strdup(newest));
    if (recorder->is_behind && may_begin && node_is_free(inspector)) {
        inspector->may_time_out = true;
        node_call(inspector, cluster_new_call(inspector->cluster, "record"), NULL,
                  inspector->cluster->plan->scenario.limits.call_ms);
        *recorder = (struct recorder){inspector, recorder->known_versions, .is_recording = true,
                                      .begun_us = history_now_us(inspector->cluster->history)};
    }
    return recorder->is_behind || recorder->is_recording;
}
