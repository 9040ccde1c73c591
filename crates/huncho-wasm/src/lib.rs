//! The wasm-bindgen facade of `huncho-core`. It converts and forwards, and holds no decision logic.
//!
//! Configuration, errors and summaries cross the boundary through [`convert`]. Hot paths carry numbers
//! and bytes through [`slots`].

mod answers;
mod calibrate;
mod command;
mod compose;
mod convert;
mod fault;
mod feed;
mod hash;
mod headroom;
mod inference;
mod journal;
mod labels;
mod memory;
mod policy;
mod policy_file;
mod recording;
mod replay;
mod rules;
mod selector;
mod settings;
mod slots;
mod survey;
mod sweep;
mod table;
