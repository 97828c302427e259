/* Lines of text to and from another process, without blocking. The event loop moves the bytes;
 * the owner takes what has arrived after each turn of the loop. */
#pragma once

#include "base/json.h"

#include <event2/event.h>

struct channel;

/* Takes both descriptors, which may be one socket. */
struct channel *channel_open(struct event_base *base, int read_fd, int write_fd);
void channel_close(struct channel *channel); /* accepts NULL */

void channel_send(struct channel *channel, cJSON *message); /* takes `message` */
void channel_send_line(struct channel *channel, const char *line);

/* The next whole line without its end, or NULL. Valid until the next turn of the loop. */
const char *channel_line(struct channel *channel, size_t *length);

/* The next line as JSON, or NULL. Only for channels between our own processes. */
cJSON *channel_receive(struct channel *channel);

size_t channel_buffered(const struct channel *channel); /* bytes not yet taken */
bool channel_ended(const struct channel *channel);      /* nothing more will arrive */
