/* The real proxy process between two sockets that the test drives by hand. */
#include "base/clock.h"
#include "base/names.h"
#include "base/port.h"
#include "dev/testing/testing.h"
#include "spec/stack/stack.h"
#include "system/proxy/proxy.h"

#include <errno.h>
#include <unistd.h>

#define COMMIT_HEAD \
    "PUT /log/1 HTTP/1.1\r\nHost: h\r\nIf-None-Match: *\r\nContent-Length: 2\r\n\r\n"
#define COMMIT COMMIT_HEAD "hi"
#define OK_HEAD "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n"
#define OK OK_HEAD "ok"
#define EXPECTING_HEAD "PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 18\r\n\r\n"
#define REJECTION "HTTP/1.1 412 No\r\nContent-Length: 0\r\n\r\n"
#define CHUNKED_HEAD "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
#define CHUNKED_COMMIT_HEAD "PUT /log/1 HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"

enum { PATIENCE_MS = 10000 };

static struct {
    struct event_base *base;
    struct proxy *proxy;
    cJSON *events;
    cJSON *event; /* the one that was taken last */
    int listener, client, server;
} bench;

static void turn(void)
{
    struct error error;
    cJSON *event = NULL;
    event_base_loop(bench.base, EVLOOP_NONBLOCK);
    REQUIRE(proxy_poll(bench.proxy, &event, &error), &error);
    if (event)
        cJSON_AddItemToArray(bench.events, event);
}

#define TURN_UNTIL(condition)                                                    \
    for (int64_t until_us = clock_after_ms(PATIENCE_MS); !(condition); turn()) { \
        if (clock_now_us() > until_us)                                           \
            testing_abandon("timed out: " #condition, __FILE__, __LINE__);       \
    }

static void open_route(bool watch_commits, bool is_tcp)
{
    struct error error;
    struct proxy_route route = {"store", NULL, "127.0.0.1", 0, "127.0.0.1", 0, is_tcp};
    bench.listener = port_reserve("127.0.0.1", &route.server_port, &error);
    listen(bench.listener, 1);
    close(port_reserve("127.0.0.1", &route.listen_port, &error));
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof route);
    g_array_append_val(routes, route);
    g_autoptr(cJSON) clients = testing_json("{'127.0.0.1': 'writer-1'}");
    g_autoptr(cJSON) filter = testing_json("{'clients': ['writer-1'], 'steps': ['commit']}");
    g_autoptr(cJSON) rules = testing_json(
        "{'steps': [{'service': 'store', 'method': ['PUT', 'HEAD', 'DELETE'], 'pattern': "
        "'^/log/[0-9]$',"
        "  'step': 'commit'},"
        " {'service': 'store', 'method': ['TCP'], 'pattern': '^%01alter', 'step': 'commit'}]}");
    g_autoptr(parsed_stack_t) stack = stack_parse(rules);
    bench.base = event_base_new();
    bench.events = cJSON_CreateArray();
    bench.server = -1;
    g_autoptr(GPtrArray) noted = names_new();
    names_add(noted, "if-none-match");
    names_add(noted, "if-none");
    bench.proxy = proxy_start(bench.base,
                              &(struct proxy_config){routes, clients, stack->steps, noted}, &error);
    REQUIRE(bench.proxy, &error);
    if (watch_commits)
        proxy_watch(bench.proxy, 1, filter);
    TURN_UNTIL(proxy_is_settled(bench.proxy))
    struct sockaddr_in address = port_address("127.0.0.1", route.listen_port);
    bench.client = socket(AF_INET, SOCK_STREAM, 0);
    g_assert(bench.client >= 0);
    CU_ASSERT_EQUAL(connect(bench.client, (struct sockaddr *)&address, sizeof address), 0);
}

static void open_bench(bool watch_commits)
{
    open_route(watch_commits, false);
}

static void close_bench(void)
{
    close(bench.client);
    close(bench.server);
    close(bench.listener);
    proxy_stop(bench.proxy);
    event_base_free(bench.base);
    cJSON_Delete(bench.events);
    g_clear_pointer(&bench.event, cJSON_Delete);
}

static void say(int fd, const char *text)
{
    CU_ASSERT_EQUAL(send(fd, text, strlen(text), 0), (ssize_t)strlen(text));
}

static int server(void)
{
    TURN_UNTIL(bench.server >= 0 || (bench.server = accept(bench.listener, NULL, NULL)) >= 0)
    return bench.server;
}

static bool take_bytes(int fd, GString *text, size_t length)
{
    char bytes[65536];
    ssize_t count = recv(fd, bytes, MIN(sizeof bytes, length - text->len), MSG_DONTWAIT);
    g_string_append_len(text, bytes, MAX(count, 0));
    return text->len == length;
}

static void hear(int fd, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TURN_UNTIL(take_bytes(fd, text, strlen(expected)))
    ASSERT_TEXT(text->str, expected);
}

/* 0 for a clean end, else the errno. */
static int hear_end(int fd)
{
    char byte = 0;
    ssize_t count = 0;
    TURN_UNTIL((count = recv(fd, &byte, 1, MSG_DONTWAIT)) >= 0 || errno != EAGAIN)
    CU_ASSERT_TRUE(count <= 0);
    return count == 0 ? 0 : errno;
}

static int64_t next_event(const char *kind)
{
    TURN_UNTIL(json_first(bench.events))
    cJSON_Delete(bench.event);
    bench.event = cJSON_DetachItemFromArray(bench.events, 0);
    ASSERT_TEXT(json_text(bench.event, "event"), kind);
    return json_int(bench.event, "id");
}

static void assert_ending(const char *ending)
{
    next_event("done");
    ASSERT_TEXT(json_text(bench.event, "ending"), ending);
}

static void exchange(const char *request, const char *reply)
{
    say(bench.client, request);
    hear(server(), request);
    say(server(), reply);
    hear(bench.client, reply);
}

static void test_bytes_pass_unchanged_on_one_connection(void)
{
    open_bench(false);
    exchange("PUT /a%2Fb?x=1 HTTP/1.1\r\nhOsT:  h\r\nTransfer-Encoding: chunked\r\n"
             "Expect: 100-continue\r\n\r\n",
             "HTTP/1.1 100 Continue\r\n\r\n");
    exchange("3;chunk-signature=ab\r\nabc\r\n0;chunk-signature=cd\r\nx-sum: 1\r\n\r\n", OK);
    exchange("HEAD /a HTTP/1.1\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n");
    exchange("GET /a HTTP/1.1\r\n\r\n", "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n");
    exchange(COMMIT, "HTTP/1.1 412 No\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n");
    const char *steps[] = {"other", "other", "other", "commit"};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        next_event("done");
        ASSERT_TEXT(json_text(bench.event, "step"), steps[i]);
        ASSERT_TEXT(json_text(bench.event, "client"), "writer-1");
    }
    CU_ASSERT_EQUAL(json_int(bench.event, "status"), 412);
    close_bench();
}

static bool stream_some(int from, int to, const GString *whole, size_t *sent, GString *received)
{
    ssize_t count = send(from, whole->str + *sent, whole->len - *sent, MSG_DONTWAIT);
    *sent += (size_t)MAX(count, 0);
    return take_bytes(to, received, whole->len);
}

static void test_a_body_larger_than_the_buffers_arrives_whole(void)
{
    enum { SIZE = 8 << 20 };
    open_bench(false);
    exchange("GET /big HTTP/1.1\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 8388608\r\n\r\n");
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) received = g_string_new(NULL);
    for (int i = 0; body->len < SIZE; i++)
        g_string_append_printf(body, "%07d,", i);
    size_t sent = 0;
    TURN_UNTIL(stream_some(server(), bench.client, body, &sent, received))
    CU_ASSERT_TRUE(g_string_equal(body, received));
    exchange(COMMIT, OK);
    close_bench();
}

static void test_a_refused_request_never_reaches_the_server(void)
{
    open_bench(true);
    say(bench.client, COMMIT);
    proxy_answer(bench.proxy, next_event("parked"), &(struct server_reply){.status = 503});
    hear(bench.client, "HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n"
                       "Connection: close\r\n\r\n");
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    CU_ASSERT_EQUAL(accept(bench.listener, NULL, NULL), -1);
    close_bench();
}

/* Opens the bench, and takes an exchange as far as its parked reply. */
static int64_t park_reply_to(const char *request, const char *reply)
{
    open_bench(true);
    say(bench.client, request);
    proxy_forward(bench.proxy, next_event("parked"),
                  &(struct passage){.parks_reply = true, .keeps_copy = true});
    hear(server(), request);
    say(server(), reply);
    return next_event("parked");
}

static int64_t park_reply(void)
{
    return park_reply_to(COMMIT, OK);
}

#define WORDED_HEAD(length) \
    "HTTP/1.1 419 \r\nRetry-After: 1\r\nContent-Length: " #length "\r\nConnection: close\r\n\r\n"

static void answer_with(int64_t id, const char *members)
{
    g_autofree char *text =
        g_strdup_printf("{'status': 419, 'headers': {'Retry-After': '1'}, %s}", members);
    g_autoptr(cJSON) json = testing_json(text);
    struct server_reply reply = server_reply_parse(json);
    proxy_answer(bench.proxy, id, &reply);
}

static void test_an_answer_has_its_headers_and_but_for_head_its_body(void)
{
    answer_with(park_reply(), "'body': '100%s'");
    hear(bench.client, WORDED_HEAD(5) "100%s");
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    assert_ending("answered 419");
    g_autofree char *noted = json_join(json_get(bench.event, "headers"));
    ASSERT_TEXT(noted, "if-none-match");
    close_bench();

    open_bench(true);
    say(bench.client, "HEAD /log/1 HTTP/1.1\r\n\r\n");
    answer_with(next_event("parked"), "'body': '100%s'");
    hear(bench.client, WORDED_HEAD(5));
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    close_bench();
}

#define ECHO_KEYS "'body': '[${echo}]', 'echo': {'pattern': '<(.)>', 'texts': ['-\\\\1', '+\\\\1']}"

static void test_an_answer_echoes_the_whole_body_of_its_request(void)
{
    open_bench(true);
    say(bench.client, "PUT /log/1 HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n");
    answer_with(next_event("parked"), ECHO_KEYS);
    hear(bench.client, "HTTP/1.1 100 Continue\r\n\r\n");
    say(bench.client, "<a><b");
    turn();
    say(bench.client, "><c>");
    hear(bench.client, WORDED_HEAD(8) "[-a+b-c]");
    CU_ASSERT_EQUAL(accept(bench.listener, NULL, NULL), -1);
    close_bench();

    answer_with(park_reply_to("PUT /log/1 HTTP/1.1\r\nContent-Length: 3\r\n\r\n<z>", OK),
                ECHO_KEYS);
    hear(bench.client, WORDED_HEAD(4) "[-z]");
    close_bench();
}

/* Clients retry a clean close and a reset differently, so the two must stay apart. */
static void lose_reply(void (*lose)(struct proxy *, int64_t), int seen_as)
{
    int64_t id = park_reply();
    lose(bench.proxy, id);
    CU_ASSERT_EQUAL(json_int(bench.event, "status"), 200);
    CU_ASSERT_EQUAL(hear_end(bench.client), seen_as);
    close_bench();
}

static void test_a_request_is_applied_and_its_reply_lost(void)
{
    lose_reply(proxy_close, 0);
    lose_reply(proxy_reset, ECONNRESET);
}

static void test_one_header_is_stripped(void)
{
    open_bench(true);
    say(bench.client, COMMIT);
    proxy_forward(bench.proxy, next_event("parked"), &(struct passage){"if-none-match"});
    hear(server(), "PUT /log/1 HTTP/1.1\r\nHost: h\r\nContent-Length: 2\r\n\r\nhi");
    close_bench();
}

static void test_an_offer_of_http_2_does_not_reach_the_server(void)
{
    open_bench(false);
    say(bench.client,
        "POST /a HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\nhi");
    hear(server(), "POST /a HTTP/1.1\r\nConnection: Upgrade\r\nContent-Length: 2\r\n\r\nhi");
    close_bench();
}

static void test_the_request_after_a_refused_write_gets_a_new_connection_to_the_server(void)
{
    open_bench(false);
    exchange(COMMIT, "HTTP/1.1 412 No\r\nContent-Length: 0\r\n\r\n");
    assert_ending("delivered");
    CU_ASSERT_EQUAL(hear_end(bench.server), 0);
    close(bench.server);
    bench.server = -1;
    exchange("GET /a HTTP/1.1\r\n\r\n", OK);
    assert_ending("delivered");
    close_bench();
}

static void test_a_dead_server_and_a_leaving_client_end_the_exchange(void)
{
    open_bench(true);
    shutdown(bench.listener, SHUT_RDWR);
    say(bench.client, "GET / HTTP/1.1\r\n\r\n");
    CU_ASSERT_EQUAL(hear_end(bench.client), ECONNRESET);
    close_bench();

    open_bench(true);
    say(bench.client, COMMIT);
    int64_t id = next_event("parked");
    shutdown(bench.client, SHUT_RDWR);
    CU_ASSERT_EQUAL(next_event("done"), id);
    ASSERT_TEXT(json_text(bench.event, "ending"), "the client left");
    close_bench();
}

static void test_a_tcp_client_that_ends_its_output_still_gets_the_answer(void)
{
    open_route(true, true);
    say(bench.client, "last packet");
    shutdown(bench.client, SHUT_WR);
    hear(server(), "last packet");
    CU_ASSERT_EQUAL(hear_end(server()), 0);
    say(server(), "acknowledged");
    shutdown(server(), SHUT_WR);
    hear(bench.client, "acknowledged");
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    close_bench();
}

static void test_a_tcp_request_is_delivered_and_its_reply_lost(void)
{
    open_route(true, true);
    say(server(), "greeting");
    hear(bench.client, "greeting");
    exchange("\1get", "table");
    say(bench.client, "\1alter");
    proxy_forward(bench.proxy, next_event("parked"), &(struct passage){.parks_reply = true});
    ASSERT_TEXT(json_text(bench.event, "target"), "%01alter");
    hear(server(), "\1alter");
    say(server(), "done");
    proxy_reset(bench.proxy, next_event("parked"));
    CU_ASSERT_EQUAL(hear_end(bench.client), ECONNRESET);
    close_bench();
}

static void test_a_kept_request_is_delivered_after_its_sender_left(void)
{
    for (int is_tcp = 0; is_tcp < 2; is_tcp++) {
        const char *request = is_tcp ? "\1alter" : COMMIT;
        open_route(true, is_tcp);
        say(bench.client, request);
        int64_t id = next_event("parked");
        proxy_keep(bench.proxy, id);
        proxy_unwatch(bench.proxy, 1);
        TURN_UNTIL(proxy_is_settled(bench.proxy))
        shutdown(bench.client, SHUT_RDWR);
        proxy_forward(bench.proxy, id, &(struct passage){0});
        hear(server(), request);
        say(server(), OK);
        CU_ASSERT_EQUAL(next_event("done"), id);
        ASSERT_TEXT(json_text(bench.event, "ending"), "its sender was gone");
        close_bench();
    }
}

static void test_a_kept_request_is_asked_for_its_body(void)
{
    static const char head[] =
        "PUT /log/1 HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n";
    open_bench(true);
    say(bench.client, head);
    int64_t id = next_event("parked");
    proxy_keep(bench.proxy, id);
    hear(bench.client, "HTTP/1.1 100 Continue\r\n\r\n");
    say(bench.client, "hi");
    shutdown(bench.client, SHUT_RDWR);
    proxy_forward(bench.proxy, id, &(struct passage){0});
    hear(server(), head);
    hear(server(), "hi");
    close_bench();
}

static void test_the_name_that_an_s3_client_adds_changes_no_step(void)
{
    open_bench(true);
    say(bench.client, "PUT /log/1?x-id=PutObject HTTP/1.1\r\n\r\n");
    next_event("parked");
    ASSERT_TEXT(json_text(bench.event, "step"), "commit");
    close_bench();
}

static void assert_cut_request(const char *request, const char *arrives)
{
    open_bench(true);
    say(bench.client, request);
    proxy_forward(bench.proxy, next_event("parked"), &(struct passage){.is_cut = true});
    hear(server(), arrives);
    CU_ASSERT_EQUAL(hear_end(server()), 0);
    CU_ASSERT_EQUAL(hear_end(bench.client), ECONNRESET);
    assert_ending("it was cut short");
    close_bench();
}

static void assert_cut_reply(const char *request, const char *reply, const char *arrives)
{
    int64_t id = park_reply_to(request, reply);
    proxy_forward(bench.proxy, id, &(struct passage){.is_cut = true});
    hear(bench.client, arrives);
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    assert_ending("its reply was cut short");
    close_bench();
}

static void test_a_cut_message_loses_half_its_body(void)
{
    assert_cut_request(COMMIT, COMMIT_HEAD "h");
    assert_cut_reply(COMMIT, OK, OK_HEAD "o");
    assert_cut_reply(COMMIT, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nx",
                     "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n");
}

/* Python's http.client and libcurl take any whole status line for a whole reply. */
static void test_a_message_with_no_body_to_miss_is_cut_in_its_first_word(void)
{
    assert_cut_reply(COMMIT, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", "HTTP");
    assert_cut_reply(COMMIT, "HTTP/1.1 204 No Content\r\nETag: 1234567890\r\n\r\n", "HTTP");
    assert_cut_reply(COMMIT, "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n", "HTTP");
    assert_cut_reply("HEAD /log/1 HTTP/1.1\r\n\r\n", OK_HEAD, "HTTP");
    assert_cut_request("DELETE /log/1 HTTP/1.1\r\nHost: h\r\nIf-Match: 1234567890\r\n\r\n", "DEL");
}

static void test_a_reply_that_ends_with_its_connection_is_cut_in_its_first_word(void)
{
    int64_t id = park_reply_to(COMMIT, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nok");
    shutdown(server(), SHUT_WR);
    proxy_forward(bench.proxy, id, &(struct passage){.is_cut = true});
    hear(bench.client, "HTTP");
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    assert_ending("its reply was cut short");
    close_bench();
}

/* Python's and Apache's clients take a body for whole once a chunk's size reads as 0. */
static void test_a_chunked_body_is_cut_inside_a_chunk(void)
{
    assert_cut_reply(COMMIT, CHUNKED_HEAD "0\r\n\r\n", CHUNKED_HEAD);
    assert_cut_reply(COMMIT, CHUNKED_HEAD "a\r\n0123456789\r\n0\r\n\r\n",
                     CHUNKED_HEAD "a\r\n0123456");
    assert_cut_reply(COMMIT, CHUNKED_HEAD "2\r\nok\r\n0\r\nx-checksum: 1234567890\r\n\r\n",
                     CHUNKED_HEAD "2\r\no");
    assert_cut_reply(COMMIT, CHUNKED_HEAD "000000000001\r\nx\r\n0\r\n\r\n",
                     CHUNKED_HEAD "000000000001\r\n");
    assert_cut_request(CHUNKED_COMMIT_HEAD "2\r\nhi\r\n0\r\nx-checksum: 1234567890\r\n\r\n",
                       CHUNKED_COMMIT_HEAD "2\r\nh");
}

static void test_a_cut_request_fails_even_if_its_head_is_answered(void)
{
    open_bench(true);
    say(bench.client, COMMIT_HEAD);
    proxy_forward(bench.proxy, next_event("parked"), &(struct passage){.is_cut = true});
    hear(server(), COMMIT_HEAD);
    say(server(), OK);
    CU_ASSERT_EQUAL(hear_end(bench.client), ECONNRESET);
    assert_ending("it was cut short");
    close_bench();
}

enum { PIECE_BYTES = 1000, SLOW_PIECES = 72, LINGER_US = 5000000 };

/* Starts to trickle a reply that takes longer than the proxy lingers, and whose server has closed.
 */
static void trickle_long_reply(const char *piece)
{
    static const char head[] =
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 72000\r\n\r\n";
    g_autoptr(GString) reply = g_string_new(head);
    for (int i = 0; i < SLOW_PIECES; i++)
        g_string_append(reply, piece);
    int64_t id = park_reply_to(COMMIT, reply->str);
    shutdown(server(), SHUT_WR);
    proxy_forward(bench.proxy, id, &(struct passage){.trickles = true});
    hear(bench.client, head);
}

static void test_a_long_trickle_outlasts_its_servers_close(void)
{
    g_autofree char *piece = g_strnfill(PIECE_BYTES, 'x');
    trickle_long_reply(piece);
    for (int i = 0; i < SLOW_PIECES; i++)
        hear(bench.client, piece);
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    assert_ending("delivered slowly");
    CU_ASSERT_TRUE(json_int(bench.event, "end_us") - json_int(bench.event, "begin_us") > LINGER_US);
    close_bench();
}

static void test_a_reply_whose_client_left_half_way_is_not_delivered(void)
{
    g_autofree char *piece = g_strnfill(PIECE_BYTES, 'x');
    trickle_long_reply(piece);
    shutdown(bench.client, SHUT_RDWR);
    assert_ending("the client left");
    close_bench();
}

static void test_a_reply_that_ends_with_its_connection_is_delivered(void)
{
    open_bench(false);
    exchange(COMMIT, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nok");
    shutdown(server(), SHUT_WR);
    CU_ASSERT_EQUAL(hear_end(bench.client), 0);
    assert_ending("delivered");
    close_bench();
}

/* The next request is a commit, which parks only if the proxy knows it for one. */
static void assert_commit_parks(const char *first_bytes, const char *rest)
{
    assert_ending("delivered");
    CU_ASSERT_EQUAL(json_int(bench.event, "status"), 412);
    say(bench.client, first_bytes);
    proxy_unwatch(bench.proxy, 2); /* a round trip, in which the proxy reads those bytes */
    TURN_UNTIL(proxy_is_settled(bench.proxy))
    say(bench.client, rest);
    proxy_forward(bench.proxy, next_event("parked"), &(struct passage){0});
}

static void assert_commit_is_answered(void)
{
    hear(server(), COMMIT);
    say(server(), OK);
    hear(bench.client, OK);
    assert_ending("delivered");
    ASSERT_TEXT(json_text(bench.event, "step"), "commit");
    close_bench();
}

static void test_a_body_that_was_not_asked_for_may_stay_away(void)
{
    for (size_t split = 0; split < strlen(COMMIT); split += 23) {
        g_autofree char *first_bytes = g_strndup(COMMIT, split + 1);
        open_bench(true);
        exchange(EXPECTING_HEAD, REJECTION);
        assert_commit_parks(first_bytes, &COMMIT[split + 1]);
        assert_commit_is_answered();
    }
}

static void test_a_body_that_was_not_asked_for_may_come(void)
{
    const char *bodies[] = {"{\"is\": \"the body\"}", "PUT /looks/like/it"};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        open_bench(true);
        exchange(EXPECTING_HEAD, REJECTION);
        assert_commit_parks(bodies[i], COMMIT);
        hear(server(), bodies[i]);
        assert_commit_is_answered();
    }
}

static void test_a_body_that_was_asked_for_is_never_a_request(void)
{
    static const char body[] = "GET / HTTP/1.1\r\n\r\n";
    open_bench(true);
    exchange(EXPECTING_HEAD, "HTTP/1.1 100 Continue\r\n\r\n" REJECTION);
    assert_commit_parks(body, COMMIT);
    hear(server(), body);
    assert_commit_is_answered();
}

static void test_a_trickled_reply_arrives_whole(void)
{
    int64_t id = park_reply();
    proxy_forward(bench.proxy, id, &(struct passage){.trickles = true});
    hear(bench.client, OK);
    assert_ending("delivered slowly");
    exchange("GET / HTTP/1.1\r\n\r\n", OK);
    close_bench();
}

static void test_a_request_is_delivered_twice_and_answered_once(void)
{
    for (int answers_second = 0; answers_second < 2; answers_second++) {
        int64_t id = park_reply();
        int first = bench.server;
        bench.server = -1;
        proxy_repeat(bench.proxy, id, answers_second);
        hear(server(), COMMIT);
        say(server(), REJECTION);
        hear(bench.client, answers_second ? REJECTION : OK);
        close(first);
        close_bench();
    }
}

TESTING_MAIN(TEST(test_the_request_after_a_refused_write_gets_a_new_connection_to_the_server),
             TEST(test_an_answer_has_its_headers_and_but_for_head_its_body),
             TEST(test_an_answer_echoes_the_whole_body_of_its_request),
             TEST(test_a_message_with_no_body_to_miss_is_cut_in_its_first_word),
             TEST(test_a_reply_that_ends_with_its_connection_is_cut_in_its_first_word),
             TEST(test_a_chunked_body_is_cut_inside_a_chunk),
             TEST(test_a_cut_request_fails_even_if_its_head_is_answered),
             TEST(test_a_long_trickle_outlasts_its_servers_close),
             TEST(test_a_reply_whose_client_left_half_way_is_not_delivered),
             TEST(test_a_reply_that_ends_with_its_connection_is_delivered),
             TEST(test_a_body_that_was_not_asked_for_may_stay_away),
             TEST(test_a_body_that_was_not_asked_for_may_come),
             TEST(test_a_body_that_was_asked_for_is_never_a_request),
             TEST(test_a_kept_request_is_asked_for_its_body),
             TEST(test_the_name_that_an_s3_client_adds_changes_no_step),
             TEST(test_a_cut_message_loses_half_its_body),
             TEST(test_a_trickled_reply_arrives_whole),
             TEST(test_a_request_is_delivered_twice_and_answered_once),
             TEST(test_a_tcp_request_is_delivered_and_its_reply_lost),
             TEST(test_a_tcp_client_that_ends_its_output_still_gets_the_answer),
             TEST(test_a_kept_request_is_delivered_after_its_sender_left),
             TEST(test_bytes_pass_unchanged_on_one_connection),
             TEST(test_a_body_larger_than_the_buffers_arrives_whole),
             TEST(test_a_refused_request_never_reaches_the_server),
             TEST(test_a_request_is_applied_and_its_reply_lost), TEST(test_one_header_is_stripped),
             TEST(test_an_offer_of_http_2_does_not_reach_the_server),
             TEST(test_a_dead_server_and_a_leaving_client_end_the_exchange))
