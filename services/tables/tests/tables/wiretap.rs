//! Replies as the bytes that the server sent, and every card that can be read from them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bytes::{Buf, BufMut, Bytes};
use croupier_api::cards::v1 as pb;
use croupier_api::tables::v1::*;
use croupier_cards::Card;
use croupier_client::{Bearer, Client};
use croupier_rooms::Version;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use prost::{Message, decode_length_delimiter};
use prost_reflect::{DescriptorPool, Kind, MessageDescriptor};
use tonic::client::Grpc;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Endpoint;
use tonic::{Request, Status, Streaming};

use crate::casino::{Casino, in_time};

static PROTOS: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(croupier_api::DESCRIPTORS).expect("the protos"));

/// A codec that leaves messages encoded.
struct Verbatim;

impl Codec for Verbatim {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}

/// One call of `TableService`, unary or streaming.
pub struct Wiretap {
    replies: Streaming<Bytes>,
    reply_type: MessageDescriptor,
}

impl Wiretap {
    pub async fn call(casino: &Casino, viewer: &Client, rpc: &str, request: impl Message) -> Self {
        let endpoint = Endpoint::from_shared(casino.url.clone()).expect("a URL");
        let token = Bearer(viewer.session().access_token);
        let mut grpc = Grpc::new(InterceptedService::new(endpoint.connect_lazy(), token));
        grpc.ready().await.expect("a connection");
        let path = format!("/croupier.tables.v1.TableService/{rpc}");
        let request = Request::new(request.encode_to_vec());
        let call = grpc.server_streaming(request, path.parse().expect("a path"), Verbatim);
        Self {
            replies: call.await.expect("a reply").into_inner(),
            reply_type: message_type(&format!("{rpc}Response")),
        }
    }

    /// The next reply, and the cards in its bytes.
    pub async fn next<T: Message + Default>(&mut self) -> (T, BTreeSet<Card>) {
        let reply = in_time(self.replies.message()).await;
        let bytes = reply.expect("a live call").expect("a reply");
        let cards = cards_in(&self.reply_type, &bytes);
        (T::decode(bytes).expect("a message"), cards)
    }
}

pub fn cards_in_event(kind: &event::Kind) -> BTreeSet<Card> {
    let kind = Some(kind.clone());
    cards_in(&message_type("Event"), &Event { kind }.encode_to_vec())
}

fn message_type(name: &str) -> MessageDescriptor {
    let found = PROTOS.get_message_by_name(&format!("croupier.tables.v1.{name}"));
    found.expect("a message of that name")
}

/// Finds cards as messages, as text and inside `bytes` fields. It also reads the fields that a
/// decoder would overwrite, and fails on one that the protos do not name.
fn cards_in(message: &MessageDescriptor, mut bytes: &[u8]) -> BTreeSet<Card> {
    if message.full_name() == "croupier.cards.v1.Card" {
        let card = pb::Card::decode(bytes).expect("a card");
        return [card.try_into().expect("one of the 52")].into();
    }
    let mut cards = BTreeSet::new();
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes).expect("a key");
        let field = message.get_field(number).expect("a known field");
        if wire_type != WireType::LengthDelimited {
            skip_field(wire_type, number, &mut bytes, DecodeContext::default()).expect("a value");
            continue;
        }
        let length = decode_length_delimiter(&mut bytes).expect("a length");
        let value = bytes.split_off(..length).expect("a whole value");
        match field.kind() {
            Kind::Message(inner) => cards.extend(cards_in(&inner, value)),
            Kind::String | Kind::Bytes => {
                cards.extend(str::from_utf8(value).into_iter().flat_map(cards_in_text));
                cards.extend(cards_in_opaque(value));
            }
            _ => {}
        }
    }
    cards
}

/// Words that are wholly cards, as in `Kd`, `Kd4c` and `K♦ 10♣`.
fn cards_in_text(text: &str) -> Vec<Card> {
    // A cursor such as `2c.91f0` is hexadecimal.
    if text.parse::<Version>().is_ok() {
        return Vec::new();
    }
    let letters = [("♣", "c"), ("♦", "d"), ("♥", "h"), ("♠", "s"), ("10", "T")];
    let replace = |text: String, (from, to)| text.replace::<&str>(from, to);
    let text = letters.into_iter().fold(text.to_owned(), replace);
    let card = |pair: &[u8]| {
        let mut deck = Card::ALL.into_iter();
        deck.find(|card| card.to_string().as_bytes() == pair)
    };
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter_map(|word| {
            word.as_bytes()
                .chunks(2)
                .map(card)
                .collect::<Option<Vec<_>>>()
        })
        .flatten()
        .collect()
}

/// Cards of a message that was packed into a `bytes` field.
fn cards_in_opaque(value: &[u8]) -> impl Iterator<Item = Card> {
    value.windows(5).filter_map(|window| match *window {
        [4, 0x08, rank, 0x10, suit] => {
            let (rank, suit) = (rank.into(), suit.into());
            pb::Card { rank, suit }.try_into().ok()
        }
        _ => None,
    })
}

#[test]
fn a_card_is_found_however_it_is_sent() {
    let king: Card = "Kd".parse().unwrap();
    let event = |kind| Event { kind: Some(kind) }.encode_to_vec();
    let said = |text: &str| {
        event(event::Kind::ChatMessage(ChatMessage {
            text: text.into(),
            ..Default::default()
        }))
    };
    let dealt = event(event::Kind::CardsDealt(CardsDealt {
        seat: 1,
        cards: vec![king.into()],
        salts: Vec::new(),
    }));
    let packed = event(event::Kind::DeckSealed(DeckSealed {
        commitment: dealt.clone(),
    }));
    let overwritten = [dealt.clone(), said("hello")].concat();
    let in_text = ["d dh p3 KdKd", "card = \"Kd\"", "K♦"].map(said);
    for bytes in in_text.into_iter().chain([dealt, packed, overwritten]) {
        assert_eq!(cards_in(&message_type("Event"), &bytes), [king].into());
    }
    for text in ["Ace high", "p3 cc", "2c.91f0"] {
        assert_eq!(cards_in(&message_type("Event"), &said(text)), [].into());
    }
}

#[test]
#[should_panic(expected = "a known field")]
fn a_field_that_the_protos_do_not_name_is_not_skipped() {
    cards_in(&message_type("HandEnded"), &[15 << 3, 51]);
}
