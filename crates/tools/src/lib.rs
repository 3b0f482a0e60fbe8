//! What Ronwood's tools need and a game does not.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.
