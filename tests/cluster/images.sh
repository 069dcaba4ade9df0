# shellcheck shell=bash
# Makes the images that the dev overlay names, with no registry. Ours come from the Dockerfile's final
# stages. PostgreSQL, Redis and the pod's sandbox are stand-ins, made of this machine's programs.

# copy_programs ROOT FILE...: with the libraries that they load.
copy_programs() {
  local file
  for file in "${@:2}" $(ldd "${@:2}" 2>/dev/null | grep -oP '\s\K/\S+' | sort -u); do
    command install -D "$file" "$1$file"
  done
}

# stand_in NAME INSTRUCTION...: an image of the folder $SCRATCH/NAME.
stand_in() {
  printf '%s\n' 'FROM scratch' "COPY $1/ /" "${@:2}" >"$SCRATCH/$1.Dockerfile"
  in_image_store build --quiet --isolation chroot --file "$SCRATCH/$1.Dockerfile" --tag "$1" "$SCRATCH/stand-ins" >/dev/null
}

build_stand_ins() {
  local roots=$SCRATCH/stand-ins busybox postgres redis
  busybox=$(command -v busybox) postgres=$(postgres_bin) redis=$(command -v redis-server)

  copy_programs "$roots/pause" "$busybox"
  stand_in pause "ENTRYPOINT [\"$busybox\", \"sleep\", \"inf\"]"

  copy_programs "$roots/redis" "$redis"
  stand_in redis "ENTRYPOINT [\"$redis\"]"

  copy_programs "$roots/postgres" "$busybox" "$postgres"/{initdb,pg_isready,postgres} \
    "${postgres%/bin}"/lib/{dict_snowball,plpgsql}.so
  cp --recursive --parents /usr/share/postgresql /usr/share/zoneinfo "$roots/postgres"
  command install -D "$busybox" "$roots/postgres/bin/sh"
  command install tests/cluster/node/postgres-entrypoint "$roots/postgres/entrypoint"
  command install -D --mode 644 <(echo postgres:x:70:70::/:/bin/sh) "$roots/postgres/etc/passwd"
  stand_in postgres "ENV PATH=$postgres:/bin" 'STOPSIGNAL SIGINT' 'ENTRYPOINT ["/entrypoint"]'
}

# export_images BINARIES FOLDER: one archive for each image, under the name that the manifests use.
export_images() {
  local service store
  mkdir -p "$2"
  archive() { in_image_store push --quiet "$2" "docker-archive:$1/$2.tar:$3"; }
  lay_out_images "$1"
  for service in $(basename -a services/*/); do
    build_image "$service"
    archive "$2" "$service" "docker.io/croupier/$service:dev"
  done
  build_stand_ins
  archive "$2" pause localhost/pause:dev
  for store in postgres redis; do
    archive "$2" "$store" "$(sed -n 's/^ *image: //p' "deploy/k8s/overlays/dev/$store.yaml")"
  done
}
