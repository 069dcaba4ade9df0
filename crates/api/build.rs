//! Compiles everything under `proto/` with protox, so that no `protoc` is needed.

#[path = "build/reasons.rs"]
mod reasons;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use prost::Message;
use prost_build::{Service, ServiceGenerator};

/// Responses that a server encodes once and sends to many viewers.
const SHARED_RESPONSES: &[&str] = &[
    "SpectateTableResponse",
    "WatchMatchesResponse",
    "WatchTableResponse",
    "WatchTablesResponse",
    "WatchTournamentResponse",
];

/// Generates ordinary clients, and servers that send [`SHARED_RESPONSES`] as ready bytes.
struct Generator {
    clients: Box<dyn ServiceGenerator>,
    servers: Box<dyn ServiceGenerator>,
}

impl ServiceGenerator for Generator {
    fn generate(&mut self, mut service: Service, out: &mut String) {
        self.clients.generate(service.clone(), out);
        for method in &mut service.methods {
            if SHARED_RESPONSES.contains(&method.output_type.as_str()) {
                method.output_type = "crate::Encoded".to_owned();
            }
        }
        self.servers.generate(service, out);
    }

    fn finalize(&mut self, out: &mut String) {
        self.clients.finalize(out);
        self.servers.finalize(out);
    }
}

fn find_protos(dir: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if path.is_dir() {
            find_protos(&path, found)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == "proto")
        {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new("../../proto");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut files = Vec::new();
    find_protos(root, &mut files)?;
    files.sort();

    let descriptors = protox::compile(files, [root])?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("descriptors.bin"), descriptors.encode_to_vec())?;
    let catalogue = fs::read_to_string(root.join("reasons.txt"))?;
    fs::write(out_dir.join("reasons.rs"), reasons::generate(&catalogue)?)?;

    let mut mutations = String::new();
    for file in &descriptors.file {
        let module = file.package().replace('.', "::");
        let names = (file.message_type.iter())
            .filter(|message| (message.field.iter()).any(|field| field.name() == "request_id"))
            .map(|message| message.name());
        for name in names.filter(|name| name.ends_with("Request")) {
            mutations += &format!(
                "impl Mutation for crate::generated::{module}::{name} {{
                    const NAME: &str = {name:?};
                    fn request_id(&self) -> &str {{ &self.request_id }}
                }}\n"
            );
        }
    }
    fs::write(out_dir.join("mutations.rs"), mutations)?;

    let tonic = || tonic_prost_build::configure().codec_path("crate::codec::LeanCodec");
    prost_build::Config::new()
        // A map in a fixed order encodes the same way each time.
        .btree_map(["."])
        // Poker's messages would otherwise carry room for these.
        .boxed(".croupier.tables.v1.Settings.blackjack")
        .boxed(".croupier.tables.v1.Settings.roulette")
        .boxed(".croupier.tables.v1.Settings.tournament")
        .service_generator(Box::new(Generator {
            clients: tonic().build_server(false).service_generator(),
            servers: tonic().build_client(false).service_generator(),
        }))
        .include_file("packages.rs")
        .compile_fds(descriptors)?;
    Ok(())
}
