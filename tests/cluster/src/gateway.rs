//! The manual's grpcurl lines, which need reflection, through each gateway.

use std::collections::BTreeSet;
use std::process::Command;

use croupier_rig::{Process, free_port, manual};

use crate::kubectl::eventually;
use crate::operator::{Operator, commands};

/// The public services that the cluster's route leads to.
fn routed_services(operator: &Operator) -> BTreeSet<String> {
    let paths = "get httproute croupier -o jsonpath={.spec.rules[*].matches[*].path.value}";
    let paths = operator.kubectl.run(paths);
    let services = paths
        .split(' ')
        .filter(|path| path.starts_with("/croupier."));
    services.map(|path| path[1..].to_owned()).collect()
}

/// Lists the services, then sits down, looks at the table and leaves.
async fn play(operator: &Operator, flags: &str, address: &str) {
    let list = format!("grpcurl {flags} {address} list");
    let listed = eventually("reflection answers", async || operator.try_typing(&list)).await;
    let ours = listed.lines().filter(|line| line.starts_with("croupier."));
    let ours: BTreeSet<_> = ours.map(str::to_owned).collect();
    assert_eq!(ours, routed_services(operator));

    // The other two lines need a turn's id, and never end.
    let lines = manual::commands("front-end/clients.md", "tables JoinTable")
        .replace("tables Act", "# ")
        .replace("tables WatchTables", "# ")
        .replace("-plaintext", flags)
        .replace("127.0.0.1:7777", address);
    let replies = eventually("grpcurl plays", async || operator.try_typing(&lines)).await;
    assert!(replies.contains(r#""name": "Beginners""#), "{replies}");
}

pub async fn grpcurl_plays(operator: &Operator) {
    let lines = commands(">gateway.crt").replace("croupier.localhost:443", &operator.gateway);
    eventually("the gateway answers", async || operator.try_typing(&lines)).await;
    play(operator, "-cacert gateway.crt", &operator.gateway).await;
    println!("grpcurl plays through the gateway");
}

/// Compose's gateway is Traefik on a file of routes. Here each of its hosts is a port-forward.
pub async fn grpcurl_plays_behind_the_compose_routes(operator: &Operator) {
    let (mut routes, mut forwards) = (operator.read("deploy/compose/routes.yaml"), Vec::new());
    for service in operator.kubectl.deployments() {
        let port = free_port();
        let replica = |number| format!("croupier-{service}-{number}");
        for host in [replica(1), replica(2), service.clone()] {
            routes = routes.replace(&format!("//{host}:7777"), &format!("//127.0.0.1:{port}"));
        }
        let forward = format!("port-forward service/{service} {port}:7777");
        let forward = operator.kubectl.command(&forward);
        let mut forward = Process::start(&operator.home, &service, forward);
        (forward.ready(async |it| it.log().contains("Forwarding"))).await;
        forwards.push(forward);
    }
    assert!(
        !routes.contains(":7777"),
        "a host has no Deployment: {routes}"
    );

    let address = format!("127.0.0.1:{}", free_port());
    let mut traefik = Command::new("traefik");
    traefik.args([
        "--global.checkNewVersion=false".to_owned(),
        "--global.sendAnonymousUsage=false".to_owned(),
        format!("--entryPoints.public.address={address}"),
        format!(
            "--providers.file.filename={}",
            operator.home.write("routes.yaml", &routes)
        ),
    ]);
    let _traefik = Process::start(&operator.home, "traefik", traefik);
    play(operator, "-plaintext", &address).await;
    println!("grpcurl plays behind Compose's routes");
}
