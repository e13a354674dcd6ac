# Shared by the launchers: make .venv on first use, and install again when setup.cfg changes.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv

prepare() {
  local stamp=$VENV/.installed-$1
  # The dev extra holds all the others.
  if cmp -s "$ROOT/setup.cfg" "$stamp" || cmp -s "$ROOT/setup.cfg" "$VENV/.installed-dev"; then
    return
  fi
  echo "Installing into $VENV; this happens once." >&2
  [ -x "$VENV/bin/pip" ] || "${PYTHON:-python3}" -m venv "$VENV" >&2
  "$VENV/bin/pip" install --quiet --editable "$ROOT[$1]" >&2 </dev/null
  cp "$ROOT/setup.cfg" "$stamp"
}
