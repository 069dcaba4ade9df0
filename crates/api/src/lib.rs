//! The code generated from `proto/`: messages, clients and servers.
//!
//! Modules follow the protobuf packages, as in `croupier_api::tables::v1`.

pub mod cards;
mod codec;
mod encoded;
pub mod error;
pub mod features;
mod mutation;
mod reason;

#[allow(missing_docs, clippy::all, rustdoc::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/packages.rs"));
}

pub use codec::LeanCodec;
pub use encoded::Encoded;
pub use generated::croupier::*;
pub use mutation::Mutation;

/// Every proto file as an encoded `FileDescriptorSet`, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

#[cfg(test)]
mod tests {
    use prost::Message;
    use prost_types::FileDescriptorSet;

    #[test]
    fn every_file_names_its_package_for_each_language() {
        let files = FileDescriptorSet::decode(super::DESCRIPTORS).unwrap().file;
        for file in files
            .iter()
            .filter(|file| file.package().starts_with("croupier."))
        {
            let options = file.options.clone().unwrap_or_default();
            let names = [
                options.csharp_namespace(),
                options.go_package(),
                options.java_package(),
                options.objc_class_prefix(),
                options.swift_prefix(),
            ];
            assert!(!names.contains(&""), "{}", file.name());
        }
    }
}
