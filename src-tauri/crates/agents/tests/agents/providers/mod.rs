//! Every provider, against a loopback stand-in that holds requests to its documented rules.

mod access;
mod answers;
mod failures;
mod limits;
mod presets;
mod prices;
mod replies;
mod rules;
mod settings;
mod signature;
mod stand_in;
