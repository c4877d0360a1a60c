// RUN: koine opt %s --add-empty-entry-point --add-empty-entry-point
core.module {
  core.func @unused_entry_point() {
    core.return
  }
}
