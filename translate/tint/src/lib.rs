//! Reads Tint's IR dumps into Koine's core dialect.
