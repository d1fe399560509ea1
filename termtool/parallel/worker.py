"""A worker process: pickled tasks in on stdin, and pickled results out on stdout."""

import gc
import os
import pickle
import threading
from queue import SimpleQueue
from typing import Any

from termtool.parallel.runtime import keep_freed_memory


def serve() -> None:
    # A library that prints, or reads its stdin, must not meet the pipes.
    pipe_in, pipe_out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    keep_freed_memory()
    gc.disable()  # tasks make many objects, and no cycles
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(pipe_in))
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
        pipe_out.write(pickle.dumps(answer))
        pipe_out.flush()
