"""The process behind a job: a cohort and its settings in, then changes to its status out."""

import os
import pickle
import sys
import threading


def main() -> None:
    """Run one update."""
    if hasattr(os, "nice"):
        os.nice(10)
    # Imported only now, since imports are a good part of the work.

    from prognostica.data.errors import InputError
    from prognostica.models.training.comparison import compare_methods, fit_final

    replies, sys.stdout = sys.stdout.buffer, sys.stderr

    def reply(**message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    cohort, settings = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_server, daemon=True).start()
    try:
        update = compare_methods(cohort, settings, lambda done: reply(progress=0.9 * done))
        choosable = [name for name, one in update.candidates.items() if not one.method.barred]
        reply(result=fit_final(cohort, update, choosable))
    except InputError as error:
        reply(error=str(error))


def _leave_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
