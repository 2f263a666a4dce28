"""SB3's figures as a TensorBoard log.

TensorBoard's own writer works in a thread, where a full disk prints a traceback and stops nothing.
"""

import time
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import KVWriter
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from solitaire_gym.support.storage import naming


class EventFile(KVWriter):
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._path = folder / f"events.out.tfevents.{time.time_ns()}"
        self._append(Event(file_version="brain.Event:2"))

    def _append(self, event: Any) -> None:
        event.wall_time = time.time()
        with naming(self._path), self._path.open("ab") as file:
            RecordWriter(file).write(event.SerializeToString())

    def write(
        self, key_values: dict[str, Any], key_excluded: dict[str, tuple[str, ...]], step: int = 0
    ) -> None:
        event = Event(step=step)
        for name, value in key_values.items():
            if "tensorboard" not in key_excluded[name]:
                event.summary.value.add(tag=name, simple_value=float(value))
        self._append(event)

    def close(self) -> None:
        """The file is open only while it is written."""
