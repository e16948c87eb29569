/* Connects the ranks and carries their messages. On a socket, a message is its size in 8 bytes and then its bytes. */
#include "mesh.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum { PREFIX = sizeof(uint64_t), RETRY_MILLISECONDS = 5, NAP_MILLISECONDS = 100 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

PRINTF_LIKE(2) static bool give_up(Mesh *mesh, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(mesh->trouble, sizeof mesh->trouble, format, arguments);
    va_end(arguments);
    return false;
}

static bool too_late(Mesh *mesh, int peer) {
    return give_up(mesh, "rank %d did not come within %g s (GPUSIM_TIMEOUT)", peer, mesh->patience);
}

static bool gone(Mesh *mesh, int peer) { return give_up(mesh, "rank %d died, failed or aborted", peer); }

bool sim_mesh_is_whole(Mesh *mesh) {
    for (int peer = 0; peer < mesh->count; peer++) {
        struct pollfd link = {mesh->sockets[peer], POLLRDHUP, 0};
        int unread = 0;
        if (poll(&link, 1, 0) > 0 && (ioctl(link.fd, FIONREAD, &unread) != 0 || unread != PREFIX))
            return gone(mesh, peer);
    }
    return true;
}

void sim_mesh_close(Mesh *mesh, bool goodbye) {
    for (int peer = 0; peer < mesh->count; peer++) {
        int link = mesh->sockets[peer];
        if (link < 0) continue;
        if (goodbye) (void)send(link, &(uint64_t){0}, PREFIX, MSG_NOSIGNAL | MSG_DONTWAIT);
        shutdown(link, SHUT_RDWR); /* a forked child may hold it too */
        close(link);
        mesh->sockets[peer] = -1;
    }
}

/* ---- Meeting: each rank calls the lower ones, and then answers the higher ones ---- */

static struct sockaddr_un address_of(MeetingPlace place, int rank) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "gpusim-nccl-%016" PRIx64 "-%d", place.secret,
                   rank);
    return address;
}

static bool may_wait_for(Mesh *mesh, int peer, MeetingPlace place, double deadline) {
    if (kill(place.host, 0) != 0 && errno == ESRCH) return give_up(mesh, "the process that made the id is gone");
    return sim_mesh_is_whole(mesh) && (now() < deadline || too_late(mesh, peer));
}

static bool call(Mesh *mesh, int peer, MeetingPlace place, double deadline) {
    struct sockaddr_un address = address_of(place, peer);
    int greeting[] = {mesh->rank, mesh->count};
    do {
        int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (link < 0) return give_up(mesh, "no socket: %s", strerror(errno));
        if (connect(link, (struct sockaddr *)&address, sizeof address) == 0) {
            mesh->sockets[peer] = link;
            return send(link, greeting, sizeof greeting, MSG_NOSIGNAL) == sizeof greeting || gone(mesh, peer);
        }
        close(link);
        poll(NULL, 0, RETRY_MILLISECONDS);
    } while (may_wait_for(mesh, peer, place, deadline));
    return false;
}

static bool answer(Mesh *mesh, int listener) {
    int greeting[2], link = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (link < 0) return errno == EINTR || give_up(mesh, "no socket: %s", strerror(errno));
    bool heard = TEMP_FAILURE_RETRY(recv(link, greeting, sizeof greeting, MSG_WAITALL)) == sizeof greeting;
    int peer = heard ? greeting[0] : 0;
    if (heard && greeting[1] == mesh->count && peer > mesh->rank && peer < mesh->count && mesh->sockets[peer] < 0) {
        mesh->sockets[peer] = link;
        return true;
    }
    close(link);
    if (!heard) return give_up(mesh, "a rank died while joining");
    return give_up(mesh, "rank %d of %d cannot join rank %d of %d", peer, greeting[1], mesh->rank, mesh->count);
}

bool sim_mesh_join(Mesh *mesh, MeetingPlace place) {
    for (int peer = 0; peer < mesh->count; peer++) mesh->sockets[peer] = -1;
    struct sockaddr_un address = address_of(place, mesh->rank);
    struct pollfd door = {socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), POLLIN, 0};
    if (door.fd < 0) return give_up(mesh, "no socket: %s", strerror(errno));
    bool well = bind(door.fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(door.fd, MOST_RANKS) == 0;
    if (!well) give_up(mesh, "%s", errno == EADDRINUSE ? "another process has the same rank" : strerror(errno));
    double deadline = now() + mesh->patience;
    for (int peer = 0; well && peer < mesh->rank; peer++) well = call(mesh, peer, place, deadline);
    for (int peer = mesh->rank + 1; peer < mesh->count; peer++)
        while (well && mesh->sockets[peer] < 0)
            well = poll(&door, 1, NAP_MILLISECONDS) > 0 ? answer(mesh, door.fd)
                                                        : may_wait_for(mesh, peer, place, deadline);
    close(door.fd);
    return well;
}

/* ---- Messages ---- */

/* Where byte `done` of a message's form on the socket is, and how many lie together from there. */
static uint8_t *stretch(Message *message, size_t done, size_t *length) {
    *length = done < PREFIX ? PREFIX - done : PREFIX + message->size - done;
    return done < PREFIX ? (uint8_t *)&message->size + done : message->bytes + (done - PREFIX);
}

static bool is_partial(const Message *message, size_t done) { return done < PREFIX || done < PREFIX + message->size; }

static bool must_wait(ssize_t moved) { return moved < 0 && (errno == EAGAIN || errno == EINTR); }

/* A closed socket ends the sending. Reading then shows whether there was a goodbye. */
static void send_some(int link, Message *message, size_t *done) {
    while (is_partial(message, *done)) {
        size_t length;
        const uint8_t *start = stretch(message, *done, &length);
        ssize_t moved = send(link, start, length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (must_wait(moved)) return;
        *done = moved < 0 ? PREFIX + message->size : *done + (size_t)moved;
    }
}

static bool receive_some(int link, Message *message, size_t *done) {
    while (is_partial(message, *done)) {
        size_t length;
        uint8_t *start = stretch(message, *done, &length);
        ssize_t moved = recv(link, start, length, MSG_DONTWAIT);
        if (moved <= 0) return must_wait(moved);
        *done += (size_t)moved;
        if (*done == PREFIX) message->bytes = sim_allocate(message->size);
    }
    return true;
}

bool sim_mesh_exchange(Mesh *mesh, Message *messages) {
    size_t sent[MOST_RANKS] = {0}, received[MOST_RANKS] = {0};
    Message *own = &messages[mesh->rank];
    for (double deadline = now() + mesh->patience;;) {
        struct pollfd waits[MOST_RANKS];
        nfds_t waiting = 0;
        int awaited = 0;
        for (int peer = 0; peer < mesh->count; peer++) {
            if (peer == mesh->rank) continue;
            send_some(mesh->sockets[peer], own, &sent[peer]);
            if (!receive_some(mesh->sockets[peer], &messages[peer], &received[peer])) return gone(mesh, peer);
            int events = (is_partial(own, sent[peer]) ? POLLOUT : 0) |
                         (is_partial(&messages[peer], received[peer]) ? POLLIN : 0);
            if (!events) continue;
            waits[waiting++] = (struct pollfd){mesh->sockets[peer], (short)events, 0};
            awaited = peer;
        }
        if (!waiting) return true;
        if (poll(waits, waiting, NAP_MILLISECONDS) <= 0 && now() > deadline) return too_late(mesh, awaited);
    }
}
