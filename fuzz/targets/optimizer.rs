#![no_main]

koine_fuzz::target!(Stage::Optimizer);
