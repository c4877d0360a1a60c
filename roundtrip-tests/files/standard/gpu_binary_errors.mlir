// RUN: not koine opt %s --split-input-file --allow-unregistered-dialect

gpu.binary @empty []

// -----
gpu.binary @negative <#gpu.select_object<-1>> [#gpu.object<#other.target, "code">]

// -----
gpu.binary @no_string [#gpu.object<#other.target, bin = 1>]

// -----
gpu.binary @twice [#gpu.object<#other.target, kernels = <[<"same", () -> ()>, <"same", () -> ()>]>, "code">]
