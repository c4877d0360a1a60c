//! The spirv dialect of Koine, with a lossless SPIR-V reader and writer.
