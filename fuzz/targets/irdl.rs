#![no_main]

koine_fuzz::target!(Irdl);
