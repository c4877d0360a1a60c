// RUN: koine opt --split-input-file
demo.global @a : !demo.grid<0 x 1 x f32>
// -----
demo.global @a : !demo.grid<4294967296 x 1 x f32>
// -----
demo.global @a : !demo.grid<? x 1 x f32>
// -----
demo.global @a : !demo.grid<1 x f32>
// -----
demo.pack [] 0 in <high = 1.0>
// -----
demo.pack [] 0 in <low = 1.0, low = 2.0>
// -----
demo.pack [] 0 in <low = "one">
