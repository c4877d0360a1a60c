// RUN: not koine reflect %s

func.func private @no_shader()
