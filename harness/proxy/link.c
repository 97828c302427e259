/* A link carries one exchange at a time:
 *
 *   IDLE -> (PARKED_REQUEST) -> FORWARDED -> (PARKED_REPLY) -> REPLYING -> IDLE
 *
 * A request parks before the server has seen a byte of it, and a reply before the client has.
 * Bodies stream, with a bound on what is buffered. Every event ends in pump(), which takes all the
 * steps that have become possible, and is the only place that frees a link. */
#include "proxy/link.h"

#include "base/clock.h"
#include "base/names.h"
#include "proxy/framer.h"

#include <arpa/inet.h>
#include <event2/bufferevent.h>
#include <netinet/tcp.h>

enum { BUFFER_LIMIT_BYTES = 256 << 10, LINGER_S = 5 };

enum state {
    IDLE,
    PARKED_REQUEST,
    FORWARDED,
    PARKED_REPLY,
    REPLYING,
    CLOSING, /* flushes, ends its output, and discards input so that the kernel sends no reset */
    DEAD,
};

struct link {
    struct server *server;
    const struct proxy_route *route;
    const char *client_name;
    struct bufferevent *client;
    struct bufferevent *upstream; /* NULL until a request is forwarded */
    short upstream_end;           /* the BEV_EVENT that ended it, or 0 */
    enum state state;
    struct framer request, reply;
    int64_t id;
    cJSON *report; /* of the current exchange, until it is sent */
    bool park_reply;
};

static void pump(struct link *link);

struct sockaddr_in link_address(const char *address, int port)
{
    struct sockaddr_in result = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    inet_pton(AF_INET, address, &result.sin_addr);
    return result;
}

static void report_done(struct link *link, const char *ending)
{
    if (!link->report)
        return;
    g_hash_table_remove(link->server->parked, &link->id);
    json_set_text(link->report, "event", "done");
    json_set_text(link->report, "ending", ending);
    json_set_int(link->report, "end_us", clock_now_us());
    channel_send(link->server->runner, g_steal_pointer(&link->report));
}

static void park(struct link *link, enum state state)
{
    cJSON *event = cJSON_Duplicate(link->report, true);
    g_autoptr(GPtrArray) names = framer_header_names(&link->request);
    json_set_text(event, "event", "parked");
    json_set(event, "headers", cJSON_CreateStringArray(names_of(names), (int)names->len));
    channel_send(link->server->runner, event);
    g_hash_table_insert(link->server->parked, &link->id, link);
    link->state = state;
}

static void drop_upstream(struct link *link)
{
    g_clear_pointer(&link->upstream, bufferevent_free);
    link->upstream_end = 0;
}

static void close_cleanly(struct link *link, const char *ending)
{
    report_done(link, ending);
    drop_upstream(link);
    bufferevent_set_timeouts(link->client, &(struct timeval){.tv_sec = LINGER_S}, NULL);
    link->state = CLOSING;
}

static void reset(struct link *link, const char *ending)
{
    struct linger at_once = {.l_onoff = 1};
    setsockopt(bufferevent_getfd(link->client), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    report_done(link, ending);
    link->state = DEAD;
}

static void on_ready(struct bufferevent *side, void *context)
{
    pump(context);
}

static void on_event(struct bufferevent *side, short events, void *context)
{
    struct link *link = context;
    if (side == link->client) {
        report_done(link, "the client left");
        link->state = DEAD;
    } else if (!(events & (BEV_EVENT_CONNECTED | BEV_EVENT_WRITING))) {
        /* After a failed write the server may still have sent an early reply, so read on. */
        link->upstream_end = events;
    }
    pump(link);
}

static struct bufferevent *open_side(struct link *link, int fd)
{
    int on = 1;
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    struct bufferevent *side = bufferevent_socket_new(
        link->server->base, fd, BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
    bufferevent_setcb(side, on_ready, on_ready, on_event, link);
    bufferevent_setwatermark(side, EV_READ, 0, BUFFER_LIMIT_BYTES);
    bufferevent_enable(side, EV_READ);
    return side;
}

void link_open(struct server *server, const struct proxy_route *route, const char *client, int fd)
{
    struct link *link = g_new0(struct link, 1);
    link->server = server;
    link->route = route;
    link->client_name = client;
    framer_init(&link->request);
    framer_init(&link->reply);
    link->client = open_side(link, fd);
}

static void forward_request(struct link *link)
{
    if (link->upstream_end)
        drop_upstream(link);
    if (!link->upstream) {
        struct sockaddr_in address =
            link_address(link->route->server_address, link->route->server_port);
        link->upstream = open_side(link, socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
        if (bufferevent_socket_connect(link->upstream, (struct sockaddr *)&address, sizeof address))
            link->upstream_end = BEV_EVENT_ERROR;
    }
    bufferevent_write(link->upstream, link->request.head->str, link->request.head->len);
    framer_expect_reply(&link->reply, &link->request);
    link->state = FORWARDED;
}

static void forward_reply(struct link *link)
{
    bufferevent_write(link->client, link->reply.head->str, link->reply.head->len);
    link->state = REPLYING;
}

static void begin_exchange(struct link *link)
{
    const char *method = framer_method(&link->request);
    const char *service = link->route->service;
    g_autofree char *target = g_utf8_make_valid(link->request.target->str, -1);
    link->id = ++link->server->last_id;
    link->park_reply = false;
    link->report = cJSON_CreateObject();
    json_set_int(link->report, "id", link->id);
    json_set_text(link->report, "client", link->client_name);
    json_set_text(link->report, "service", service);
    json_set_text(link->report, "step", steps_name(link->server->steps, service, method, target));
    json_set_text(link->report, "method", method);
    json_set_text(link->report, "target", target);
    json_set_int(link->report, "begin_us", clock_now_us());
    if (server_is_watching(link->server, link->report))
        park(link, PARKED_REQUEST);
    else
        forward_request(link);
}

static bool is_full(struct bufferevent *side)
{
    return evbuffer_get_length(bufferevent_get_output(side)) >= BUFFER_LIMIT_BYTES;
}

/* False if the body is malformed, which ends the link. */
static bool move_body(struct link *link, struct framer *framer, struct bufferevent *from,
                      struct bufferevent *to)
{
    if (is_full(to) || framer_move_body(framer, bufferevent_get_input(from),
                                        bufferevent_get_output(to)) != FRAME_BROKEN)
        return true;
    reset(link, "malformed body");
    return false;
}

/* The client gets the same kind of end as the server gave, after all that the server sent. */
static void mirror_upstream_end(struct link *link)
{
    if (link->upstream_end & BEV_EVENT_EOF)
        close_cleanly(link, "the server closed");
    else if (link->upstream_end && link->reply.complete)
        close_cleanly(link, "the server reset");
    else if (link->upstream_end)
        reset(link, "the server was unreachable or reset");
}

static void await_request(struct link *link)
{
    enum frame frame = framer_read_head(&link->request, bufferevent_get_input(link->client));
    if (frame == FRAME_DONE)
        begin_exchange(link);
    else if (frame == FRAME_BROKEN)
        reset(link, "malformed request");
    else
        mirror_upstream_end(link);
}

static void await_reply(struct link *link)
{
    struct evbuffer *input = bufferevent_get_input(link->upstream);
    enum frame frame = FRAME_MORE;
    while ((frame = framer_read_head(&link->reply, input)) == FRAME_DONE &&
           framer_status(&link->reply) / 100 == 1) {
        bufferevent_write(link->client, link->reply.head->str, link->reply.head->len);
        framer_expect_reply(&link->reply, &link->request);
    }
    if (frame == FRAME_BROKEN) {
        reset(link, "malformed reply");
    } else if (frame == FRAME_MORE) {
        mirror_upstream_end(link);
    } else {
        json_set_int(link->report, "status", framer_status(&link->reply));
        if (link->park_reply)
            park(link, PARKED_REPLY);
        else
            forward_reply(link);
    }
}

static void pass_reply(struct link *link)
{
    if (!move_body(link, &link->reply, link->upstream, link->client))
        return;
    if (link->reply.complete)
        report_done(link, "delivered");
    if (link->reply.complete && link->request.complete) {
        framer_expect_request(&link->request);
        link->state = IDLE;
    } else if (!is_full(link->client)) {
        mirror_upstream_end(link);
    }
}

static void linger(struct link *link)
{
    struct evbuffer *input = bufferevent_get_input(link->client);
    evbuffer_drain(input, evbuffer_get_length(input));
    if (evbuffer_get_length(bufferevent_get_output(link->client)) == 0)
        shutdown(bufferevent_getfd(link->client), SHUT_WR);
}

static void step(struct link *link)
{
    bool sending = link->state >= FORWARDED && link->state <= REPLYING;
    if (sending && !move_body(link, &link->request, link->client, link->upstream))
        return;
    if (link->state == IDLE)
        await_request(link);
    else if (link->state == FORWARDED)
        await_reply(link);
    else if (link->state == REPLYING)
        pass_reply(link);
    else if (link->state == CLOSING)
        linger(link);
}

static void pump(struct link *link)
{
    enum state before = DEAD;
    while (link->state != before) {
        before = link->state;
        step(link);
    }
    if (link->state != DEAD)
        return;
    drop_upstream(link);
    bufferevent_free(link->client);
    framer_release(&link->request);
    framer_release(&link->reply);
    g_free(link);
}

static void answer(struct link *link, int status)
{
    g_autofree char *ending = g_strdup_printf("answered %d", status);
    evbuffer_add_printf(bufferevent_get_output(link->client),
                        "HTTP/1.1 %d %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n", status,
                        http_status_str(status));
    close_cleanly(link, ending);
}

void link_obey(struct link *link, const cJSON *order)
{
    g_hash_table_remove(link->server->parked, &link->id);
    if (json_is(order, "do", "answer")) {
        answer(link, (int)json_int(order, "status"));
    } else if (json_is(order, "do", "close")) {
        close_cleanly(link, "closed");
    } else if (json_is(order, "do", "reset")) {
        reset(link, "reset");
    } else if (link->state == PARKED_REPLY) {
        forward_reply(link);
    } else {
        if (json_text(order, "strip"))
            framer_strip_header(&link->request, json_text(order, "strip"));
        link->park_reply = json_bool(order, "park_reply");
        forward_request(link);
    }
    pump(link);
}
