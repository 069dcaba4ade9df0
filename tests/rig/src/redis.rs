//! Redis alone, behind Sentinel, and as a Cluster. Each has a password.

use std::process::Command;

use super::process::{Process, output};
use super::{Scratch, free_port, until};

const PASSWORD: &str = "not-a-secret";

/// A self-signed certificate for 127.0.0.1.
#[derive(Clone)]
pub struct Tls {
    pub certificate: String,
    pub key: String,
}

impl Tls {
    pub fn new(scratch: &Scratch, name: &str) -> Self {
        let [certificate, key] =
            ["crt", "key"].map(|kind| scratch.write(&format!("{name}.{kind}"), ""));
        let flags = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=redis \
                     -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
        let mut openssl = Command::new("openssl");
        output(openssl.args(flags.split_whitespace()).args([
            "-out",
            &certificate,
            "-keyout",
            &key,
        ]))
        .unwrap();
        Self { certificate, key }
    }
}

pub struct Redis {
    pub process: Process,
    pub port: u16,
    tls: Option<Tls>,
}

impl Redis {
    /// A server with an append-only file, and these further lines of configuration.
    pub async fn start(scratch: &Scratch, settings: &str, tls: Option<&Tls>) -> Self {
        let settings = format!(
            "appendonly yes\nsave ''\nmasterauth {PASSWORD}\nrepl-diskless-sync-delay 0\n{settings}"
        );
        Self::launch(scratch, &settings, tls, &[]).await
    }

    async fn launch(scratch: &Scratch, settings: &str, tls: Option<&Tls>, flags: &[&str]) -> Self {
        let port = free_port();
        let name = format!("redis-{port}");
        std::fs::create_dir(scratch.path(&name)).unwrap();
        let listener = tls.map_or(format!("port {port}"), |Tls { certificate, key }| {
            format!(
                "port 0\ntls-port {port}\ntls-cert-file {certificate}\ntls-key-file {key}\n\
                 tls-ca-cert-file {certificate}\ntls-auth-clients no\ntls-replication yes\ntls-cluster yes"
            )
        });
        let settings = format!("bind 127.0.0.1\n{listener}\nrequirepass {PASSWORD}\n{settings}\n");
        let mut command = Command::new("redis-server");
        command.arg(scratch.write(&format!("{name}.conf"), &settings));
        command.args(flags).current_dir(scratch.path(&name));
        let process = Process::start(scratch, &name, command);
        let mut redis = Self {
            process,
            port,
            tls: tls.cloned(),
        };
        redis.ready().await;
        redis
    }

    async fn ready(&mut self) {
        let mut ping = self.cli("PING");
        self.process
            .ready(async |_| output(&mut ping).is_ok_and(|reply| reply == "PONG\n"))
            .await;
    }

    pub async fn start_again(&mut self) {
        self.process.start_again();
        self.ready().await;
    }

    pub async fn add_replica(&self, scratch: &Scratch) -> Self {
        let settings = format!("replicaof 127.0.0.1 {}", self.port);
        let replica = Self::start(scratch, &settings, self.tls.as_ref()).await;
        until("a replica is in sync", async || {
            self.run("INFO replication").contains("state=online")
        })
        .await;
        replica
    }

    pub fn url(&self) -> String {
        let scheme = if self.tls.is_some() {
            "rediss"
        } else {
            "redis"
        };
        format!("{scheme}://:{PASSWORD}@127.0.0.1:{}", self.port)
    }

    pub fn flags(&self) -> Vec<String> {
        let ca = self
            .tls
            .iter()
            .map(|tls| format!("--redis-ca-file={}", tls.certificate));
        ca.chain([format!("--redis-url={}", self.url())]).collect()
    }

    fn cli(&self, words: &str) -> Command {
        let mut cli = Command::new("redis-cli");
        cli.env("REDISCLI_AUTH", PASSWORD)
            .args(["-e", "-p", &self.port.to_string()]);
        if let Some(tls) = &self.tls {
            cli.args(["--tls", "--cacert", &tls.certificate]);
        }
        cli.args(words.split_whitespace());
        cli
    }

    /// One field of `INFO`.
    pub fn info(&self, name: &str) -> String {
        let info = self.run("INFO");
        let mut lines = info.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        value.expect(name).to_owned()
    }

    pub fn run(&self, words: &str) -> String {
        output(&mut self.cli(words)).unwrap().trim().to_owned()
    }
}

pub struct Sentinel {
    pub master: Redis,
    pub replica: Redis,
    sentinel: Redis,
}

impl Sentinel {
    pub async fn start(scratch: &Scratch) -> Self {
        let master = Redis::start(scratch, "", None).await;
        let replica = master.add_replica(scratch).await;
        let settings = format!(
            "sentinel monitor casino 127.0.0.1 {} 1\nsentinel auth-pass casino {PASSWORD}\n\
             sentinel down-after-milliseconds casino 4000\nsentinel failover-timeout casino 5000",
            master.port
        );
        let sentinel = Redis::launch(scratch, &settings, None, &["--sentinel"]).await;
        until("the replica is known", async || {
            !sentinel.run("SENTINEL REPLICAS casino").is_empty()
        })
        .await;
        Self {
            master,
            replica,
            sentinel,
        }
    }

    pub fn flags(&self) -> Vec<String> {
        let mut flags = self.sentinel.flags();
        flags.push("--redis-sentinel-master=casino".into());
        flags.push(format!("--redis-sentinel-password={PASSWORD}"));
        flags
    }

    /// Cuts the replica off from its master, which goes on taking writes.
    pub fn cut_replication(&self) {
        // Sentinel never promotes a replica that has long known of a lost link, and a busy machine
        // can make this last long. So the replica sleeps until the failover.
        self.replica.process.signal("STOP");
        self.master.run("CLIENT KILL TYPE replica");
    }

    /// Kills the master, and waits until the replica has taken its place.
    pub async fn fail_over(&mut self) {
        self.master.process.kill();
        self.replica.process.signal("CONT");
        until("the replica is promoted", async || {
            self.replica.run("ROLE").starts_with("master")
        })
        .await;
        std::mem::swap(&mut self.master, &mut self.replica);
    }
}

/// Three masters, with TLS.
pub struct Cluster {
    pub nodes: Vec<Redis>,
}

impl Cluster {
    pub async fn start(scratch: &Scratch) -> Self {
        let (tls, mut nodes) = (Tls::new(scratch, "cluster"), Vec::new());
        for _ in 0..3 {
            nodes.push(Self::start_node(scratch, Some(&tls)).await);
        }
        let addresses: Vec<_> = nodes
            .iter()
            .map(|node| format!("127.0.0.1:{}", node.port))
            .collect();
        nodes[0].run(&format!(
            "--cluster create {} --cluster-yes",
            addresses.join(" ")
        ));
        let is_up = |node: &Redis| node.run("CLUSTER INFO").contains("cluster_state:ok");
        until("the cluster is up", async || nodes.iter().all(is_up)).await;
        Self { nodes }
    }

    async fn start_node(scratch: &Scratch, tls: Option<&Tls>) -> Redis {
        let settings = format!("cluster-enabled yes\ncluster-port {}", free_port());
        Redis::start(scratch, &settings, tls).await
    }

    /// Gives a master a replica that has all it has now, and then sleeps through its later writes.
    pub async fn add_lagging_replica(&self, scratch: &Scratch, master: usize) -> Redis {
        let master = &self.nodes[master];
        let replica = Self::start_node(scratch, master.tls.as_ref()).await;
        let (address, id) = (
            format!("127.0.0.1 {}", replica.port),
            replica.run("CLUSTER MYID"),
        );
        let bus = replica.run("CONFIG GET cluster-port");
        for node in &self.nodes {
            node.run(&format!(
                "CLUSTER MEET {address} {}",
                bus.lines().last().unwrap()
            ));
        }
        let follow = format!("CLUSTER REPLICATE {}", master.run("CLUSTER MYID"));
        until("a replica is known and in sync", async || {
            let knows = |node: &Redis| node.run("CLUSTER NODES").contains(&id);
            let is_replica = || replica.info("role") == "slave";
            (is_replica() || output(&mut replica.cli(&follow)).is_ok())
                && self.nodes.iter().all(knows)
                && replica
                    .run("CLUSTER INFO")
                    .contains("cluster_slots_assigned:16384")
                && replica.info("master_link_status") == "up"
        })
        .await;
        replica.process.signal("STOP");
        master.run("CLIENT KILL TYPE replica");
        replica
    }

    /// Wakes such a replica, and puts it in the place of its master, which has been killed.
    pub async fn promote(&mut self, replica: Redis, master: usize) {
        replica.process.signal("CONT");
        replica.run("CLUSTER FAILOVER TAKEOVER");
        self.nodes[master] = replica;
        let is_up = |node: &Redis| node.run("CLUSTER INFO").contains("cluster_state:ok");
        until("the cluster is up", async || self.nodes.iter().all(is_up)).await;
    }

    /// Moves the slot of a hash tag to the next node, a few keys at a time. Gives how many.
    pub fn move_slot(&self, tag: u32) -> usize {
        self.start_move(tag).finish()
    }

    /// Marks the slot of a hash tag as moving to the next node, and moves no key yet.
    pub fn start_move(&self, tag: u32) -> SlotMove<'_> {
        let slot = self.nodes[0].run(&format!("CLUSTER KEYSLOT {tag}"));
        let owns = |node: &Redis| output(&mut node.cli(&format!("EXISTS {tag}"))).is_ok();
        let index = self.nodes.iter().position(owns).unwrap();
        let [from, to, other] = [0, 1, 2].map(|step| &self.nodes[(index + step) % 3]);
        let [from_id, to_id] = [from, to].map(|node| node.run("CLUSTER MYID"));
        to.run(&format!("CLUSTER SETSLOT {slot} IMPORTING {from_id}"));
        from.run(&format!("CLUSTER SETSLOT {slot} MIGRATING {to_id}"));
        SlotMove {
            slot,
            from,
            to,
            other,
        }
    }
}

/// A slot that stays MIGRATING until it is finished.
pub struct SlotMove<'a> {
    slot: String,
    from: &'a Redis,
    to: &'a Redis,
    other: &'a Redis,
}

impl SlotMove<'_> {
    /// Moves every key, a few at a time, and gives how many.
    pub fn move_keys(&self) -> usize {
        let mut moved = 0;
        loop {
            let keys = self
                .from
                .run(&format!("CLUSTER GETKEYSINSLOT {} 3", self.slot));
            if keys.is_empty() {
                return moved;
            }
            let mut migrate = self
                .from
                .cli(&format!("MIGRATE 127.0.0.1 {}", self.to.port));
            migrate.args(["", "0", "5000", "AUTH", PASSWORD, "KEYS"]);
            output(migrate.args(keys.lines())).unwrap();
            moved += keys.lines().count();
        }
    }

    /// Moves the keys that are left, gives how many, and hands the slot over.
    pub fn finish(self) -> usize {
        let (moved, to_id) = (self.move_keys(), self.to.run("CLUSTER MYID"));
        for node in [self.to, self.from, self.other] {
            node.run(&format!("CLUSTER SETSLOT {} NODE {to_id}", self.slot));
        }
        moved
    }
}
