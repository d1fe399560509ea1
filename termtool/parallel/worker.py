"""A worker process: pickled tasks in on stdin, and pickled results out on stdout."""

import gc
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import Any

from termtool.parallel.heap import keep_freed_memory


def serve() -> None:
    keep_freed_memory()
    gc.disable()  # tasks make many objects, and no cycles
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:  # the pipe closes however the parent ends, so no worker outlives it
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, task = tasks.get()
        answer: tuple[Any, Exception | None]
        try:
            answer = function(task), None
        except Exception as error:
            answer = None, error
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()
