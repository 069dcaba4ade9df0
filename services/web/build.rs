//! Builds the browser client and the console with npm, and lists their files for `include_bytes!`.
//!
//! Without npm, or if it fails, the build goes on with a page that says what to do. Setting
//! `CROUPIER_WEB_BUILD` to `require` makes that an error, and `skip` does not try.

use std::error::Error;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The npm workspaces whose `dist` is compiled in.
const APPS: [&str; 2] = ["client", "console"];

/// What they are built from, relative to this crate.
const SOURCES: &[&str] = &[
    "../../buf.yaml",
    "../../proto",
    ".npmrc",
    "package.json",
    "package-lock.json",
    "tsconfig.base.json",
    "client/index.html",
    "client/package.json",
    "client/public",
    "client/src",
    "client/vite.config.ts",
    "console/index.html",
    "console/package.json",
    "console/src",
    "console/vite.config.ts",
    "sdk/buf.gen.yaml",
    "sdk/package.json",
    "sdk/scripts",
    "sdk/src",
    "sdk/tsconfig.json",
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=CROUPIER_WEB_BUILD");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let site = out.join("site");
    remove(&site)?;
    let built = match env::var("CROUPIER_WEB_BUILD").unwrap_or_default().trim() {
        "" | "auto" => build(&out, &site)
            .inspect_err(|error| {
                let message = format!("the browser client and the console are left out: {error}");
                for line in message.lines() {
                    println!("cargo::warning={line}");
                }
            })
            .is_ok(),
        "require" => build(&out, &site).map(|()| true)?,
        "skip" => false,
        other => Err(format!(
            "CROUPIER_WEB_BUILD is {other:?}; use auto, require or skip"
        ))?,
    };

    for app in APPS {
        let (folder, mut list) = (site.join(app), String::new());
        if built {
            for file in files(&folder)? {
                let name = file.strip_prefix(&folder)?.to_string_lossy();
                let name = name.replace('\\', "/");
                list += &format!("({name:?}, include_bytes!({file:?})),\n");
            }
        }
        fs::write(out.join(format!("{app}.rs")), format!("&[{list}]"))?;
    }
    Ok(())
}

/// Builds in a copy under `target/`, so that the checkout stays clean and may be read-only.
fn build(out: &Path, site: &Path) -> Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    npm(Path::new("."), &["--version"])
        .map_err(|_| "npm was not found; install Node.js 20.19 or later")?;

    // Each set of Cargo flags has its own OUT_DIR. They share one copy, and one npm install.
    let builds = out.ancestors().find(|dir| dir.ends_with("build"));
    let stage = builds.and_then(Path::parent).unwrap_or(out).join("web");
    let web = stage.join("services/web");
    fs::create_dir_all(&web)?;
    let lock = File::create(stage.join("lock"))?;
    lock.lock()?;

    unless_done(&stage.join("built"), SOURCES, || {
        for source in SOURCES {
            copy(Path::new(source), &web.join(source))?;
        }
        unless_done(&stage.join("installed"), &["package-lock.json"], || {
            let only_what_builds = ["--workspaces", "--include=dev", "--ignore-scripts"];
            npm(
                &web,
                &[&["ci", "--no-audit"], &only_what_builds[..]].concat(),
            )
        })?;
        remove(&web.join("sdk/dist"))?;
        npm(&web, &["run", "build"])
    })?;
    for app in APPS {
        copy(&web.join(app).join("dist"), &site.join(app))?;
    }
    Ok(())
}

/// Does `work` unless `stamp` says that it was last done on these very `inputs`.
fn unless_done(stamp: &Path, inputs: &[&str], work: impl FnOnce() -> Result<()>) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    for input in inputs {
        for file in files(Path::new(input))? {
            (&file, fs::read(&file)?).hash(&mut hasher);
        }
    }
    let digest = hasher.finish().to_string();
    if fs::read_to_string(stamp).is_ok_and(|last| last == digest) {
        return Ok(());
    }
    remove(stamp)?;
    work()?;
    Ok(fs::write(stamp, digest)?)
}

fn npm(directory: &Path, args: &[&str]) -> Result<()> {
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(args)
        .current_dir(directory)
        .env("NODE_ENV", "production")
        .stdin(Stdio::null())
        .output()?;
    if !output.status.success() {
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        Err(format!("`npm {}` failed:\n{said}", args.join(" ")))?;
    }
    Ok(())
}

/// `path` itself if it is a file, or else every file below it, in order.
fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        found.extend(files(&entry?.path())?);
    }
    found.sort();
    Ok(found)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    remove(to)?;
    if from.is_dir() {
        fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        })
    } else {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(to, fs::read(from)?)
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
