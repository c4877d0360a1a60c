// RUN: koine opt %s
// RUN: koine opt %s -no-implicit-module
// RUN: koine roundtrip %s -no-implicit-module --quiet

func.func private @alone()
