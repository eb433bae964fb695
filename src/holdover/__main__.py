"""The entry point. A hook is told apart here, before anything slow or breakable is imported."""

import gc
import sys

_BROKEN = '{"systemMessage": "Holdover is damaged. Reinstall it, then run `holdover doctor`."}'


def main() -> None:
    """Run the command line."""
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        _hook(arguments[1:])
    else:
        from holdover.cli.app import run

        try:
            run()
        finally:
            gc.freeze()  # sweeping the loaded code at exit would take a fifth of a command's time


def _hook(arguments: list[str]) -> None:
    gc.disable()  # the process is over before a collection could pay for itself
    call = None
    try:
        from holdover.hook.client import Call, answer_warm

        call = Call(arguments)
        answer_warm(call)
        from holdover.hook.main import answer_cold
    except Exception:
        if sys.flags.isolated and not (call and call.payload):
            raise  # the launcher tries another way, and warns only once
        print(_BROKEN)
    else:
        answer_cold(call)


if __name__ == "__main__":
    main()
