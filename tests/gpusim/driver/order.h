/* What CUDA promises about the order of a context's work, whatever order the simulator ran it in.
 *
 * Host threads play no part. Their own locks cannot be seen from here, so a wait by one may be what another's next
 * submission relies on, and is taken to be. With GPUSIM_OVERLAP the program says that it is not, between two streams
 * that are both beside the main one. */
#ifndef GPUSIM_ORDER_H
#define GPUSIM_ORDER_H

#include "machine/history.h"

/* The legacy stream has the first track, and the first stream that was created has the second. */
enum { TRACK_LEGACY, TRACK_MAIN };

/* A stream's place in the order. All zeros is the legacy stream's at the start. */
typedef struct {
    uint32_t track;
    bool blocking;
    Frontier frontier;
} Queue;

typedef struct {
    uint32_t context; /* never repeated in a process */
    uint32_t last_track;
    bool overlap;
    Queue legacy;
    Frontier submitted;
    Frontier blocking; /* all that the blocking streams have been given or told to wait for */
    Frontier waited;   /* by the host */
    Frontier settled;  /* the part of that which even overlapping streams come after */
} Order;

void sim_order_open(Order *order, bool overlap);
void sim_order_close(Order *order);
uint32_t sim_new_track(Order *order);

void sim_join(Frontier *frontier, const Frontier *other);
void sim_assign(Frontier *frontier, const Frontier *other);
void sim_advance(Frontier *frontier, uint32_t track, uint32_t pieces);

/* Whatever a stream does lies between these two: work, recording an event, or waiting for one. */
void sim_begin_action(const Order *order, Queue *queue);
void sim_end_action(Order *order, const Queue *queue);

/* The host has waited for a point that `track` reached. */
void sim_note_wait(Order *order, uint32_t track, const Frontier *point);

/* Accesses are recorded from the creation of a second stream on, so that a program with one pays nothing. */
static inline bool sim_is_watching(const Order *order) { return order->last_track > TRACK_MAIN; }

#endif
