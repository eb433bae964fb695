#!/bin/sh
# Runs Holdover's hook or MCP server, unless `holdover install` has already set up the same one.
program=${HOLDOVER_HOME:-$HOME/.holdover}/bin/holdover
[ -x "$program" ] || program=$(command -v holdover || echo "$HOME/.local/bin/holdover")

# A plugin cannot withdraw its server, and one that exits is shown as failed.
serve_no_tools() {
  while read -r request; do
    id=$(printf %s "$request" | sed -n 's/.*"id":\([^,}]*\).*/\1/p')
    case $request in
      *'"method":"initialize"'*)
        body='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"holdover","version":"0"}}' ;;
      *) body='"error":{"code":-32601,"message":"Method not found"}' ;;
    esac
    [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$body"
  done
}

if grep -qs 'holdover.* hook --host claude-code' "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"; then
  if [ "$1" = mcp ]; then serve_no_tools; else cat >/dev/null; fi
elif [ "$1" = mcp ]; then
  exec "$program" mcp
elif [ -x "$program" ]; then
  "$program" hook --host claude-code
elif grep '"source": *"startup"' >/dev/null; then
  echo '{"systemMessage": "The Holdover plugin cannot find the holdover command. Install it, then run `holdover doctor`."}'
fi
exit 0 # any other status could cancel a compaction
