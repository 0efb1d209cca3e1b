//! The server and the client, over real sockets on loopback.

mod budget;
mod client;
mod courtesy;
mod limits;
mod peer;
mod referee;
mod site;
