# Finds or installs the programs that the tests need. Servers come from the system's package
# manager; everything else goes under target/tools.

TOOLS=$PWD/target/tools
BUF_VERSION=1.76.0

fail() {
  echo "tests/run: $*" >&2
  exit 1
}

# system_install DEBIAN_PACKAGE HOMEBREW_FORMULA
system_install() {
  echo "tests/run: installing $1" >&2
  if command -v apt-get >/dev/null; then
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
    [[ -n ${APT_IS_UPDATED:-} ]] || "${as_root[@]}" apt-get update -qq >&2
    APT_IS_UPDATED=1
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$1" >&2
  elif command -v brew >/dev/null; then
    brew install "$2" >&2
  else
    fail "install $1, then run this again"
  fi
}

need_redis() {
  command -v redis-server >/dev/null || system_install redis-server redis
}

need_faketime() {
  command -v faketime >/dev/null || system_install faketime libfaketime
}

need_openssl() {
  command -v openssl >/dev/null || system_install openssl openssl
}

# Debian keeps PostgreSQL's server programs off the PATH.
postgres_bin() {
  local initdb
  initdb=$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1)
  initdb=${initdb:-$(command -v initdb)} && dirname "$initdb"
}

need_postgres() {
  postgres_bin >/dev/null || system_install postgresql postgresql
  PATH=$(postgres_bin):$PATH
}

# Debian keeps it where only root's PATH looks.
need_pgbouncer() {
  PATH=$PATH:/usr/sbin
  command -v pgbouncer >/dev/null || system_install pgbouncer pgbouncer
}

need_nginx() {
  PATH=$PATH:/usr/sbin
  command -v nginx >/dev/null || system_install nginx-light nginx
}

need_npm() {
  command -v npm >/dev/null || system_install npm node
}

need_buf() {
  local home=$TOOLS/buf-$BUF_VERSION
  PATH=$home/node_modules/.bin:$PATH
  [[ -x $home/node_modules/.bin/buf ]] && return
  need_npm
  npm install --silent --no-save --prefix "$home" "@bufbuild/buf@$BUF_VERSION" >&2
}

# Exports CROUPIER_TEST_PYTHON, an interpreter that has tests/requirements.txt.
need_python() {
  local home=$TOOLS/python
  export CROUPIER_TEST_PYTHON=$home/bin/python
  cmp -s tests/requirements.txt "$home/requirements.txt" && return
  python3 -c 'import ensurepip' 2>/dev/null || system_install python3-venv python
  python3 -m venv "$home"
  "$CROUPIER_TEST_PYTHON" -m pip install --quiet --requirement tests/requirements.txt >&2
  cp tests/requirements.txt "$home/"
}

need_node_22() {
  PATH=$TOOLS/node/bin:$PATH
  node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null && return
  command -v micromamba >/dev/null || fail "install Node.js 22 or later, then run this again"
  micromamba create --quiet --yes --prefix "$TOOLS/node" --channel conda-forge nodejs=24 >&2
}

# Installs what services/web's lock file names, unless that is already done.
need_web_packages() {
  local stamp=services/web/node_modules/.installed
  cmp -s services/web/package-lock.json "$stamp" && return
  need_npm
  npm --prefix services/web ci --silent --ignore-scripts >&2 ||
    fail "npm ci failed in services/web, which needs Node.js 20.19 or later"
  cp services/web/package-lock.json "$stamp"
}

# Exports CROUPIER_TEST_CHROMIUM, unless it already names a browser.
need_chromium() {
  [[ -z ${CROUPIER_TEST_CHROMIUM:-} ]] || return 0
  # The headless shell uses a fifth less processor time. Debian has it, and Ubuntu does not.
  local names=(chromium-headless-shell chromium chromium-browser google-chrome)
  command -v "${names[@]}" >/dev/null || system_install chromium-headless-shell chromium || system_install chromium chromium
  CROUPIER_TEST_CHROMIUM=$(command -v "${names[@]}" | head -n 1)
  export CROUPIER_TEST_CHROMIUM
}
