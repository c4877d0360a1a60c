#![no_main]

koine_fuzz::target!(Reader::Unknown);
