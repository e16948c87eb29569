/* The vector clocks of streams and of the host. */
#include "order.h"

#include <stdlib.h>

void sim_order_open(Order *order, bool overlap) {
    static uint32_t contexts;
    *order = (Order){.context = ++contexts, .overlap = overlap};
}

void sim_order_close(Order *order) {
    free(order->legacy.frontier.items);
    free(order->submitted.items);
    free(order->blocking.items);
    free(order->waited.items);
    free(order->settled.items);
}

uint32_t sim_new_track(Order *order) { return ++order->last_track; }

void sim_join(Frontier *frontier, const Frontier *other) {
    while (frontier->count < other->count) (void)PUSH(*frontier);
    for (uint32_t track = 0; track < other->count; track++)
        if (other->items[track] > frontier->items[track]) frontier->items[track] = other->items[track];
}

void sim_assign(Frontier *frontier, const Frontier *other) {
    frontier->count = 0;
    sim_join(frontier, other);
}

void sim_advance(Frontier *frontier, uint32_t track, uint32_t pieces) {
    while (frontier->count <= track) (void)PUSH(*frontier);
    frontier->items[track] += pieces;
}

static bool overlaps(const Order *order, uint32_t track) { return order->overlap && track > TRACK_MAIN; }

void sim_begin_action(const Order *order, Queue *queue) {
    sim_join(&queue->frontier, overlaps(order, queue->track) ? &order->settled : &order->waited);
    if (queue->blocking) sim_join(&queue->frontier, &order->legacy.frontier);
    if (queue->track == TRACK_LEGACY) sim_join(&queue->frontier, &order->blocking);
}

void sim_end_action(Order *order, const Queue *queue) {
    sim_join(&order->submitted, &queue->frontier);
    if (queue->blocking) sim_join(&order->blocking, &queue->frontier);
}

void sim_note_wait(Order *order, uint32_t track, const Frontier *point) {
    sim_join(&order->waited, point);
    if (!overlaps(order, track)) sim_join(&order->settled, point);
}
