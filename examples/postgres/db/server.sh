# Starts, empties or stops a PostgreSQL server of its own: server.sh start|reset|stop
set -eu
# Debian keeps the server's programs off PATH.
for directory in /usr/lib/postgresql/*/bin; do PATH=$PATH:$directory; done

# PostgreSQL will not run as root, and nobody else may enter root's workspace.
as_owner=
parent=$TMPDIR
if [ "$(id -u)" = 0 ]; then
  as_owner="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
  parent=/tmp
fi

start() {
  data=$(mktemp -d "$parent/postgres.XXXXXX")
  trap 'rm -rf "$data"' EXIT
  [ -z "$as_owner" ] || chown nobody "$data"
  cd "$data"
  password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
  echo "$password" >password
  $as_owner initdb -D cluster -U postgres -A scram-sha-256 --pwfile=password --no-sync >/dev/null

  # Trying a port is the only sure way to find it free.
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    port=$((20000 + $(od -An -N2 -tu2 /dev/urandom) % 10000))
    $as_owner postgres -D cluster -h 127.0.0.1 -p "$port" -k '' -F &
    while kill -0 $! 2>/dev/null; do
      if grep -qs '^ready' cluster/postmaster.pid; then
        echo "HENI_RESOURCE_DB_URL=postgres://postgres:$password@127.0.0.1:$port/postgres" >>"$HENI_RESOURCE_OUTPUT"
        echo "HENI_RESOURCE_DB_DATA=$data" >>"$HENI_RESOURCE_OUTPUT"
        trap - EXIT
        return
      fi
      sleep 0.05
    done
  done
  echo "PostgreSQL did not start" >&2
  return 1
}

case $1 in
  start) start ;;
  reset) psql -X -q -v ON_ERROR_STOP=1 "$HENI_RESOURCE_DB_URL" -c 'DROP SCHEMA public CASCADE; CREATE SCHEMA public' ;;
  stop)
    cd "$HENI_RESOURCE_DB_DATA"
    $as_owner pg_ctl -D cluster -m immediate stop
    rm -rf "$HENI_RESOURCE_DB_DATA"
    ;;
esac
