//! `croupier admin events`: prints the event feed, and resumes it when its stream ends.

use std::io::{self, Write};

use croupier_api::error::reason;
use croupier_api::events::v1::event_service_client::EventServiceClient;
use croupier_api::events::v1::{EventKind, WatchEventsRequest, WatchEventsResponse};
use croupier_server::termination;
use serde_json::json;
use tokio::time::sleep;
use tonic::{Code, Status};

use super::event_report::{KIND_PREFIX, report};
use super::report::{constant, word};
use super::{RETRIES, RETRY_DELAY};
use crate::terminal::{complain, plain};

#[derive(clap::Args)]
pub struct Args {
    /// Only these, with commas between, such as round_settled,chips_granted [default: all]
    #[arg(long, value_delimiter = ',', value_parser = kind)]
    kinds: Vec<EventKind>,
    /// Start after this cursor, from an earlier run [default: at the oldest event kept]
    #[arg(long, allow_hyphen_values = true)]
    cursor: Option<String>,
    /// Start with the next event to happen
    #[arg(long, conflicts_with = "cursor")]
    from_now: bool,
    /// Go on printing events as they happen, through restarts of the server, until Ctrl-C
    #[arg(long)]
    follow: bool,
}

fn kind(text: &str) -> Result<EventKind, String> {
    let known = EventKind::from_str_name(&constant(text, KIND_PREFIX));
    (known.filter(|it| *it != EventKind::Unspecified)).ok_or_else(|| {
        let all = (1..).map_while(|number| EventKind::try_from(number).ok());
        let all = Vec::from_iter(all.map(|kind| word(kind.as_str_name(), KIND_PREFIX)));
        format!("the kinds are {}", all.join(", "))
    })
}

pub async fn print(wanted: &Args, admin: &super::Args) -> anyhow::Result<()> {
    let mut reader = Reader {
        admin,
        follows: wanted.follow,
        request: WatchEventsRequest {
            cursor: wanted.cursor.as_deref().unwrap_or("").trim().to_owned(),
            kinds: wanted.kinds.iter().map(|&kind| kind.into()).collect(),
            from_now: wanted.from_now,
        },
        has_heard: false,
        failures: 0,
    };
    let outcome = tokio::select! {
        outcome = reader.read() => outcome,
        () = termination() => Ok(()),
    };
    if reader.has_heard && !admin.json {
        let cursor = plain(&reader.request.cursor);
        writeln!(io::stdout(), "To go on from here, add --cursor {cursor}")?;
    }
    outcome
}

struct Reader<'a> {
    admin: &'a super::Args,
    follows: bool,
    /// With the cursor of the last message printed.
    request: WatchEventsRequest,
    has_heard: bool,
    /// Since the last message.
    failures: usize,
}

impl Reader<'_> {
    async fn read(&mut self) -> anyhow::Result<()> {
        while let Some(status) = self.read_one_stream().await? {
            self.failures += 1;
            // A server that is not there at the start is reported quickly.
            let waits = self.follows && self.has_heard;
            if !is_temporary(&status) || (!waits && self.failures > RETRIES) {
                return Err(self.admin.explain(&status));
            }
            if waits && self.failures == RETRIES {
                complain(format!("{}; still trying", plain(status.message())));
            }
            sleep(RETRY_DELAY).await;
        }
        Ok(())
    }

    /// Gives what ended the stream, or `None` if all that was asked for has been printed.
    async fn read_one_stream(&mut self) -> anyhow::Result<Option<Status>> {
        // A restarted `croupier serve` has noted another address.
        let mut client = EventServiceClient::new(self.admin.connect()?);
        let mut stream = match client.watch_events(self.request.clone()).await {
            Ok(response) => response.into_inner(),
            Err(status) => return Ok(Some(status)),
        };
        loop {
            // The channel has a deadline for each message, so a silent stream ends by itself.
            let message = match stream.message().await {
                Ok(Some(message)) => message,
                Ok(None) => return Ok(Some(Status::unavailable("the stream ended"))),
                Err(status) => return Ok(Some(status)),
            };
            self.print(&message)?;
            (self.request.cursor, self.request.from_now) = (message.cursor, false);
            (self.has_heard, self.failures) = (true, 0);
            if message.caught_up && !self.follows {
                return Ok(None);
            }
        }
    }

    fn print(&self, message: &WatchEventsResponse) -> io::Result<()> {
        for event in &message.events {
            report(event).print(self.admin.json)?;
        }
        if self.admin.json {
            let place = json!({"cursor": message.cursor, "caught_up": message.caught_up});
            writeln!(io::stdout(), "{place}")?;
        }
        Ok(())
    }
}

fn is_temporary(status: &Status) -> bool {
    match status.code() {
        Code::Unavailable | Code::DeadlineExceeded => true,
        // With no reason, these come from a broken connection rather than from a server.
        Code::Unknown | Code::Cancelled | Code::Internal => reason(status).is_none(),
        // The stream has reached --max-stream-age.
        _ => reason(status).as_deref() == Some("TOKEN_EXPIRED"),
    }
}
