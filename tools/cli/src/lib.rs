//! The koine command, and the driver from which an extension builds its own.
