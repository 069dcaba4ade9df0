# shellcheck shell=bash
# `tests/run lint files`: every formatter and linter but Clippy, which runs as part of the build.

need_lint_tools() {
  need_buf
  need_python
  need_web_packages
  command -v shellcheck >/dev/null || system_install shellcheck shellcheck
}

# project_files TEST...: the project's own files that pass these tests of `find`.
project_files() {
  find . \( -name .git -o -name target -o -name node_modules -o -name dist -o -name gen -o -name '.*venv' \
    -o -name test-results -o -name croupier-data \) -prune -o -type f \( "$@" \) -print | cut -c 3- | sort
}

not_exempt() {
  grep --invert-match --line-regexp --fixed-strings --file tests/lint/exempt.txt
}

lint_scripts() {
  local python=$CROUPIER_TEST_PYTHON settings=tests/lint/pyproject.toml
  # SC2119 objects to every call that leaves out a function's optional arguments.
  project_files -name '*.sh' -o -perm -u+x -exec grep -qE '^#!.*[/ ](ba)?sh$' {} \; | not_exempt |
    xargs shellcheck --external-sources --shell bash --exclude SC2119
  project_files -name '*.py' | not_exempt >"$SCRATCH/python"
  xargs "$python" -m ruff check --no-cache --config $settings <"$SCRATCH/python"
  xargs "$python" -m ruff format --no-cache --config $settings --diff <"$SCRATCH/python"
  grep -vE '(^|/)test_[^/]*$' "$SCRATCH/python" |
    xargs "$python" -m mypy --config-file $settings --cache-dir "$TOOLS/mypy"
}

lint_files() {
  need_lint_tools
  cargo fmt --all --check
  buf format --diff --exit-code
  buf lint
  local released
  for released in tests/stored/api.binpb tests/stored/*/api.binpb; do
    buf breaking --against "$released"
  done
  lint_scripts
  "$CROUPIER_TEST_PYTHON" -B -m unittest discover --quiet --start-directory tests/lint
  "$CROUPIER_TEST_PYTHON" -B tests/lint/released.py
  project_files -name '*.md' | xargs "$CROUPIER_TEST_PYTHON" tests/lint/links.py
  npm --prefix services/web run --silent lint
}
