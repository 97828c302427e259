/* Finds the boundaries of HTTP/1.1 messages. It never rewrites a byte, so signatures hold. */
#pragma once

#include <event2/buffer.h>
#include <glib.h>
#include <http_parser.h>
#include <stdbool.h>

enum frame {
    FRAME_MORE, /* needs more bytes */
    FRAME_DONE,
    FRAME_BROKEN,
};

struct framer {
    http_parser parser;
    GString *head;   /* the start line and the headers, as they arrived */
    GString *target; /* of a request */
    bool bodiless;   /* a reply to HEAD */
    bool complete;
    bool may_skip_body; /* a request with Expect, until its body is asked for or begins */
};

void framer_init(struct framer *framer);
void framer_release(struct framer *framer);

/* Prepares for the next request, or for the reply to `request`. */
void framer_expect_request(struct framer *framer);
void framer_expect_reply(struct framer *framer, const struct framer *request);

/* Takes a whole head out of `input`, into framer->head. */
enum frame framer_read_head(struct framer *framer, struct evbuffer *input);

/* Moves the bytes of the body, and no others, from `input` to `output`. */
enum frame framer_move_body(struct framer *framer, struct evbuffer *input, struct evbuffer *output);

/* Whether `input` begins with the head of a request. It takes nothing out. */
enum frame framer_peek_request(struct evbuffer *input);

/* For a reply whose head has been read: only the connection's end marks the end of its body. */
bool framer_ends_with_connection(const struct framer *framer);

/* How many bytes of `body` make about half of it, and stop before a byte of its content, so never
 * in a chunk's size or after the last chunk. `start` is the parser as the head left it. */
size_t framer_half_of_body(const http_parser *start, struct evbuffer *body);

const char *framer_method(const struct framer *framer);
int framer_status(const struct framer *framer);

/* The head's header names in lower case. The caller frees them. */
GPtrArray *framer_header_names(const struct framer *framer);
bool framer_has_header(const struct framer *framer, const char *name);
void framer_strip_header(struct framer *framer, const char *name);
