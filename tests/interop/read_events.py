"""Prints the scalars that TensorBoard finds in a run folder, as JSON: each tag's steps, values and times."""

import json
import sys

from tensorboard.backend.event_processing.event_accumulator import SCALARS, EventAccumulator


def main() -> None:
    events = EventAccumulator(sys.argv[1], size_guidance={SCALARS: 0}, purge_orphaned_data=False).Reload()
    tags = events.Tags()[SCALARS]
    print(json.dumps({tag: [[one.step, one.value, one.wall_time] for one in events.Scalars(tag)] for tag in tags}))


if __name__ == "__main__":
    main()
