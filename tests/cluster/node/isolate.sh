# shellcheck shell=bash
# Gives the node files and a network of its own.

# The bind flag keeps the change to this namespace's mount, and off the file system itself.
make_read_only() {
  mount --options remount,bind,ro "$1"
}

# The kubelet wants these, which belong to the whole machine. It is shown files instead.
show_kernel_settings() {
  local setting file
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
  done
}

mount_cgroups() {
  local controllers
  mount --types tmpfs tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    [[ -n $controllers ]] || continue
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount --types cgroup --options "${controllers/#name=/none,name=}" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done </proc/self/cgroup
}

isolate_files() {
  local path
  mount --bind "$FOLDER" "$FOLDER"
  for path in /run /var/lib /usr/libexec /dev/shm; do
    mount --no-mtab --types tmpfs --options mode=755 tmpfs "$path"
  done
  mkdir -p "$FOLDER/log" /run/{tmp,home,etc/upper,etc/work}
  export TMPDIR=/run/tmp HOME=/run/home
  mount --bind "$FOLDER/log" /var/log
  mount --types overlay --options lowerdir=/etc,upperdir=/run/etc/upper,workdir=/run/etc/work overlay /etc
  make_read_only /

  mount --types sysfs --options ro sysfs /sys
  mount_cgroups
  # Only net/ belongs to this namespace.
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  make_read_only /proc/sys
  show_kernel_settings
  mount --make-rshared /
}

isolate_network() {
  unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  hostname node
  rm -f /etc/hosts /etc/resolv.conf
  printf '%s\n' '127.0.0.1 localhost croupier.localhost' "$NODE_ADDRESS node" >/etc/hosts
  echo "nameserver $NODE_ADDRESS" >/etc/resolv.conf
  ip link set lo up
  ip link add node type bridge
  ip address add "$NODE_ADDRESS/32" dev node
  ip link set node up
  ip route add "$SERVICE_RANGE" dev node
  # As on most clusters, the address of a pod that has gone is silent, and does not refuse.
  ip route add blackhole "$POD_RANGE"
  echo 1 >/proc/sys/net/ipv4/ip_forward
}
