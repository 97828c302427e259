#include "base/channel.h"

#include <errno.h>
#include <event2/bufferevent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10 };

/* Input bypasses libevent's buffers, which read only 4 KiB in each turn of the loop. */
struct channel {
    struct event *readable;
    struct bufferevent *writer;
    GString *input;
    size_t taken;    /* lines before this offset have been handed out */
    size_t searched; /* no line ends between `taken` and this */
    bool ended;
};

static void on_readable(evutil_socket_t fd, short events, void *context)
{
    struct channel *channel = context;
    char bytes[READ_BYTES];
    ssize_t count = read(fd, bytes, sizeof bytes);
    if (count > 0) {
        g_string_erase(channel->input, 0, (gssize)channel->taken);
        channel->searched -= channel->taken;
        channel->taken = 0;
        g_string_append_len(channel->input, bytes, count);
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        channel->ended = true;
        event_del(channel->readable);
    }
}

struct channel *channel_open(struct event_base *base, int read_fd, int write_fd)
{
    if (write_fd == read_fd)
        write_fd = fcntl(read_fd, F_DUPFD_CLOEXEC, 0);
    evutil_make_socket_nonblocking(read_fd);
    evutil_make_socket_nonblocking(write_fd);
    struct channel *channel = g_new0(struct channel, 1);
    channel->input = g_string_new(NULL);
    channel->writer = bufferevent_socket_new(base, write_fd, BEV_OPT_CLOSE_ON_FREE);
    channel->readable = event_new(base, read_fd, EV_READ | EV_PERSIST, on_readable, channel);
    event_add(channel->readable, NULL);
    return channel;
}

void channel_close(struct channel *channel)
{
    if (!channel)
        return;
    int read_fd = event_get_fd(channel->readable);
    event_free(channel->readable);
    close(read_fd);
    bufferevent_free(channel->writer);
    g_string_free(channel->input, TRUE);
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

const char *channel_line(struct channel *channel, size_t *length)
{
    GString *input = channel->input;
    char *line = input->str + channel->taken;
    char *end = memchr(input->str + channel->searched, '\n', input->len - channel->searched);
    if (!end) {
        channel->searched = input->len;
        return NULL;
    }
    *end = '\0';
    *length = (size_t)(end - line);
    channel->searched = channel->taken += *length + 1;
    return line;
}

cJSON *channel_receive(struct channel *channel)
{
    size_t length = 0;
    return cJSON_Parse(channel_line(channel, &length));
}

size_t channel_buffered(const struct channel *channel)
{
    return channel->input->len - channel->taken;
}

bool channel_ended(const struct channel *channel)
{
    return channel->ended;
}
