/* A Unix socket between each two ranks of a communicator. Their names are abstract, so nothing is left behind, and the
 * kernel closes them when a process dies, so no rank waits for a dead one. Waiting sleeps. */
#ifndef GPUSIM_MESH_H
#define GPUSIM_MESH_H

#include "support.h"

#include <sys/types.h>

enum { MOST_RANKS = 64 };

/* Where ranks meet. */
typedef struct {
    uint64_t secret;
    pid_t host; /* the process that made it, which must live until they have met */
} MeetingPlace;

typedef struct {
    int rank, count;
    double patience;         /* the seconds that one wait may last */
    int sockets[MOST_RANKS]; /* -1 where there is none */
    char trouble[128];       /* why a function returned false */
} Mesh;

typedef struct {
    uint64_t size;
    uint8_t *bytes;
} Message;

/* Waits for all `mesh->count` ranks. The caller sets the first three fields, and closes the mesh even on failure. */
bool sim_mesh_join(Mesh *mesh, MeetingPlace place);

/* Sends `messages[mesh->rank]`, which is not empty, to every other rank, and fills the rest with theirs. A rank that
 * said goodbye gives an empty one. The caller zeroes them first, and frees them even on failure. */
bool sim_mesh_exchange(Mesh *mesh, Message *messages);

/* False if some rank has gone without a goodbye. Does not wait. */
bool sim_mesh_is_whole(Mesh *mesh);

/* May be called again. */
void sim_mesh_close(Mesh *mesh, bool goodbye);

#endif
