//! Changing IR.
