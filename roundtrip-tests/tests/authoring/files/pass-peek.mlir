// RUN: koine opt --peek
func.func @work() { demo.barrier  return }
func.func @main() { call @work() : () -> ()  return }
