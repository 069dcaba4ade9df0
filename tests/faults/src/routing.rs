//! Play through nginx, which hashes `croupier-route` as a gateway does.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use croupier_client::Options;
use croupier_rig::crowd::{Crowd, open_tables};
use croupier_rig::{Deployment, Process, Redis, Replica, Scratch, free_port};
use tokio::net::TcpStream;

const TABLES: usize = 12;

async fn nginx(scratch: &Scratch, port: u16, replicas: &[Replica]) -> Process {
    let server = |replica: &Replica| format!("server {};", replica.url.replace("http://", ""));
    let servers: String = replicas.iter().map(server).collect();
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let temporary = temporary
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let settings = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}
         http {{
             {temporary}
             log_format routes '$uri|$http_croupier_route|$upstream_addr|$status';
             access_log routes.log routes;
             upstream tables {{ hash $http_croupier_route consistent; {servers} }}
             server {{ listen 127.0.0.1:{port} http2; location / {{ grpc_pass grpc://tables; }} }}
         }}"
    );
    let mut command = Command::new("nginx");
    command.args([
        "-e",
        "stderr",
        "-c",
        &scratch.write("nginx.conf", &settings),
        "-p",
    ]);
    command.arg(scratch.path(""));
    let mut process = Process::start(scratch, "nginx", command);
    let is_up = async |_: &_| TcpStream::connect(("127.0.0.1", port)).await.is_ok();
    process.ready(is_up).await;
    process
}

/// The replicas that have answered calls of `method`, by their route.
fn answered(scratch: &Scratch, method: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut routes = BTreeMap::<_, BTreeSet<_>>::new();
    for line in std::fs::read_to_string(scratch.path("routes.log"))
        .unwrap()
        .lines()
    {
        if let [path, route, tried, "200"] = line.split('|').collect::<Vec<_>>()[..]
            && path.ends_with(method)
        {
            let replica = tried.rsplit(", ").next().unwrap().to_owned();
            routes.entry(route.to_owned()).or_default().insert(replica);
        }
    }
    routes
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tables_players_share_a_replica_and_play_on_when_it_is_killed() {
    let scratch = Scratch::new();
    let redis = Redis::start(&scratch, "", None).await;
    let deployment = Deployment::start(&scratch, redis.flags()).await;
    let mut replicas = open_tables(&scratch, &deployment, (3, TABLES), Crowd::SETTINGS).await;
    let port = free_port();
    let _nginx = nginx(&scratch, port, &replicas).await;
    let (accounts, gateway) = (
        &deployment.accounts[0].url,
        format!("http://127.0.0.1:{port}"),
    );
    let options = Options::split(&[accounts], &[&gateway]).unwrap();
    let crowd = Crowd::gather_with(|_| options.clone(), TABLES).await;

    let before = answered(&scratch, "/Act");
    assert!(before.keys().all(|route| route.starts_with("table-")));
    assert!(before.values().all(|replicas| replicas.len() == 1));
    let used = Vec::from_iter(before.values().flatten().collect::<BTreeSet<_>>());
    assert!(used.len() > 1, "{before:?}");

    let victim = replicas.iter_mut().find(|it| it.url.ends_with(used[0]));
    victim.unwrap().process.kill();
    crowd.plays_on("with its replica killed").await;
    crowd.disperse(&deployment, false).await;
    let moved = |method| {
        answered(&scratch, method).into_iter().filter(|(route, _)| {
            before
                .get(route)
                .is_some_and(|replicas| replicas.contains(used[0]))
        })
    };
    assert!(moved("/Act").any(|(_, replicas)| replicas.len() == 2));
    // A stream is logged when it ends, as those on the killed replica did.
    assert!(moved("/WatchTables").any(|(_, replicas)| replicas.contains(used[0])));
}
