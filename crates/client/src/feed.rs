//! Follows the rooms on one stream through any number of reconnections, whatever their game.

use std::collections::BTreeMap;
use std::sync::Arc;

use tonic::{Response, Status, Streaming};

use crate::reconnect::Reconnecting;
use crate::retry::Replicas;
use crate::{Authorized, Client};

/// A message of a service's stream, and how that stream is opened.
pub(crate) trait StreamMessage: Sized + Send + 'static {
    type Request: Clone + Send + Sync + 'static;
    /// A room's snapshot.
    type State: Clone;
    type Event;

    fn open(
        channel: Authorized,
        request: Self::Request,
    ) -> impl Future<Output = Result<Response<Streaming<Self>>, Status>> + Send;

    /// The id and the cursor of each room that `request` names.
    fn cursors(request: &mut Self::Request) -> impl Iterator<Item = (&str, &mut String)>;

    /// The id of the room that this is about, its cursor, and what became of it.
    fn read(&self) -> (&str, &str, Change<'_, Self>);

    fn apply(state: &mut Self::State, viewer_id: &str, event: &Self::Event);
}

pub(crate) enum Change<'a, M: StreamMessage> {
    Snapshot(&'a M::State),
    Events(&'a [M::Event]),
    Gone,
    Nothing,
}

pub(crate) struct Feed<M: StreamMessage> {
    client: Client,
    replicas: Arc<Replicas>,
    request: M::Request,
    stream: Reconnecting<M>,
    states: BTreeMap<String, M::State>,
}

impl<M: StreamMessage> Feed<M> {
    /// The stream opens on the first [`Self::next`].
    pub fn new(client: &Client, replicas: &Arc<Replicas>, request: M::Request) -> Self {
        Self {
            client: client.clone(),
            replicas: Arc::clone(replicas),
            request,
            stream: Reconnecting::new(client.0.options.patience),
            states: BTreeMap::new(),
        }
    }

    /// What the stream would be opened with now.
    pub fn request(&self) -> &M::Request {
        &self.request
    }

    pub fn request_mut(&mut self) -> &mut M::Request {
        &mut self.request
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Each room as of the last message given, between its snapshot and its deletion.
    pub fn states(&self) -> &BTreeMap<String, M::State> {
        &self.states
    }

    /// The next message. Dropping the future loses none.
    pub async fn next(&mut self) -> Result<M, Status> {
        let (client, replicas, request) = (&self.client, &self.replicas, &self.request);
        let open = || open::<M>(client.clone(), Arc::clone(replicas), request.clone());
        let message = self.stream.next(replicas, open).await?;
        self.take_in(&message);
        Ok(message)
    }

    pub fn take_in(&mut self, message: &M) {
        let (id, cursor, change) = message.read();
        match change {
            Change::Snapshot(state) => drop(self.states.insert(id.to_owned(), state.clone())),
            Change::Events(events) => {
                if let Some(state) = self.states.get_mut(id) {
                    let viewer_id = &self.client.player().player_id;
                    events
                        .iter()
                        .for_each(|event| M::apply(state, viewer_id, event));
                }
            }
            Change::Gone => drop(self.states.remove(id)),
            Change::Nothing => {}
        }
        let mut watched = M::cursors(&mut self.request);
        if let Some((_, kept)) = watched.find(|(asked, _)| asked.trim().eq_ignore_ascii_case(id))
            && (!cursor.is_empty() || matches!(change, Change::Gone))
        {
            cursor.clone_into(kept);
        }
    }
}

async fn open<M: StreamMessage>(
    client: Client,
    replicas: Arc<Replicas>,
    request: M::Request,
) -> Result<Streaming<M>, Status> {
    let call = |channel| M::open(channel, request.clone());
    client.call(&replicas, call).await
}
