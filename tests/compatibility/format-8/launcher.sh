#!/bin/sh
# Written by `holdover install`.
[ -n "$HOLDOVER_HOME" ] || HOLDOVER_HOME=@HOME@
export HOLDOVER_HOME
python=@PYTHON@
set -- -X utf8 -c 'import sys; sys.path += sys.argv[1:3]; del sys.argv[1:3]; from holdover.__main__ import main; main()' @PATHS@ "$@"
[ "$7" = hook ] || exec "$python" -I "$@"
# An upgrade can move the package; only `site` finds it then.
if "$python" -I -S "$@" 2>/dev/null || "$python" -I "$@" 2>/dev/null; then
  [ ! -e @HOME@/bin/failed ] || rm -f @HOME@/bin/failed
elif [ ! -e @HOME@/bin/failed ]; then
  touch @HOME@/bin/failed 2>/dev/null
  echo '{"systemMessage": "Holdover cannot start. Reinstall it, then run `holdover doctor`."}'
fi
exit 0
