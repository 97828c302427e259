/* Exchanges of HTTP/1.1. Bodies stream, with a bound on what is buffered. */
#include "system/proxy/answer.h"
#include "system/proxy/protocols.h"
#include "system/proxy/tamper.h"

static void forward_request(struct link *link)
{
    /* Java's client offers HTTP/2, and a server that took it would leave the proxy behind. */
    framer_strip_header(&link->request, "Upgrade");
    link_connect(link);
    bufferevent_write(link->upstream, link->request.head->str, link->request.head->len);
    framer_expect_reply(&link->reply, &link->request);
    link->state = LINK_FORWARDED;
}

static void forward_reply(struct link *link)
{
    if (link->tamper.cut == &link->request) { /* the server has answered its head alone */
        tamper_end_cut_request(link);
        return;
    }
    bufferevent_write(link->client, link->reply.head->str, link->reply.head->len);
    link->state = LINK_REPLYING;
}

/* False if that ended the link. */
static bool move_body(struct link *link, struct framer *framer, struct bufferevent *from,
                      struct bufferevent *to)
{
    if (side_is_full(to))
        return true;
    struct evbuffer *body = link->tamper.cut || link->tamper.copy ? evbuffer_new() : NULL;
    if (framer_move_body(framer, bufferevent_get_input(from),
                         body ? body : bufferevent_get_output(to)) == FRAME_BROKEN)
        link_reset(link, "malformed body");
    else if (body)
        tamper_pass(link, framer, body);
    g_clear_pointer(&body, evbuffer_free);
    return link->state != LINK_CLOSING && link->state != LINK_DEAD;
}

static void await_request(struct link *link)
{
    enum frame frame = framer_read_head(&link->request, bufferevent_get_input(link->client));
    if (frame == FRAME_DONE) {
        g_autofree char *target = g_utf8_make_valid(link->request.target->str, -1);
        link_begin(link, framer_method(&link->request), target);
    } else if (frame == FRAME_BROKEN) {
        link_reset(link, "malformed request");
    } else {
        link_mirror_end(link);
    }
}

static void await_reply(struct link *link)
{
    struct evbuffer *input = bufferevent_get_input(link->upstream);
    enum frame frame = FRAME_MORE;
    while ((frame = framer_read_head(&link->reply, input)) == FRAME_DONE &&
           framer_status(&link->reply) / 100 == 1) {
        bufferevent_write(link->client, link->reply.head->str, link->reply.head->len);
        if (framer_status(&link->reply) == HTTP_STATUS_CONTINUE)
            link->request.may_skip_body = false;
        framer_expect_reply(&link->reply, &link->request);
    }
    if (frame == FRAME_BROKEN)
        link_reset(link, "malformed reply");
    else if (frame == FRAME_MORE)
        link_mirror_end(link);
    else
        link_answered(link, framer_status(&link->reply));
}

static bool has_whole_reply(const struct link *link)
{
    return link->reply.complete ||
           (framer_ends_with_connection(&link->reply) && (link->upstream_end & BEV_EVENT_EOF) &&
            evbuffer_get_length(bufferevent_get_input(link->upstream)) == 0);
}

/* MinIO may hang up after such a reply, unannounced. The client's next request would race with
 * that, and in lockstep a retry changes the order of turns. With "Expect", the body may still be on
 * its way. */
static bool has_refused_a_write(const struct link *link)
{
    enum http_method method = link->request.parser.method;
    return framer_status(&link->reply) >= HTTP_STATUS_BAD_REQUEST &&
           (method == HTTP_PUT || method == HTTP_POST) &&
           !framer_has_header(&link->request, "Expect");
}

static void pass_reply(struct link *link)
{
    if (!move_body(link, &link->reply, link->upstream, link->client))
        return;
    if (has_whole_reply(link) && !side_is_flushed(link->client))
        return;
    if (has_whole_reply(link))
        link_report(link, link->tamper.ending ? link->tamper.ending : "delivered");
    if (link->reply.complete && link->request.complete) {
        if (has_refused_a_write(link))
            link_disconnect(link);
        framer_expect_request(&link->request);
        link->state = LINK_IDLE;
    } else if (!side_is_full(link->client)) {
        link_mirror_end(link);
    }
}

/* A client that gets a final reply in place of "100 Continue" may send its body all the same, or go
 * on to its next request. Only its next bytes tell which. False if they ended the link. */
static bool pass_request(struct link *link)
{
    if (link->state == LINK_REPLYING && link->request.may_skip_body) {
        enum frame next = framer_peek_request(bufferevent_get_input(link->client));
        link->request.complete = next == FRAME_DONE;
        if (next != FRAME_BROKEN)
            return true;
    }
    return move_body(link, &link->request, link->client, link->upstream);
}

static void step(struct link *link)
{
    if (link->state == LINK_ANSWERING) {
        answer_step(link);
        return;
    }
    bool is_forwarded = link->state != LINK_IDLE && link->state != LINK_PARKED_REQUEST;
    if (is_forwarded && !pass_request(link))
        return;
    if (link->state == LINK_IDLE)
        await_request(link);
    else if (link->state == LINK_FORWARDED)
        await_reply(link);
    else if (link->state == LINK_REPEATING && tamper_has_repeated(link))
        forward_reply(link);
    else if (link->state == LINK_REPLYING)
        pass_reply(link);
}

const struct link_protocol http_protocol = {step, forward_request, forward_reply, tamper_clear};
