#include "system/proxy/framer.h"

#include "base/names.h"

#include <string.h>

enum { HEAD_LIMIT_BYTES = 64 << 10 };

static int on_url(http_parser *parser, const char *at, size_t length)
{
    struct framer *framer = parser->data;
    g_string_append_len(framer->target, at, (gssize)length);
    return 0;
}

/* Returning 1 tells the parser that no body follows, whatever the headers say. */
static int on_headers_complete(http_parser *parser)
{
    const struct framer *framer = parser->data;
    unsigned status = parser->status_code;
    bool is_reply = parser->type == HTTP_RESPONSE;
    return is_reply && (framer->bodiless || status / 100 == 1 || status == 204 || status == 304);
}

static int on_message_complete(http_parser *parser)
{
    struct framer *framer = parser->data;
    framer->complete = true;
    http_parser_pause(parser, 1);
    return 0;
}

static const http_parser_settings settings = {
    .on_url = on_url,
    .on_headers_complete = on_headers_complete,
    .on_message_complete = on_message_complete,
};

static void expect(struct framer *framer, enum http_parser_type type)
{
    http_parser_init(&framer->parser, type);
    framer->parser.data = framer;
    framer->complete = framer->may_skip_body = false;
    g_string_truncate(framer->head, 0);
    g_string_truncate(framer->target, 0);
}

void framer_init(struct framer *framer)
{
    *framer = (struct framer){.head = g_string_new(NULL), .target = g_string_new(NULL)};
    framer_expect_request(framer);
}

void framer_release(struct framer *framer)
{
    g_string_free(framer->head, TRUE);
    g_string_free(framer->target, TRUE);
}

void framer_expect_request(struct framer *framer)
{
    expect(framer, HTTP_REQUEST);
}

void framer_expect_reply(struct framer *framer, const struct framer *request)
{
    expect(framer, HTTP_RESPONSE);
    framer->bodiless = request->parser.method == HTTP_HEAD;
}

static bool is_broken(const struct framer *framer)
{
    enum http_errno failure = HTTP_PARSER_ERRNO(&framer->parser);
    return failure != HPE_OK && failure != HPE_PAUSED;
}

enum frame framer_read_head(struct framer *framer, struct evbuffer *input)
{
    ev_ssize_t end = evbuffer_search(input, "\r\n\r\n", 4, NULL).pos;
    size_t length = end < 0 ? evbuffer_get_length(input) : (size_t)end + 4;
    if (length > HEAD_LIMIT_BYTES)
        return FRAME_BROKEN;
    if (end < 0)
        return FRAME_MORE;
    g_string_set_size(framer->head, length);
    evbuffer_remove(input, framer->head->str, length);
    size_t parsed = http_parser_execute(&framer->parser, &settings, framer->head->str, length);
    framer->may_skip_body = framer->parser.type == HTTP_REQUEST && !framer->complete &&
                            strcasestr(framer->head->str, "\r\nexpect:");
    bool has_version = framer->parser.http_major == 1;
    return parsed != length || !has_version || is_broken(framer) ? FRAME_BROKEN : FRAME_DONE;
}

enum frame framer_move_body(struct framer *framer, struct evbuffer *input, struct evbuffer *output)
{
    while (!framer->complete && evbuffer_get_length(input) > 0) {
        size_t length = MAX(evbuffer_get_contiguous_space(input), 1);
        const char *bytes = (const char *)evbuffer_pullup(input, (ev_ssize_t)length);
        size_t parsed = http_parser_execute(&framer->parser, &settings, bytes, length);
        if (is_broken(framer) || (parsed == 0 && !framer->complete))
            return FRAME_BROKEN;
        evbuffer_remove_buffer(input, output, parsed);
        framer->may_skip_body = false;
    }
    return framer->complete ? FRAME_DONE : FRAME_MORE;
}

static int stop_parsing(http_parser *parser)
{
    return -1;
}

enum frame framer_peek_request(struct evbuffer *input)
{
    static const http_parser_settings to_the_body = {.on_headers_complete = stop_parsing};
    size_t length = MIN(evbuffer_get_length(input), HEAD_LIMIT_BYTES);
    if (length == 0)
        return FRAME_MORE;
    http_parser parser;
    http_parser_init(&parser, HTTP_REQUEST);
    http_parser_execute(&parser, &to_the_body,
                        (const char *)evbuffer_pullup(input, (ev_ssize_t)length), length);
    if (HTTP_PARSER_ERRNO(&parser) == HPE_CB_headers_complete && parser.http_major == 1)
        return FRAME_DONE;
    return HTTP_PARSER_ERRNO(&parser) == HPE_OK && length < HEAD_LIMIT_BYTES ? FRAME_MORE
                                                                             : FRAME_BROKEN;
}

bool framer_ends_with_connection(const struct framer *framer)
{
    return !framer->complete && !(framer->parser.flags & (F_CHUNKED | F_CONTENTLENGTH));
}

struct halving {
    const char *middle;
    const char *nearest; /* the byte of content at the middle, or else before it, or else after */
};

static int on_content(http_parser *parser, const char *at, size_t length)
{
    struct halving *halving = parser->data;
    if (length > 0 && (!halving->nearest || at <= halving->middle))
        halving->nearest = CLAMP(halving->middle, at, at + length - 1);
    return 0;
}

size_t framer_half_of_body(const http_parser *start, struct evbuffer *body)
{
    static const http_parser_settings for_content = {.on_body = on_content};
    size_t length = evbuffer_get_length(body);
    if (length == 0)
        return 0;
    const char *bytes = (const char *)evbuffer_pullup(body, -1);
    struct halving halving = {.middle = bytes + length / 2};
    http_parser parser = *start;
    parser.data = &halving;
    http_parser_execute(&parser, &for_content, bytes, length);
    return halving.nearest ? (size_t)(halving.nearest - bytes) : 0;
}

const char *framer_method(const struct framer *framer)
{
    return http_method_str(framer->parser.method);
}

int framer_status(const struct framer *framer)
{
    return framer->parser.status_code;
}

GPtrArray *framer_header_names(const struct framer *framer)
{
    GPtrArray *names = names_new();
    g_auto(GStrv) lines = g_strsplit(framer->head->str, "\r\n", -1);
    for (char **line = lines + 1; *line && **line; line++) {
        g_autofree char *name = g_ascii_strdown(*line, (gssize)strcspn(*line, ":"));
        names_add(names, name);
    }
    return names;
}

bool framer_has_header(const struct framer *framer, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = framer->head->str; (at = strchr(at, '\n'));) {
        at++;
        if (g_ascii_strncasecmp(at, name, length) == 0 && at[length] == ':')
            return true;
    }
    return false;
}

void framer_strip_header(struct framer *framer, const char *name)
{
    g_autofree char *start = g_strconcat("\r\n", name, ":", NULL);
    for (const char *at; (at = strcasestr(framer->head->str, start));)
        g_string_erase(framer->head, at - framer->head->str, strstr(at + 2, "\r\n") - at);
}
