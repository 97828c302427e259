#include "base/channel.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <fcntl.h>
#include <string.h>

struct channel {
    struct bufferevent *reader;
    struct bufferevent *writer;
    size_t searched; /* bytes known to hold no line end, so that a long line is scanned once */
    bool ended;
};

static void on_reader_event(struct bufferevent *reader, short events, void *context)
{
    struct channel *channel = context;
    channel->ended = true;
}

static struct bufferevent *wrap(struct event_base *base, int fd)
{
    evutil_make_socket_nonblocking(fd);
    return bufferevent_socket_new(base, fd, BEV_OPT_CLOSE_ON_FREE);
}

struct channel *channel_open(struct event_base *base, int read_fd, int write_fd)
{
    struct channel *channel = g_new0(struct channel, 1);
    channel->reader = wrap(base, read_fd);
    channel->writer =
        wrap(base, write_fd == read_fd ? fcntl(read_fd, F_DUPFD_CLOEXEC, 0) : write_fd);
    bufferevent_setcb(channel->reader, NULL, NULL, on_reader_event, channel);
    bufferevent_enable(channel->reader, EV_READ);
    return channel;
}

void channel_close(struct channel *channel)
{
    if (!channel)
        return;
    bufferevent_free(channel->reader);
    bufferevent_free(channel->writer);
    g_free(channel);
}

void channel_send_line(struct channel *channel, const char *line)
{
    bufferevent_write(channel->writer, line, strlen(line));
    bufferevent_write(channel->writer, "\n", 1);
}

void channel_send(struct channel *channel, cJSON *message)
{
    g_autofree char *line = cJSON_PrintUnformatted(message);
    channel_send_line(channel, line);
    cJSON_Delete(message);
}

char *channel_line(struct channel *channel, size_t *length)
{
    struct evbuffer *input = bufferevent_get_input(channel->reader);
    struct evbuffer_ptr start;
    if (evbuffer_get_length(input) == channel->searched)
        return NULL;
    evbuffer_ptr_set(input, &start, channel->searched, EVBUFFER_PTR_SET);
    if (evbuffer_search_eol(input, &start, NULL, EVBUFFER_EOL_LF).pos < 0) {
        channel->searched = evbuffer_get_length(input);
        return NULL;
    }
    channel->searched = 0;
    return evbuffer_readln(input, length, EVBUFFER_EOL_CRLF);
}

cJSON *channel_receive(struct channel *channel)
{
    g_autofree char *line = channel_line(channel, NULL);
    return line ? cJSON_Parse(line) : NULL;
}

size_t channel_buffered(const struct channel *channel)
{
    return evbuffer_get_length(bufferevent_get_input(channel->reader));
}

bool channel_ended(const struct channel *channel)
{
    return channel->ended;
}
