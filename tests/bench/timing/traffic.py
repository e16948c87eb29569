"""Divides a launch's global traffic between the L1 caches, the L2 cache and DRAM."""

from collections import defaultdict
from dataclasses import dataclass, field

from .cards import SECTOR_BYTES, Card
from .trace import Launch


@dataclass
class Use:
    """One line's accesses, over the whole grid."""

    shared_wavefronts: float = 0
    cache_lines: float = 0
    sectors: float = 0
    missed_sectors: float = 0
    fetched_sectors: float = 0
    low: int = 1 << 64
    high: int = 0
    writes: bool = False
    dram_share: float = 0  # of the fetched sectors


@dataclass
class Span:
    """Addresses that some lines all read, or all write, in the arena of each member."""

    low: int
    high: int
    writes: bool
    members: int
    uses: list[Use] = field(default_factory=list)

    @property
    def moved(self) -> float:
        return SECTOR_BYTES * sum(use.fetched_sectors for use in self.uses)

    @property
    def footprint(self) -> float:
        return min(self.moved, (self.high - self.low) * self.members)


def uses_of(launch: Launch) -> dict[int, Use]:
    uses: dict[int, Use] = defaultdict(Use)
    for sample in launch.samples:
        for access in sample.accesses:
            use = uses[access.line]
            use.shared_wavefronts += access.shared_wavefronts * sample.weight
            use.cache_lines += access.cache_lines * sample.weight
            use.sectors += access.sectors * sample.weight
            use.missed_sectors += access.missed_sectors * sample.weight
            use.fetched_sectors += access.fetched_sectors * sample.weight
            if access.cache_lines:
                use.low, use.high, use.writes = min(use.low, access.low), max(use.high, access.high), access.writes > 0
    return dict(uses)


def spans_of(uses: dict[int, Use], members: int) -> list[Span]:
    spans: list[Span] = []
    for use in sorted((use for use in uses.values() if use.fetched_sectors), key=lambda use: (use.writes, use.low)):
        if not spans or spans[-1].writes != use.writes or spans[-1].high <= use.low:
            spans.append(Span(use.low, use.high, use.writes, members))
        spans[-1].high = max(spans[-1].high, use.high)
        spans[-1].uses.append(use)
    return spans


def footprint(spans: list[Span]) -> float:
    """What is both read and written counts once."""
    written = [span for span in spans if span.writes]
    read = [span for span in spans if not span.writes and not any(covers(other, span) for other in written)]
    return sum(span.footprint for span in written + read)


def covers(span: Span, other: Span) -> bool:
    return 2 * (min(span.high, other.high) - max(span.low, other.low)) > other.high - other.low


def is_cached(span: Span, earlier: list[list[Span]], capacity: float) -> bool:
    """Whether an earlier launch used it, and less than the cache holds has passed through since that one began."""
    for spans in earlier:
        capacity -= footprint(spans)
        if capacity < 0:
            return False
        if any(covers(other, span) for other in spans):
            return True
    return False


def share_out(launches: list[dict[int, Use]], card: Card, members: int = 1) -> None:
    """Sets each use's share of DRAM, for launches that run in this order again and again.

    A population gets no credit for reading what the same launch writes, which may be an update in place.
    """
    capacity = card.l2_mib * 2**20
    spans = [spans_of(uses, members) for uses in launches]
    for number, own in enumerate(spans):
        earlier = [spans[number - back] for back in range(1, len(spans) + 1)]
        for span in own:
            stays = footprint(own) < capacity if span.writes else is_cached(span, earlier, capacity)
            rereads = members == 1 and not span.writes and any(one.writes and covers(one, span) for one in own)
            for use in span.uses:
                use.dram_share = 0 if stays or (rereads and span.footprint < capacity) else span.footprint / span.moved
