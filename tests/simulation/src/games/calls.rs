//! What the games that have gRPC handlers share.

use prost::Message;
use prost_types::{DescriptorProto, FileDescriptorSet};

/// Makes a call until it is answered.
macro_rules! call {
    ($person:expr, $($method:ident).+, $request:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        #[allow(clippy::needless_update)]
        let request = $request { $($field $(: $value)?,)* ..Default::default() };
        let call = $person.call(stringify!($request), request, |service, request| async move {
            service.$($method).+(request).await.map(tonic::Response::into_inner)
        });
        call.await?
    }};
}
pub(crate) use call;

/// The requests that have a request id, in the proto files whose paths are wanted.
pub fn mutations_in(is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let protos = FileDescriptorSet::decode(croupier_api::DESCRIPTORS).expect("the protos");
    let has_id = |it: &DescriptorProto| it.field.iter().any(|field| field.name() == "request_id");
    (protos.file.into_iter())
        .filter(|file| is_wanted(file.name()))
        .flat_map(|file| file.message_type)
        .filter(has_id)
        .map(|message| message.name().to_owned())
        .collect()
}
