# Builds the Dockerfile's final stages around binaries that are already built, and runs them under
# runc. The stages that compile need a container registry, and are left out.

# contain STAGE ARGUMENTS...: becomes the image's process, read-only and with no capabilities.
contain() {
  local bundle
  bundle=$(mktemp -d "$SCRATCH/bundle.XXXXXX")
  runc spec --bundle "$bundle"
  node tests/k8s/bundle.mjs "$bundle/config.json" "$SCRATCH/images/$1" "${@:2}"
  exec runc --root "$SCRATCH/runc" run --bundle "$bundle" --pid-file "$SCRATCH/$1.pid" "croupier-$1-$BASHPID" </dev/null
}

# Runs buildah on images that last only as long as this run.
in_image_store() {
  buildah --root "$SCRATCH/images/storage" --runroot "$SCRATCH/images/run" --storage-driver vfs "$@"
}

# lay_out_images BINARIES: stands in for the stage that compiles.
lay_out_images() {
  deploy/assemble-image "$1" "$SCRATCH/images/build/image"
  sed -n '/^FROM scratch/,$p' deploy/Dockerfile | sed 's/--from=build //' >"$SCRATCH/images/Dockerfile"
}

# build_image STAGE
build_image() {
  in_image_store build --quiet --isolation chroot --file "$SCRATCH/images/Dockerfile" --target "$1" \
    --tag "$1" "$SCRATCH/images/build" >/dev/null
}

check_images() {
  local home=$SCRATCH/images stage port container
  lay_out_images "$1"
  for stage in $(basename -a services/*/) croupier; do
    build_image "$stage"
    in_image_store inspect --type image "$stage" >"$home/$stage.json"
    container=$(in_image_store from --pull-never "$stage")
    ln -s "$(in_image_store mount "$container")" "$home/$stage"
    (contain "$stage" --version)
  done

  # By name, so that the image's resolver is used.
  start_postgres
  start_redis
  port=$(free_port)
  contain croupier serve --listen "127.0.0.1:$port" \
    --database-url "${CROUPIER_TEST_DATABASE_URL/127.0.0.1/localhost}" \
    --redis-url "${CROUPIER_TEST_REDIS_URL/127.0.0.1/localhost}" \
    --accounts-secret "$(openssl rand -hex 32)" --internal-secret "$(openssl rand -hex 32)" &>"$home/log" &
  SERVER_PIDS=($!)
  until grep -qs 'is open' "$home/log"; do
    kill -0 "$!" 2>/dev/null || fail "the image did not start: $(cat "$home/log")"
    sleep 0.2
  done
  local process
  process=/proc/$(<"$SCRATCH/croupier.pid")
  grep -qP '^Uid:\t65532\t' "$process/status" || fail "the image does not run as its own user"
  grep -qP '^\S+ \S+ \S+ \S+ / ro,' "$process/mountinfo" || fail "the image's root is writable"
  (contain croupier play --server "127.0.0.1:$port" --auto --hands 1) >/dev/null
  stop_background_servers
  echo "the images run under runc, and one plays a hand"
}
