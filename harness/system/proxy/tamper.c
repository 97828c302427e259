#include "system/proxy/tamper.h"

#include <string.h>

enum { CUT_WITHIN_BYTES = 64 << 10, TRICKLE_BYTES = 128, TRICKLE_TICK_US = 10000 };

static void restore_first(struct link *link)
{
    g_clear_pointer(&link->upstream, bufferevent_free);
    link->upstream = g_steal_pointer(&link->tamper.first);
    link->upstream_end = 0;
    link->is_connected = true;
    framer_release(&link->tamper.second);
}

void tamper_clear(struct link *link)
{
    struct tamper *tamper = &link->tamper;
    if (tamper->first)
        restore_first(link);
    if (tamper->pace)
        bufferevent_set_rate_limit(link->client, NULL);
    if (tamper->pace && link->upstream)
        bufferevent_set_rate_limit(link->upstream, NULL);
    g_clear_pointer(&tamper->pace, ev_token_bucket_cfg_free);
    g_clear_pointer(&tamper->withheld, evbuffer_free);
    g_clear_pointer(&tamper->copy, evbuffer_free);
    cJSON_Delete(tamper->answer);
    *tamper = (struct tamper){0};
}

static void trickle(struct link *link, struct bufferevent *receiver)
{
    if (!link->tamper.pace)
        link->tamper.pace =
            ev_token_bucket_cfg_new(EV_RATE_LIMIT_MAX / 2, EV_RATE_LIMIT_MAX / 2, TRICKLE_BYTES,
                                    TRICKLE_BYTES, &(struct timeval){.tv_usec = TRICKLE_TICK_US});
    bufferevent_set_rate_limit(receiver, link->tamper.pace);
    link->tamper.ending = "delivered slowly";
}

void tamper_prepare(struct link *link, const cJSON *order)
{
    struct tamper *tamper = &link->tamper;
    bool is_reply = link->state == LINK_PARKED_REPLY;
    struct framer *message = is_reply ? &link->reply : &link->request;
    if (json_bool(order, "copy") && !is_reply)
        tamper->copy = evbuffer_new();
    if (json_bool(order, "trickle") && !is_reply)
        link_connect(link);
    if (json_bool(order, "trickle"))
        trickle(link, is_reply ? link->client : link->upstream);
    if (!json_bool(order, "cut") || tamper->cut)
        return;
    tamper->cut = message;
    tamper->withheld = evbuffer_new();
    tamper->body_start = message->parser;
    /* Nobody would miss such a body, and lenient peers take any whole start line for a message. */
    tamper->was_cut = message->complete || (is_reply && framer_ends_with_connection(message));
    if (tamper->was_cut)
        g_string_truncate(message->head, strcspn(message->head->str, " ") / 2);
}

void tamper_end_cut_request(struct link *link)
{
    link_reset(link, "it was cut short");
}

static void cut(struct link *link, struct evbuffer *output)
{
    struct tamper *tamper = &link->tamper;
    size_t length = evbuffer_get_length(tamper->withheld);
    if (!tamper->was_cut && (tamper->cut->complete || length >= CUT_WITHIN_BYTES)) {
        evbuffer_remove_buffer(tamper->withheld, output,
                               framer_half_of_body(&tamper->body_start, tamper->withheld));
        tamper->was_cut = true;
    }
    if (tamper->was_cut && tamper->cut == &link->reply)
        link_close(link, "its reply was cut short");
    else if (tamper->was_cut && evbuffer_get_length(output) == 0)
        tamper_end_cut_request(link);
}

void tamper_pass(struct link *link, const struct framer *message, struct evbuffer *body)
{
    struct tamper *tamper = &link->tamper;
    bool is_request = message == &link->request;
    struct evbuffer *output = bufferevent_get_output(is_request ? link->upstream : link->client);
    size_t length = evbuffer_get_length(body);
    if (is_request && tamper->copy && length > 0)
        evbuffer_add(tamper->copy, evbuffer_pullup(body, -1), length);
    evbuffer_add_buffer(tamper->cut == message ? tamper->withheld : output, body);
    if (tamper->cut == message)
        cut(link, output);
}

void tamper_repeat(struct link *link, bool answers_second)
{
    struct tamper *tamper = &link->tamper;
    struct bufferevent *first = g_steal_pointer(&link->upstream);
    link_connect(link);
    bufferevent_write(link->upstream, link->request.head->str, link->request.head->len);
    if (tamper->copy)
        bufferevent_write_buffer(link->upstream, tamper->copy);
    link->park_reply = false;
    link->state = answers_second ? LINK_FORWARDED : LINK_REPEATING;
    if (answers_second) {
        bufferevent_free(first);
        framer_expect_reply(&link->reply, &link->request);
        tamper->ending = "that was its reply to a copy";
        return;
    }
    /* Were it read, its end would be taken for the copy's. */
    bufferevent_disable(first, EV_READ);
    tamper->first = first;
    tamper->ending = "a copy was delivered too";
    framer_init(&tamper->second);
    framer_expect_reply(&tamper->second, &link->request);
}

bool tamper_has_repeated(struct link *link)
{
    struct framer *second = &link->tamper.second;
    enum frame frame = FRAME_MORE;
    while ((frame = framer_read_head(second, bufferevent_get_input(link->upstream))) ==
               FRAME_DONE &&
           framer_status(second) / 100 == 1)
        framer_expect_reply(second, &link->request);
    if (frame == FRAME_MORE && !link->upstream_end)
        return false;
    restore_first(link);
    return true;
}
