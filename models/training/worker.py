"""The process behind a job: one line of JSON in, then progress and a result out."""

import os
import sys
import threading


def main() -> None:
    """Run one update."""
    if hasattr(os, "nice"):
        os.nice(10)
    # Imported only now, since imports are a good part of the work.
    from dataclasses import asdict

    from prognostica.data.errors import InputError
    from prognostica.models.core.stored import decode, encode
    from prognostica.models.training.comparison import compare_methods, fit_final
    from prognostica.models.training.update import Settings
    from prognostica.models.validation.cohort import Cohort

    replies, sys.stdout = sys.stdout, sys.stderr

    def reply(**message: object) -> None:
        print(encode(message), file=replies, flush=True)

    request = decode(sys.stdin.readline())
    threading.Thread(target=_leave_with_server, daemon=True).start()
    try:
        cohort, settings = Cohort.from_data(request["cohort"]), Settings(**request["settings"])
        update = compare_methods(cohort, settings, lambda done: reply(progress=0.9 * done))
        choosable = [name for name, one in update.candidates.items() if not one.method.barred]
        reply(result=asdict(fit_final(cohort, update, choosable)))
    except InputError as error:
        reply(error=str(error))


def _leave_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
